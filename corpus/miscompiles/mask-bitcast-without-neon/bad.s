	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	str	q0, [sp, #-16]!
	.cfi_def_cfa_offset 16
	ldrb	w8, [sp, #2]
	ldrb	w9, [sp, #3]
	ldrb	w11, [sp, #1]
	ldrb	w10, [sp]
	ldrb	w12, [sp, #4]
	ldrb	w13, [sp, #5]
	lsr	w8, w8, #5
	lsr	w9, w9, #4
	lsr	w11, w11, #6
	ldrb	w14, [sp, #6]
	lsr	w12, w12, #3
	and	w8, w8, #0x4
	and	w9, w9, #0x8
	and	w11, w11, #0x2
	orr	w8, w8, w9
	lsl	w9, w10, #24
	lsr	w10, w13, #2
	lsr	w13, w14, #1
	and	w12, w12, #0x10
	sub	w9, w11, w9, asr #31
	orr	w8, w8, w12
	and	w10, w10, #0x20
	and	w11, w13, #0x40
	ldrsb	w12, [sp, #7]
	orr	w8, w9, w8
	orr	w9, w10, w11
	orr	w8, w8, w9
	and	w9, w12, #0xffffff80
	add	w0, w8, w9
	add	sp, sp, #16
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
