; A function for each thing that the world of an exported driver must see or do.
; A line that ends in `; wrong: A => B` has B for A in the wrong target.

%triple = type { i64, i64, i64 }

@shared = global i32 0
@total = internal global i32 0
@depth = internal global i32 0
@yes = private unnamed_addr constant [4 x i8] c"yes\00"
@nay = private unnamed_addr constant [4 x i8] c"nay\00"
@error_type = external constant ptr
@other_type = external constant ptr

declare void @first()
declare void @second()
declare i32 @number(i32)
declare void @show(ptr)
declare ptr @find(ptr)
declare void @copy_of(ptr byval(%triple))
declare void @many([8 x i64], i8 signext, double)
declare i32 @print(ptr, ...)
declare <vscale x 4 x i32> @vector(<vscale x 4 x i1>, <vscale x 4 x i32>)
declare i32 @in_streaming_mode(i32) "aarch64_pstate_sm_enabled"
declare i32 @square(i32) nounwind willreturn memory(none)
declare i32 @peek() nounwind willreturn memory(read)
declare i32 @spin(i32) nounwind memory(none)
declare ptr @same(ptr returned)
declare void @quit(i32) noreturn nounwind
declare void @"*/ $(touch x) ';\22 %s\0A#error"(i32)
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare ptr @_Znwm(i64)
declare void @_ZdlPvm(ptr, i64)
declare i32 @__gxx_personality_v0(...)

define void @order() {
  call void @first() ; wrong: first => second
  call void @second()
  ret void
}

define i32 @results(i32 noundef %x) {
  %a = call i32 @number(i32 %x)
  %b = call i32 @number(i32 %a)
  %r = sub i32 %a, %b ; wrong: sub => add
  ret i32 %r
}

define void @odd_name() {
  call void @"*/ $(touch x) ';\22 %s\0A#error"(i32 1) ; wrong: i32 1 => i32 2
  ret void
}

define void @stacked_arguments(double noundef %d) {
  call void @many([8 x i64] zeroinitializer, i8 signext -1, double %d) ; wrong: -1 => -2
  ret void
}

define void @string() {
  call i32 (ptr, ...) @print(ptr @yes, i32 1) ; wrong: yes => nay
  ret void
}

define <vscale x 4 x i32> @vectors(<vscale x 4 x i1> noundef %m, <vscale x 4 x i32> noundef %v) "target-features"="+sve" {
  %a = call <vscale x 4 x i32> @vector(<vscale x 4 x i1> %m, <vscale x 4 x i32> %v)
  %r = sub <vscale x 4 x i32> %a, %v ; wrong: sub => add
  ret <vscale x 4 x i32> %r
}

define i32 @streaming() "aarch64_pstate_sm_enabled" "target-features"="+sme" {
  %a = call i32 @in_streaming_mode(i32 1)
  %r = add i32 %a, 1 ; wrong: add => sub
  ret i32 %r
}

define i32 @through_a_pointer(ptr %table) {
  %callee = load ptr, ptr %table
  %r = call i32 %callee(i32 1) ; wrong: i32 1 => i32 2
  ret i32 %r
}

define void @input_at_a_call(ptr %p) {
  store i32 1, ptr %p ; wrong: i32 1 => i32 2
  call void @first()
  store i32 3, ptr %p
  ret void
}

define void @variable_behind_a_variable() {
  %outer = alloca ptr
  %inner = alloca i32
  store i32 1, ptr %inner ; wrong: i32 1 => i32 2
  store ptr %inner, ptr %outer
  call void @show(ptr %outer)
  ret void
}

define void @by_value() {
  %v = alloca %triple
  store %triple { i64 1, i64 2, i64 3 }, ptr %v ; wrong: i64 3 => i64 4
  call void @copy_of(ptr byval(%triple) %v)
  ret void
}

define i32 @callee_writes_a_variable() {
  %v = alloca i32
  store i32 7, ptr %v
  call void @show(ptr %v)
  %r = load i32, ptr %v
  ret i32 %r ; wrong: %r => 7
}

define i32 @callee_writes_a_global() {
  store i32 7, ptr @shared
  call void @first()
  %r = load i32, ptr @shared
  ret i32 %r ; wrong: %r => 7
}

define void @kept_variable() {
  %v = alloca i32
  store i32 0, ptr %v
  call void @show(ptr %v)
  store i32 1, ptr %v ; wrong: i32 1 => i32 2
  call void @first()
  ret void
}

