target triple = "aarch64-unknown-linux-gnu"

define <vscale x 2 x i64> @f(<vscale x 2 x i64> %x) "target-features"="+sve" {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.udiv.u.nxv2i64(<vscale x 2 x i1> splat (i1 true), <vscale x 2 x i64> %x, <vscale x 2 x i64> %x)
  ret <vscale x 2 x i64> %r
}
