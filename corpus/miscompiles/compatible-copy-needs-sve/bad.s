	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
// %bb.0:
	stp	d15, d14, [sp, #-80]!           // 16-byte Folded Spill
	stp	d13, d12, [sp, #16]             // 16-byte Folded Spill
	stp	d11, d10, [sp, #32]             // 16-byte Folded Spill
	stp	d9, d8, [sp, #48]               // 16-byte Folded Spill
	stp	x30, x19, [sp, #64]             // 16-byte Folded Spill
	mrs	x19, SVCR
	tbz	w19, #0, .LBB0_2
// %bb.1:
	smstop	sm
.LBB0_2:
	bl	g
	tbz	w19, #0, .LBB0_4
// %bb.3:
	smstart	sm
.LBB0_4:
	bl	h
	ldp	x30, x19, [sp, #64]             // 16-byte Folded Reload
	mov	z0.d, z1.d
	ldp	d9, d8, [sp, #48]               // 16-byte Folded Reload
	ldp	d11, d10, [sp, #32]             // 16-byte Folded Reload
	ldp	d13, d12, [sp, #16]             // 16-byte Folded Reload
	ldp	d15, d14, [sp], #80             // 16-byte Folded Reload
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