define i1 @callee_returns_a_variable() {
  %v = alloca i32
  %p = call noundef ptr @find(ptr %v)
  %r = icmp eq ptr %p, %v
  ret i1 %r ; wrong: %r => false
}

define i32 @query(i32 noundef %x) {
  %a = call i32 @square(i32 %x)
  %r = add i32 %a, 1 ; wrong: add => sub
  ret i32 %r
}

define i32 @query_of_memory(ptr %p) {
  store i32 1, ptr %p ; wrong: i32 1 => i32 2
  %r = call i32 @peek()
  store i32 3, ptr %p
  ret i32 %r
}

define i32 @query_asked_again(ptr %p, ptr %q) {
  %pointer = load ptr, ptr %q
  store ptr %pointer, ptr %p
  %a = call i32 @peek()
  call void @first()
  %b = call i32 @peek()
  %r = sub i32 %a, %b ; wrong: %b => %a
  ret i32 %r
}

define void @query_that_might_not_return() {
  call i32 @spin(i32 1) ; wrong: call i32 @spin(i32 1) => add i32 1, 1
  ret void
}

define i32 @returned_argument() {
  %v = alloca i32
  %p = call ptr @same(ptr %v)
  store i32 5, ptr %p
  %r = load i32, ptr %v
  ret i32 %r ; wrong: %r => 4
}

define void @trap_dropped(i1 noundef %fails) {
  br i1 %fails, label %trap, label %done ; wrong: %trap => %done
trap:
  call void @llvm.trap()
  unreachable
done:
  ret void
}

define void @trap_added(i1 noundef %fails) {
  br i1 %fails, label %done, label %done ; wrong: %done => %trap
trap:
  call void @llvm.trap()
  unreachable
done:
  ret void
}

define void @exit_status(ptr %p) {
  store i32 1, ptr %p
  call void @quit(i32 1) ; wrong: i32 1 => i32 2
  unreachable
}

define void @cleanup(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @first() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr %p ; wrong: i32 1 => i32 2
  resume { ptr, i32 } %e
}

define i1 @catch() personality ptr @__gxx_personality_v0 {
  invoke void @first() to label %done unwind label %pad
done:
  ret i1 false
pad:
  %e = landingpad { ptr, i32 } catch ptr @other_type catch ptr @error_type catch ptr null
  %thrown = extractvalue { ptr, i32 } %e, 0
  call void @show(ptr %thrown)
  %selector = extractvalue { ptr, i32 } %e, 1
  %wanted = call i32 @llvm.eh.typeid.for.p0(ptr @error_type)
  %r = icmp eq i32 %selector, %wanted
  ret i1 %r ; wrong: %r => false
}

define i32 @static_total(i32 noundef %x) {
  %old = load i32, ptr @total
  %new = add i32 %old, %x
  store i32 %new, ptr @total ; wrong: %new => %old
  ret i32 %new
}

define i32 @called_back() {
  %old = load i32, ptr @depth
  store i32 1, ptr @depth ; wrong: i32 1 => i32 %old
  call void @first()
  store i32 %old, ptr @depth
  ret i32 %old
}

define ptr @new_block() {
  %p = call nonnull ptr @malloc(i64 8)
  store i32 1, ptr %p ; wrong: i32 1 => i32 2
  %q = call nonnull ptr @realloc(ptr %p, i64 16)
  ret ptr %q
}

define i1 @failed_allocation(ptr %out) {
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %out
  %r = icmp eq ptr %p, null
  ret i1 %r ; wrong: %r => false
}

define ptr @block_too_small() {
  %p = call ptr @_Znwm(i64 8) ; wrong: 8 => 4
  ret ptr %p
}

define void @freed_twice() {
  %p = call ptr @_Znwm(i64 4)
  call void @_ZdlPvm(ptr %p, i64 4)
  call void @_ZdlPvm(ptr null, i64 4) ; wrong: null => %p
  ret void
}

define void @leak() {
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %p) ; wrong: %p => null
  ret void
}

define void @input_freed(ptr %p) {
  call void @free(ptr %p) ; wrong: %p => null
  ret void
}

define void @use_after_free(ptr noundef nonnull %p, ptr noalias %q) {
  call void @free(ptr %p)
  store i8 1, ptr %q ; wrong: %q => %p
  ret void
}
