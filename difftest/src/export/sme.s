// What sme.c needs of the processor, and the AAPCS64's support routines, which older run-time
// libraries lack. Those use only x14 to x17, and those of a caller's buffer only x16 and x17.

	.arch	armv8.2-a+sve+sme

	.macro	function name
	.weak	\name
	.type	\name, %function
\name:
	.endm

	// Moves x14 vectors between ZA and the memory at x16.
	.macro	slices op
	mov	w15, #0
	b	8f
7:	\op	za[w15, 0], [x16]
	addsvl	x16, x16, #1
	add	w15, w15, #1
8:	cmp	w15, w14
	b.lo	7b
	.endm

	// Likewise, for the TPIDR2 block at x16.
	.macro	block op
	ldp	x16, x14, [x16]
	cmp	x14, #16, lsl #12
	b.hs	misuse
	cbz	x16, 9f
	slices	\op
9:
	.endm

	// `ldr` or `str` of ZT0 at x16, as words for an assembler that lacks SME2.
	.set	LOAD_ZT0, 0xe11f8200
	.set	STORE_ZT0, 0xe13f8200
	.macro	table word
	adrp	x17, has_zt0
	ldr	x17, [x17, :lo12:has_zt0]
	cbz	x17, 9f
	.inst	\word
9:
	.endm

	// Goes to `label` unless ZA is active.
	.macro	unless_active label
	adrp	x16, has_sme
	ldr	x16, [x16, :lo12:has_sme]
	cbz	x16, \label
	mrs	x16, svcr
	tbz	x16, #1, \label
	mrs	x16, tpidr2_el0
	cbnz	x16, \label
	.endm

	.text
misuse:	b	abort

	function za_is_on
	mrs	x0, svcr
	ubfx	x0, x0, #1, #1
	ret
	function enable_za
	smstart	za
	ret
	function get_tpidr2
	mrs	x0, tpidr2_el0
	ret
	function set_tpidr2
	msr	tpidr2_el0, x0
	ret
	function load_za
	mov	x16, x0
	rdsvl	x14, #1
	slices	ldr
	ret
	function store_za
	mov	x16, x0
	rdsvl	x14, #1
	slices	str
	ret
	function load_zt0
	mov	x16, x0
	table	LOAD_ZT0
	ret
	function store_zt0
	mov	x16, x0
	table	STORE_ZT0
	ret

	function __arm_sme_state
	adrp	x1, has_sme
	ldr	x0, [x1, :lo12:has_sme]
	mov	x1, #0
	cbz	x0, 1f
	mrs	x0, svcr
	orr	x0, x0, #0xc000000000000000
	mrs	x1, tpidr2_el0
1:	ret

	function __arm_get_current_vg
	cntd	x0
	ret

	function __arm_tpidr2_save
	mrs	x16, tpidr2_el0
	cbz	x16, 1f
	block	str
1:	ret

	function __arm_tpidr2_restore
	mrs	x16, tpidr2_el0
	cbnz	x16, misuse
	mov	x16, x0
	block	ldr
	ret

	function __arm_za_disable
	adrp	x16, has_sme
	ldr	x16, [x16, :lo12:has_sme]
	cbz	x16, 2f
	mrs	x16, tpidr2_el0
	cbz	x16, 1f
	block	str
	msr	tpidr2_el0, xzr
1:	smstop	za
2:	ret

	// The buffer has a word that says whether it holds anything, a TPIDR2 block, ZT0 and ZA.
	function __arm_sme_state_size
	mov	x0, #16
	unless_active 1f
	rdsvl	x0, #1
	mul	x0, x0, x0
	add	x0, x0, #96
1:	ret

	function __arm_sme_save
	tst	x0, #15
	b.ne	misuse
	str	xzr, [x0]
	unless_active 1f
	str	x0, [x0]
	add	x16, x0, #32
	table	STORE_ZT0
	add	x16, x0, #96
	rdsvl	x17, #1
	stp	x16, x17, [x0, #16]!
	msr	tpidr2_el0, x0
1:	ret

	function __arm_sme_restore
	ldr	x16, [x0]
	cbz	x16, 3f
	unless_active 1f
	b	misuse
1:	smstart	za
	mrs	x16, tpidr2_el0
	cbnz	x16, 2f
	stp	x14, x15, [sp, #-16]!
	add	x16, x0, #16
	block	ldr
	ldp	x14, x15, [sp], #16
2:	msr	tpidr2_el0, xzr
	add	x16, x0, #32
	table	LOAD_ZT0
3:	ret

	function __arm_sc_memcpy
	function __arm_sc_memmove
	cmp	x0, x1
	b.hi	2f
	mov	x3, x0
1:	cbz	x2, 3f
	ldrb	w4, [x1], #1
	strb	w4, [x3], #1
	sub	x2, x2, #1
	b	1b
2:	cbz	x2, 3f
	sub	x2, x2, #1
	ldrb	w4, [x1, x2]
	strb	w4, [x0, x2]
	b	2b
3:	ret

	function __arm_sc_memset
1:	cbz	x2, 3b
	sub	x2, x2, #1
	strb	w1, [x0, x2]
	b	1b

	function __arm_sc_memchr
	add	x2, x0, x2
	b	2f
1:	ldrb	w4, [x0]
	cmp	w4, w1, uxtb
	b.eq	3b
	add	x0, x0, #1
2:	cmp	x0, x2
	b.ne	1b
	mov	x0, #0
	ret

	.section .note.GNU-stack, "", %progbits
