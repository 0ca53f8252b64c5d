target triple = "aarch64-unknown-linux-gnu"

define <vscale x 2 x i64> @f(ptr %base, <vscale x 2 x i8> %at, <vscale x 2 x i1> %mask, <vscale x 2 x i16> %else) "target-features"="+sve" {
  %places = getelementptr i16, ptr %base, <vscale x 2 x i8> %at
  %narrow = call <vscale x 2 x i16> @llvm.masked.gather.nxv2i16.nxv2p0(<vscale x 2 x ptr> align 2 %places, <vscale x 2 x i1> %mask, <vscale x 2 x i16> %else)
  %wide = sext <vscale x 2 x i16> %narrow to <vscale x 2 x i64>
  ret <vscale x 2 x i64> %wide
}
