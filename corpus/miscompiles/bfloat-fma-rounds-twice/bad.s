	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
	.variant_pcs	f
f:                                      // @f
	.cfi_startproc
// %bb.0:
	uunpkhi	z3.s, z1.h
	uunpkhi	z4.s, z0.h
	uunpkhi	z5.s, z2.h
	uunpklo	z1.s, z1.h
	uunpklo	z0.s, z0.h
	uunpklo	z2.s, z2.h
	ptrue	p0.s
	lsl	z3.s, z3.s, #16
	lsl	z4.s, z4.s, #16
	lsl	z5.s, z5.s, #16
	lsl	z1.s, z1.s, #16
	lsl	z0.s, z0.s, #16
	lsl	z2.s, z2.s, #16
	fmad	z3.s, p0/m, z4.s, z5.s
	fmad	z0.s, p0/m, z1.s, z2.s
	mov	z1.s, #32767                    // =0x7fff
	lsr	z2.s, z3.s, #16
	lsr	z4.s, z0.s, #16
	add	z3.s, z3.s, z1.s
	add	z0.s, z0.s, z1.s
	and	z2.s, z2.s, #0x1
	and	z4.s, z4.s, #0x1
	add	z1.s, z2.s, z3.s
	add	z0.s, z4.s, z0.s
	lsr	z1.s, z1.s, #16
	lsr	z0.s, z0.s, #16
	uzp1	z0.h, z0.h, z1.h
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
