	.file	"<stdin>"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
	.variant_pcs	f
f:                                      // @f
// %bb.0:
	str	x29, [sp, #-16]!                // 8-byte Folded Spill
	sub	sp, sp, #3072
	mov	z0.d, #1                        // =0x1
	str	q0, [sp, #1024]
	add	sp, sp, #2048
	ldr	x29, [sp], #16                  // 8-byte Folded Reload
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
