	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	fcvtl	v0.4s, v0.4h
	fcvtl	v1.4s, v1.4h
	fcvtl	v2.4s, v2.4h
	fmla	v2.4s, v1.4s, v0.4s
	fcvtn	v0.4h, v2.4s
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
