; Calls through pointers, `invoke`, variadic calls, computed branches and the stack.

@table = constant [4 x ptr] [ptr @double, ptr @triple, ptr null, ptr @elsewhere]
@twice = alias i32 (i32), ptr @double
@labels = internal constant [2 x ptr] [ptr blockaddress(@computed, %one), ptr blockaddress(@computed, %two)]

declare i32 @elsewhere(i32)
declare i32 @personality(...)

define internal i32 @double(i32 %a) {
  %r = mul i32 %a, 2
  ret i32 %r
}

define internal i32 @triple(i32 %a) {
  %r = mul i32 %a, 3
  ret i32 %r
}

; run: 0 -> 10
; run: 1 -> 15
; run: 2 -> undefined: null
; run: 3 -> unsupported: a call to @elsewhere
define i32 @through_table(i2 %i) {
  %index = zext i2 %i to i64
  %entry = getelementptr ptr, ptr @table, i64 %index
  %f = load ptr, ptr %entry
  %r = call i32 %f(i32 5)
  ret i32 %r
}

; run: 1 -> 10
; run: 0 -> 15
; run: poison -> undefined: poison
define i32 @through_select(i1 %c) {
  %f = select i1 %c, ptr @twice, ptr dso_local_equivalent @triple
  %r = call i32 %f(i32 5)
  ret i32 %r
}

; run: -3 -> 6
define i32 @invokes(i32 %a) personality ptr @personality {
entry:
  %b = invoke i32 @abs(i32 %a) to label %next unwind label %pad
next:
  %c = invoke i32 @twice(i32 %b) to label %done unwind label %pad
pad:
  %caught = landingpad {ptr, i32} cleanup
  br label %done
done:
  %r = phi i32 [%c, %next], [0, %pad]
  ret i32 %r
}

declare i32 @abs(i32)

; run: 0 -> 1
; run: 1 -> 2
define i8 @computed(i1 %i) {
  %index = zext i1 %i to i64
  %entry = getelementptr ptr, ptr @labels, i64 %index
  %to = load ptr, ptr %entry
  indirectbr ptr %to, [label %two, label %one]
one:
  ret i8 1
two:
  ret i8 2
}

; run: 0x10000000000000001 -> 1
; run: 1 -> 2
; run: 2 -> 0
define i8 @wide_switch(i128 %a) {
  switch i128 %a, label %other [i128 18446744073709551617, label %high  i128 1, label %low]
high:
  ret i8 1
low:
  ret i8 2
other:
  ret i8 0
}

; An `i128` is aligned to 16 bytes, and each argument takes at least 8.
define internal i128 @second(i32 %count, ...) {
  %list = alloca [32 x i8], align 8
  %copy = alloca [32 x i8], align 8
  call void @llvm.va_start(ptr %list)
  call void @llvm.va_copy(ptr %copy, ptr %list)
  %first = load ptr, ptr %copy
  %p = getelementptr i8, ptr %first, i64 16
  %r = load i128, ptr %p, align 16
  call void @llvm.va_end(ptr %list)
  ret i128 %r
}

; run: 9 -> 9
define i128 @variadic(i128 %a) {
  %r = call i128 (i32, ...) @second(i32 2, i32 1, i128 %a)
  ret i128 %r
}

; run: 0 -> 3
; run: 1 -> undefined
define i8 @restored(i1 %early) {
  %old = alloca i8
  %saved = call ptr @llvm.stacksave()
  %new = alloca i8
  store i8 3, ptr %old
  call void @llvm.stackrestore(ptr %saved)
  %p = select i1 %early, ptr %new, ptr %old
  %r = load i8, ptr %p
  ret i8 %r
}
