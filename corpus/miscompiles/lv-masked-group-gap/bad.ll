; ModuleID = 'src.ll'
source_filename = "src.ll"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i32 @f(ptr %flags, ptr %p, i8 noundef %count) #0 {
iter.check:
  %last = zext i8 %count to i64
  %0 = add nuw nsw i64 %last, 1
  %1 = call i64 @llvm.vscale.i64()
  %2 = shl nuw i64 %1, 3
  %min.iters.check = icmp ule i64 %0, %2
  br i1 %min.iters.check, label %vec.epilog.scalar.ph, label %vector.main.loop.iter.check

vector.main.loop.iter.check:                      ; preds = %iter.check
  %3 = call i64 @llvm.vscale.i64()
  %4 = shl nuw i64 %3, 5
  %min.iters.check1 = icmp ule i64 %0, %4
  br i1 %min.iters.check1, label %vec.epilog.ph, label %vector.ph

vector.ph:                                        ; preds = %vector.main.loop.iter.check
  %5 = call i64 @llvm.vscale.i64()
  %6 = shl nuw i64 %5, 4
  %7 = shl nuw i64 %6, 1
  %n.mod.vf = urem i64 %0, %7
  %8 = icmp eq i64 %n.mod.vf, 0
  %9 = select i1 %8, i64 %7, i64 %n.mod.vf
  %n.vec = sub i64 %0, %9
  br label %vector.body

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <vscale x 16 x i32> [ zeroinitializer, %vector.ph ], [ %predphi, %vector.body ]
  %vec.phi2 = phi <vscale x 16 x i32> [ zeroinitializer, %vector.ph ], [ %predphi7, %vector.body ]
  %10 = add i64 %6, 0
  %11 = mul i64 %10, 1
  %12 = add i64 %index, %11
  %13 = getelementptr i8, ptr %flags, i64 %index
  %14 = getelementptr i8, ptr %13, i64 %6
  %wide.load = load <vscale x 16 x i8>, ptr %13, align 1
  %wide.load3 = load <vscale x 16 x i8>, ptr %14, align 1
  %15 = icmp slt <vscale x 16 x i8> %wide.load, zeroinitializer
  %16 = icmp slt <vscale x 16 x i8> %wide.load3, zeroinitializer
  %17 = getelementptr [2 x i32], ptr %p, i64 %index
  %18 = getelementptr [2 x i32], ptr %p, i64 %12
  %interleaved.mask = call <vscale x 32 x i1> @llvm.vector.interleave2.nxv32i1(<vscale x 16 x i1> %15, <vscale x 16 x i1> %15)
  %wide.masked.vec = call <vscale x 32 x i32> @llvm.masked.load.nxv32i32.p0(ptr align 4 %17, <vscale x 32 x i1> %interleaved.mask, <vscale x 32 x i32> poison)
  %strided.vec = call { <vscale x 16 x i32>, <vscale x 16 x i32> } @llvm.vector.deinterleave2.nxv32i32(<vscale x 32 x i32> %wide.masked.vec)
  %19 = extractvalue { <vscale x 16 x i32>, <vscale x 16 x i32> } %strided.vec, 0
  %interleaved.mask4 = call <vscale x 32 x i1> @llvm.vector.interleave2.nxv32i1(<vscale x 16 x i1> %16, <vscale x 16 x i1> %16)
  %wide.masked.vec5 = call <vscale x 32 x i32> @llvm.masked.load.nxv32i32.p0(ptr align 4 %18, <vscale x 32 x i1> %interleaved.mask4, <vscale x 32 x i32> poison)
  %strided.vec6 = call { <vscale x 16 x i32>, <vscale x 16 x i32> } @llvm.vector.deinterleave2.nxv32i32(<vscale x 32 x i32> %wide.masked.vec5)
  %20 = extractvalue { <vscale x 16 x i32>, <vscale x 16 x i32> } %strided.vec6, 0
  %21 = add <vscale x 16 x i32> %vec.phi, %19
  %22 = add <vscale x 16 x i32> %vec.phi2, %20
  %predphi = select <vscale x 16 x i1> %15, <vscale x 16 x i32> %21, <vscale x 16 x i32> %vec.phi
  %predphi7 = select <vscale x 16 x i1> %16, <vscale x 16 x i32> %22, <vscale x 16 x i32> %vec.phi2
  %index.next = add nuw i64 %index, %7
  %23 = icmp eq i64 %index.next, %n.vec
  br i1 %23, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:                                     ; preds = %vector.body
  %bin.rdx = add <vscale x 16 x i32> %predphi7, %predphi
  %24 = call i32 @llvm.vector.reduce.add.nxv16i32(<vscale x 16 x i32> %bin.rdx)
  br label %vec.epilog.iter.check

vec.epilog.iter.check:                            ; preds = %middle.block
  %min.epilog.iters.check = icmp ule i64 %9, %2
  br i1 %min.epilog.iters.check, label %vec.epilog.scalar.ph, label %vec.epilog.ph, !prof !3

vec.epilog.ph:                                    ; preds = %vector.main.loop.iter.check, %vec.epilog.iter.check
  %vec.epilog.resume.val = phi i64 [ %n.vec, %vec.epilog.iter.check ], [ 0, %vector.main.loop.iter.check ]
  %bc.merge.rdx = phi i32 [ %24, %vec.epilog.iter.check ], [ 0, %vector.main.loop.iter.check ]
  %25 = call i64 @llvm.vscale.i64()
  %26 = shl nuw i64 %25, 3
  %n.mod.vf8 = urem i64 %0, %26
  %27 = icmp eq i64 %n.mod.vf8, 0
  %28 = select i1 %27, i64 %26, i64 %n.mod.vf8
  %n.vec9 = sub i64 %0, %28
  %29 = insertelement <vscale x 8 x i32> zeroinitializer, i32 %bc.merge.rdx, i32 0
  br label %vec.epilog.vector.body

