	.file	"<stdin>"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
	.variant_pcs	f
f:                                      // @f
	.cfi_startproc
// %bb.0:
	ptrue	p0.d
	udivr	z0.d, p0/m, z0.d, z0.d
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
