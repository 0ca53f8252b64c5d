; Poison stays in its lane, and moves with it.

; run: <1, poison, 255, 4>, <1> -> <2, poison, poison, 5>
define <4 x i8> @lanewise(<4 x i8> %a, <4 x i8> %b) {
  %r = add nuw <4 x i8> %a, %b
  ret <4 x i8> %r
}

; run: <1, poison, 3, poison>, <5, poison> -> <poison, 5, poison, 3>
define <4 x i8> @shuffle(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 1, i32 4, i32 poison, i32 2>
  ret <4 x i8> %r
}

; run: <7, 1> -> <7, poison, 7, 7>
define <4 x i8> @partial_splat(<4 x i8> %a) {
  %r = shufflevector <4 x i8> %a, <4 x i8> poison, <4 x i32> <i32 0, i32 poison, i32 0, i32 0>
  ret <4 x i8> %r
}

; run: <7, poison> -> <7, 7, 7, 7>
; run: <poison, 7> -> <poison, poison, poison, poison>
define <vscale x 2 x i8> @splat(<vscale x 2 x i8> %a) {
  %r = shufflevector <vscale x 2 x i8> %a, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  ret <vscale x 2 x i8> %r
}

; run: <1, 0, 1, poison>, <1, poison, poison, 4>, <poison, 2, 3, 4> -> <1, 2, poison, poison>
define <4 x i8> @select(<4 x i1> %c, <4 x i8> %a, <4 x i8> %b) {
  %r = select <4 x i1> %c, <4 x i8> %a, <4 x i8> %b
  ret <4 x i8> %r
}

; run: 0, <poison>, <1, poison> -> <1, poison, 1, poison>
; run: poison, <1>, <1> -> <poison, poison, poison, poison>
define <4 x i8> @select_whole(i1 %c, <4 x i8> %a, <4 x i8> %b) {
  %r = select i1 %c, <4 x i8> %a, <4 x i8> %b
  ret <4 x i8> %r
}

; run: <1, poison, 3, 4>, 3 -> 4
; run: <1, poison, 3, 4>, 1 -> poison
; run: <1>, 4 -> poison
; run: <1>, poison -> poison
define i8 @extract(<vscale x 2 x i8> %a, i8 %i) {
  %r = extractelement <vscale x 2 x i8> %a, i8 %i
  ret i8 %r
}

; run: <1, 2, 3, 4>, -1 -> 4
define i8 @index_is_unsigned(<4 x i8> %a, i2 %i) {
  %r = extractelement <4 x i8> %a, i2 %i
  ret i8 %r
}

; run: <1, 2>, 1 -> 2
; run: <1, 2>, 0x10000000000000001 -> poison
define i8 @wide_index(<4 x i8> %a, i128 %i) {
  %r = extractelement <4 x i8> %a, i128 %i
  ret i8 %r
}

; run: <poison>, 9, 1 -> <poison, 9, poison, poison>
; run: <1>, poison, 0 -> <poison, 1, 1, 1>
; run: <1>, 9, 4 -> <poison, poison, poison, poison>
define <4 x i8> @insert(<4 x i8> %a, i8 %e, i32 %i) {
  %r = insertelement <4 x i8> %a, i8 %e, i32 %i
  ret <4 x i8> %r
}

; run: <1, 2, 3, poison> -> <0x201, poison>
define <2 x i16> @bitcast_joins(<4 x i8> %a) {
  %r = bitcast <4 x i8> %a to <2 x i16>
  ret <2 x i16> %r
}

; run: <poison, 0x201> -> <poison, poison, 1, 2>
define <4 x i8> @bitcast_splits(<2 x i16> %a) {
  %r = bitcast <2 x i16> %a to <4 x i8>
  ret <4 x i8> %r
}

; run: <0, 1, poison, 1> -> <2, poison>
define <2 x i2> @bitcast_bits(<4 x i1> %a) {
  %r = bitcast <4 x i1> %a to <2 x i2>
  ret <2 x i2> %r
}

; run: 3 -> {poison, 3}
define {i8, i8} @aggregate(i8 %a) {
  %r = insertvalue {i8, i8} poison, i8 %a, 1
  ret {i8, i8} %r
}

; run: 3 -> 3
define i8 @nested(i8 %a) {
  %s = insertvalue {i16, [2 x {i8, i8}]} zeroinitializer, i8 %a, 1, 1, 0
  %m = extractvalue {i16, [2 x {i8, i8}]} %s, 1, 1
  %r = extractvalue {i8, i8} %m, 0
  ret i8 %r
}

; run: 0 -> <0x8181, 0x8181, 0x8181, 0x8181>
define <vscale x 2 x i16> @constant_bitcast_joins(i8 %a) {
  ret <vscale x 2 x i16> bitcast (<vscale x 4 x i8> splat (i8 -127) to <vscale x 2 x i16>)
}

; run: 0 -> <0, 0xbf80, 0, 0xbf80>
define <vscale x 2 x i16> @constant_bitcast_splits(i8 %a) {
  ret <vscale x 2 x i16> bitcast (<vscale x 1 x float> splat (float -1.0) to <vscale x 2 x i16>)
}
