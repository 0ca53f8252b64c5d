.macro function name, align=2
    .macro endfunc
        .size \name, . - \name
        .purgem endfunc
    .endm
    .text
    .align \align
    .global \name
    .type \name, %function
\name:
.endm

.macro row first=0
        ld1             {v0.16b}, [x0], x1
        ld1             {v1.16b}, [x2], x3
  .if \first
        uabdl           v16.8h, v0.8b,  v1.8b
        uabdl2          v17.8h, v0.16b, v1.16b
  .else
        uabal           v16.8h, v0.8b,  v1.8b
        uabal2          v17.8h, v0.16b, v1.16b
  .endif
.endm

.macro sad h, suffix, extend=yes
function sad_16x\h\()_\suffix
  .ifc \extend, yes
    .irp r, 1, 3
        sxtw            x\r, w\r
    .endr
  .endif
        row             first=1
  .rept \h - 1
        row
  .endr
        add             v16.8h, v16.8h, v17.8h
        uaddlv          s0,  v16.8h
        fmov            w0,  s0
        ret
endfunc
.endm

sad 8, neon
// Wrong: the top half of a register that holds an int is junk.
sad 8, unextended, no
