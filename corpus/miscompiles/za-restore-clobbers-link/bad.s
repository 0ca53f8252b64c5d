	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
// %bb.0:
	stp	x29, x30, [sp, #-96]!           // 16-byte Folded Spill
	stp	x28, x27, [sp, #16]             // 16-byte Folded Spill
	mov	x29, sp
	stp	x26, x25, [sp, #32]             // 16-byte Folded Spill
	stp	x24, x23, [sp, #48]             // 16-byte Folded Spill
	stp	x22, x21, [sp, #64]             // 16-byte Folded Spill
	stp	x20, x19, [sp, #80]             // 16-byte Folded Spill
	sub	sp, sp, #48
	rdsvl	x8, #1
	mov	x9, sp
	msub	x9, x8, x8, x9
	mov	sp, x9
	sub	x10, x29, #16
	mov	x19, x0
	stp	x9, x8, [x29, #-16]
	msr	TPIDR2_EL0, x10
	bl	g
	ldr	x9, [x19]
	ldr	x8, [x19, #8]
	stp	x8, x9, [x29, #-32]             // 16-byte Folded Spill
	ldr	x8, [x19, #16]
	stur	x8, [x29, #-40]                 // 8-byte Folded Spill
	ldr	x11, [x19, #24]
	ldr	x12, [x19, #32]
	ldr	x13, [x19, #40]
	ldr	x1, [x19, #48]
	ldr	x2, [x19, #56]
	ldr	x3, [x19, #64]
	ldr	x4, [x19, #72]
	ldr	x5, [x19, #80]
	ldr	x6, [x19, #88]
	ldr	x7, [x19, #96]
	ldr	x20, [x19, #104]
	ldr	x21, [x19, #112]
	ldr	x22, [x19, #120]
	ldr	x23, [x19, #128]
	ldr	x24, [x19, #136]
	ldr	x25, [x19, #144]
	ldr	x26, [x19, #152]
	ldr	x27, [x19, #160]
	ldr	x28, [x19, #168]
	ldr	x30, [x19, #176]
	ldr	x8, [x19, #184]
	ldr	x9, [x19, #192]
	ldr	x10, [x19, #200]
	smstart	za
	mrs	x14, TPIDR2_EL0
	sub	x0, x29, #16
	cbnz	x14, .LBB0_2
// %bb.1:
	bl	__arm_tpidr2_restore
.LBB0_2:
	msr	TPIDR2_EL0, xzr
	zero	{za0.d}
	str	x10, [x19, #200]
	str	x9, [x19, #192]
	str	x8, [x19, #184]
	str	x30, [x19, #176]
	str	x28, [x19, #168]
	str	x27, [x19, #160]
	str	x26, [x19, #152]
	str	x25, [x19, #144]
	str	x24, [x19, #136]
	str	x23, [x19, #128]
	str	x22, [x19, #120]
	str	x21, [x19, #112]
	str	x20, [x19, #104]
	str	x7, [x19, #96]
	str	x6, [x19, #88]
	str	x5, [x19, #80]
	str	x4, [x19, #72]
	str	x3, [x19, #64]
	str	x2, [x19, #56]
	str	x1, [x19, #48]
	str	x13, [x19, #40]
	str	x12, [x19, #32]
	str	x11, [x19, #24]
	ldp	x9, x8, [x29, #-40]             // 16-byte Folded Reload
	str	x9, [x19, #16]
	str	x8, [x19, #8]
	ldur	x8, [x29, #-24]                 // 8-byte Folded Reload
	str	x8, [x19]
	mov	sp, x29
	ldp	x20, x19, [sp, #80]             // 16-byte Folded Reload
	ldp	x22, x21, [sp, #64]             // 16-byte Folded Reload
	ldp	x24, x23, [sp, #48]             // 16-byte Folded Reload
	ldp	x26, x25, [sp, #32]             // 16-byte Folded Reload
	ldp	x28, x27, [sp, #16]             // 16-byte Folded Reload
	ldp	x29, x30, [sp], #96             // 16-byte Folded Reload
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
