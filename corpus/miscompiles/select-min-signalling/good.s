	.text
	.globl	f
f:
	fmov	s1, #1.0
	fcmp	s0, s1
	fcsel	s0, s0, s1, mi
	ret