vec.epilog.vector.body:                           ; preds = %vec.epilog.vector.body, %vec.epilog.ph
  %index10 = phi i64 [ %vec.epilog.resume.val, %vec.epilog.ph ], [ %index.next17, %vec.epilog.vector.body ]
  %vec.phi11 = phi <vscale x 8 x i32> [ %29, %vec.epilog.ph ], [ %predphi16, %vec.epilog.vector.body ]
  %30 = getelementptr i8, ptr %flags, i64 %index10
  %wide.load12 = load <vscale x 8 x i8>, ptr %30, align 1
  %31 = icmp slt <vscale x 8 x i8> %wide.load12, zeroinitializer
  %32 = getelementptr [2 x i32], ptr %p, i64 %index10
  %interleaved.mask13 = call <vscale x 16 x i1> @llvm.vector.interleave2.nxv16i1(<vscale x 8 x i1> %31, <vscale x 8 x i1> %31)
  %wide.masked.vec14 = call <vscale x 16 x i32> @llvm.masked.load.nxv16i32.p0(ptr align 4 %32, <vscale x 16 x i1> %interleaved.mask13, <vscale x 16 x i32> poison)
  %strided.vec15 = call { <vscale x 8 x i32>, <vscale x 8 x i32> } @llvm.vector.deinterleave2.nxv16i32(<vscale x 16 x i32> %wide.masked.vec14)
  %33 = extractvalue { <vscale x 8 x i32>, <vscale x 8 x i32> } %strided.vec15, 0
  %34 = add <vscale x 8 x i32> %vec.phi11, %33
  %predphi16 = select <vscale x 8 x i1> %31, <vscale x 8 x i32> %34, <vscale x 8 x i32> %vec.phi11
  %index.next17 = add nuw i64 %index10, %26
  %35 = icmp eq i64 %index.next17, %n.vec9
  br i1 %35, label %vec.epilog.middle.block, label %vec.epilog.vector.body, !llvm.loop !4

vec.epilog.middle.block:                          ; preds = %vec.epilog.vector.body
  %36 = call i32 @llvm.vector.reduce.add.nxv8i32(<vscale x 8 x i32> %predphi16)
  br label %vec.epilog.scalar.ph

vec.epilog.scalar.ph:                             ; preds = %iter.check, %vec.epilog.iter.check, %vec.epilog.middle.block
  %bc.resume.val = phi i64 [ %n.vec9, %vec.epilog.middle.block ], [ %n.vec, %vec.epilog.iter.check ], [ 0, %iter.check ]
  %bc.merge.rdx18 = phi i32 [ %36, %vec.epilog.middle.block ], [ %24, %vec.epilog.iter.check ], [ 0, %iter.check ]
  br label %loop

loop:                                             ; preds = %vec.epilog.scalar.ph, %latch
  %i = phi i64 [ %bc.resume.val, %vec.epilog.scalar.ph ], [ %next, %latch ]
  %sum = phi i32 [ %bc.merge.rdx18, %vec.epilog.scalar.ph ], [ %total, %latch ]
  %flag.at = getelementptr i8, ptr %flags, i64 %i
  %flag = load i8, ptr %flag.at, align 1
  %wanted = icmp slt i8 %flag, 0
  br i1 %wanted, label %take, label %latch

take:                                             ; preds = %loop
  %at = getelementptr [2 x i32], ptr %p, i64 %i
  %v = load i32, ptr %at, align 4
  %more = add i32 %sum, %v
  br label %latch

latch:                                            ; preds = %take, %loop
  %total = phi i32 [ %more, %take ], [ %sum, %loop ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %last
  br i1 %done, label %exit, label %loop, !llvm.loop !5

exit:                                             ; preds = %latch
  %total.lcssa = phi i32 [ %total, %latch ]
  ret i32 %total.lcssa
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.vscale.i64() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <vscale x 32 x i1> @llvm.vector.interleave2.nxv32i1(<vscale x 16 x i1>, <vscale x 16 x i1>) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <vscale x 32 x i32> @llvm.masked.load.nxv32i32.p0(ptr captures(none), <vscale x 32 x i1>, <vscale x 32 x i32>) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { <vscale x 16 x i32>, <vscale x 16 x i32> } @llvm.vector.deinterleave2.nxv32i32(<vscale x 32 x i32>) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.vector.reduce.add.nxv16i32(<vscale x 16 x i32>) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <vscale x 16 x i1> @llvm.vector.interleave2.nxv16i1(<vscale x 8 x i1>, <vscale x 8 x i1>) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <vscale x 16 x i32> @llvm.masked.load.nxv16i32.p0(ptr captures(none), <vscale x 16 x i1>, <vscale x 16 x i32>) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { <vscale x 8 x i32>, <vscale x 8 x i32> } @llvm.vector.deinterleave2.nxv16i32(<vscale x 16 x i32>) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.vector.reduce.add.nxv8i32(<vscale x 8 x i32>) #1

attributes #0 = { "target-features"="+sve2" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
!3 = !{!"branch_weights", i32 8, i32 24}
!4 = distinct !{!4, !1, !2}
!5 = distinct !{!5, !2, !1}
