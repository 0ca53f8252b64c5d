	.arch armv9-a+crc
	.file	"f.c"
	.text
	.align	2
	.p2align 4,,11
	.global	f
	.type	f, %function
f:
.LFB0:
	.cfi_startproc
	cmp	x3, 0
	ble	.L1
	add	x7, x1, 4
	add	x6, x2, 4
	add	x5, x0, 4
	lsl	x4, x3, 3
	mov	x3, 0
	.p2align 3,,7
.L3:
	ldr	s0, [x1, x3]
	ldr	s1, [x2, x3]
	ldr	s2, [x7, x3]
	ldr	s4, [x6, x3]
	fmul	s3, s0, s1
	fmul	s1, s1, s2
	fmul	s2, s2, s4
	fmul	s0, s0, s4
	fsub	s2, s3, s2
	fadd	s0, s0, s1
	str	s2, [x0, x3]
	str	s0, [x5, x3]
	add	x3, x3, 8
	cmp	x4, x3
	bne	.L3
.L1:
	ret
	.cfi_endproc
.LFE0:
	.size	f, .-f
	.ident	"GCC: (Debian 12.2.0-14) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
