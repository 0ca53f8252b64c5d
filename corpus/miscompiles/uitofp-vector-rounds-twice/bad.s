	.file	"src.ll"
	.text
	.globl	convert                         // -- Begin function convert
	.p2align	2
	.type	convert,@function
convert:                                // @convert
// %bb.0:
	movi	v2.2d, #0x000000ffffffff
	ushr	v3.2d, v1.2d, #32
	ushr	v4.2d, v0.2d, #32
	mov	x8, v3.d[1]
	mov	x9, v4.d[1]
	fmov	x10, d3
	and	v1.16b, v1.16b, v2.16b
	and	v0.16b, v0.16b, v2.16b
	fmov	x11, d4
	scvtf	s2, x10
	mov	x10, v1.d[1]
	scvtf	s3, x8
	scvtf	s4, x11
	mov	x8, v0.d[1]
	scvtf	s5, x9
	mov	w9, #1333788672                 // =0x4f800000
	fmov	x11, d1
	dup	v1.2s, w9
	fmov	x9, d0
	scvtf	s0, x10
	mov	v2.s[1], v3.s[0]
	scvtf	s6, x11
	scvtf	s3, x8
	mov	v4.s[1], v5.s[0]
	scvtf	s5, x9
	mov	v6.s[1], v0.s[0]
	fmul	v0.2s, v2.2s, v1.2s
	fmul	v1.2s, v4.2s, v1.2s
	mov	v5.s[1], v3.s[0]
	fadd	v2.2s, v0.2s, v6.2s
	fadd	v0.2s, v1.2s, v5.2s
	mov	v0.d[1], v2.d[0]
	ret
.Lfunc_end0:
	.size	convert, .Lfunc_end0-convert
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
