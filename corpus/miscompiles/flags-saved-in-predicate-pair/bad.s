	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	str	x29, [sp, #-16]!                // 8-byte Folded Spill
	addvl	sp, sp, #-1
	.cfi_escape 0x0f, 0x08, 0x8f, 0x10, 0x92, 0x2e, 0x00, 0x38, 0x1e, 0x22 // sp + 16 + 8 * VG
	.cfi_offset w29, -16
	mov	w9, w0
	rdvl	x8, #2
	mov	z2.s, #65535                    // =0xffff
	whilelo	{ p0.b, p1.b }, xzr, x9
	mov	w10, w8
	ld1b	{ z0.b }, p0/z, [x2]
	punpklo	p8.h, p0.b
	punpkhi	p14.h, p0.b
	punpklo	p2.h, p8.b
	cmplt	p9.b, p0/z, z0.b, #0
	punpkhi	p12.h, p1.b
	ld1b	{ z19.s }, p2/z, [x1]
	whilelo	{ p2.b, p3.b }, x10, x9
	cntw	x9, all, mul #15
	punpkhi	p4.h, p3.b
	cnth	x10, all, mul #7
	punpklo	p5.h, p3.b
	punpklo	p10.h, p9.b
	punpkhi	p7.h, p2.b
	punpklo	p6.h, p10.b
	punpklo	p11.h, p2.b
	str	p6, [sp, #5, mul vl]            // 2-byte Spill
	punpklo	p13.h, p1.b
	str	p2, [sp, #6, mul vl]
	punpklo	p2.h, p4.b
	str	p3, [sp, #7, mul vl]
	punpkhi	p3.h, p4.b
	punpkhi	p4.h, p5.b
	punpklo	p0.h, p11.b
	str	p4, [sp, #2, mul vl]            // 2-byte Spill
	punpkhi	p4.h, p7.b
	histcnt	z16.s, p6/z, z19.s, z19.s
	str	p4, [sp, #4, mul vl]            // 2-byte Spill
	punpklo	p4.h, p7.b
	punpkhi	p7.h, p11.b
	punpklo	p5.h, p5.b
	str	p7, [sp, #3, mul vl]            // 2-byte Spill
	punpklo	p7.h, p12.b
	ld1b	{ z0.s }, p3/z, [x1, x9]
	ld1b	{ z1.s }, p2/z, [x1, x10]
	mrs	x2, NZCV
	ld1w	{ z20.s }, p6/z, [x3, z19.s, uxtw #2]
	str	p0, [sp, #1, mul vl]            // 2-byte Spill
	cntw	x9, all, mul #13
	ldr	p0, [sp, #2, mul vl]            // 2-byte Reload
	rdvl	x10, #3
	punpkhi	p6.h, p12.b
	ld1b	{ z4.s }, p5/z, [x1, x10]
	punpkhi	p5.h, p13.b
	ld1b	{ z21.s }, p7/z, [x1, #6, mul vl]
	punpklo	p1.h, p13.b
	ld1b	{ z18.s }, p6/z, [x1, #7, mul vl]
	ld1b	{ z3.s }, p0/z, [x1, x9]
	ldr	p0, [sp, #4, mul vl]            // 2-byte Reload
	cntw	x9, all, mul #11
	punpkhi	p6.h, p8.b
	ld1b	{ z22.s }, p5/z, [x1, #5, mul vl]
	ld1b	{ z23.s }, p1/z, [x1, #4, mul vl]
	punpklo	p5.h, p14.b
	ld1b	{ z5.s }, p0/z, [x1, x9]
	ldr	p0, [sp, #3, mul vl]            // 2-byte Reload
	cnth	x9, all, mul #5
	ld1b	{ z6.s }, p4/z, [x1, x9]
	cntw	x9, all, mul #9
	ptrue	p4.s
	ld1b	{ z25.s }, p6/z, [x1, #1, mul vl]
	ld1b	{ z26.s }, p5/z, [x1, #2, mul vl]
	ld1b	{ z7.s }, p0/z, [x1, x9]
	ldr	p0, [sp, #1, mul vl]            // 2-byte Reload
	mla	z20.s, p4/m, z16.s, z2.s
	ld1b	{ z17.s }, p0/z, [x1, x8]
	punpkhi	p0.h, p14.b
	ld1b	{ z24.s }, p0/z, [x1, #3, mul vl]
	mrs	x6, NZCV
	punpkhi	p0.h, p10.b
	ld1b	{ z27.b }, p7/z, [x2, #1, mul vl]
	ldr	p2, [sp, #6, mul vl]
	ldr	p3, [sp, #7, mul vl]
	ldr	p1, [sp, #5, mul vl]            // 2-byte Reload
	ld1b	{ z28.b }, p2/z, [x2, #2, mul vl]
	ld1b	{ z16.b }, p3/z, [x2, #3, mul vl]
	st1w	{ z20.s }, p1, [x3, z19.s, uxtw #2]
	punpkhi	p1.h, p9.b
	histcnt	z19.s, p0/z, z25.s, z25.s
	ld1w	{ z20.s }, p0/z, [x3, z25.s, uxtw #2]
	punpklo	p5.h, p1.b
	mad	z19.s, p4/m, z2.s, z20.s
	st1w	{ z19.s }, p0, [x3, z25.s, uxtw #2]
	punpkhi	p0.h, p1.b
	cmplt	p1.b, p7/z, z27.b, #0
	histcnt	z19.s, p5/z, z26.s, z26.s
	ld1w	{ z20.s }, p5/z, [x3, z26.s, uxtw #2]
	mad	z19.s, p4/m, z2.s, z20.s
	st1w	{ z19.s }, p5, [x3, z26.s, uxtw #2]
	punpklo	p5.h, p1.b
	histcnt	z19.s, p0/z, z24.s, z24.s
	ld1w	{ z20.s }, p0/z, [x3, z24.s, uxtw #2]
	punpklo	p6.h, p5.b
	punpkhi	p1.h, p1.b
	mad	z19.s, p4/m, z2.s, z20.s
	histcnt	z20.s, p6/z, z23.s, z23.s
	st1w	{ z19.s }, p0, [x3, z24.s, uxtw #2]
	punpkhi	p0.h, p5.b
	ld1w	{ z19.s }, p6/z, [x3, z23.s, uxtw #2]
	punpklo	p5.h, p1.b
	mla	z19.s, p4/m, z20.s, z2.s
	histcnt	z20.s, p0/z, z22.s, z22.s
	st1w	{ z19.s }, p6, [x3, z23.s, uxtw #2]
	ld1w	{ z19.s }, p0/z, [x3, z22.s, uxtw #2]
	mla	z19.s, p4/m, z20.s, z2.s
	histcnt	z20.s, p5/z, z21.s, z21.s
	st1w	{ z19.s }, p0, [x3, z22.s, uxtw #2]
	punpkhi	p0.h, p1.b
	cmplt	p1.b, p2/z, z28.b, #0
	ld1w	{ z19.s }, p5/z, [x3, z21.s, uxtw #2]
	mla	z19.s, p4/m, z20.s, z2.s
	histcnt	z20.s, p0/z, z18.s, z18.s
	st1w	{ z19.s }, p5, [x3, z21.s, uxtw #2]
	punpklo	p5.h, p1.b
	ld1w	{ z19.s }, p0/z, [x3, z18.s, uxtw #2]
	punpkhi	p1.h, p1.b
	punpklo	p6.h, p5.b
	mla	z19.s, p4/m, z20.s, z2.s
	histcnt	z20.s, p6/z, z17.s, z17.s
	st1w	{ z19.s }, p0, [x3, z18.s, uxtw #2]
	punpkhi	p0.h, p5.b
	ld1w	{ z18.s }, p6/z, [x3, z17.s, uxtw #2]
	punpklo	p5.h, p1.b
	histcnt	z19.s, p0/z, z7.s, z7.s
	mla	z18.s, p4/m, z20.s, z2.s
	st1w	{ z18.s }, p6, [x3, z17.s, uxtw #2]
	ld1w	{ z17.s }, p0/z, [x3, z7.s, uxtw #2]
	histcnt	z18.s, p5/z, z6.s, z6.s
	mla	z17.s, p4/m, z19.s, z2.s
	st1w	{ z17.s }, p0, [x3, z7.s, uxtw #2]
	punpkhi	p0.h, p1.b
	cmplt	p1.b, p3/z, z16.b, #0
	ld1w	{ z7.s }, p5/z, [x3, z6.s, uxtw #2]
	histcnt	z17.s, p0/z, z5.s, z5.s
	punpklo	p2.h, p1.b
	punpkhi	p1.h, p1.b
	punpklo	p3.h, p2.b
	mla	z7.s, p4/m, z18.s, z2.s
	st1w	{ z7.s }, p5, [x3, z6.s, uxtw #2]
	ld1w	{ z6.s }, p0/z, [x3, z5.s, uxtw #2]
	histcnt	z7.s, p3/z, z4.s, z4.s
	mla	z6.s, p4/m, z17.s, z2.s
	st1w	{ z6.s }, p0, [x3, z5.s, uxtw #2]
	punpkhi	p0.h, p2.b
	ld1w	{ z5.s }, p3/z, [x3, z4.s, uxtw #2]
	punpklo	p2.h, p1.b
	histcnt	z6.s, p0/z, z3.s, z3.s
	mla	z5.s, p4/m, z7.s, z2.s
	st1w	{ z5.s }, p3, [x3, z4.s, uxtw #2]
	ld1w	{ z4.s }, p0/z, [x3, z3.s, uxtw #2]
	histcnt	z5.s, p2/z, z1.s, z1.s
	mla	z4.s, p4/m, z6.s, z2.s
	st1w	{ z4.s }, p0, [x3, z3.s, uxtw #2]
	punpkhi	p0.h, p1.b
	ld1w	{ z3.s }, p2/z, [x3, z1.s, uxtw #2]
	mla	z3.s, p4/m, z5.s, z2.s
	st1w	{ z3.s }, p2, [x3, z1.s, uxtw #2]
	histcnt	z1.s, p0/z, z0.s, z0.s
	ld1w	{ z3.s }, p0/z, [x3, z0.s, uxtw #2]
	mad	z1.s, p4/m, z2.s, z3.s
	st1w	{ z1.s }, p0, [x3, z0.s, uxtw #2]
	addvl	sp, sp, #1
	ldr	x29, [sp], #16                  // 8-byte Folded Reload
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
