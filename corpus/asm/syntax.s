# A line as the C preprocessor leaves it.
    .arch armv9-a
    .file "syntax.c"
    .text
    .globl first, "two words"
    .type first, %function
first:  add x0, x0, #1 ; add x0, x0, #2     // two statements; "one quote
    add /* inside */ x0, x0, /* and
    across lines */ #3
0:  1: sub x0, x0, #STEP * 2                // a symbol that is set later
    cbnz x0, 1b
    b 1f
    b 0b
1:  b 1b
    b . + 8
    bl "two words"
    ADD X1, X1, #(later - first) / 4
    add x1, x1, #';'
    .inst 0xd503201f, 0xd65f0000 | 30 << 5
    .p2align 4
later: ret
    .p2align 5, , 8                         // too far, so no padding
    .byte 1
    .balign 16
    .size first, . - first
"two words":
    ret
    .p2align 4, 0x0
    ret
    .align 3, 0xff

    .data
STEP = 6
numbers:
    .byte 10, 0x1F, 017, 0b101, 'a', '\n', '\'', -128, 255, 7UL
precedence:
    .byte 1 + 2 * 3, 1 + 2 << 3, 6 - 1 & 3, 1 | 2 ^ 3 & 2, 8 - 2 - 1, 7 % 4, -7 / 2, ~1, !0, 0 ! 1
    .byte 1 < 2, 2 <= 1, 1 == 1, 1 != 1, 1 <> 2, 2 > 1, -1 >= 0, 2 && 3, 0 || 0, 1 || 1 && 0
    .byte -1 >> 60, -(+(2)), 1 + 1 == 2
widths:
    .hword 0x1234; .short -2; .2byte 3
    .word 0xdeadbeef; .long 1; .int 2; .4byte 3
    .xword 0xfedcba9876543210; .quad -1; .8byte 4; .dword 5
    .octa 0x0102030405060708090a0b0c0d0e0f10
floats:
    .float 1.5, -0.1, 1e-45, inf; .single 3
    .double -2.5e300, nan
leb:
    .uleb128 0, 127, 128, 624485, -1
    .sleb128 63, 64, -64, -65, floats - leb
strings:
    .ascii "a;b//c/*d", "\b\f\n\r\t\"\\" "é"
    .asciz "\0\101\1234\x41\x4142", ""
    .string "end"
fills:
    .zero 3; .space 2, 0xab; .skip 1
    .fill 2, 3, 0x11223344; .fill 1, 8, -1; .fill 2
variables:
    .set step, 1
    .byte step
    .set step, step + 1
    .byte step, ahead, distance
    .equ ahead, step * 16
    distance = end - variables
    .set step, 9
end:

.section .rodata.repeats, "a"
.macro counted
    .byte \+
.endm
    counted
    .irp n, 16, 32
    .byte \n + \+
    .endr
    .rept 2
    .byte 0x40 + \+
    .endr
    counted
    .dcb 2, 1; .dcb.b 2, 2; .dcb.l 1, 3; .dcb.s 1, 1.5; .dcb.d 1, -2
    .ds 1; .ds.b 1; .ds.x 1; .dc 4; .dc.s 0.5
.text
    fmov d0, #0x70
    fmov z0.s, p0/m, #0xf0
