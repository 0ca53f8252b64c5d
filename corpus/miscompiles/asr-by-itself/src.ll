target triple = "aarch64-unknown-linux-gnu"

define <vscale x 16 x i8> @f(<vscale x 16 x i1> %pg, <vscale x 16 x i8> %x) "target-features"="+sve" {
  %r = call <vscale x 16 x i8> @llvm.aarch64.sve.asr.nxv16i8(<vscale x 16 x i1> %pg, <vscale x 16 x i8> %x, <vscale x 16 x i8> %x)
  ret <vscale x 16 x i8> %r
}
