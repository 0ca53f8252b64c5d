// Calls a function with every register taken from `before`, and leaves every register in `after`.
// C cannot do that: it has no types for many signatures, and no say in the bits that are free.

	.arch	armv8.2-a+sve+sme

	// The layout of `struct registers` in driver.c.
	.set	X30, 240
	.set	SP, 248
	.set	NZCV, 256
	.set	FPCR, 264
	.set	STREAMING, 272
	.set	P, 288
	.set	Z, 800
	.set	Z_SIZE, 8192

	.macro	address reg, symbol
	adrp	\reg, \symbol
	add	\reg, \reg, :lo12:\symbol
	.endm

	.macro	general op
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29
	\op	x\n, [x30, #8 * \n]
	.endr
	.endm

	.macro	vectors op
	add	x0, x30, #P
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	\op	p\n, [x0]
	add	x0, x0, #32
	.endr
	add	x0, x30, #Z
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\op	z\n, [x0]
	add	x0, x0, #256
	.endr
	.endm

	.macro	callers op
	\op	x19, x20, [sp]
	\op	x21, x22, [sp, #16]
	\op	x23, x24, [sp, #32]
	\op	x25, x26, [sp, #48]
	\op	x27, x28, [sp, #64]
	\op	x29, x30, [sp, #80]
	\op	d8, d9, [sp, #96]
	\op	d10, d11, [sp, #112]
	\op	d12, d13, [sp, #128]
	\op	d14, d15, [sp, #144]
	.endm

	.text
	.globl	call_with_registers
	.type	call_with_registers, %function
call_with_registers:
	sub	sp, sp, #160
	callers	stp
	address	x0, own_sp
	mov	x1, sp
	str	x1, [x0]

	address	x30, before
	ldr	x0, [x30, #STREAMING]
	cbz	x0, 1f
	smstart	sm
1:	vectors	ldr
	ldr	x0, [x30, #NZCV]
	msr	nzcv, x0
	ldr	x0, [x30, #FPCR]
	msr	fpcr, x0
	ldr	x0, [x30, #SP]
	mov	sp, x0
	general	ldr
	ldr	x30, [x30, #X30]
	blr	x30

	address	x30, after
	general	str
	mov	x0, sp
	mrs	x1, fpcr
	str	x0, [x30, #SP]
	str	x1, [x30, #FPCR]
	msr	fpcr, xzr
	vectors	str
	address	x0, has_sme
	ldr	x0, [x0]
	cbz	x0, 2f
	mrs	x0, svcr
	and	x0, x0, #1
	str	x0, [x30, #STREAMING]
	smstop	sm
2:	address	x0, own_sp
	ldr	x0, [x0]
	mov	sp, x0
	callers	ldp
	add	sp, sp, #160
	ret

// A stub comes here. `answer` is given every register as the program left it, and may change them.
	.globl	enter_world
	.type	enter_world, %function
enter_world:
	sub	sp, sp, #Z_SIZE
	sub	sp, sp, #Z
	str	x30, [sp, #X30]
	mov	x30, sp
	general	str
	add	x0, sp, #Z_SIZE
	add	x0, x0, #Z
	str	x0, [x30, #SP]
	mrs	x0, nzcv
	str	x0, [x30, #NZCV]
	vectors	str
	address	x0, has_sme
	ldr	x0, [x0]
	cbz	x0, 1f
	mrs	x0, svcr
	and	x0, x0, #1
	smstop	sm
1:	str	x0, [x30, #STREAMING]
	mov	x0, sp
	bl	answer

	mov	x30, sp
	ldr	x0, [x30, #STREAMING]
	cbz	x0, 2f
	smstart	sm
2:	vectors	ldr
	ldr	x0, [x30, #NZCV]
	msr	nzcv, x0
	general	ldr
	ldr	x30, [x30, #X30]
	add	sp, sp, #Z
	add	sp, sp, #Z_SIZE
	ret	x17

	.section .note.GNU-stack, "", %progbits
