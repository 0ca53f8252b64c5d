target triple = "aarch64-unknown-linux-gnu"

define <4 x float> @convert(<4 x i64> %x) nounwind strictfp {
  %r = call <4 x float> @llvm.experimental.constrained.uitofp.v4f32.v4i64(<4 x i64> %x, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret <4 x float> %r
}
