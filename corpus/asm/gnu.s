// What GNU's assembler takes and llvm-mc, for the most part, does not.
    str z1, [sp, 0]
    ldr p1, [x0, #0]
    ld1w z0.s, p0/z, [x0, 0*16]
    ld2w {z0.s, z1.s}, p0/z, [x0, #0]
    ldff1b z0.b, p0/z, [x0, 0]
    prfb pldl1keep, p0, [x0, 0]
    ldr za[w12, 0], [x0, 0]
    ldadd x0, x1, [x2, 0]
    casp x0, x1, x2, x3, [x4, #0]
    ldff1w z0.s, p0/z, [x0, xzr]
    ldff1sh z0.d, p0/z, [x0, x1]
    ld1w {za0h.s[w12, 0]}, p0/z, [x0, xzr]
    st1d {za0v.d[w12, 0]}, p0, [x0, x1]
    ld1 {v0.16b-v0.16b}, [x0]
    ld1w {z0.s-z0.s}, p0/z, [x0]
    ld2w {z0.s-z1}, p0/z, [x0]
    ld4 {v0.4s-v1.4s, v2.4s-v3.4s}, [x0]
    ld3 {v0.4s, v1.4s-v2.4s}, [x0]
    mov v0.2d[1], v1.2d[0]
    INS V0.16B[1], W0
    umov w0, v0.8h[1]
    dup s0, v1.4s[1]
    fmla v0.4s, v1.4s, v2.2s[1]
    smull v0.4s, v1.4h, v2.4h[0]
    fmov s0, 0x3f800000
    fmov h0, 0xc0000000
    fmov d0, #0x3ff8000000000000
    fmov v0.4s, 0x3f800000
    fmov z0.d, 0x3ff0000000000000
    fadd z0.s, p0/m, z0.s, 0x3f000000
    fcmp s0, #0x0
    movi v0.8h, -2
    mvni v0.4s, -128
    add z0.b, z0.b, -1
    sub z0.h, z0.h, -256
    add x0, sp, w2
    cmp sp, w2
    add x0, x1, x2, sxtw 2
    cmp x0, x1, uxtb
    add x0, x1, w2, sxtx
    add x0, x1, x2, lsl2
    ldr x0, [x1, x2, lsl3]
    cntd x0, all, mul2
    uxtw w0, w1
    mov x0, x1, lsl 2
    mov w0, w1, ror 2
    mov x0, 'a
    csel x0, x1, x2, ul
    b.ul .
    mrs x0, s3_3_c4_c2_0
    msr s3_3_c4_c4_0, x1

    .set width, 1
    .eqv wider, width + 1
    twice == width * 2
    mov x0, wider
    .set width, 5
    mov x0, wider
    .word twice

    .altmacro
    .macro count number, value
    LOCAL again
again: mov x\number, value
    subs x&number, x&number, 1
    b.ne again
    .endm
    count %width+1, <7>
    count 2, %(width*2)
    .noaltmacro

    .float16 1.5, -0.1, 65520, 1e-7, inf, nan
    .bfloat16 1.5, 0.1
    ldr q0, =-1
    ldr q1, =0x100000000000000002
    .ltorg
