; ModuleID = 'src.ll'
source_filename = "src.ll"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %p, i32 %step, i8 noundef %count) {
entry:
  %last = zext i8 %count to i64
  %0 = add nuw nsw i64 %last, 1
  %min.iters.check = icmp ult i64 %0, 8
  br i1 %min.iters.check, label %scalar.ph, label %vector.ph

vector.ph:                                        ; preds = %entry
  %n.mod.vf = urem i64 %0, 8
  %n.vec = sub i64 %0, %n.mod.vf
  %broadcast.splatinsert = insertelement <4 x i32> poison, i32 %step, i64 0
  %broadcast.splat = shufflevector <4 x i32> %broadcast.splatinsert, <4 x i32> poison, <4 x i32> zeroinitializer
  %.cast = trunc i64 %n.vec to i32
  %1 = mul i32 %.cast, %step
  %2 = add i32 1, %1
  %3 = mul <4 x i32> splat (i32 4), %broadcast.splat
  %4 = mul <4 x i32> <i32 0, i32 1, i32 2, i32 3>, %broadcast.splat
  %induction = add <4 x i32> splat (i32 1), %4
  br label %vector.body

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.ind = phi <4 x i32> [ %induction, %vector.ph ], [ %vec.ind.next, %vector.body ]
  %step.add = add <4 x i32> %vec.ind, %3
  %5 = getelementptr i32, ptr %p, i64 %index
  %6 = getelementptr i32, ptr %5, i64 4
  store <4 x i32> %vec.ind, ptr %5, align 4
  store <4 x i32> %step.add, ptr %6, align 4
  %index.next = add nuw i64 %index, 8
  %vec.ind.next = add <4 x i32> %step.add, %3
  %7 = icmp eq i64 %index.next, %n.vec
  br i1 %7, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:                                     ; preds = %vector.body
  %cmp.n = icmp eq i64 %0, %n.vec
  br i1 %cmp.n, label %exit, label %scalar.ph

scalar.ph:                                        ; preds = %entry, %middle.block
  %bc.resume.val = phi i64 [ %n.vec, %middle.block ], [ 0, %entry ]
  %bc.resume.val1 = phi i32 [ %2, %middle.block ], [ 1, %entry ]
  br label %loop

loop:                                             ; preds = %scalar.ph, %loop
  %i = phi i64 [ %bc.resume.val, %scalar.ph ], [ %next, %loop ]
  %value = phi i32 [ %bc.resume.val1, %scalar.ph ], [ %stepped, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %value, ptr %at, align 4
  %stepped = add i32 %value, %step
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %last
  br i1 %done, label %exit, label %loop, !llvm.loop !3

exit:                                             ; preds = %middle.block, %loop
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
!3 = distinct !{!3, !2, !1}
