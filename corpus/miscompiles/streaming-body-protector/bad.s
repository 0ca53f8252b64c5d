	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
// %bb.0:
	stp	x29, x30, [sp, #-16]!           // 16-byte Folded Spill
	sub	sp, sp, #1024
	addsvl	sp, sp, #-9
	str	z15, [sp]                       // 16-byte Folded Spill
	str	z14, [sp, #1, mul vl]           // 16-byte Folded Spill
	str	z13, [sp, #2, mul vl]           // 16-byte Folded Spill
	str	z12, [sp, #3, mul vl]           // 16-byte Folded Spill
	str	z11, [sp, #4, mul vl]           // 16-byte Folded Spill
	str	z10, [sp, #5, mul vl]           // 16-byte Folded Spill
	str	z9, [sp, #6, mul vl]            // 16-byte Folded Spill
	str	z8, [sp, #7, mul vl]            // 16-byte Folded Spill
	sub	sp, sp, #1040
	str	d0, [sp, #1024]                 // 8-byte Spill
	smstart	sm
	adrp	x8, __stack_chk_guard
	ptrue	p0.h, vl4
	add	x9, sp, #2064
	ldr	x8, [x8, :lo12:__stack_chk_guard]
	str	p0, [x9, #71, mul vl]           // 2-byte Spill
	str	x8, [sp, #1032]
	smstop	sm
	adrp	x8, __stack_chk_guard
	ldr	x9, [sp, #1032]
	ldr	x8, [x8, :lo12:__stack_chk_guard]
	cmp	x8, x9
	b.ne	.LBB0_2
// %bb.1:
	add	x8, sp, #2064
	ldr	d0, [sp, #1024]                 // 8-byte Reload
	ldr	p0, [x8, #71, mul vl]           // 2-byte Reload
	uaddv	d0, p0, z0.h
	fmov	w0, s0
	add	sp, sp, #1040
	ldr	z15, [sp]                       // 16-byte Folded Reload
	ldr	z14, [sp, #1, mul vl]           // 16-byte Folded Reload
	ldr	z13, [sp, #2, mul vl]           // 16-byte Folded Reload
	ldr	z12, [sp, #3, mul vl]           // 16-byte Folded Reload
	ldr	z11, [sp, #4, mul vl]           // 16-byte Folded Reload
	ldr	z10, [sp, #5, mul vl]           // 16-byte Folded Reload
	ldr	z9, [sp, #6, mul vl]            // 16-byte Folded Reload
	ldr	z8, [sp, #7, mul vl]            // 16-byte Folded Reload
	add	sp, sp, #1024
	addsvl	sp, sp, #9
	ldp	x29, x30, [sp], #16             // 16-byte Folded Reload
	ret
.LBB0_2:
	smstop	sm
	bl	__stack_chk_fail
	smstart	sm
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
