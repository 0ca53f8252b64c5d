target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr noalias %to, ptr noalias %from) {
  %from1 = getelementptr float, ptr %from, i64 1
  %to1 = getelementptr float, ptr %to, i64 1
  %a = load float, ptr %from, align 4
  %b = load float, ptr %from1, align 4
  %tripled = fmul float %a, 3.0
  store float %tripled, ptr %to, align 4
  store float %b, ptr %to1, align 4
  ret void
}
