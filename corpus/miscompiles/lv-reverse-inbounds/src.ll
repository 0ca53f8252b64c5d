target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr noundef %p, i64 noundef %n) #0 {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop

loop:
  %left = phi i64 [ %n, %entry ], [ %i, %loop ]
  %i = add i64 %left, -1
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %old = load i32, ptr %at, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %at, align 4
  %done = icmp eq i64 %i, 0
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

attributes #0 = { vscale_range(1,16) "target-features"="+sve" }
