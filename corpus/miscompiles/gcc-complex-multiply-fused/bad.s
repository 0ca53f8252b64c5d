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
	mov	x4, 0
	lsl	x3, x3, 1
	ptrue	p1.b, all
	whilelo	p0.s, xzr, x3
	mov	z3.s, #0
	.p2align 3,,7
.L3:
	ld1w	z2.s, p0/z, [x1, x4, lsl 2]
	ld1w	z1.s, p0/z, [x2, x4, lsl 2]
	movprfx	z0, z3
	fcmla	z0.s, p1/m, z1.s, z2.s, #0
	fcmla	z0.s, p1/m, z1.s, z2.s, #90
	st1w	z0.s, p0, [x0, x4, lsl 2]
	incw	x4
	whilelo	p0.s, x4, x3
	b.any	.L3
.L1:
	ret
	.cfi_endproc
.LFE0:
	.size	f, .-f
	.ident	"GCC: (Debian 12.2.0-14) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
