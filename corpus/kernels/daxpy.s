        .arch   armv8.2-a+sve
N       .req    x0
X       .req    x1
Y       .req    x2
I       .req    x9

.macro  DAXPY name, alpha
        .global \name
        .type   \name, @function
\name:  DUP     \alpha\().D, Z0.D[0]
        MOV     I, XZR
        B       .Ltest\@
.Lbody\@:
        LD1D    {Z1.D}, P0/Z, [X, I, LSL #3]
        LD1D    {Z2.D}, P0/Z, [Y, I, LSL #3]
        FMLA    Z2.D, P0/M, Z1.D, \alpha\().D
        ST1D    {Z2.D}, P0, [Y, I, LSL #3]
        INCD    I
.Ltest\@:
        WHILELT P0.D, I, N
        B.FIRST .Lbody\@
        RET
.endm

        DAXPY   daxpy, Z7
// Wrong: the low half of Z8 is the caller's.
        DAXPY   daxpy_clobbering, Z8
