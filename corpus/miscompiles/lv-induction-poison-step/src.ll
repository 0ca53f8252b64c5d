target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %p, i32 %step, i8 noundef %count) {
entry:
  %last = zext i8 %count to i64
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %value = phi i32 [ 1, %entry ], [ %stepped, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %value, ptr %at, align 4
  %stepped = add i32 %value, %step
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %last
  br i1 %done, label %exit, label %loop

exit:
  ret void
}
