target triple = "aarch64-unknown-linux-gnu"

define <vscale x 2 x double> @f(ptr align 8 %p) "target-features"="+sve" {
  %r = call <vscale x 2 x double> @llvm.aarch64.sve.ld1.nxv2f64(<vscale x 2 x i1> splat (i1 true), ptr %p)
  ret <vscale x 2 x double> %r
}
