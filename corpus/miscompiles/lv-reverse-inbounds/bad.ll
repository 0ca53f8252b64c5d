; ModuleID = 'src.ll'
source_filename = "src.ll"
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

; Function Attrs: vscale_range(1,16)
define void @f(ptr noundef %p, i64 noundef %n) #0 {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop.preheader

loop.preheader:                                   ; preds = %entry
  br i1 false, label %scalar.ph, label %vector.ph

vector.ph:                                        ; preds = %loop.preheader
  %0 = call i64 @llvm.vscale.i64()
  %1 = mul i64 %0, 4
  %2 = sub i64 %1, 1
  %n.rnd.up = add i64 %n, %2
  %n.mod.vf = urem i64 %n.rnd.up, %1
  %n.vec = sub i64 %n.rnd.up, %n.mod.vf
  %ind.end = sub i64 %n, %n.vec
  %3 = call i64 @llvm.vscale.i64()
  %4 = mul i64 %3, 4
  %5 = call i64 @llvm.vscale.i64()
  %6 = mul i64 %5, 4
  %7 = sub i64 %n, %6
  %8 = icmp ugt i64 %n, %6
  %9 = select i1 %8, i64 %7, i64 0
  %active.lane.mask.entry = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 0, i64 %n)
  br label %vector.body

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %active.lane.mask = phi <vscale x 4 x i1> [ %active.lane.mask.entry, %vector.ph ], [ %active.lane.mask.next, %vector.body ]
  %offset.idx = sub i64 %n, %index
  %10 = add i64 %offset.idx, 0
  %11 = add i64 %10, -1
  %12 = getelementptr inbounds i32, ptr %p, i64 %11
  %13 = call i64 @llvm.vscale.i64()
  %14 = mul i64 %13, 4
  %15 = mul i64 0, %14
  %16 = sub i64 1, %14
  %17 = getelementptr inbounds i32, ptr %12, i64 %15
  %18 = getelementptr inbounds i32, ptr %17, i64 %16
  %reverse = call <vscale x 4 x i1> @llvm.vector.reverse.nxv4i1(<vscale x 4 x i1> %active.lane.mask)
  %wide.masked.load = call <vscale x 4 x i32> @llvm.masked.load.nxv4i32.p0(ptr %18, i32 4, <vscale x 4 x i1> %reverse, <vscale x 4 x i32> poison)
  %reverse1 = call <vscale x 4 x i32> @llvm.vector.reverse.nxv4i32(<vscale x 4 x i32> %wide.masked.load)
  %19 = add <vscale x 4 x i32> %reverse1, shufflevector (<vscale x 4 x i32> insertelement (<vscale x 4 x i32> poison, i32 1, i64 0), <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer)
  %20 = call i64 @llvm.vscale.i64()
  %21 = mul i64 %20, 4
  %22 = mul i64 0, %21
  %23 = sub i64 1, %21
  %24 = getelementptr inbounds i32, ptr %12, i64 %22
  %25 = getelementptr inbounds i32, ptr %24, i64 %23
  %reverse2 = call <vscale x 4 x i1> @llvm.vector.reverse.nxv4i1(<vscale x 4 x i1> %active.lane.mask)
  %reverse3 = call <vscale x 4 x i32> @llvm.vector.reverse.nxv4i32(<vscale x 4 x i32> %19)
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> %reverse3, ptr %25, i32 4, <vscale x 4 x i1> %reverse2)
  %index.next = add i64 %index, %4
  %active.lane.mask.next = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 %index, i64 %9)
  %26 = xor <vscale x 4 x i1> %active.lane.mask.next, shufflevector (<vscale x 4 x i1> insertelement (<vscale x 4 x i1> poison, i1 true, i64 0), <vscale x 4 x i1> poison, <vscale x 4 x i32> zeroinitializer)
  %27 = extractelement <vscale x 4 x i1> %26, i32 0
  br i1 %27, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:                                     ; preds = %vector.body
  br i1 true, label %exit.loopexit, label %scalar.ph

scalar.ph:                                        ; preds = %middle.block, %loop.preheader
  %bc.resume.val = phi i64 [ %ind.end, %middle.block ], [ %n, %loop.preheader ]
  br label %loop

loop:                                             ; preds = %scalar.ph, %loop
  %left = phi i64 [ %i, %loop ], [ %bc.resume.val, %scalar.ph ]
  %i = add i64 %left, -1
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %old = load i32, ptr %at, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %at, align 4
  %done = icmp eq i64 %i, 0
  br i1 %done, label %exit.loopexit, label %loop, !llvm.loop !3

exit.loopexit:                                    ; preds = %middle.block, %loop
  br label %exit

exit:                                             ; preds = %exit.loopexit, %entry
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare i64 @llvm.vscale.i64() #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64, i64) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare <vscale x 4 x i1> @llvm.vector.reverse.nxv4i1(<vscale x 4 x i1>) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <vscale x 4 x i32> @llvm.masked.load.nxv4i32.p0(ptr nocapture, i32 immarg, <vscale x 4 x i1>, <vscale x 4 x i32>) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare <vscale x 4 x i32> @llvm.vector.reverse.nxv4i32(<vscale x 4 x i32>) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32>, ptr nocapture, i32 immarg, <vscale x 4 x i1>) #3

attributes #0 = { vscale_range(1,16) "target-features"="+sve" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: write) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
!3 = distinct !{!3, !2, !1}
