; Attributes and metadata that make poison, or make it undefined.

; run: 1 -> 0
; run: poison -> undefined: noundef
define i8 @noundef_argument(i8 noundef %a) {
  ret i8 0
}

; run: <1, poison> -> undefined: noundef
define i8 @noundef_lane(<4 x i8> noundef %a) {
  ret i8 0
}

; run: 1 -> 1
; run: poison -> undefined: noundef
define noundef i8 @noundef_result(i8 %a) {
  ret i8 %a
}

; run: <0, 1, 2, 3> -> <poison, 1, 2, poison>
define <4 x i8> @range(<4 x i8> range(i8 1, 3) %a) {
  ret <4 x i8> %a
}

; run: -2 -> 254
; run: 1 -> 1
; run: 2 -> poison
; run: -3 -> poison
define range(i8 -2, 2) i8 @wrapping_range(i8 %a) {
  ret i8 %a
}

; run: 1 -> 0
; run: 2 -> undefined
define i8 @range_and_noundef(i8 noundef range(i8 0, 2) %a) {
  ret i8 0
}

; run: _ -> 0
; run: null -> poison
define i1 @nonnull(ptr nonnull %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define ptr @identity(ptr %p) {
  ret ptr %p
}

; run: 16 -> 16
; run: 20 -> poison
define ptr @align(i64 %a) {
  %p = inttoptr i64 %a to ptr
  %r = call ptr @identity(ptr align 8 %p)
  ret ptr %r
}

; run: null -> poison
define ptr @call_result(ptr %p) {
  %r = call nonnull ptr @identity(ptr %p)
  ret ptr %r
}

; run: _ -> 0
; run: null -> undefined: dereferenceable
define i8 @dereferenceable(ptr dereferenceable(4) %p) {
  ret i8 0
}

; run: null -> 0
define i8 @dereferenceable_or_null(ptr dereferenceable_or_null(4) %p) {
  ret i8 0
}

; run: -> undefined: dereferenceable
define ptr @too_small() {
  %p = alloca i16
  %r = call ptr @identity(ptr dereferenceable(4) %p)
  ret ptr %r
}

; run: 0 -> 0
; run: -0.0 -> poison
; run: NaN -> poison
define float @nofpclass(float nofpclass(nan nzero) %a) {
  ret float %a
}

; run: 0 -> poison
; all runs: 0 -> poison
define nofpclass(nan) float @nofpclass_of_computed_nan(float %a) {
  %r = fdiv float %a, %a
  ret float %r
}

; run: i8:-1 -> 255
; run: i8:5 -> 5
; run: i8:2 -> poison
define i8 @range_metadata(ptr %p) {
  %r = load i8, ptr %p, !range !0
  ret i8 %r
}

; run: i8:2 -> undefined: noundef
define i8 @noundef_metadata(ptr %p) {
  %r = load i8, ptr %p, !range !0, !noundef !1
  ret i8 %r
}

; run: 8 -> 8
; run: 0 -> poison
define ptr @nonnull_metadata(i64 %a) {
  %p = alloca i64
  store i64 %a, ptr %p
  %r = load ptr, ptr %p, align 1, !nonnull !1
  ret ptr %r
}

; run: 1 -> void
; run: 0 -> undefined
; run: poison -> undefined
define void @assume(i1 %c) {
  call void @llvm.assume(i1 %c)
  ret void
}

; run: 8 -> void
; run: 4 -> undefined
define void @assume_align(i64 %a) {
  %p = inttoptr i64 %a to ptr
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8)]
  ret void
}

!0 = !{i8 -1, i8 2, i8 5, i8 6}
!1 = !{}

; run: 0x10000000000000000 -> 0x10000000000000000
; run: 0x10000000000000001 -> poison
; run: 0 -> poison
define i128 @wide_range(i128 range(i128 1, 18446744073709551617) %a) {
  ret i128 %a
}

; run: 1, 1 -> 1
; run: 1, 2 -> undefined: returned
define i8 @returned(i8 returned %a, i8 %b) {
  ret i8 %b
}

; run: 1 -> undefined: noreturn
define i8 @noreturn_call(i8 %a) {
  %r = call i8 @returned(i8 %a, i8 %a) noreturn
  ret i8 %r
}

; run: 36, 16 -> void
; run: 32, 16 -> undefined: align
; run: 4, 3 -> undefined: align
define void @aligned_with_an_offset(i64 %address, i64 %align) {
  %p = inttoptr i64 %address to ptr
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 %align, i32 4)]
  ret void
}
