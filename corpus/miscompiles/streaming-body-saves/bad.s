	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
// %bb.0:
	str	x29, [sp, #-16]!                // 8-byte Folded Spill
	addsvl	sp, sp, #-2
	str	p15, [sp, #4, mul vl]           // 2-byte Spill
	str	p14, [sp, #5, mul vl]           // 2-byte Spill
	str	p13, [sp, #6, mul vl]           // 2-byte Spill
	str	p12, [sp, #7, mul vl]           // 2-byte Spill
	str	p11, [sp, #8, mul vl]           // 2-byte Spill
	str	p10, [sp, #9, mul vl]           // 2-byte Spill
	str	p9, [sp, #10, mul vl]           // 2-byte Spill
	str	p8, [sp, #11, mul vl]           // 2-byte Spill
	str	p7, [sp, #12, mul vl]           // 2-byte Spill
	str	p6, [sp, #13, mul vl]           // 2-byte Spill
	str	p5, [sp, #14, mul vl]           // 2-byte Spill
	str	p4, [sp, #15, mul vl]           // 2-byte Spill
	sub	sp, sp, #1024
	addsvl	sp, sp, #-17
	str	z23, [sp]                       // 16-byte Folded Spill
	str	z22, [sp, #1, mul vl]           // 16-byte Folded Spill
	str	z21, [sp, #2, mul vl]           // 16-byte Folded Spill
	str	z20, [sp, #3, mul vl]           // 16-byte Folded Spill
	str	z19, [sp, #4, mul vl]           // 16-byte Folded Spill
	str	z18, [sp, #5, mul vl]           // 16-byte Folded Spill
	str	z17, [sp, #6, mul vl]           // 16-byte Folded Spill
	str	z16, [sp, #7, mul vl]           // 16-byte Folded Spill
	str	z15, [sp, #8, mul vl]           // 16-byte Folded Spill
	str	z14, [sp, #9, mul vl]           // 16-byte Folded Spill
	str	z13, [sp, #10, mul vl]          // 16-byte Folded Spill
	str	z12, [sp, #11, mul vl]          // 16-byte Folded Spill
	str	z11, [sp, #12, mul vl]          // 16-byte Folded Spill
	str	z10, [sp, #13, mul vl]          // 16-byte Folded Spill
	str	z9, [sp, #14, mul vl]           // 16-byte Folded Spill
	str	z8, [sp, #15, mul vl]           // 16-byte Folded Spill
	sub	sp, sp, #1024
	smstart	sm
	pfalse	p0.b
	add	x8, sp, #2048
	str	p0, [x8, #135, mul vl]
	smstop	sm
	add	sp, sp, #1024
	ldr	z23, [sp]                       // 16-byte Folded Reload
	ldr	z22, [sp, #1, mul vl]           // 16-byte Folded Reload
	ldr	z21, [sp, #2, mul vl]           // 16-byte Folded Reload
	ldr	z20, [sp, #3, mul vl]           // 16-byte Folded Reload
	ldr	z19, [sp, #4, mul vl]           // 16-byte Folded Reload
	ldr	z18, [sp, #5, mul vl]           // 16-byte Folded Reload
	ldr	z17, [sp, #6, mul vl]           // 16-byte Folded Reload
	ldr	z16, [sp, #7, mul vl]           // 16-byte Folded Reload
	ldr	z15, [sp, #8, mul vl]           // 16-byte Folded Reload
	ldr	z14, [sp, #9, mul vl]           // 16-byte Folded Reload
	ldr	z13, [sp, #10, mul vl]          // 16-byte Folded Reload
	ldr	z12, [sp, #11, mul vl]          // 16-byte Folded Reload
	ldr	z11, [sp, #12, mul vl]          // 16-byte Folded Reload
	ldr	z10, [sp, #13, mul vl]          // 16-byte Folded Reload
	ldr	z9, [sp, #14, mul vl]           // 16-byte Folded Reload
	ldr	z8, [sp, #15, mul vl]           // 16-byte Folded Reload
	add	sp, sp, #1024
	addsvl	sp, sp, #17
	ldr	p15, [sp, #4, mul vl]           // 2-byte Reload
	ldr	p14, [sp, #5, mul vl]           // 2-byte Reload
	ldr	p13, [sp, #6, mul vl]           // 2-byte Reload
	ldr	p12, [sp, #7, mul vl]           // 2-byte Reload
	ldr	p11, [sp, #8, mul vl]           // 2-byte Reload
	ldr	p10, [sp, #9, mul vl]           // 2-byte Reload
	ldr	p9, [sp, #10, mul vl]           // 2-byte Reload
	ldr	p8, [sp, #11, mul vl]           // 2-byte Reload
	ldr	p7, [sp, #12, mul vl]           // 2-byte Reload
	ldr	p6, [sp, #13, mul vl]           // 2-byte Reload
	ldr	p5, [sp, #14, mul vl]           // 2-byte Reload
	ldr	p4, [sp, #15, mul vl]           // 2-byte Reload
	addsvl	sp, sp, #2
	ldr	x29, [sp], #16                  // 8-byte Folded Reload
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
