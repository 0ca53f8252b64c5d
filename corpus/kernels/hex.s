	.arch	armv8.2-a+sve
	.text
	.global	hex_encode
	.type	hex_encode, %function
hex_encode:
	ldr	x4, =digits_written
	ldr	x5, [x4]
	add	x5, x5, x2, lsl #1
	str	x5, [x4]
	adr	x4, .Ldigits
	ptrue	p0.b
	ld1rqb	{z4.b}, p0/z, [x4]
	mov	x3, xzr
.Lnext:	whilelo	p0.b, x3, x2
	ld1b	{z1.b}, p0/z, [x1, x3]
	lsr	z0.b, z1.b, #4
	and	z1.b, z1.b, #0x0f
	tbl	z0.b, {z4.b}, z0.b
	tbl	z1.b, {z4.b}, z1.b
	st2b	{z0.b, z1.b}, p0, [x0]
	incb	x0, all, mul #2
	incb	x3
	b.any	.Lnext
	ret
	.ltorg
.Ldigits:
	.ascii	"0123456789abcdef"
	.size	hex_encode, . - hex_encode

	.data
	.balign	8
version: .quad	2
	.global	digits_written
digits_written:
	.quad	0
