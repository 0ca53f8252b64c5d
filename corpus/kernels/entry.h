#define LOCAL(name) .L##name
#define ENTRY(name) .text; .globl name; .type name, %function; .p2align 4; name: .cfi_startproc; hint 34
#define END(name) .cfi_endproc; .size name, . - name
