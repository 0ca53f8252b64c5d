target triple = "aarch64-unknown-linux-gnu"

define <vscale x 8 x i1> @f(<vscale x 16 x i8> %v) "target-features"="+sve" {
  %bytes = call <vscale x 16 x i1> @llvm.aarch64.sve.ptrue.nxv16i1(i32 9)
  %zero = call <vscale x 16 x i1> @llvm.aarch64.sve.cmpeq.nxv16i8(<vscale x 16 x i1> %bytes, <vscale x 16 x i8> %v, <vscale x 16 x i8> zeroinitializer)
  %low = call <vscale x 8 x i1> @llvm.vector.extract.nxv8i1.nxv16i1(<vscale x 16 x i1> %zero, i64 0)
  %wide = sext <vscale x 8 x i1> %low to <vscale x 8 x i16>
  %halves = call <vscale x 8 x i1> @llvm.aarch64.sve.ptrue.nxv8i1(i32 9)
  %again = call <vscale x 8 x i1> @llvm.aarch64.sve.cmpne.nxv8i16(<vscale x 8 x i1> %halves, <vscale x 8 x i16> %wide, <vscale x 8 x i16> zeroinitializer)
  ret <vscale x 8 x i1> %again
}
