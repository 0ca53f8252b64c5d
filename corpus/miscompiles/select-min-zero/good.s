	.text
	.globl	f
f:
	fcmp	s0, s1
	fcsel	s0, s0, s1, mi
	ret
