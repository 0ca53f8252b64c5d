; Library functions, and intrinsics that llc 22 cannot compile for AArch64 or whose rules it hides.

@hello = constant [6 x i8] c"hello\00"
@help = constant [5 x i8] c"help\00"

declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @strrchr(ptr, i32)
declare ptr @memchr(ptr, i32, i64)
declare ptr @stpcpy(ptr, ptr)
declare i32 @abs(i32)
declare float @fminf(float, float)
declare {float, float} @__mulsc3(float, float, float, float)
declare {float, float} @__divsc3(float, float, float, float)

; run: -> 5
define i64 @length() {
  %r = call i64 @strlen(ptr @hello)
  ret i64 %r
}

; run: -> 1
define i1 @order() {
  %r = call i32 @strcmp(ptr @hello, ptr @help)
  %less = icmp slt i32 %r, 0
  ret i1 %less
}

; All the bytes must exist, though an early one differs.
; run: 3 -> 1
; run: 4 -> 0
; run: 6 -> undefined
define i1 @equal_bytes(i64 %n) {
  %r = call i32 @memcmp(ptr @hello, ptr @help, i64 %n)
  %equal = icmp eq i32 %r, 0
  ret i1 %equal
}

; run: 108 -> 3
; run: 0 -> 5
define i64 @last(i32 %c) {
  %p = call ptr @strrchr(ptr @hello, i32 %c)
  %a = ptrtoint ptr %p to i64
  %r = sub i64 %a, ptrtoint (ptr @hello to i64)
  ret i64 %r
}

; run: 4 -> 1
; run: 9 -> 0
define i1 @missing(i64 %n) {
  %p = call ptr @memchr(ptr @hello, i32 111, i64 %n)
  %r = icmp eq ptr %p, null
  ret i1 %r
}

; run: -> 112
define i8 @copied() {
  %to = alloca [5 x i8]
  %end = call ptr @stpcpy(ptr %to, ptr @help)
  %last = getelementptr i8, ptr %end, i64 -1
  %r = load i8, ptr %last
  ret i8 %r
}

; run: -2147483648 -> undefined
; run: poison -> poison
define i32 @magnitude(i32 %a) {
  %r = call i32 @abs(i32 %a)
  ret i32 %r
}

; all runs: 0.0, -0.0 -> any value
; all runs: NaN, 2.0 -> 0x40000000
define float @least(float %a, float %b) {
  %r = call float @fminf(float %a, float %b)
  ret float %r
}

; all runs: 1, 2, 3, 4 -> {0xc0a00000, 0x41200000}
; all runs: inf, NaN, 3, 4 -> {0x7f800000, 0x7f800000}
define {float, float} @product(float %a, float %b, float %c, float %d) {
  %r = call {float, float} @__mulsc3(float %a, float %b, float %c, float %d)
  ret {float, float} %r
}

; all runs: -5, 10, 3, 4 -> {0x3f800000, 0x40000000}
; all runs: 1, -1, 0, 0 -> {0x7f800000, 0xff800000}
; all runs: 1, 1, inf, NaN -> {0, 0}
define {float, float} @quotient(float %a, float %b, float %c, float %d) {
  %r = call {float, float} @__divsc3(float %a, float %b, float %c, float %d)
  ret {float, float} %r
}

; all runs: 2.5 -> 2
; all runs: 3e9 -> any value
; all runs: poison -> poison
define i32 @lrint(float %a) {
  %r = call i32 @llvm.lrint(float %a)
  ret i32 %r
}

; all runs: 3.0 -> 0x41d80000
; all runs: 0.1 -> any value
define float @cube(float %a) {
  %r = call float @llvm.powi(float %a, i32 3)
  ret float %r
}

; all runs: 3, 2 -> 3
; all runs: 3, 1 -> any value
; all runs: 7, 7 -> poison
define i4 @fixed_point(i4 %a, i4 %b) {
  %r = call i4 @llvm.smul.fix(i4 %a, i4 %b, i32 1)
  ret i4 %r
}

; all runs: 1.0001 -> 0x3c01
; all runs: -1.0001 -> 0xbc00
define half @upward(float %a) {
  %r = call half @llvm.fptrunc.round(float %a, metadata !"round.upward")
  ret half %r
}

; run: 0xb4, 0x3c -> {0xd, 0x10}
define {i8, i8} @extract_and_deposit(i8 %a, i8 %mask) {
  %e = call i8 @llvm.pext(i8 %a, i8 %mask)
  %d = call i8 @llvm.pdep(i8 %a, i8 %mask)
  %r = insertvalue {i8, i8} poison, i8 %e, 0
  %s = insertvalue {i8, i8} %r, i8 %d, 1
  ret {i8, i8} %s
}

