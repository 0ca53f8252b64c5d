; Which lanes of an intrinsic are poison or open, and what becomes of one that is unknown.

; run: -1 -> 1
; run: -128 -> poison
define i8 @abs_i8(i8 %a) {
  %r = call i8 @llvm.abs.i8(i8 %a, i1 true)
  ret i8 %r
}

; run: -1 -> 0
; run: 0 -> poison
define i8 @ctlz_i8(i8 %a) {
  %r = call i8 @llvm.ctlz.i8(i8 %a, i1 true)
  ret i8 %r
}

; run: 4 -> 2
; run: 0 -> poison
define i8 @cttz_i8(i8 %a) {
  %r = call i8 @llvm.cttz.i8(i8 %a, i1 true)
  ret i8 %r
}

; run: 0, poison -> poison
define i8 @umin_i8(i8 %a, i8 %b) {
  %r = call i8 @llvm.umin.i8(i8 %a, i8 %b)
  ret i8 %r
}

; run: -1 -> 1
; run: 0x80000000000000000000000000000000 -> poison
define i128 @abs_i128(i128 %a) {
  %r = call i128 @llvm.abs.i128(i128 %a, i1 true)
  ret i128 %r
}

; run: -1 -> 0
; run: 0 -> poison
define i128 @ctlz_i128(i128 %a) {
  %r = call i128 @llvm.ctlz.i128(i128 %a, i1 true)
  ret i128 %r
}

; run: 4 -> 2
; run: 0 -> poison
define i128 @cttz_i128(i128 %a) {
  %r = call i128 @llvm.cttz.i128(i128 %a, i1 true)
  ret i128 %r
}

; run: 0, poison -> poison
define i128 @umin_i128(i128 %a, i128 %b) {
  %r = call i128 @llvm.umin.i128(i128 %a, i128 %b)
  ret i128 %r
}

; run: 3, 7 -> 255
; run: 0, 8 -> poison
define i8 @ushl_sat(i8 %a, i8 %b) {
  %r = call i8 @llvm.ushl.sat.i8(i8 %a, i8 %b)
  ret i8 %r
}

; run: 255, 2 -> {1, 1}
; run: poison, 0 -> {poison, poison}
define {i8, i1} @overflow(i8 %a, i8 %b) {
  %r = call {i8, i1} @llvm.uadd.with.overflow.i8(i8 %a, i8 %b)
  ret {i8, i1} %r
}

; run: -> poison
define i1 @narrow_vscale() {
  %r = call i1 @llvm.vscale.i1()
  ret i1 %r
}

; run: <0, poison> -> poison
define i8 @reduce(<4 x i8> %a) {
  %r = call i8 @llvm.vector.reduce.and.v4i8(<4 x i8> %a)
  ret i8 %r
}

; run: <-1, 3> -> 3
; run: <0, poison> -> poison
define i128 @reduce_wide(<2 x i128> %a) {
  %r = call i128 @llvm.vector.reduce.umin.v2i128(<2 x i128> %a)
  ret i128 %r
}

; An input may reach any lane.
; all runs: <0>, <0, 0, 0, poison> -> <poison, poison>
define <2 x i8> @partial_reduce(<2 x i8> %a, <4 x i8> %b) {
  %r = call <2 x i8> @llvm.vector.partial.reduce.add.v2i8.v4i8(<2 x i8> %a, <4 x i8> %b)
  ret <2 x i8> %r
}

; run: 254, 255 -> <1, 0, 0, 0>
; run: 0, 0 -> <0, 0, 0, 0>
; run: 0, poison -> <poison, poison, poison, poison>
define <4 x i1> @lane_mask(i8 %a, i8 %b) {
  %r = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 %a, i8 %b)
  ret <4 x i1> %r
}

; run: <0, 1> -> 1
; run: <0> -> poison
define i8 @cttz_elts(<4 x i1> %a) {
  %r = call i8 @llvm.experimental.cttz.elts.i8.v4i1(<4 x i1> %a, i1 true)
  ret i8 %r
}

; run: <1> -> <poison, poison>
define <2 x i8> @extract_past_the_end(<vscale x 2 x i8> %a) {
  %r = call <2 x i8> @llvm.vector.extract.v2i8.nxv2i8(<vscale x 2 x i8> %a, i64 4)
  ret <2 x i8> %r
}

; run: <1, poison, 3, 4> -> {<1, 3>, <poison, 4>}
define {<2 x i8>, <2 x i8>} @deinterleave(<4 x i8> %a) {
  %r = call {<2 x i8>, <2 x i8>} @llvm.vector.deinterleave2.v4i8(<4 x i8> %a)
  ret {<2 x i8>, <2 x i8>} %r
}

; run: <1, 0, 1, poison>, <1>, <2, poison, poison, 2> -> <3, 1, poison, poison>
define <vscale x 2 x i64> @merging(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.add.nxv2i64(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c)
  ret <vscale x 2 x i64> %r
}

; all runs: <1, 0>, <1>, <2> -> <3, any value, 3, any value>
define <vscale x 2 x i64> @inactive_lanes_are_open(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.add.u.nxv2i64(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c)
  ret <vscale x 2 x i64> %r
}

; run: <1>, <6>, <0, 2> -> <0, 3, 0, 3>
define <vscale x 2 x i64> @sve_division_is_total(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.udiv.nxv2i64(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c)
  ret <vscale x 2 x i64> %r
}

; run: <1, 0>, <2, poison> -> 4
; run: <1>, <2, poison> -> poison
define i64 @sve_reduction(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b) {
  %r = call i64 @llvm.aarch64.sve.uaddv.nxv2i64(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b)
  ret i64 %r
}

