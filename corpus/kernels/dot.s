// For assemblers that lack the dot product.
.macro sdot_4s d, n, m
    .inst 0x4e809400 | (\m << 16) | (\n << 5) | \d
.endm

    .text
    .globl dot_s8, dot_s8_sve, dot_s8_fixed_step
dot_s8:
    movi    v2.2d, #0
    subs    x2, x2, #16
    blo     2f
1:  ldr     q0, [x0], #16
    ldr     q1, [x1], #16
    prfm    pldl1keep, [x0, #256]
    sdot_4s 2, 0, 1
    subs    x2, x2, #16
    bhs     1b
2:  addv    s2, v2.4s
    mov     w3, v2.s[0]
    adds    x2, x2, #16
    beq     4f
3:  ldrsb   w4, [x0], #1; ldrsb w5, [x1], #1
    madd    w3, w4, w5, w3
    sub     x2, x2, #1
    cbnz    x2, 3b
4:  mov     w0, w3
    ret

    .arch_extension sve
.macro dot_loop step:vararg
    mov     z2.s, #0
    mov     x3, #0
1:  whilelo p0.b, x3, x2
    ld1b    z0.b, p0/z, [x0, x3]
    ld1b    z1.b, p0/z, [x1, x3]
    sdot    z2.s, z0.b, z1.b
    \step
    b.any   1b
    ptrue   p0.s
    saddv   d0, p0, z2.s
    fmov    w0, s0
    ret
.endm

dot_s8_sve:
    dot_loop incb x3
// Wrong, but only where a vector has more than 16 bytes.
dot_s8_fixed_step:
    dot_loop add x3, x3, #16
