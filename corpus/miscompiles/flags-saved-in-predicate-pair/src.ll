target triple = "aarch64-unknown-linux-gnu"

define void @f(i32 %n, ptr %keys, ptr %flags, ptr %buckets) "target-features"="+sve2p1" {
  %active = call <vscale x 64 x i1> @llvm.get.active.lane.mask.nxv64i1.i32(i32 0, i32 %n)
  %key = call <vscale x 64 x i8> @llvm.masked.load.nxv64i8.p0(ptr align 1 %keys, <vscale x 64 x i1> %active, <vscale x 64 x i8> poison)
  %flag = call <vscale x 64 x i8> @llvm.masked.load.nxv64i8.p0(ptr align 1 %flags, <vscale x 64 x i1> %active, <vscale x 64 x i8> zeroinitializer)
  %set = icmp slt <vscale x 64 x i8> %flag, zeroinitializer
  %counted = select <vscale x 64 x i1> %active, <vscale x 64 x i1> %set, <vscale x 64 x i1> zeroinitializer
  %index = zext <vscale x 64 x i8> %key to <vscale x 64 x i32>
  %places = getelementptr i32, ptr %buckets, <vscale x 64 x i32> %index
  call void @llvm.experimental.vector.histogram.add.nxv64p0.i32(<vscale x 64 x ptr> %places, i32 65535, <vscale x 64 x i1> %counted)
  ret void
}
