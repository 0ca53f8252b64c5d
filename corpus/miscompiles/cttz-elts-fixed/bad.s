	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	shl	v0.4h, v0.4h, #15
	ptrue	p0.h, vl4
	ptrue	p1.h
	cmpne	p0.h, p0/z, z0.h, #0
	brkb	p0.b, p1/z, p0.b
	cntp	x0, p0, p0.h
                                        // kill: def $w0 killed $w0 killed $x0
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
