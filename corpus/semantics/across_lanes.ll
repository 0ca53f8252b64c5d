; Target intrinsics whose result lanes depend on other lanes than their own.

; run: <1, 1, 1, 0>, <1.0, 2.0, 4.0, poison> -> 0x401c000000000000
; run: <1>, <1.0, 2.0, 4.0, poison> -> poison
; In lane order the two ones would be lost.
; run: <1>, <9007199254740992.0, 0.0, 1.0, 1.0> -> 0x4340000000000001
define i64 @faddv(<vscale x 2 x i1> %pg, <vscale x 2 x double> %a) {
  %sum = call double @llvm.aarch64.sve.faddv.nxv2f64(<vscale x 2 x i1> %pg, <vscale x 2 x double> %a)
  %r = bitcast double %sum to i64
  ret i64 %r
}

; With no rotation it reads only the real parts of %a.
; run: <2.0, poison, poison, 1.0>, <3.0, 4.0> -> <6, 8, poison, poison>
define <vscale x 2 x i64> @fcmla(<vscale x 2 x double> %a, <vscale x 2 x double> %b) {
  %p = call <vscale x 2 x double> @llvm.aarch64.sve.fcmla.nxv2f64(<vscale x 2 x i1> splat (i1 true), <vscale x 2 x double> zeroinitializer, <vscale x 2 x double> %a, <vscale x 2 x double> %b, i32 0)
  %r = fptoui <vscale x 2 x double> %p to <vscale x 2 x i64>
  ret <vscale x 2 x i64> %r
}

; run: <1, 0, 1, 1>, <-1.0, poison, poison, 2.0> -> <4294967295, 4294967295, 7, 7, poison, poison, 2, 0>
define <vscale x 4 x i32> @fcvtzs(<vscale x 2 x i1> %pg, <vscale x 2 x double> %a) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.fcvtzs.i32f64(<vscale x 4 x i32> splat (i32 7), <vscale x 2 x i1> %pg, <vscale x 2 x double> %a)
  ret <vscale x 4 x i32> %r
}

; run: <5, poison>, <0, 1, 16, poison> -> <5, poison, 9, poison, 5, poison, 9, poison>
define <8 x i8> @tbx(<16 x i8> %table, <8 x i8> %indices) {
  %r = call <8 x i8> @llvm.aarch64.neon.tbx1.v8i8(<8 x i8> splat (i8 9), <16 x i8> %table, <8 x i8> %indices)
  ret <8 x i8> %r
}

; all runs: <1> -> <1, any value, any value, any value>
; all runs: <0, 1> -> <0, 2, 0, any value>
; run: <1, 1, 1, 0> -> <1, 2, 3, 0>
; run: <0, 0, 0, 1> -> undefined
define <vscale x 2 x i64> @ldff1(<vscale x 2 x i1> %pg) {
  %three = alloca [3 x i64]
  store [3 x i64] [i64 1, i64 2, i64 3], ptr %three
  call void @llvm.aarch64.sve.setffr()
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.ldff1.nxv2i64(<vscale x 2 x i1> %pg, ptr %three)
  ret <vscale x 2 x i64> %r
}
