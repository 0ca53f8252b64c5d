	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	sub	sp, sp, #528
	stp	q31, q30, [sp, #16]             // 32-byte Folded Spill
	stp	q29, q28, [sp, #48]             // 32-byte Folded Spill
	stp	q27, q26, [sp, #80]             // 32-byte Folded Spill
	stp	q25, q24, [sp, #112]            // 32-byte Folded Spill
	stp	q23, q22, [sp, #144]            // 32-byte Folded Spill
	stp	q21, q20, [sp, #176]            // 32-byte Folded Spill
	stp	q19, q18, [sp, #208]            // 32-byte Folded Spill
	stp	q17, q16, [sp, #240]            // 32-byte Folded Spill
	stp	q15, q14, [sp, #272]            // 32-byte Folded Spill
	stp	q13, q12, [sp, #304]            // 32-byte Folded Spill
	stp	q11, q10, [sp, #336]            // 32-byte Folded Spill
	stp	q9, q8, [sp, #368]              // 32-byte Folded Spill
	stp	x15, x14, [sp, #400]            // 16-byte Folded Spill
	stp	x13, x12, [sp, #416]            // 16-byte Folded Spill
	stp	x11, x10, [sp, #432]            // 16-byte Folded Spill
	stp	x9, x29, [sp, #448]             // 16-byte Folded Spill
	stp	x30, x25, [sp, #464]            // 16-byte Folded Spill
	stp	x24, x23, [sp, #480]            // 16-byte Folded Spill
	stp	x22, x21, [sp, #496]            // 16-byte Folded Spill
	stp	x20, x19, [sp, #-512]            // 16-byte Folded Spill
	add	sp, sp, #16
	.cfi_def_cfa_offset 512
	.cfi_offset w19, -8
	.cfi_offset w20, -16
	.cfi_offset w21, -24
	.cfi_offset w22, -32
	.cfi_offset w23, -40
	.cfi_offset w24, -48
	.cfi_offset w25, -56
	.cfi_offset w30, -64
	.cfi_offset w29, -72
	.cfi_offset w9, -80
	.cfi_offset w10, -88
	.cfi_offset w11, -96
	.cfi_offset w12, -104
	.cfi_offset w13, -112
	.cfi_offset w14, -120
	.cfi_offset w15, -128
	.cfi_offset b8, -144
	.cfi_offset b9, -160
	.cfi_offset b10, -176
	.cfi_offset b11, -192
	.cfi_offset b12, -208
	.cfi_offset b13, -224
	.cfi_offset b14, -240
	.cfi_offset b15, -256
	.cfi_offset b16, -272
	.cfi_offset b17, -288
	.cfi_offset b18, -304
	.cfi_offset b19, -320
	.cfi_offset b20, -336
	.cfi_offset b21, -352
	.cfi_offset b22, -368
	.cfi_offset b23, -384
	.cfi_offset b24, -400
	.cfi_offset b25, -416
	.cfi_offset b26, -432
	.cfi_offset b27, -448
	.cfi_offset b28, -464
	.cfi_offset b29, -480
	.cfi_offset b30, -496
	.cfi_offset b31, -512
	ldr	x24, [sp, #520]
	ldr	x25, [sp, #512]
	and	w1, w1, #0x1
	mov	x19, x7
	mov	x20, x6
	mov	x21, x5
	mov	x22, x4
	mov	x23, x3
	fmov	d8, d0
	bl	g
	subs	x0, x20, x25
	str	d8, [x23]
	sbc	x1, x19, x24
	str	x22, [x21]
	sub	sp, sp, #16
	ldp	x20, x19, [sp, #-512]            // 16-byte Folded Reload
	ldp	x22, x21, [sp, #496]            // 16-byte Folded Reload
	ldp	x24, x23, [sp, #480]            // 16-byte Folded Reload
	ldp	x30, x25, [sp, #464]            // 16-byte Folded Reload
	ldp	x9, x29, [sp, #448]             // 16-byte Folded Reload
	ldp	x11, x10, [sp, #432]            // 16-byte Folded Reload
	ldp	x13, x12, [sp, #416]            // 16-byte Folded Reload
	ldp	x15, x14, [sp, #400]            // 16-byte Folded Reload
	ldp	q9, q8, [sp, #368]              // 32-byte Folded Reload
	ldp	q11, q10, [sp, #336]            // 32-byte Folded Reload
	ldp	q13, q12, [sp, #304]            // 32-byte Folded Reload
	ldp	q15, q14, [sp, #272]            // 32-byte Folded Reload
	ldp	q17, q16, [sp, #240]            // 32-byte Folded Reload
	ldp	q19, q18, [sp, #208]            // 32-byte Folded Reload
	ldp	q21, q20, [sp, #176]            // 32-byte Folded Reload
	ldp	q23, q22, [sp, #144]            // 32-byte Folded Reload
	ldp	q25, q24, [sp, #112]            // 32-byte Folded Reload
	ldp	q27, q26, [sp, #80]             // 32-byte Folded Reload
	ldp	q29, q28, [sp, #48]             // 32-byte Folded Reload
	ldp	q31, q30, [sp, #16]             // 32-byte Folded Reload
	add	sp, sp, #528
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.globl	g                               // -- Begin function g
	.p2align	2
	.type	g,@function
g:                                      // @g
	.cfi_startproc
// %bb.0:
	str	x29, [sp, #-16]!                // 8-byte Folded Spill
	sub	sp, sp, #640
	.cfi_def_cfa_offset 656
	.cfi_offset w29, -16
	movi	v2.2d, #0000000000000000
	movi	v0.2d, #0000000000000000
	movi	v1.2d, #0000000000000000
	str	q2, [sp, #624]
	str	q2, [sp, #608]
	str	q2, [sp, #592]
	str	q2, [sp, #576]
	str	q2, [sp, #560]
	str	q2, [sp, #544]
	str	q2, [sp, #528]
	str	q2, [sp, #512]
	str	q2, [sp, #496]
	str	q2, [sp, #480]
	str	q2, [sp, #464]
	str	q2, [sp, #448]
	str	q2, [sp, #432]
	str	q2, [sp, #416]
	str	q2, [sp, #400]
	str	q2, [sp, #384]
	str	q2, [sp, #368]
	str	q2, [sp, #352]
	str	q2, [sp, #336]
	str	q2, [sp, #320]
	str	q2, [sp, #304]
	str	q2, [sp, #288]
	str	q2, [sp, #272]
	str	q2, [sp, #256]
	str	q2, [sp, #240]
	str	q2, [sp, #224]
	str	q2, [sp, #208]
	str	q2, [sp, #192]
	str	q2, [sp, #176]
	str	q2, [sp, #160]
	str	q2, [sp, #144]
	str	q2, [sp, #128]
	str	q2, [sp, #112]
	str	q2, [sp, #96]
	str	q2, [sp, #80]
	str	q2, [sp, #64]
	str	q2, [sp, #48]
	str	q2, [sp, #32]
	str	q2, [sp, #16]
	str	q2, [sp]
	add	sp, sp, #640
	ldr	x29, [sp], #16                  // 8-byte Folded Reload
	ret
.Lfunc_end1:
	.size	g, .Lfunc_end1-g
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
