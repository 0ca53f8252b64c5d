; Aggregates, wide integers through control flow, and accesses that go lane by lane.

%pair = type { i24, [2 x i128], half }

@large = constant i128 -170141183460469231731687303715884105000

define void @nested(ptr noalias %p, ptr noalias %q, i1 %c, i64 %x) {
  %a = load %pair, ptr %p
  %k = load i128, ptr @large
  %w = sext i64 %x to i128
  %s = add i128 %w, %k
  %b = insertvalue %pair %a, i128 %s, 1, 1
  %m = select i1 %c, %pair %b, %pair { i24 7, [2 x i128] [i128 -2, i128 3], half 1.0 }
  %f = freeze %pair %m
  store %pair %f, ptr %q
  ret void
}

; The division's loop splits a block that a phi names.
define i64 @carried(i64 %x, i2 %n) {
entry:
  %w = sext i64 %x to i96
  %first = insertvalue { i96, i2 } zeroinitializer, i96 %w, 0
  br label %loop
loop:
  %state = phi { i96, i2 } [ %first, %entry ], [ %next, %loop ]
  %v = extractvalue { i96, i2 } %state, 0
  %i = extractvalue { i96, i2 } %state, 1
  %q = udiv i96 %v, 1000
  %j = add i2 %i, 1
  %t = insertvalue { i96, i2 } %state, i96 %q, 0
  %next = insertvalue { i96, i2 } %t, i2 %j, 1
  %done = icmp eq i2 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = trunc i96 %q to i64
  ret i64 %r
}

define void @streaming(ptr noalias %p, ptr noalias %q, <vscale x 4 x i32> %x, <vscale x 4 x i1> %m) "target-features"="+sme" "aarch64_pstate_sm_enabled" {
  %i = and <vscale x 4 x i32> %x, splat (i32 15)
  %from = getelementptr half, ptr %p, <vscale x 4 x i32> %i
  %to = getelementptr half, ptr %q, <vscale x 4 x i32> %i
  %a = call <vscale x 4 x half> @llvm.masked.gather(<vscale x 4 x ptr> align 2 %from, <vscale x 4 x i1> %m, <vscale x 4 x half> zeroinitializer)
  call void @llvm.masked.scatter(<vscale x 4 x half> %a, <vscale x 4 x ptr> align 2 %to, <vscale x 4 x i1> %m)
  ret void
}

define half @streaming_sum(half %s, <vscale x 8 x half> %a) "target-features"="+sme" "aarch64_pstate_sm_enabled" {
  %r = call half @llvm.vector.reduce.fadd(half %s, <vscale x 8 x half> %a)
  ret half %r
}

define void @wide_vscale(ptr %p) "target-features"="+sve" {
  %v = call i128 @llvm.vscale.i128()
  store i128 %v, ptr %p
  ret void
}
