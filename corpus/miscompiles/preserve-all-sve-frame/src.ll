target triple = "aarch64-unknown-linux-gnu"

define preserve_allcc i64 @f(i64 %x, ptr %p) nounwind "target-features"="+sve" {
  %slot = alloca <vscale x 2 x i64>
  store volatile i64 %x, ptr %slot
  %kept = load volatile <vscale x 2 x i64>, ptr %p, align 8
  call aarch64_sve_vector_pcs void @g()
  store volatile <vscale x 2 x i64> %kept, ptr %p, align 8
  %r = load volatile i64, ptr %slot
  ret i64 %r
}

define internal aarch64_sve_vector_pcs void @g() noinline nounwind "target-features"="+sve" {
  %bytes = alloca [8 x i64]
  call void @llvm.memset.p0.i64(ptr %bytes, i8 0, i64 64, i1 true)
  ret void
}
