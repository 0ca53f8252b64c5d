	.file	"<stdin>"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	sub	sp, sp, #16
	.cfi_def_cfa_offset 16
	index	z2.h, #0, #1
	mov	x9, sp
	str	q0, [sp]
	shl	v1.4h, v1.4h, #15
	cmlt	v1.4h, v1.4h, #0
	and	v2.8b, v1.8b, v2.8b
	umaxv	h2, v2.4h
	umaxv	h1, v1.4h
	fmov	w8, s2
	bfi	x9, x8, #2, #2
	ldr	w8, [x9]
	fmov	w9, s1
	tst	w9, #0x1
	csel	w0, w8, w0, ne
	add	sp, sp, #16
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
