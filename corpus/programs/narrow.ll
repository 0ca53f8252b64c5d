; Functions with faults that few inputs show. `; fault: OLD => NEW` gives one for the function below.

; fault: icmp sgt => icmp sge
define i1 @threshold_after_arithmetic(i32 %x) {
  %a = mul i32 %x, 3
  %b = add i32 %a, 7001
  %c = icmp sgt i32 %b, 100001
  ret i1 %c
}

; fault: icmp ult => icmp ule
define i32 @range_check(i32 %x) {
  %a = add i32 %x, -48000
  %c = icmp ult i32 %a, 9311
  %r = select i1 %c, i32 %a, i32 0
  ret i32 %r
}

; fault: icmp ugt => icmp uge
define i1 @threshold_after_shift(i64 %x) {
  %a = lshr i64 %x, 20
  %c = icmp ugt i64 %a, 77777
  ret i1 %c
}

; fault: 32767) => 32766)
define i32 @clamp_of_a_product(i16 %x, i16 %y) {
  %a = sext i16 %x to i32
  %b = sext i16 %y to i32
  %p = mul nsw i32 %a, %b
  %s = ashr i32 %p, 15
  %r = call i32 @llvm.smin.i32(i32 %s, i32 32767)
  ret i32 %r
}

; fault: icmp slt => icmp sle
define i1 @threshold_of_a_sum(i32 %x, i32 %y) {
  %s = add i32 %x, %y
  %c = icmp slt i32 %s, 123456
  ret i1 %c
}

; fault: icmp ult => icmp ule
define i1 @sum_meets_an_argument(i64 %x, i64 %y, i64 %z) {
  %a = or i64 %x, 65536
  %s = add i64 %a, %y
  %c = icmp ult i64 %s, %z
  ret i1 %c
}

; fault: icmp sgt => icmp sge
define i1 @two_conditions(i32 %x, i32 %y) {
  %a = icmp eq i32 %x, 4242
  %b = icmp sgt i32 %y, 9000
  %c = and i1 %a, %b
  ret i1 %c
}

; fault: icmp sgt => icmp sge
define i1 @three_conditions(i32 %x, i32 %y, i32 %z) {
  %a = icmp eq i32 %x, 4242
  %b = icmp sgt i32 %y, 9000
  %c = icmp eq i32 %z, -77
  %d = and i1 %a, %b
  %e = and i1 %d, %c
  ret i1 %e
}

; fault: sub i32 %z, %x => sub i32 %x, %z
define i32 @nested_guards(i32 %x, i32 %y, i32 %z) {
entry:
  %a = icmp eq i32 %x, 4242
  br i1 %a, label %first, label %out
first:
  %b = icmp eq i32 %y, 1717
  br i1 %b, label %second, label %out
second:
  %c = icmp eq i32 %z, 31000
  br i1 %c, label %third, label %out
third:
  %r = sub i32 %z, %x
  ret i32 %r
out:
  ret i32 0
}

; fault: icmp sgt => icmp sge
define i1 @threshold_in_one_lane(<vscale x 4 x i32> %v) {
  %a = add <vscale x 4 x i32> %v, splat (i32 1234)
  %b = xor <vscale x 4 x i32> %a, splat (i32 21845)
  %e = extractelement <vscale x 4 x i32> %b, i64 2
  %c = icmp sgt i32 %e, 50000
  ret i1 %c
}

; fault: icmp ugt => icmp uge
define i1 @threshold_in_memory(ptr %p, ptr %q) {
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  %a = icmp eq i32 %x, 1886
  %b = icmp ugt i32 %y, 70000
  %c = and i1 %a, %b
  ret i1 %c
}

; fault: float -0.0, => float 0.0,
define float @sum_of_negative_zeros(<vscale x 16 x float> %v) {
  %r = call float @llvm.vector.reduce.fadd(float -0.0, <vscale x 16 x float> %v)
  ret float %r
}

; fault: fcmp ogt => fcmp oge
define i1 @float_threshold_after_arithmetic(float %x) {
  %a = fmul float %x, 0.125
  %b = fadd float %a, 3.0
  %c = fcmp ogt float %b, 255.0
  ret i1 %c
}

; fault: fcmp olt => fcmp ole
define i1 @half_threshold(half %x) {
  %c = fcmp olt half %x, 0xH63D0
  ret i1 %c
}

