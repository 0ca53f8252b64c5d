	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
	.variant_pcs	f
f:                                      // @f
// %bb.0:
	stp	x29, x30, [sp, #-16]!           // 16-byte Folded Spill
	addvl	sp, sp, #-2
	ptrue	pn8.b
	st1b	{ z8.b, z9.b }, pn8, [sp]       // 32-byte Folded Spill
	mov	v8.16b, v3.16b
	mov	v9.16b, v2.16b
	bl	g
	ptrue	pn8.b
	mov	v0.16b, v9.16b
	mov	v1.16b, v8.16b
	ld1b	{ z8.b, z9.b }, pn8/z, [sp]     // 32-byte Folded Reload
	addvl	sp, sp, #2
	ldp	x29, x30, [sp], #16             // 16-byte Folded Reload
	b	g
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.globl	g                               // -- Begin function g
	.p2align	2
	.type	g,@function
	.variant_pcs	g
g:                                      // @g
	.cfi_startproc
// %bb.0:
	movi	v0.2d, #0000000000000000
	ret
.Lfunc_end1:
	.size	g, .Lfunc_end1-g
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
