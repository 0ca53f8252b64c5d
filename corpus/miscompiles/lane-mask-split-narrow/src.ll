target triple = "aarch64-unknown-linux-gnu"

define <vscale x 32 x i1> @f(i8 %n) "target-features"="+sve" {
  %mask = call <vscale x 32 x i1> @llvm.get.active.lane.mask.nxv32i1.i8(i8 2, i8 %n)
  ret <vscale x 32 x i1> %mask
}
