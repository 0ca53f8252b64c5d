target triple = "aarch64-unknown-linux-gnu"

define <vscale x 4 x i64> @f(ptr %p, <vscale x 4 x i1> %mask, <vscale x 4 x i16> %else) "target-features"="+sve" {
  %narrow = call <vscale x 4 x i16> @llvm.masked.load.nxv4i16.p0(ptr align 2 %p, <vscale x 4 x i1> %mask, <vscale x 4 x i16> %else)
  %wide = sext <vscale x 4 x i16> %narrow to <vscale x 4 x i64>
  ret <vscale x 4 x i64> %wide
}
