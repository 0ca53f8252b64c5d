	.arch	armv9-a+sve2
	.equ	RED, 77
	.equ	GREEN, 150
	.equ	BLUE, 256 - RED - GREEN

	.section .rodata
	.balign	4
weights: .byte	RED, GREEN, BLUE, 0

	.macro	weigh half, sum
	umull\half	\sum\().h, z0.b, z4.b
	umlal\half	\sum\().h, z1.b, z5.b
	umlal\half	\sum\().h, z2.b, z6.b
	.endm

	.text
	.globl	rgb_to_grey
rgb_to_grey:
	adrp	x4, weights
	add	x4, x4, :lo12:weights
	ptrue	p1.b
	.irpc	k, 456
	ld1rb	{z\k\().b}, p1/z, [x4, #\k - 4]
	.endr
	sxtw	x2, w2
	mov	x3, #0
0:	whilelt	p0.b, x3, x2
	b.nfrst	9f
	ld3b	{z0.b-z2.b}, p0/z, [x1]
	weigh	b, z16
	weigh	t, z17
	rshrnb	z0.b, z16.h, #8
	rshrnt	z0.b, z17.h, #8
	st1b	{z0.b}, p0, [x0, x3]
	addvl	x1, x1, #3
	incb	x3
	b	0b
9:	ret
