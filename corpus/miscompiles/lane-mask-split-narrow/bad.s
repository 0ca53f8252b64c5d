	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
	.variant_pcs	f
f:                                      // @f
	.cfi_startproc
// %bb.0:
	rdvl	x8, #1
	mov	w9, #255                        // =0xff
	and	w10, w0, #0xff
	and	w8, w8, #0xff
	add	w8, w8, #2
	cmp	w8, #255
	csel	w8, w8, w9, lo
	mov	w9, #2                          // =0x2
	whilelo	p1.b, w8, w10
	whilelo	p0.b, w9, w10
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
