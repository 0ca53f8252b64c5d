	.file	"src.ll"
	.text
	.globl	underaligned                    // -- Begin function underaligned
	.p2align	2
	.type	underaligned,@function
underaligned:                           // @underaligned
	.cfi_startproc
// %bb.0:
	ld2	{ v0.4s, v1.4s }, [x0]
	str	q1, [sp, #-16]!
	.cfi_def_cfa_offset 16
	ldr	x8, [sp, #8]
	str	x8, [x1, #8]
	ldr	x8, [sp]
	str	x8, [x1]
	add	sp, sp, #16
	ret
.Lfunc_end0:
	.size	underaligned, .Lfunc_end0-underaligned
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
