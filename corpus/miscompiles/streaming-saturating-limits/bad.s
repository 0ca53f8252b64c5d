	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	mov	w8, #41632                      // =0xa2a0
	ptrue	p0.s
                                        // kill: def $s0 killed $s0 def $z0
	movk	w8, #20166, lsl #16
	mov	z1.s, w8
	mov	w8, #20496                      // =0x5010
	movk	w8, #25425, lsl #16
	mov	z2.s, w8
	fcmge	p1.s, p0/z, z0.s, z1.s
	mov	z3.d, z2.d
	fcvtzs	z3.s, p1/m, z0.s
	fcmgt	p1.s, p0/z, z0.s, z1.s
	fcmuo	p0.s, p0/z, z0.s, z0.s
	sel	z0.s, p1, z2.s, z3.s
	mov	z0.s, p0/m, #0                  // =0x0
	mov	z0.s, s0
                                        // kill: def $q0 killed $q0 killed $z0
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
