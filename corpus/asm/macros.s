// Macros, repeats, conditions, aliases and pools, in the syntax that GNU and LLVM share.
.macro function name:req, export=0, align=2
    .macro endfunc
        .size \name, . - \name
        .purgem endfunc
    .endm
    .text
    .p2align \align
  .if \export
    .global \name
  .endif
    .type \name, %function
\name:
.endm

.macro each op, first, rest:vararg
    \op \first\().s, \first\().s, z31.s
  .ifnb \rest
    each \op, \rest
  .endif
.endm

.macro spin count step=1
.Lspin\@:
    subs \count, \count, #\step
    b.gt .Lspin\@
.endm

.macro down n
  .ifle \n
    .exitm
  .endif
    add x0, x0, #\n
    down (\n-1)
.endm

.macro do what
    \what
.endm

count .req x2
Base .req x0
acc .req z4
last .req z5

function kernel, align=4, export=1
    each add, z0, z1, z2
    spin count
    spin x3 2 * 4
    down 3
    do "add x1, x1, #1"
    ld2w {acc.s-last.s}, p0/z, [Base, count, lsl #2]
  .set offset, 0
  .rept 2
    .irp r, 6, 7
      ldr x\r, [Base, #offset]
      .set offset, offset + 8
    .endr
  .endr
  .irpc n, 135
    .if \n == 1
      mov w\n, #1
    .elseif \n > 4 && offset
      mov w\n, #2
    .else
      mov w\n, #3
    .endif
  .endr
  .irp kind, put, avg
    .ifc \kind, put
      nop
    .endif
    .ifnc \kind, put
1:    cbz count, 1b
    .endif
  .endr
  .ifdef missing
    .if missing
      .error "skipped"
    .else
      not an instruction
    .endif
  .endif
  .ifndef missing; .ifeqs "a", "a"; .ifeq 0; .ifge 0; nop; .endif; .endif; .endif; .endif
    ldr w1, =0x12345678
    ldr count, =0x1122334455667788
    ldr x3, =table + 8
    ldr x4, =0x1122334455667788
    ret
    .ltorg
endfunc

.unreq count
count .req w9

function helper
    ldr count, =0x87654321
    ret
endfunc

.section .rodata
table:
  .irp n, 1 2 3
    .hword \n * \n
  .endr
    .org table + 16, 7
