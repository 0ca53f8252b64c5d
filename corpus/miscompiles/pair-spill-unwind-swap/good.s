	.file	"<stdin>"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
	.variant_pcs	f
f:                                      // @f
	.cfi_startproc
// %bb.0:
	stp	x29, x30, [sp, #-16]!           // 16-byte Folded Spill
	.cfi_def_cfa_offset 16
	.cfi_offset w30, -8
	.cfi_offset w29, -16
	addvl	sp, sp, #-18
	.cfi_escape 0x0f, 0x0a, 0x8f, 0x10, 0x92, 0x2e, 0x00, 0x11, 0x90, 0x01, 0x1e, 0x22 // sp + 16 + 144 * VG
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
	str	z23, [sp, #2, mul vl]           // 16-byte Folded Spill
	str	z22, [sp, #3, mul vl]           // 16-byte Folded Spill
	str	z21, [sp, #4, mul vl]           // 16-byte Folded Spill
	str	z20, [sp, #5, mul vl]           // 16-byte Folded Spill
	str	z19, [sp, #6, mul vl]           // 16-byte Folded Spill
	str	z18, [sp, #7, mul vl]           // 16-byte Folded Spill
	str	z17, [sp, #8, mul vl]           // 16-byte Folded Spill
	str	z16, [sp, #9, mul vl]           // 16-byte Folded Spill
	str	z15, [sp, #10, mul vl]          // 16-byte Folded Spill
	str	z14, [sp, #11, mul vl]          // 16-byte Folded Spill
	str	z13, [sp, #12, mul vl]          // 16-byte Folded Spill
	str	z12, [sp, #13, mul vl]          // 16-byte Folded Spill
	str	z11, [sp, #14, mul vl]          // 16-byte Folded Spill
	str	z10, [sp, #15, mul vl]          // 16-byte Folded Spill
	str	z9, [sp, #16, mul vl]           // 16-byte Folded Spill
	str	z8, [sp, #17, mul vl]           // 16-byte Folded Spill
	.cfi_escape 0x10, 0x48, 0x09, 0x92, 0x2e, 0x00, 0x11, 0x78, 0x1e, 0x22, 0x40, 0x1c // $d8  @ cfa - 8 * VG - 16
	.cfi_escape 0x10, 0x49, 0x09, 0x92, 0x2e, 0x00, 0x11, 0x70, 0x1e, 0x22, 0x40, 0x1c // $d9  @ cfa - 16 * VG - 16
	.cfi_escape 0x10, 0x4a, 0x09, 0x92, 0x2e, 0x00, 0x11, 0x68, 0x1e, 0x22, 0x40, 0x1c // $d10  @ cfa - 24 * VG - 16
	.cfi_escape 0x10, 0x4b, 0x09, 0x92, 0x2e, 0x00, 0x11, 0x60, 0x1e, 0x22, 0x40, 0x1c // $d11  @ cfa - 32 * VG - 16
	.cfi_escape 0x10, 0x4c, 0x09, 0x92, 0x2e, 0x00, 0x11, 0x58, 0x1e, 0x22, 0x40, 0x1c // $d12  @ cfa - 40 * VG - 16
	.cfi_escape 0x10, 0x4d, 0x09, 0x92, 0x2e, 0x00, 0x11, 0x50, 0x1e, 0x22, 0x40, 0x1c // $d13  @ cfa - 48 * VG - 16
	.cfi_escape 0x10, 0x4e, 0x09, 0x92, 0x2e, 0x00, 0x11, 0x48, 0x1e, 0x22, 0x40, 0x1c // $d14  @ cfa - 56 * VG - 16
	.cfi_escape 0x10, 0x4f, 0x09, 0x92, 0x2e, 0x00, 0x11, 0x40, 0x1e, 0x22, 0x40, 0x1c // $d15  @ cfa - 64 * VG - 16
	bl	g
	ldr	z23, [sp, #2, mul vl]           // 16-byte Folded Reload
	ldr	z22, [sp, #3, mul vl]           // 16-byte Folded Reload
	ldr	z21, [sp, #4, mul vl]           // 16-byte Folded Reload
	ldr	z20, [sp, #5, mul vl]           // 16-byte Folded Reload
	ldr	z19, [sp, #6, mul vl]           // 16-byte Folded Reload
	ldr	z18, [sp, #7, mul vl]           // 16-byte Folded Reload
	ldr	z17, [sp, #8, mul vl]           // 16-byte Folded Reload
	ldr	z16, [sp, #9, mul vl]           // 16-byte Folded Reload
	ldr	z15, [sp, #10, mul vl]          // 16-byte Folded Reload
	ldr	z14, [sp, #11, mul vl]          // 16-byte Folded Reload
	ldr	z13, [sp, #12, mul vl]          // 16-byte Folded Reload
	ldr	z12, [sp, #13, mul vl]          // 16-byte Folded Reload
	ldr	z11, [sp, #14, mul vl]          // 16-byte Folded Reload
	ldr	z10, [sp, #15, mul vl]          // 16-byte Folded Reload
	ldr	z9, [sp, #16, mul vl]           // 16-byte Folded Reload
	ldr	z8, [sp, #17, mul vl]           // 16-byte Folded Reload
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
	addvl	sp, sp, #18
	.cfi_def_cfa wsp, 16
	.cfi_restore z8
	.cfi_restore z9
	.cfi_restore z10
	.cfi_restore z11
	.cfi_restore z12
	.cfi_restore z13
	.cfi_restore z14
	.cfi_restore z15
	ldp	x29, x30, [sp], #16             // 16-byte Folded Reload
	.cfi_def_cfa_offset 0
	.cfi_restore w30
	.cfi_restore w29
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