; run: <1, 0, 1, 1>, <7>, <7, poison, 7, poison> -> <1, 0, 2, poison>
define <vscale x 2 x i64> @histcnt(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.histcnt.nxv2i64(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c)
  ret <vscale x 2 x i64> %r
}

; run: <1, 1, 1, 0>, <10>, <1, 2, 3, poison> -> <13, poison, 13, 10>
define <vscale x 2 x i64> @pairs(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 4 x i32> %c) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.uadalp.nxv2i64(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 4 x i32> %c)
  ret <vscale x 2 x i64> %r
}

; run: <0, 1>, <poison, 2, 3, poison> -> <2, poison, 0, 0>
define <vscale x 2 x i64> @compact(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.compact.nxv2i64(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

; run: <0, 1, 1, 0>, <poison, 2, 3, poison>, <5, poison> -> <2, 3, 5, poison>
define <vscale x 2 x i64> @splice(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.splice.nxv2i64(<vscale x 2 x i1> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c)
  ret <vscale x 2 x i64> %r
}

; run: <1, poison>, <0, 1, 4, poison> -> <1, poison, 0, poison>
define <vscale x 2 x i64> @tbl(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.tbl.nxv2i64(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

; run: <9, 8, poison, 6>, <1, poison>, <0, 4, 9, 3> -> <1, 8, poison, poison>
define <vscale x 2 x i64> @tbx(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.tbx.nxv2i64(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c)
  ret <vscale x 2 x i64> %r
}

; run: <poison, poison, 3, 4>, 1 -> <3, 4, 3, 4>
; run: <poison>, 2 -> <0, 0, 0, 0>
define <vscale x 2 x i64> @one_segment(<vscale x 2 x i64> %a, i64 %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.dupq.lane.nxv2i64(<vscale x 2 x i64> %a, i64 %b)
  ret <vscale x 2 x i64> %r
}

; run: <poison, 2>, <poison, 3, 5, poison> -> <6, poison, 6, poison>
define <vscale x 2 x i64> @top_halves(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.umullt.nxv2i64(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b)
  ret <vscale x 2 x i64> %r
}

; run: <7, poison>, <1, poison> -> <7, 1, 7, poison, 7, 1, 7, poison>
define <vscale x 4 x i32> @into_top_halves(<vscale x 4 x i32> %a, <vscale x 2 x i64> %b) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.uqxtnt.nxv2i64(<vscale x 4 x i32> %a, <vscale x 2 x i64> %b)
  ret <vscale x 4 x i32> %r
}

; run: <10>, <2, poison>, <3, 4> -> <16, 18, 16, 18>
define <vscale x 2 x i64> @real_parts(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.cmla.x.nxv2i64(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b, <vscale x 2 x i64> %c, i32 0)
  ret <vscale x 2 x i64> %r
}

; run: <0>, poison -> <0, 0, 0, 0>
; run: <1>, null -> undefined
define <vscale x 2 x i64> @sve_load_nowhere(<vscale x 2 x i1> %a, ptr %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.ld1.nxv2i64(<vscale x 2 x i1> %a, ptr %b)
  ret <vscale x 2 x i64> %r
}

; run: 1, 2 -> unsupported: llvm.aarch64.fjcvtzs
define i32 @unknown(i32 %a, i32 %b) {
  %r = call i32 @llvm.aarch64.fjcvtzs(double 1.0)
  ret i32 %r
}

; run: <2> -> unsupported: llvm.aarch64.sve.fp8.cvt1
define <vscale x 8 x half> @unknown_sve(<vscale x 16 x i8> %a) {
  %r = call <vscale x 8 x half> @llvm.aarch64.sve.fp8.cvt1.nxv8f16(<vscale x 16 x i8> %a)
  ret <vscale x 8 x half> %r
}

; LLVM turns `ptest(r, r)` into `ptest(pg, r)`, so `r` must be poison wherever `pg` is.
; run: <1, 1, poison, 0>, <0, 1, 0, 0> -> poison
; run: <1, 1, 1, 0>, <0, 1, poison, 0> -> 0
define i1 @past_the_break(<vscale x 16 x i1> %pg, <vscale x 16 x i1> %a) {
  %r = call <vscale x 16 x i1> @llvm.aarch64.sve.brkb.z.nxv16i1(<vscale x 16 x i1> %pg, <vscale x 16 x i1> %a)
  %lane = extractelement <vscale x 16 x i1> %r, i64 2
  ret i1 %lane
}

; run: <poison, 2, 3, 4, 5, 6, 7, 8> -> <poison, 2, 3, 4, poison, 2, 3, 4>
; all runs: <poison, 2, 3, 4, 5, 6, 7, 8> -> <poison, poison, 3, 4, poison, poison, 3, 4>
define <vscale x 4 x i32> @doublewords(<vscale x 4 x i32> %a) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.dupq.lane.nxv4i32(<vscale x 4 x i32> %a, i64 0)
  ret <vscale x 4 x i32> %r
}

; LLVM upgrades the old form, and takes the types from the call whatever the suffix says.
; run: <0, 1> -> <64, 63, 64, 63>
define <vscale x 2 x i64> @old_ctlz(<vscale x 2 x i64> %a) {
  %r = call <vscale x 2 x i64> @llvm.ctlz.nx2vi64(<vscale x 2 x i64> %a)
  ret <vscale x 2 x i64> %r
}

; run: 3 -> 2
; run: 7 -> poison
define i8 @range_metadata(i8 %a) {
  %r = call i8 @llvm.ctpop.i8(i8 %a), !range !{i8 0, i8 3}
  ret i8 %r
}

; all runs: <1, 7> -> <any value, poison>
define <2 x i7> @shifted_undef(<2 x i7> %by) {
  %r = shl <2 x i7> undef, %by
  ret <2 x i7> %r
}
