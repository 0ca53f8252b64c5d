	.file	"<stdin>"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
// %bb.0:
	str	x30, [sp, #-16]!                // 8-byte Folded Spill
	mov	x9, x0
	bl	g
	mov	x0, x9
	ldr	x30, [sp], #16                  // 8-byte Folded Reload
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.p2align	2                               // -- Begin function g
	.type	g,@function
g:                                      // @g
// %bb.0:
	stp	x29, x30, [sp, #-16]!           // 16-byte Folded Spill
	sub	x9, sp, #48
	mov	x29, sp
	and	sp, x9, #0xffffffffffffffc0
	str	xzr, [sp]
	mov	sp, x29
	ldp	x29, x30, [sp], #16             // 16-byte Folded Reload
	ret
.Lfunc_end1:
	.size	g, .Lfunc_end1-g
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
