// The source of small.o:
//   llvm-mc-22 -triple=aarch64 -mattr=+sve2 -filetype=obj small.s -o small.o
// Each function from `pages` to `calls` returns 42 by other relocations.
        .globl pages, got, wide, tiny, relative, pointer, calls, bump, tls, signed, load
        .comm total, 8, 8
pages:  adrp x0, answer
        ldr x0, [x0, :lo12:answer]
        ret
got:    adrp x0, :got:answer
        ldr x0, [x0, :got_lo12:answer]
        ldr x0, [x0]
        ret
wide:   movz x0, :abs_g3:answer
        movk x0, :abs_g2_nc:answer
        movk x0, :abs_g1_nc:answer
        movk x0, :abs_g0_nc:answer
        ldr x0, [x0]
        ret
tiny:   adr x1, answer
        ldr x1, [x1]
        ldr x0, answer
        and x0, x0, x1
        ret
relative:
        adr x1, 1f
        ldrsw x0, 1f
        ldr x0, [x1, x0]
        ret
1:      .word answer - .
pointer:
        ldr x0, address
        ldr x0, [x0]
        ret
tls:    add x0, x0, :tprel_lo12_nc:local
        ret
signed: ldr x0, authenticated
        ret
bump:   adrp x1, total
        ldr x2, [x1, :lo12:total]
        add x0, x0, x2
        str x0, [x1, :lo12:total]
        ret
load:   ptrue p0.s
        ld1w {z0.s}, p0/z, [x0]
        ret

        .section .text.calls, "ax"
calls:  stp x0, x30, [sp, -16]!
        mov x0, sp
        adr x1, answer
        mov x2, 8
        bl memcpy
        bl pages
        ldp x1, x30, [sp], 16
        and x0, x0, x1
        ret

        .section .rodata
        .p2align 3
        .xword 7
answer: .xword 42

        .data
        .p2align 3
authenticated:
        .xword answer@AUTH(da, 0)
        .p2align 4
address:
        .xword answer

        .section .tbss, "awT", @nobits
local:  .zero 8
