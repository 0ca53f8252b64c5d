	.file	"src.ll"
	.text
	.globl	all                             // -- Begin function all
	.p2align	2
	.type	all,@function
all:                                    // @all
// %bb.0:
	ptrue	pn8.s
	mov	p0.b, p8.b
	ret
.Lfunc_end0:
	.size	all, .Lfunc_end0-all
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
