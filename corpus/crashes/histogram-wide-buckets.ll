; RUN: llc -mattr=+sve2 < %s
; A histogram of i64 buckets with narrow indices in several registers.
target triple = "aarch64-unknown-linux-gnu"

define void @f(<vscale x 8 x i16> %a0, ptr %a1, i64 %a2, <vscale x 8 x i1> %a3) {
entry:
  %v0 = zext <vscale x 8 x i16> %a0 to <vscale x 8 x i32>
  %v1 = getelementptr i64, ptr %a1, <vscale x 8 x i32> %v0
  call void @llvm.experimental.vector.histogram.add.nxv8p0.i64(<vscale x 8 x ptr> %v1, i64 %a2, <vscale x 8 x i1> %a3)
  ret void
}
