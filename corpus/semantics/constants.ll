; Constant expressions, in instructions and in initialisers. Some are of LLVM 14 alone.

@words = constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@other = constant i32 50
@third = alias i32, getelementptr (i32, ptr @words, i64 2)
@again = alias i32, ptr @third
@loop = alias i32, ptr @loop
@distance = constant i16 trunc (i64 sub (i64 ptrtoint (ptr @again to i64), i64 ptrtoint (ptr @words to i64)) to i16)
@pair = constant <2 x ptr> getelementptr (i32, ptr @words, <2 x i64> <i64 3, i64 1>)
@relative = private constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @other to i64), i64 ptrtoint (ptr @relative to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @again to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]
@local = thread_local global i32 7

; run: -> <7, 7, 7, 7>
define <vscale x 2 x i8> @splat() {
  ret <vscale x 2 x i8> shufflevector (<vscale x 2 x i8> insertelement (<vscale x 2 x i8> poison, i8 7, i64 0), <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer)
}

; run: -> <254, 254, 254, 254>
define <vscale x 2 x i8> @operations_on_splats() {
  ret <vscale x 2 x i8> mul (<vscale x 2 x i8> sext (<vscale x 2 x i1> splat (i1 true) to <vscale x 2 x i8>), <vscale x 2 x i8> splat (i8 2))
}

; run: -> <0, 0, 0, 9>
define <vscale x 2 x i8> @one_lane() {
  ret <vscale x 2 x i8> insertelement (<vscale x 2 x i8> zeroinitializer, i8 9, i64 3)
}

; run: -> <2, 1, 2, 1>
define <vscale x 2 x i8> @bitcast_splat() {
  ret <vscale x 2 x i8> bitcast (<vscale x 1 x i16> splat (i16 258) to <vscale x 2 x i8>)
}

; run: -> poison
define i8 @lane_out_of_range() {
  ret i8 extractelement (<vscale x 2 x i8> splat (i8 1), i64 4)
}

; run: -> 2
define i64 @vscale() {
  ret i64 ptrtoint (ptr getelementptr (<vscale x 1 x i8>, ptr null, i64 1) to i64)
}

; run: -> 30
define i32 @alias() {
  %a = load i32, ptr @again
  ret i32 %a
}

; run: -> unsupported: @loop
define ptr @alias_of_itself() {
  ret ptr @loop
}

; run: -> 8
define i16 @difference() {
  %a = load i16, ptr @distance
  ret i16 %a
}

; run: -> 8
define i64 @address_bits() {
  ret i64 xor (i64 ptrtoaddr (ptr @third to i64), i64 ptrtoaddr (ptr @words to i64))
}

; run: 0 -> 40
; run: 1 -> 20
define i32 @vector_of_addresses(i64 %i) {
  %entry = getelementptr ptr, ptr @pair, i64 %i
  %p = load ptr, ptr %entry
  %a = load i32, ptr %p
  ret i32 %a
}

; run: 0 -> 50
; run: 4 -> 30
define i32 @relative_table(i32 %offset) {
  %p = call ptr @llvm.load.relative.i32(ptr @relative, i32 %offset)
  %a = load i32, ptr %p
  ret i32 %a
}

; run: -> 5
define i8 @compare_and_select() {
  ret i8 select (i1 icmp ugt (ptr @third, ptr @words), i8 5, i8 6)
}

; run: -> 1
define i8 @floats() {
  ret i8 zext (i1 fcmp oeq (float fmul (float sitofp (i8 -3 to float), float 2.0), float fptrunc (double -6.0 to float)) to i8)
}

; run: -> poison
define i8 @wraps() {
  ret i8 add nuw (i8 ptrtoint (ptr inttoptr (i8 200 to ptr) to i8), i8 56)
}

; run: -> 7
define i32 @thread_local() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @local)
  %a = load i32, ptr %p
  ret i32 %a
}