; run: <2, 0, 3, 0>, <1, 0, 1, 1>, 3 -> <3, poison, 2, poison>
; run: <2, 0, 3, 0>, <1, 0, 1, 1>, 4 -> undefined: zero
; run: <1>, <1>, 5 -> undefined: vector length
define <4 x i8> @predicated_division(<4 x i8> %b, <4 x i1> %m, i32 %n) {
  %r = call <4 x i8> @llvm.vp.udiv(<4 x i8> splat (i8 6), <4 x i8> %b, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}

; run: <2, 0>, <1, 0> -> <3, poison>
; run: <2, 0>, <1, 1> -> undefined: zero
define <2 x i8> @masked_division(<2 x i8> %b, <2 x i1> %m) {
  %r = call <2 x i8> @llvm.masked.sdiv(<2 x i8> splat (i8 6), <2 x i8> %b, <2 x i1> %m)
  ret <2 x i8> %r
}

; run: <1, 2, 3, 4>, <1, 0, 1, 1>, 3 -> <3, poison, 1, poison>
define <4 x i8> @predicated_reverse(<4 x i8> %a, <4 x i1> %m, i32 %n) {
  %r = call <4 x i8> @llvm.experimental.vp.reverse(<4 x i8> %a, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}

; run: <1, 2, 3, 4>, <5, 6, 7, 8>, 3, 3 -> <2, 3, 5, poison>
; run: <1>, <1>, 1, 3 -> undefined
define <4 x i8> @predicated_splice(<4 x i8> %a, <4 x i8> %b, i32 %m, i32 %n) {
  %r = call <4 x i8> @llvm.experimental.vp.splice(<4 x i8> %a, <4 x i8> %b, i32 -2, <4 x i1> splat (i1 1), i32 %m, i32 %n)
  ret <4 x i8> %r
}

; run: <1, 0, 1, 1>, <0, 1, 1, 1>, 4 -> 2
; run: <0, 0, 0, 1>, <1>, 2 -> 2
define i32 @predicated_trailing_zeros(<4 x i8> %a, <4 x i1> %m, i32 %n) {
  %r = call i32 @llvm.vp.cttz.elts(<4 x i8> %a, i1 0, <4 x i1> %m, i32 %n)
  ret i32 %r
}

; run: 2, 3 -> <104, 108, 111, poison>
; run: 2, 4 -> undefined
define <4 x i8> @strided(i32 %stride, i32 %n) {
  %r = call <4 x i8> @llvm.experimental.vp.strided.load(ptr @hello, i32 %stride, <4 x i1> splat (i1 1), i32 %n)
  ret <4 x i8> %r
}

; run: 1 -> <4, 5, 6, 7>
; run: 4 -> <1, 2, 3, 4>
; run: 5 -> <poison, poison, poison, poison>
define <4 x i8> @splice_by_a_variable(i32 %n) {
  %r = call <4 x i8> @llvm.vector.splice.right(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 %n)
  ret <4 x i8> %r
}

; run: <1, poison, 3, 4>, <0, 0, 1, 1> -> <3, 4, 9, 9>
; run: <1>, <0, poison, 1, 1> -> <poison, poison, poison, poison>
define <4 x i8> @compress(<4 x i8> %a, <4 x i1> %m) {
  %r = call <4 x i8> @llvm.experimental.vector.compress(<4 x i8> %a, <4 x i1> %m, <4 x i8> splat (i8 9))
  ret <4 x i8> %r
}

; run: <-1.5, 2.5>, 1 -> {<0xbf800000, poison>, <0xc0000000, poison>, <0xfffffffe, poison>, <1, poison>}
define {<2 x float>, <2 x float>, <2 x i32>, <2 x i1>} @predicated_rounding(<2 x float> %a, i32 %n) {
  %b = call <2 x float> @llvm.vp.roundtozero(<2 x float> %a, <2 x i1> splat (i1 1), i32 %n)
  %c = call <2 x float> @llvm.vp.floor(<2 x float> %a, <2 x i1> splat (i1 1), i32 %n)
  %d = call <2 x i32> @llvm.vp.lrint(<2 x float> %a, <2 x i1> splat (i1 1), i32 %n)
  %e = call <2 x i1> @llvm.vp.is.fpclass(<2 x float> %a, i32 264, <2 x i1> splat (i1 1), i32 %n)
  %r = insertvalue {<2 x float>, <2 x float>, <2 x i32>, <2 x i1>} poison, <2 x float> %b, 0
  %s = insertvalue {<2 x float>, <2 x float>, <2 x i32>, <2 x i1>} %r, <2 x float> %c, 1
  %t = insertvalue {<2 x float>, <2 x float>, <2 x i32>, <2 x i1>} %s, <2 x i32> %d, 2
  %u = insertvalue {<2 x float>, <2 x float>, <2 x i32>, <2 x i1>} %t, <2 x i1> %e, 3
  ret {<2 x float>, <2 x float>, <2 x i32>, <2 x i1>} %u
}
