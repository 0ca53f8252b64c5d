#include "entry.h"

	.arch armv8-a+sve
ENTRY (string_length)
	ptrue	p0.b
	mov	x1, x0
1:	setffr
	ldff1b	{z0.b}, p0/z, [x1, xzr]
	rdffr	p1.b, p0/z
	cmpeq	p2.b, p1/z, z0.b, #0
	brkb	p2.b, p1/z, p2.b	/* The flags stay those of the comparison. */
	incp	x1, p2.b
	b.none	1b
	sub	x0, x1, x0
	ret
END (string_length)

/* Wrong: a whole vector may reach into a page that is not mapped. */
ENTRY (string_length_greedy)
	ptrue	p0.b
	mov	x1, x0
1:	ld1b	{z0.b}, p0/z, [x1]
	cmpeq	p2.b, p0/z, z0.b, #0
	brkb	p2.b, p0/z, p2.b
	incp	x1, p2.b
	b.none	1b
	sub	x0, x1, x0
	ret
END (string_length_greedy)
