/* Copies two vectors at a time. */
#include "entry.h"

#define dst   x0
#define src   x1
#define count x2
#define done  x3
#define next  x4

	.arch armv8.2-a+sve
ENTRY (copy_bytes_sve)
	mov	done, 0
	cntb	next
LOCAL(loop):
	whilelo	p0.b, done, count
	b.none	LOCAL(return)
	whilelo	p1.b, next, count
	ld1b	z0.b, p0/z, [src, done]
	ld1b	z1.b, p1/z, [src, next]
	st1b	z0.b, p0, [dst, done]
	st1b	z1.b, p1, [dst, next]
	incb	done, all, mul #2
	addvl	next, next, 2
	b	LOCAL(loop)
LOCAL(return):
	ret
END (copy_bytes_sve)
