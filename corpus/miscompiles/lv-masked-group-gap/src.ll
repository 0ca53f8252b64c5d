target triple = "aarch64-unknown-linux-gnu"

define i32 @f(ptr %flags, ptr %p, i8 noundef %count) "target-features"="+sve2" {
entry:
  %last = zext i8 %count to i64
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  %flag.at = getelementptr i8, ptr %flags, i64 %i
  %flag = load i8, ptr %flag.at, align 1
  %wanted = icmp slt i8 %flag, 0
  br i1 %wanted, label %take, label %latch

take:
  %at = getelementptr [2 x i32], ptr %p, i64 %i
  %v = load i32, ptr %at, align 4
  %more = add i32 %sum, %v
  br label %latch

latch:
  %total = phi i32 [ %more, %take ], [ %sum, %loop ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %last
  br i1 %done, label %exit, label %loop

exit:
  ret i32 %total
}
