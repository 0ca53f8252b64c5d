target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr noalias %p) nounwind "aarch64_inout_za" "target-features"="+sme" {
  call void @g()
  %words = load volatile [26 x i64], ptr %p
  call void @llvm.aarch64.sme.zero(i32 1)
  store volatile [26 x i64] %words, ptr %p
  ret void
}

declare void @g() nounwind
