; ModuleID = 'src.ll'
source_filename = "src.ll"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i32 @f(ptr %p, i8 noundef %count) {
entry:
  %last = zext i8 %count to i64
  %0 = add nuw nsw i64 %last, 1
  %min.iters.check = icmp ult i64 %0, 8
  br i1 %min.iters.check, label %scalar.ph, label %vector.ph

vector.ph:                                        ; preds = %entry
  %n.mod.vf = urem i64 %0, 8
  %n.vec = sub i64 %0, %n.mod.vf
  br label %vector.body

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <4 x i1> [ zeroinitializer, %vector.ph ], [ %5, %vector.body ]
  %vec.phi1 = phi <4 x i1> [ zeroinitializer, %vector.ph ], [ %6, %vector.body ]
  %1 = getelementptr i32, ptr %p, i64 %index
  %2 = getelementptr i32, ptr %1, i64 4
  %wide.load = load <4 x i32>, ptr %1, align 4
  %wide.load2 = load <4 x i32>, ptr %2, align 4
  %3 = icmp slt <4 x i32> %wide.load, zeroinitializer
  %4 = icmp slt <4 x i32> %wide.load2, zeroinitializer
  %5 = or <4 x i1> %vec.phi, %3
  %6 = or <4 x i1> %vec.phi1, %4
  %index.next = add nuw i64 %index, 8
  %7 = icmp eq i64 %index.next, %n.vec
  br i1 %7, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:                                     ; preds = %vector.body
  %bin.rdx = or <4 x i1> %6, %5
  %8 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %bin.rdx)
  %9 = freeze i1 %8
  %rdx.select = select i1 %9, i32 7, i32 5
  %cmp.n = icmp eq i64 %0, %n.vec
  br i1 %cmp.n, label %exit, label %scalar.ph

scalar.ph:                                        ; preds = %entry, %middle.block
  %bc.resume.val = phi i64 [ %n.vec, %middle.block ], [ 0, %entry ]
  %bc.merge.rdx = phi i32 [ %rdx.select, %middle.block ], [ 5, %entry ]
  br label %loop

loop:                                             ; preds = %scalar.ph, %loop
  %i = phi i64 [ %bc.resume.val, %scalar.ph ], [ %next, %loop ]
  %seen = phi i32 [ %bc.merge.rdx, %scalar.ph ], [ %now, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %at, align 4
  %low = icmp slt i32 %v, 0
  %now = select i1 %low, i32 7, i32 %seen
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %last
  br i1 %done, label %exit, label %loop, !llvm.loop !3

exit:                                             ; preds = %middle.block, %loop
  %now.lcssa = phi i32 [ %now, %loop ], [ %rdx.select, %middle.block ]
  ret i32 %now.lcssa
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
!3 = distinct !{!3, !2, !1}
