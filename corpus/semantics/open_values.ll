; Values with several legal answers: undef, frozen poison and the bits of a NaN.

; all runs: -> <2, any value, poison, 3>
define <4 x i8> @undef_lane() {
  %r = add <4 x i8> <i8 1, i8 undef, i8 poison, i8 2>, splat (i8 1)
  ret <4 x i8> %r
}

; all runs: <1, poison> -> <1, any value, 1, any value>
define <4 x i8> @freeze(<4 x i8> %a) {
  %r = freeze <4 x i8> %a
  ret <4 x i8> %r
}

; all runs: -> {any value, 2}
define {i8, i8} @freeze_aggregate() {
  %r = freeze {i8, i8} {i8 poison, i8 2}
  ret {i8, i8} %r
}

; all runs: 1 -> poison
define i8 @undef_may_overflow(i8 %a) {
  %r = add nsw i8 %a, undef
  ret i8 %r
}

; all runs: 1 -> poison
define i8 @undef_amount(i8 %a) {
  %r = shl i8 %a, undef
  ret i8 %r
}

; all runs: 1 -> undecided
define i8 @undef_divisor(i8 %a) {
  %r = udiv i8 %a, undef
  ret i8 %r
}

; all runs: -> undefined
define i8 @undef_branch() {
  br i1 undef, label %a, label %a
a:
  ret i8 0
}

; all runs: -> undefined: noundef
define noundef i8 @undef_is_not_noundef() {
  ret i8 undef
}

; all runs: -> any value
define noundef i8 @frozen_is_noundef() {
  %r = freeze i8 undef
  ret i8 %r
}

; all runs: 1 -> 1
; all runs: 0 -> any value
define i8 @unchosen_undef(i1 %c) {
  %r = select i1 %c, i8 1, i8 undef
  ret i8 %r
}

; all runs: inf, inf -> any NaN
; all runs: NaN, 1 -> any NaN
define float @nan(float %a, float %b) {
  %r = fsub float %a, %b
  ret float %r
}

; run: 0x7f800001 -> 0xff800001
define float @negation_is_exact(float %a) {
  %r = fneg float %a
  ret float %r
}

; all runs: 1 -> 0x40000000
; all runs: NaN -> any value
define i32 @nan_bits(float %a) {
  %n = fadd float %a, %a
  %r = bitcast float %n to i32
  ret i32 %r
}

; all runs: NaN -> any NaN
define float @nan_through_memory(float %a) {
  %p = alloca float
  %n = fadd float %a, %a
  store float %n, ptr %p
  %r = load float, ptr %p
  ret float %r
}

; all runs: NaN -> any value
define float @nan_overwritten(float %a) {
  %p = alloca float
  %n = fadd float %a, %a
  store float %n, ptr %p
  store i8 0, ptr %p
  %r = load float, ptr %p
  ret float %r
}

; all runs: 2, 1 -> 0x40a00000
; 4097 squared needs 25 bits, so fusing matters.
; all runs: 4097, -16785408 -> any value
define float @fmuladd(float %a, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %a, float %c)
  ret float %r
}