; fault: i64 0, i64 61) => i64 0, i64 60)
define i1 @one_lane_of_many(<64 x i32> %v) {
  %m = call <64 x i1> @llvm.get.active.lane.mask(i64 0, i64 61)
  %n = icmp slt <64 x i32> %v, zeroinitializer
  %a = and <64 x i1> %m, %n
  %r = call i1 @llvm.vector.reduce.or(<64 x i1> %a)
  ret i1 %r
}

; fault: i64 0, i64 61) => i64 0, i64 60)
define i1 @all_equal_but_one(ptr %p, ptr %q) {
  %m = call <64 x i1> @llvm.get.active.lane.mask(i64 0, i64 61)
  %x = call <64 x i8> @llvm.masked.load(ptr %p, <64 x i1> %m, <64 x i8> zeroinitializer)
  %y = call <64 x i8> @llvm.masked.load(ptr %q, <64 x i1> %m, <64 x i8> zeroinitializer)
  %n = icmp ne <64 x i8> %x, %y
  %r = call i1 @llvm.vector.reduce.or(<64 x i1> %n)
  ret i1 %r
}

; fault: i64 0, i64 61) => i64 0, i64 60)
define i1 @all_true_but_one(<64 x i1> %v) {
  %m = call <64 x i1> @llvm.get.active.lane.mask(i64 0, i64 61)
  %a = select <64 x i1> %m, <64 x i1> %v, <64 x i1> splat (i1 true)
  %r = call i1 @llvm.vector.reduce.and(<64 x i1> %a)
  ret i1 %r
}

; fault: and i64 %i, 511 => and i64 %i, 255
define i64 @late_match(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %hit = icmp slt i32 %x, 0
  br i1 %hit, label %found, label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %none
found:
  %r = and i64 %i, 511
  ret i64 %r
none:
  ret i64 -1
}

; fault: i64 %i, 32 => i64 %i, 33
define i32 @index_at_the_end(<32 x i32> %v, i64 %i, i64 %j) {
  %in = icmp ult i64 %i, 32
  %same = icmp eq i64 %i, %j
  %both = and i1 %in, %same
  %r = zext i1 %both to i32
  ret i32 %r
}

; fault: add i32 %x, 1 => add nsw i32 %x, 1
define i32 @overflow_under_a_condition(i32 %x, i32 %y) {
  %a = add i32 %x, 1
  %c = icmp eq i32 %y, 600
  %r = select i1 %c, i32 %a, i32 0
  ret i32 %r
}

; fault: add i64 %e, 1 => add nsw i64 %e, 1
define i64 @overflow_after_arithmetic(i64 %x) {
  %e = xor i64 %x, 987654321
  %a = add i64 %e, 1
  ret i64 %a
}

; fault: icmp sgt => icmp sge
define <vscale x 4 x i1> @lanes_meet_an_argument(<vscale x 4 x i32> %v, i32 %x) {
  %a = or i32 %x, 1048576
  %h = insertelement <vscale x 4 x i32> poison, i32 %a, i64 0
  %s = shufflevector <vscale x 4 x i32> %h, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  %c = icmp sgt <vscale x 4 x i32> %v, %s
  ret <vscale x 4 x i1> %c
}

; fault: icmp ule => icmp ult
define i1 @threshold_after_bit_reversal(i32 %x) {
  %r = call i32 @llvm.bitreverse.i32(i32 %x)
  %c = icmp ule i32 %r, 1234567
  ret i1 %c
}

; fault: icmp sgt => icmp sge
define i1 @threshold_through_memory(ptr noalias %p, i32 %x) {
  store i32 %x, ptr %p
  %y = load i32, ptr %p
  %a = add i32 %y, 65000
  %c = icmp sgt i32 %a, 777
  ret i1 %c
}

; fault: @llvm.minimum => @llvm.minnum
define <4 x half> @nan_under_a_constant_for_each_lane(<4 x i32> %v, <4 x half> %h) {
  %m = icmp eq <4 x i32> %v, <i32 55555, i32 2147400000, i32 -512, i32 -1953789045>
  %x = select <4 x i1> %m, <4 x half> %h, <4 x half> splat (half 2.0)
  %r = call <4 x half> @llvm.minimum(<4 x half> %x, <4 x half> splat (half 0xHFC00))
  ret <4 x half> %r
}
