target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr noalias %to, ptr noalias %from, i64 %packed) {
  %length = trunc i64 %packed to i32
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 %length, i1 false)
  ret void
}
