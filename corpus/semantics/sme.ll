; Intrinsics that take their meaning from an instruction. A tile of words is 8 by 8.

; A lane keeps its poison on its way through ZA, where rows become columns.
; run: <1, poison, 3, 4, 5, 6, 7, 8>, 0 -> <0, 0, 1, 0, 0, 0, 0, 0>
; run: <1, poison, 3, 4, 5, 6, 7, 8>, 1 -> <0, 0, poison, 0, 0, 0, 0, 0>
; run: <1, poison, 3, 4, 5, 6, 7, 8>, 10 -> <0, 0, 3, 0, 0, 0, 0, 0>
; run: <1>, poison -> undefined: indexes ZA by poison
define <vscale x 4 x i32> @transpose(<vscale x 4 x i32> %a, i32 %column) #0 {
  call void @llvm.aarch64.sme.write.horiz(i32 1, i32 2, <vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %a)
  %r = call <vscale x 4 x i32> @llvm.aarch64.sme.read.vert(<vscale x 4 x i32> poison, <vscale x 4 x i1> splat (i1 true), i32 1, i32 %column)
  ret <vscale x 4 x i32> %r
}

; An inactive lane is left alone, and one whose predicate is poison is poison.
; run: <poison, poison, 3, 4>, <0, 1, 1, poison> -> <0, poison, 3, poison, 0, poison, 3, poison>
define <vscale x 4 x i32> @merge(<vscale x 4 x i32> %a, <vscale x 4 x i1> %p) #0 {
  call void @llvm.aarch64.sme.write.horiz(i32 0, i32 0, <vscale x 4 x i1> %p, <vscale x 4 x i32> %a)
  %r = call <vscale x 4 x i32> @llvm.aarch64.sme.read.horiz(<vscale x 4 x i32> poison, <vscale x 4 x i1> splat (i1 true), i32 0, i32 0)
  ret <vscale x 4 x i32> %r
}

; A move of whole vectors has no lanes of its own.
; run: <1, poison, 3, 4> -> <1, poison, 3, 4, 1, poison, 3, 4, 1, poison, 3, 4, 1, poison, 3, 4>
define <vscale x 8 x i16> @group(<vscale x 8 x i16> %a) #0 {
  call void @llvm.aarch64.sme.write.vg1x2(i32 5, <vscale x 8 x i16> poison, <vscale x 8 x i16> %a)
  %both = call {<vscale x 8 x i16>, <vscale x 8 x i16>} @llvm.aarch64.sme.read.vg1x2(i32 5)
  %r = extractvalue {<vscale x 8 x i16>, <vscale x 8 x i16>} %both, 1
  ret <vscale x 8 x i16> %r
}

; Row 0 of the first tile of words lies in the first tile of doublewords, and row 1 in the fifth.
; run: -> <0, poison, 0, poison, 0, poison, 0, poison>
define <vscale x 4 x i32> @zero() #0 {
  call void @llvm.aarch64.sme.write.vert(i32 0, i32 0, <vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> poison)
  call void @llvm.aarch64.sme.zero(i32 1)
  %r = call <vscale x 4 x i32> @llvm.aarch64.sme.read.vert(<vscale x 4 x i32> poison, <vscale x 4 x i1> splat (i1 true), i32 0, i32 0)
  ret <vscale x 4 x i32> %r
}

; A product takes four bytes of its row and four of its column, but not those that are inactive.
; run: <1>, <2, 2, 2, 2, 2, poison, 2, 2>, <1>, 0 -> <8, poison, 8, poison, 8, poison, 8, poison>
; run: <1>, <2, 2, 2, 2, 2, poison, 2, 2>, <1, 0>, 0 -> <4, 4, 4, 4, 4, 4, 4, 4>
; run: <1, 1, 1, 1, poison, 1, 1, 1>, <2>, <1>, 0 -> <8, 8, 8, 8, 8, 8, 8, 8>
; run: <1, 1, 1, 1, poison, 1, 1, 1>, <2>, <1, 1, 1, 1, 0, 0, 0, 0>, 1 -> <poison, 0, poison, 0, poison, 0, poison, 0>
define <vscale x 4 x i32> @outer(<vscale x 16 x i8> %a, <vscale x 16 x i8> %b, <vscale x 16 x i1> %q, i32 %row) #0 {
  call void @llvm.aarch64.sme.umopa.wide(i32 3, <vscale x 16 x i1> splat (i1 true), <vscale x 16 x i1> %q, <vscale x 16 x i8> %a, <vscale x 16 x i8> %b)
  %r = call <vscale x 4 x i32> @llvm.aarch64.sme.read.horiz(<vscale x 4 x i32> poison, <vscale x 4 x i1> splat (i1 true), i32 3, i32 %row)
  ret <vscale x 4 x i32> %r
}

