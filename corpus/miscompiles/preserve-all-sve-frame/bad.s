	.file	"<stdin>"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
// %bb.0:
	sub	sp, sp, #240
	str	q31, [sp, #16]                  // 16-byte Spill
	stp	q30, q29, [sp, #32]             // 32-byte Folded Spill
	stp	q28, q27, [sp, #64]             // 32-byte Folded Spill
	stp	q26, q25, [sp, #96]             // 32-byte Folded Spill
	stp	q24, q8, [sp, #128]             // 32-byte Folded Spill
	stp	x15, x14, [sp, #160]            // 16-byte Folded Spill
	stp	x13, x12, [sp, #176]            // 16-byte Folded Spill
	stp	x11, x10, [sp, #192]            // 16-byte Folded Spill
	stp	x9, x29, [sp, #208]             // 16-byte Folded Spill
	stp	x30, x19, [sp, #224]            // 16-byte Folded Spill
	add	sp, sp, #16
	addvl	sp, sp, #-1
	stur	x0, [sp, #-16]
	mov	x19, x1
	ldr	z8, [x1]
	bl	g
	str	z8, [x19]
	ldur	x0, [sp, #-16]
	addvl	sp, sp, #1
	sub	sp, sp, #16
	ldp	x30, x19, [sp, #224]            // 16-byte Folded Reload
	ldr	q31, [sp, #16]                  // 16-byte Reload
	ldp	x9, x29, [sp, #208]             // 16-byte Folded Reload
	ldp	x11, x10, [sp, #192]            // 16-byte Folded Reload
	ldp	x13, x12, [sp, #176]            // 16-byte Folded Reload
	ldp	x15, x14, [sp, #160]            // 16-byte Folded Reload
	ldp	q24, q8, [sp, #128]             // 32-byte Folded Reload
	ldp	q26, q25, [sp, #96]             // 32-byte Folded Reload
	ldp	q28, q27, [sp, #64]             // 32-byte Folded Reload
	ldp	q30, q29, [sp, #32]             // 32-byte Folded Reload
	add	sp, sp, #240
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.p2align	2                               // -- Begin function g
	.type	g,@function
	.variant_pcs	g
g:                                      // @g
// %bb.0:
	sub	sp, sp, #64
	movi	v0.2d, #0000000000000000
	str	q0, [sp, #48]
	str	q0, [sp, #32]
	str	q0, [sp, #16]
	str	q0, [sp], #64
	ret
.Lfunc_end1:
	.size	g, .Lfunc_end1-g
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
