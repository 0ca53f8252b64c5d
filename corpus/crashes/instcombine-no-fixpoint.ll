; RUN: opt -S -passes=instcombine < %s
; InstCombine reaches no fixpoint on a select of a gather.
target triple = "aarch64-unknown-linux-gnu"

define <vscale x 4 x i32> @f(<vscale x 4 x i64> %a0, <vscale x 4 x ptr> %a1) {
entry:
  %v0 = icmp sgt <vscale x 4 x i64> %a0, splat (i64 1)
  %v1 = xor <vscale x 4 x i1> %v0, splat (i1 true)
  %v2 = call <vscale x 4 x i32> @llvm.masked.gather.nxv4i32.nxv4p0(<vscale x 4 x ptr> align 4 %a1, <vscale x 4 x i1> %v1, <vscale x 4 x i32> zeroinitializer)
  %v3 = sext <vscale x 4 x i1> %v0 to <vscale x 4 x i32>
  %v4 = select <vscale x 4 x i1> %v1, <vscale x 4 x i32> %v2, <vscale x 4 x i32> %v3
  ret <vscale x 4 x i32> %v4
}