; The first of two vectors takes the even factors, and the second the odd.
; run: <2.0, poison>, 0 -> <0x40800000, 0x40800000, 0x40800000, 0x40800000, 0x40800000, 0x40800000, 0x40800000, 0x40800000>
; run: <2.0, poison>, 1 -> <poison, poison, poison, poison, poison, poison, poison, poison>
define <vscale x 4 x float> @long(<vscale x 8 x half> %a, i32 %tile) #0 {
  call void @llvm.aarch64.sme.fmlal.single.vg2x1(i32 0, <vscale x 8 x half> %a, <vscale x 8 x half> %a)
  %both = call {<vscale x 4 x float>, <vscale x 4 x float>} @llvm.aarch64.sme.read.vg1x2(i32 %tile)
  %r = extractvalue {<vscale x 4 x float>, <vscale x 4 x float>} %both, 0
  ret <vscale x 4 x float> %r
}

; An open NaN stays one when it is moved. Arithmetic into ZA gives the default NaN, whatever it takes.
; all runs: <0.0, 1.0>, 0 -> <any NaN, 0x3ff0000000000000, any NaN, 0x3ff0000000000000>
; all runs: <0.0, 1.0>, 1 -> <0x7ff8000000000000, 0x4000000000000000, 0x7ff8000000000000, 0x4000000000000000>
define <vscale x 2 x double> @nans(<vscale x 2 x double> %a, i32 %slice) #0 {
  %n = fdiv <vscale x 2 x double> %a, %a
  call void @llvm.aarch64.sme.write.vg1x2(i32 0, <vscale x 2 x double> %n, <vscale x 2 x double> %n)
  call void @llvm.aarch64.sme.write.vg1x2(i32 1, <vscale x 2 x double> %n, <vscale x 2 x double> %n)
  call void @llvm.aarch64.sme.add.za64.vg1x2(i32 1, <vscale x 2 x double> %n, <vscale x 2 x double> %n)
  %both = call {<vscale x 2 x double>, <vscale x 2 x double>} @llvm.aarch64.sme.read.vg1x2(i32 %slice)
  %r = extractvalue {<vscale x 2 x double>, <vscale x 2 x double>} %both, 0
  ret <vscale x 2 x double> %r
}

; A NaN in a result is open, as any other operation's is.
; all runs: <NaN, 1.0> -> <any NaN, 0x3ff0000000000000, any NaN, 0x3ff0000000000000>
define <vscale x 2 x double> @result_nans(<vscale x 2 x double> %a) #0 {
  %both = call {<vscale x 2 x double>, <vscale x 2 x double>} @llvm.aarch64.sve.fmax.single.x2(<vscale x 2 x double> %a, <vscale x 2 x double> poison, <vscale x 2 x double> zeroinitializer)
  %r = extractvalue {<vscale x 2 x double>, <vscale x 2 x double>} %both, 0
  ret <vscale x 2 x double> %r
}

; Poison comes from memory and goes back to it. A load clears the inactive lanes.
; run: <1, poison, poison, 4>, <1, 1, 0, 0> -> <1, poison, 0, 0>
; run: <1, 2, 3, 4>, <1, poison, 1, 1> -> <1, poison, 3, 4>
define <vscale x 2 x i64> @through_memory(<vscale x 2 x i64> %a, <vscale x 2 x i1> %p) #0 {
  %from = alloca <vscale x 2 x i64>
  %to = alloca <vscale x 2 x i64>
  store <vscale x 2 x i64> %a, ptr %from
  call void @llvm.aarch64.sme.ld1d.horiz(<vscale x 2 x i1> %p, ptr %from, i32 5, i32 1)
  call void @llvm.aarch64.sme.str(i32 13, ptr %to, i32 0)
  %r = load <vscale x 2 x i64>, ptr %to
  ret <vscale x 2 x i64> %r
}

