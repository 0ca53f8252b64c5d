f:	zero {za1.d}
	ret
g:	cntd x0
	lsr x0, x0, #1
	ret
