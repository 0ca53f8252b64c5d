target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %p, <4 x half> %sign) "aarch64_pstate_sm_compatible" {
  %v = load <4 x half>, ptr %p, align 2
  %signed = call <4 x half> @llvm.copysign.v4f16(<4 x half> %v, <4 x half> %sign)
  store <4 x half> %signed, ptr %p, align 2
  ret void
}