; Only active lanes need a pointer, or room behind it.
; run: <0>, 1 -> void
; run: <1, 0, 0, 0>, 1 -> undefined: addresses memory with poison
; run: <1, 0, 0, 0>, 0 -> void
; run: <1, 1, 0, 0>, 0 -> undefined
; run: <poison>, 0 -> undefined: masks a store with poison
define void @store(<vscale x 2 x i1> %p, i1 %spoilt) #0 {
  %room = alloca i64
  %to = select i1 %spoilt, ptr poison, ptr %room
  call void @llvm.aarch64.sme.st1d.vert(<vscale x 2 x i1> %p, ptr %to, i32 0, i32 0)
  ret void
}

; An index picks one entry of ZT0, and four of them share a byte.
; run: <10, poison, 30, 40>, <0xe4> -> <10, poison, 30, 40, 10, poison, 30, 40>
; run: <10, 20, 30, 40>, <0x1b, poison> -> <40, 30, 20, 10, poison, poison, poison, poison>
define <vscale x 4 x i32> @look_up(<16 x i32> %entries, <vscale x 16 x i8> %indices) #0 {
  %table = alloca <16 x i32>
  store <16 x i32> %entries, ptr %table
  call void @llvm.aarch64.sme.ldr.zt(i32 0, ptr %table)
  %r = call <vscale x 4 x i32> @llvm.aarch64.sme.luti2.lane.zt(i32 0, <vscale x 16 x i8> %indices, i32 0)
  ret <vscale x 4 x i32> %r
}

; run: <1, poison, 3, 70000>, <5> -> <1, poison, 3, 65535, 1, poison, 3, 65535, 5, 5, 5, 5, 5, 5, 5, 5>
define <vscale x 8 x i16> @narrow(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b) #0 {
  %r = call <vscale x 8 x i16> @llvm.aarch64.sve.uqcvt.x2(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b)
  ret <vscale x 8 x i16> %r
}

; run: <1, poison, 3, 4>, <5, 6, 7, 8> -> {<1, poison, 5, 6>, <3, 4, 7, 8>}
define {<vscale x 2 x i64>, <vscale x 2 x i64>} @quadwords(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b) #0 {
  %r = call {<vscale x 2 x i64>, <vscale x 2 x i64>} @llvm.aarch64.sve.zipq.x2(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret {<vscale x 2 x i64>, <vscale x 2 x i64>} %r
}

; Four vectors of two quadwords are too short for this.
; run: <1> -> undefined
define void @too_short(<vscale x 2 x i64> %a) #0 {
  call {<vscale x 2 x i64>, <vscale x 2 x i64>, <vscale x 2 x i64>, <vscale x 2 x i64>} @llvm.aarch64.sve.zipq.x4(<vscale x 2 x i64> %a, <vscale x 2 x i64> %a, <vscale x 2 x i64> %a, <vscale x 2 x i64> %a)
  ret void
}

; A lane of a mask moves all those after it.
; run: <0, 1, 0, 1>, <7, poison, poison, 9> -> <0, 7, 0, poison>
; run: <1, 0, poison, 1>, <7, 8, 9, 10> -> <7, 0, poison, poison>
define <vscale x 2 x i64> @expand(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.expand(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a)
  ret <vscale x 2 x i64> %r
}

; `nnan` makes poison of a NaN here as elsewhere.
; all runs: <NaN, -2.0> -> <poison, 0x4000000000000000>
define <2 x double> @flagged(<2 x double> %a) {
  %r = call nnan <2 x double> @llvm.aarch64.neon.famax(<2 x double> %a, <2 x double> zeroinitializer)
  ret <2 x double> %r
}

; The spellings before LLVM 22.
; run: -> {32, 16, 8}
define {i64, i64, i64} @counts() {
  %b = call i64 @llvm.aarch64.sme.cntsb()
  %h = call i64 @llvm.aarch64.sme.cntsh()
  %w = call i64 @llvm.aarch64.sme.cntsw()
  %one = insertvalue {i64, i64, i64} poison, i64 %b, 0
  %two = insertvalue {i64, i64, i64} %one, i64 %h, 1
  %r = insertvalue {i64, i64, i64} %two, i64 %w, 2
  ret {i64, i64, i64} %r
}

attributes #0 = { "aarch64_pstate_sm_enabled" "aarch64_new_za" "aarch64_new_zt0" }
