	.text
	.globl	f
f:
	fmadd	s0, s0, s1, s2
	fneg	s0, s0
	ret
