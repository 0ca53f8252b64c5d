target triple = "aarch64-unknown-linux-gnu"

define <4 x half> @f(<4 x half> %a, <4 x half> %b, <4 x half> %c) {
  %fused = call <4 x half> @llvm.fma.v4f16(<4 x half> %a, <4 x half> %b, <4 x half> %c)
  ret <4 x half> %fused
}
