target triple = "aarch64-unknown-linux-gnu"

define i32 @f(ptr %p, i8 noundef %count) {
entry:
  %last = zext i8 %count to i64
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %seen = phi i32 [ 5, %entry ], [ %now, %loop ]
  %at = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %at, align 4
  %low = icmp slt i32 %v, 0
  %now = select i1 %low, i32 7, i32 %seen
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %last
  br i1 %done, label %exit, label %loop

exit:
  ret i32 %now
}
