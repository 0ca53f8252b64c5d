; RUN: llc -mattr=+sve2 < %s
; vector.extract from <vscale x 4 x i33>, which hangs.
target triple = "aarch64-unknown-linux-gnu"

define <vscale x 2 x i33> @f(<vscale x 4 x i33> %a0) {
entry:
  %v0 = call <vscale x 2 x i33> @llvm.vector.extract.nxv2i33.nxv4i33(<vscale x 4 x i33> %a0, i64 2)
  ret <vscale x 2 x i33> %v0
}
