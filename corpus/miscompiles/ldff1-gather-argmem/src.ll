target triple = "aarch64-linux-gnu"

define <vscale x 2 x i64> @f(ptr noundef %p) "target-features"="+sve" {
  store i64 1, ptr %p
  %address = ptrtoint ptr %p to i64
  %one = insertelement <vscale x 2 x i64> poison, i64 %address, i64 0
  %bases = shufflevector <vscale x 2 x i64> %one, <vscale x 2 x i64> poison, <vscale x 2 x i32> zeroinitializer
  %first = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue.nxv2i1(i32 1)
  call void @llvm.aarch64.sve.setffr()
  %v = call <vscale x 2 x i64> @llvm.aarch64.sve.ldff1.gather.scalar.offset(<vscale x 2 x i1> %first, <vscale x 2 x i64> %bases, i64 0)
  store i64 2, ptr %p
  ret <vscale x 2 x i64> %v
}
