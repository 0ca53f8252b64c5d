	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	sub	sp, sp, #48
	.cfi_def_cfa_offset 48
	ldr	d1, [x0]
	stp	d0, d1, [sp, #24]
	ldr	h0, [sp, #30]
	str	h0, [sp, #20]
	ldr	h0, [sp, #28]
	ldrb	w8, [sp, #21]
	str	h0, [sp, #16]
	ldr	h0, [sp, #26]
	tst	w8, #0x80
	ldrb	w8, [sp, #17]
	str	h0, [sp, #12]
	ldr	h0, [sp, #24]
	str	h0, [sp, #8]
	ldr	h0, [sp, #38]
	fcvt	s0, h0
	fabs	s0, s0
	fneg	s1, s0
	fcsel	s0, s1, s0, ne
	tst	w8, #0x80
	ldrb	w8, [sp, #13]
	fcvt	h0, s0
	str	h0, [sp, #46]
	ldr	h0, [sp, #36]
	fcvt	s0, h0
	fabs	s0, s0
	fneg	s1, s0
	fcsel	s0, s1, s0, ne
	tst	w8, #0x80
	ldrb	w8, [sp, #9]
	fcvt	h0, s0
	str	h0, [sp, #44]
	ldr	h0, [sp, #34]
	fcvt	s0, h0
	fabs	s0, s0
	fneg	s1, s0
	fcsel	s0, s1, s0, ne
	tst	w8, #0x80
	fcvt	h0, s0
	str	h0, [sp, #42]
	ldr	h0, [sp, #32]
	fcvt	s0, h0
	fabs	s0, s0
	fneg	s1, s0
	fcsel	s0, s1, s0, ne
	fcvt	h0, s0
	str	h0, [sp, #40]
	ldr	d0, [sp, #40]
	str	d0, [x0]
	add	sp, sp, #48
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
