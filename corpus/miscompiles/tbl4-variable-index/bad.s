	.file	"src.ll"
	.text
	.globl	f                               // -- Begin function f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	fmov	s4, w0
	mov	w8, #2                          // =0x2
                                        // kill: def $q3 killed $q3 killed $q0_q1_q2_q3 def $q0_q1_q2_q3
                                        // kill: def $q2 killed $q2 killed $q0_q1_q2_q3 def $q0_q1_q2_q3
                                        // kill: def $q1 killed $q1 killed $q0_q1_q2_q3 def $q0_q1_q2_q3
	mov	v4.b[1], w8
	mov	w8, #4                          // =0x4
                                        // kill: def $q0 killed $q0 killed $q0_q1_q2_q3 def $q0_q1_q2_q3
	mov	v4.b[2], w8
	mov	w8, #6                          // =0x6
	mov	v4.b[3], w8
	mov	w8, #8                          // =0x8
	mov	v4.b[4], w8
	mov	w8, #10                         // =0xa
	mov	v4.b[5], w8
	mov	w8, #12                         // =0xc
	mov	v4.b[6], w8
	mov	w8, #14                         // =0xe
	mov	v4.b[7], w8
	mov	w8, #35                         // =0x23
	mov	v4.b[8], w8
	mov	v4.b[9], w8
	mov	v4.b[10], w8
	mov	v4.b[11], w8
	mov	v4.b[12], w8
	mov	v4.b[13], w8
	mov	v4.b[14], w8
	mov	v4.b[15], w8
	tbl	v0.16b, { v0.16b, v1.16b, v2.16b, v3.16b }, v4.16b
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
