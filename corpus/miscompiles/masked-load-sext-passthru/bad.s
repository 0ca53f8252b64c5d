	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
	.variant_pcs	f
f:                                      // @f
	.cfi_startproc
// %bb.0:
	ld1sh	{ z1.s }, p0/z, [x0]
	sel	z1.s, p0, z1.s, z0.s
	sunpklo	z0.d, z1.s
	sunpkhi	z1.d, z1.s
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
