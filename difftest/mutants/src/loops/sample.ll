; A loop in the vectoriser's shape and names, with a site for each mutator.
define i64 @copy_and_sum(ptr %out, ptr %in, i64 %inc, i64 %n) {
entry:
  %cmp = icmp sgt i64 %n, 0
  br i1 %cmp, label %iter.check, label %exit

iter.check:
  %0 = call i64 @llvm.vscale.i64()
  %step = shl nuw nsw i64 %0, 3
  %min.iters.check = icmp ult i64 %n, %step
  %ident.check = icmp ne i64 %inc, 1
  %scalar = or i1 %min.iters.check, %ident.check
  br i1 %scalar, label %scalar.ph, label %vector.memcheck

vector.memcheck:
  %to = ptrtoint ptr %out to i64
  %from = ptrtoint ptr %in to i64
  %distance = sub i64 %to, %from
  %window = shl nuw nsw i64 %0, 4
  %diff.check = icmp ult i64 %distance, %window
  %in.end = getelementptr i16, ptr %in, i64 %n
  %out.end = getelementptr i16, ptr %out, i64 %n
  %bound0 = icmp ult ptr %out, %in.end
  %bound1 = icmp ult ptr %in, %out.end
  %found.conflict = and i1 %bound0, %bound1
  %conflict.rdx = or i1 %diff.check, %found.conflict
  br i1 %conflict.rdx, label %scalar.ph, label %vector.ph

vector.ph:
  %mask = sub i64 0, %step
  %n.vec = and i64 %n, %mask
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <vscale x 8 x i64> [ zeroinitializer, %vector.ph ], [ %sums, %vector.body ]
  %1 = getelementptr i16, ptr %in, i64 %index
  %wide.load = load <vscale x 8 x i16>, ptr %1, align 2
  %2 = getelementptr i16, ptr %out, i64 %index
  store <vscale x 8 x i16> %wide.load, ptr %2, align 2
  %3 = zext <vscale x 8 x i16> %wide.load to <vscale x 8 x i64>
  %sums = add <vscale x 8 x i64> %vec.phi, %3
  %index.next = add nuw i64 %index, %step
  %4 = icmp eq i64 %index.next, %n.vec
  br i1 %4, label %middle.block, label %vector.body

middle.block:
  %total = call i64 @llvm.vector.reduce.add.nxv8i64(<vscale x 8 x i64> %sums)
  %cmp.n = icmp eq i64 %n, %n.vec
  br i1 %cmp.n, label %exit, label %scalar.ph

scalar.ph:
  %i.ph = phi i64 [ %n.vec, %middle.block ], [ 0, %iter.check ], [ 0, %vector.memcheck ]
  %sum.ph = phi i64 [ %total, %middle.block ], [ 0, %iter.check ], [ 0, %vector.memcheck ]
  br label %for.body

for.body:
  %i.0 = phi i64 [ %i.ph, %scalar.ph ], [ %next, %for.body ]
  %sum = phi i64 [ %sum.ph, %scalar.ph ], [ %add, %for.body ]
  %at = mul i64 %i.0, %inc
  %5 = getelementptr i16, ptr %in, i64 %at
  %6 = load i16, ptr %5, align 2
  %7 = getelementptr i16, ptr %out, i64 %i.0
  store i16 %6, ptr %7, align 2
  %8 = zext i16 %6 to i64
  %add = add i64 %sum, %8
  %next = add i64 %i.0, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %for.body

exit:
  %result = phi i64 [ 0, %entry ], [ %total, %middle.block ], [ %add, %for.body ]
  ret i64 %result
}

declare i64 @llvm.vscale.i64()
declare i64 @llvm.vector.reduce.add.nxv8i64(<vscale x 8 x i64>)
