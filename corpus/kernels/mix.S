#include "entry.h"

#if defined(__ARM_NEON)
#  define LANES 8
#endif

	.macro	mix tail
	dst	.req x0
	src	.req x1
	left	.req x2
	b	2f
1:	ld1	{v0.8h}, [dst]
	ld1	{v1.8h}, [src], #(2 * LANES)
	sqadd	v0.8h, v0.8h, v1.8h
	st1	{v0.8h}, [dst], #(2 * LANES)
2:	subs	left, left, #LANES
	b.cs	1b
	ands	left, left, #LANES - 1
	b.eq	4f
3:	ldr	h0, [dst]
	ldr	h1, [src], #2
	\tail	v0.4h, v0.4h, v1.4h
	str	h0, [dst], #2
	subs	left, left, #1
	b.ne	3b
4:	ret
	.unreq	dst
	.unreq	src
	.unreq	left
	.endm

ENTRY (mix_q15)
	mix	sqadd
END (mix_q15)

/* Wrong: the last few samples wrap. */
ENTRY (mix_q15_wrapping)
	mix	add
END (mix_q15_wrapping)
