#include "pixels.h"

.macro function name
        .text
        .globl  \name
        .type   \name, %function
\name:
.endm

// Whole blocks of 16 pixels, and at least one.
function average_neon
1:      ldr     q0, [x1], #16
        ldr     q1, [x2], #16
        urhadd  v0.16b, v0.16b, v1.16b
        str     q0, [x0], #16
        subs    w3, w3, #16
        b.gt    1b
        ret

// Weighted 10-bit pixels fit in 16 bits.
function blend_sve
        mov     w4, #1 << WEIGHT_BITS
        sub     w4, w4, w2
        dup     z2.h, w2
        dup     z3.h, w4
        sxtw    x3, w3
        mov     x4, #0
        b       2f
1:      ld1h    {z0.h}, p0/z, [x1, x4, lsl #1]
        ld1h    {z1.h}, p0/z, [x0, x4, lsl #1]
        mul     z0.h, p0/m, z0.h, z2.h
        mla     z0.h, p0/m, z1.h, z3.h
        lsr     z0.h, z0.h, #WEIGHT_BITS
        st1h    {z0.h}, p0, [x0, x4, lsl #1]
        inch    x4
2:      whilelt p0.h, x4, x3
        b.first 1b
        ret

function gamma_sve
        adrp    x3, gamma_table
        add     x3, x3, :lo12:gamma_table
        ldr     q1, [x3]
        mov     x4, #0
        b       2f
1:      ld1b    {z0.b}, p0/z, [x1, x4]
        lsr     z0.b, z0.b, #4
        tbl     z0.b, {z1.b}, z0.b
        st1b    {z0.b}, p0, [x0, x4]
#ifdef SLIP
        add     x4, x4, #32
#else
        incb    x4
#endif
2:      whilelo p0.b, x4, x2
        b.first 1b
        ret
