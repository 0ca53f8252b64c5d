; A function for each kind of signature, memory and name that an exported driver must deal with.
; A line that ends in `; wrong: A => B` has B for A in the wrong target.

%pair = type { i8, i64, float }

@counter = global [4 x i32] zeroinitializer
@imported = external global i64
@"odd $(touch x) ';\22 name" = global i16 0
@table = private constant [2 x i8] c"ab"

define i7 @narrow(i7 %a, i1 %b) {
  %wide = zext i1 %b to i7
  %r = add i7 %a, %wide ; wrong: add => sub
  ret i7 %r
}

define signext i8 @extended(i8 signext %a, i16 zeroext %b) {
  %low = trunc i16 %b to i8
  %r = xor i8 %a, %low ; wrong: xor => or
  ret i8 %r
}

define i200 @wide(i32 %a, i128 %b, i200 %c) {
  %wide = sext i128 %b to i200 ; wrong: sext => zext
  %r = add i200 %wide, %c
  ret i200 %r
}

define double @floats(half %a, bfloat %b, float %c, double %d) {
  %x = fpext half %a to double
  %r = fadd double %x, %d ; wrong: fadd => fsub
  ret double %r
}

define <3 x i16> @fixed(<3 x i16> %a, <8 x i1> %m, <16 x i32> %b) {
  %last = extractelement <16 x i32> %b, i32 15 ; wrong: 15 => 14
  %low = trunc i32 %last to i16
  %bit = extractelement <8 x i1> %m, i32 5
  %lane = select i1 %bit, i16 %low, i16 0
  %r = insertelement <3 x i16> %a, i16 %lane, i32 2
  ret <3 x i16> %r
}

define <vscale x 4 x i1> @predicates(<vscale x 4 x i1> %a, <vscale x 4 x half> %b) #0 {
  %c = fcmp olt <vscale x 4 x half> %b, zeroinitializer
  %r = and <vscale x 4 x i1> %a, %c ; wrong: and => or
  ret <vscale x 4 x i1> %r
}

define <vscale x 4 x i1> @counter_argument(target("aarch64.svcount") %pn) #0 {
  %r = call <vscale x 4 x i1> @llvm.aarch64.sve.pext.nxv4i1(target("aarch64.svcount") %pn, i32 0) ; wrong: i32 0 => i32 1
  ret <vscale x 4 x i1> %r
}

; The predicate makes llc keep P8: see miscompiles/svcount-result-saves.
define target("aarch64.svcount") @counter_result(i64 %n, <vscale x 16 x i1> %unused) #0 {
  %r = call target("aarch64.svcount") @llvm.aarch64.sve.whilelt.c32(i64 0, i64 %n, i32 4) ; wrong: whilelt => whilele
  ret target("aarch64.svcount") %r
}

define { i8, [2 x float], i64 } @aggregates(%pair %a, [2 x float] %b) {
  %x = extractvalue %pair %a, 1
  %y = shl i64 %x, 1 ; wrong: shl => lshr
  %some = insertvalue { i8, [2 x float], i64 } zeroinitializer, [2 x float] %b, 1
  %r = insertvalue { i8, [2 x float], i64 } %some, i64 %y, 2
  ret { i8, [2 x float], i64 } %r
}

define [10 x i64] @result_in_memory(i64 %a) {
  %r = insertvalue [10 x i64] zeroinitializer, i64 %a, 9 ; wrong: 9 => 8
  ret [10 x i64] %r
}

define i16 @stacked([8 x i64] %full, i8 %a, i16 %b, ptr byval(%pair) %c) {
  %field = getelementptr i8, ptr %c, i64 8
  %x = load i16, ptr %field
  %r = and i16 %b, %x ; wrong: and => or
  ret i16 %r
}

define <vscale x 2 x i64> @by_pointer(<vscale x 16 x i64> %full, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b) #0 {
  %r = sub <vscale x 2 x i64> %a, %b ; wrong: sub => add
  ret <vscale x 2 x i64> %r
}

define <vscale x 4 x i32> @streaming(<vscale x 4 x i32> %a) "aarch64_pstate_sm_enabled" "target-features"="+sme2" {
  %r = mul <vscale x 4 x i32> %a, %a ; wrong: mul => add
  ret <vscale x 4 x i32> %r
}

define i64 @streaming_body(i64 %a) "aarch64_pstate_sm_body" "target-features"="+sve,+sme2" {
  %vscale = call i64 @llvm.vscale.i64()
  %r = add i64 %a, %vscale ; wrong: add => sub
  ret i64 %r
}

define swiftcc { i1, <2 x i5> } @shim_convention(ptr swiftself %p, %pair %a, <2 x i5> %b, <vscale x 2 x i1> %m) #0 {
  %x = load i8, ptr %p
  %y = extractvalue %pair %a, 0
  %less = icmp slt i8 %x, %y ; wrong: slt => ult
  %on = extractelement <vscale x 2 x i1> %m, i32 1
  %both = and i1 %less, %on
  %some = insertvalue { i1, <2 x i5> } poison, i1 %both, 0
  %r = insertvalue { i1, <2 x i5> } %some, <2 x i5> %b, 1
  ret { i1, <2 x i5> } %r
}

define ptr @pointers_in_memory(ptr %p) {
  %q = load ptr, ptr %p
  %r = load ptr, ptr %q
  store ptr %q, ptr %r
  %next = getelementptr i8, ptr %r, i64 4 ; wrong: 4 => 5
  ret ptr %next
}

define i32 @overlap(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r ; wrong: %r => 1
}

define ptr @globals(ptr %out) {
  %x = load i64, ptr @imported
  %low = trunc i64 %x to i32
  %at = getelementptr i32, ptr @counter, i64 3
  %old = load i32, ptr %at
  %new = add i32 %old, %low ; wrong: add => sub
  store i32 %new, ptr %at
  store ptr @table, ptr %out
  ret ptr %at
}

define i8 @read_before_the_start(ptr %p) {
  %start = getelementptr i8, ptr %p, i64 -2 ; wrong: -2 => -3
  %r = load i8, ptr %start
  ret i8 %r
}

define i8 @read_past_the_end(ptr %p) {
  %end = getelementptr i8, ptr %p, i64 2 ; wrong: 2 => 3
  %r = load i8, ptr %end
  ret i8 %r
}

define void @write_back(ptr dereferenceable(8) %p, i32 %x) {
  %next = getelementptr i8, ptr %p, i64 4
  %old = load i32, ptr %next
  fence seq_cst
  store i32 %old, ptr %p ; wrong: %p => %next
  store i32 %x, ptr %p
  ret void
}

define i64 @strlen(i64 %a) {
  %r = call i64 @helper(i64 %a)
  ret i64 %r ; wrong: %r => %a
}

define internal i64 @helper(i64 %a) {
  %r = add i64 %a, 1
  ret i64 %r
}

define i16 @"*/ `a` <b> $(touch x) ';\22 %s??/\0A#error"(i16 %"\22); exit(0); /* %n") {
  %x = load i16, ptr @"odd $(touch x) ';\22 name"
  %r = and i16 %x, %"\22); exit(0); /* %n" ; wrong: and => or
  ret i16 %r
}

attributes #0 = { "target-features"="+sve2p1" }
