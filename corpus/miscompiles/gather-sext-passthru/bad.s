	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
	.variant_pcs	f
f:                                      // @f
	.cfi_startproc
// %bb.0:
	ptrue	p1.d
	sxtb	z0.d, p1/m, z0.d
	ld1sh	{ z0.d }, p0/z, [x0, z0.d, lsl #1]
	sel	z0.d, p0, z0.d, z1.d
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
