; ModuleID = 'src.ll'
source_filename = "src.ll"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

; Function Attrs: vscale_range(1,16)
define void @f(ptr noundef %p, i64 noundef %n) #0 {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop.preheader

loop.preheader:                                   ; preds = %entry
  br label %vector.ph

vector.ph:                                        ; preds = %loop.preheader
  %0 = call i64 @llvm.vscale.i64()
  %1 = shl nuw i64 %0, 2
  %2 = call i64 @llvm.vscale.i64()
  %3 = shl nuw i64 %2, 2
  %4 = sub i64 %n, %3
  %5 = icmp ugt i64 %n, %3
  %6 = select i1 %5, i64 %4, i64 0
  %active.lane.mask.entry = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 0, i64 %n)
  br label %vector.body

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %active.lane.mask = phi <vscale x 4 x i1> [ %active.lane.mask.entry, %vector.ph ], [ %active.lane.mask.next, %vector.body ]
  %offset.idx = sub i64 %n, %index
  %7 = add i64 %offset.idx, -1
  %8 = getelementptr inbounds i32, ptr %p, i64 %7
  %9 = mul i64 0, %1
  %10 = sub i64 %1, 1
  %11 = mul i64 -1, %10
  %12 = getelementptr i32, ptr %8, i64 %9
  %13 = getelementptr i32, ptr %12, i64 %11
  %reverse = call <vscale x 4 x i1> @llvm.vector.reverse.nxv4i1(<vscale x 4 x i1> %active.lane.mask)
  %wide.masked.load = call <vscale x 4 x i32> @llvm.masked.load.nxv4i32.p0(ptr align 4 %13, <vscale x 4 x i1> %reverse, <vscale x 4 x i32> poison)
  %reverse1 = call <vscale x 4 x i32> @llvm.vector.reverse.nxv4i32(<vscale x 4 x i32> %wide.masked.load)
  %14 = add <vscale x 4 x i32> %reverse1, splat (i32 1)
  %15 = mul i64 0, %1
  %16 = sub i64 %1, 1
  %17 = mul i64 -1, %16
  %18 = getelementptr i32, ptr %8, i64 %15
  %19 = getelementptr i32, ptr %18, i64 %17
  %reverse2 = call <vscale x 4 x i32> @llvm.vector.reverse.nxv4i32(<vscale x 4 x i32> %14)
  %reverse3 = call <vscale x 4 x i1> @llvm.vector.reverse.nxv4i1(<vscale x 4 x i1> %active.lane.mask)
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> %reverse2, ptr align 4 %19, <vscale x 4 x i1> %reverse3)
  %index.next = add i64 %index, %1
  %active.lane.mask.next = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 %index, i64 %6)
  %20 = extractelement <vscale x 4 x i1> %active.lane.mask.next, i32 0
  %21 = xor i1 %20, true
  br i1 %21, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:                                     ; preds = %vector.body
  br label %exit.loopexit

exit.loopexit:                                    ; preds = %middle.block
  br label %exit

exit:                                             ; preds = %exit.loopexit, %entry
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.vscale.i64() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64, i64) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <vscale x 4 x i1> @llvm.vector.reverse.nxv4i1(<vscale x 4 x i1>) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <vscale x 4 x i32> @llvm.masked.load.nxv4i32.p0(ptr captures(none), <vscale x 4 x i1>, <vscale x 4 x i32>) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <vscale x 4 x i32> @llvm.vector.reverse.nxv4i32(<vscale x 4 x i32>) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32>, ptr captures(none), <vscale x 4 x i1>) #3

attributes #0 = { vscale_range(1,16) "target-features"="+sve" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: write) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
