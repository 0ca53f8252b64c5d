	.file	"src.ll"
	.section	.rodata.cst16,"aM",@progbits,16
	.p2align	4, 0x0                          // -- Begin function f
.LCPI0_0:
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	12                              // 0xc
	.byte	28                              // 0x1c
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	13                              // 0xd
	.byte	29                              // 0x1d
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	14                              // 0xe
	.byte	30                              // 0x1e
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	15                              // 0xf
	.byte	31                              // 0x1f
.LCPI0_1:
	.byte	12                              // 0xc
	.byte	28                              // 0x1c
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	13                              // 0xd
	.byte	29                              // 0x1d
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	14                              // 0xe
	.byte	30                              // 0x1e
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	15                              // 0xf
	.byte	31                              // 0x1f
	.byte	255                             // 0xff
	.byte	255                             // 0xff
.LCPI0_2:
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	8                               // 0x8
	.byte	24                              // 0x18
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	9                               // 0x9
	.byte	25                              // 0x19
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	10                              // 0xa
	.byte	26                              // 0x1a
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	11                              // 0xb
	.byte	27                              // 0x1b
.LCPI0_3:
	.byte	8                               // 0x8
	.byte	24                              // 0x18
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	9                               // 0x9
	.byte	25                              // 0x19
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	10                              // 0xa
	.byte	26                              // 0x1a
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	11                              // 0xb
	.byte	27                              // 0x1b
	.byte	255                             // 0xff
	.byte	255                             // 0xff
.LCPI0_4:
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	4                               // 0x4
	.byte	20                              // 0x14
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	5                               // 0x5
	.byte	21                              // 0x15
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	6                               // 0x6
	.byte	22                              // 0x16
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	7                               // 0x7
	.byte	23                              // 0x17
.LCPI0_5:
	.byte	4                               // 0x4
	.byte	20                              // 0x14
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	5                               // 0x5
	.byte	21                              // 0x15
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	6                               // 0x6
	.byte	22                              // 0x16
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	7                               // 0x7
	.byte	23                              // 0x17
	.byte	255                             // 0xff
	.byte	255                             // 0xff
.LCPI0_6:
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	0                               // 0x0
	.byte	16                              // 0x10
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	1                               // 0x1
	.byte	17                              // 0x11
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	2                               // 0x2
	.byte	18                              // 0x12
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	3                               // 0x3
	.byte	19                              // 0x13
.LCPI0_7:
	.byte	0                               // 0x0
	.byte	16                              // 0x10
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	1                               // 0x1
	.byte	17                              // 0x11
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	2                               // 0x2
	.byte	18                              // 0x12
	.byte	255                             // 0xff
	.byte	255                             // 0xff
	.byte	3                               // 0x3
	.byte	19                              // 0x13
	.byte	255                             // 0xff
	.byte	255                             // 0xff
.LCPI0_8:
	.byte	1                               // 0x1
	.byte	2                               // 0x2
	.byte	4                               // 0x4
	.byte	8                               // 0x8
	.byte	16                              // 0x10
	.byte	32                              // 0x20
	.byte	64                              // 0x40
	.byte	128                             // 0x80
	.byte	1                               // 0x1
	.byte	2                               // 0x2
	.byte	4                               // 0x4
	.byte	8                               // 0x8
	.byte	16                              // 0x10
	.byte	32                              // 0x20
	.byte	64                              // 0x40
	.byte	128                             // 0x80
	.text
	.globl	f
	.p2align	2
	.type	f,@function
f:                                      // @f
	.cfi_startproc
// %bb.0:
	zip1	v4.16b, v4.16b, v4.16b
	adrp	x8, .LCPI0_8
	adrp	x9, .LCPI0_7
	ldr	q5, [x8, :lo12:.LCPI0_8]
	adrp	x8, .LCPI0_6
	ldr	q6, [x9, :lo12:.LCPI0_7]
                                        // kill: def $q3 killed $q3 killed $q2_q3 def $q2_q3
                                        // kill: def $q1 killed $q1 killed $q0_q1 def $q0_q1
                                        // kill: def $q2 killed $q2 killed $q2_q3 def $q2_q3
                                        // kill: def $q0 killed $q0 killed $q0_q1 def $q0_q1
	tbl	v6.16b, { v0.16b, v1.16b }, v6.16b
	zip1	v4.16b, v4.16b, v4.16b
	shl	v4.16b, v4.16b, #7
	cmlt	v4.16b, v4.16b, #0
	and	v4.16b, v4.16b, v5.16b
	ext	v5.16b, v4.16b, v4.16b, #8
	zip1	v4.16b, v4.16b, v5.16b
	ldr	q5, [x8, :lo12:.LCPI0_6]
	tbl	v5.16b, { v2.16b, v3.16b }, v5.16b
	addv	h7, v4.8h
	movi	v4.2d, #0x00ffff0000ffff
	fmov	w8, s7
	bit	v5.16b, v6.16b, v4.16b
	bfi	w8, w8, #16, #16
	orr	x8, x8, x8, lsl #32
	tbnz	w8, #0, .LBB0_76
// %bb.1:                               // %else
	tbnz	w8, #1, .LBB0_77
.LBB0_2:                                // %else2
	tbnz	w8, #2, .LBB0_78
.LBB0_3:                                // %else4
	tbnz	w8, #3, .LBB0_79
.LBB0_4:                                // %else6
	tbnz	w8, #4, .LBB0_80
.LBB0_5:                                // %else8
	tbnz	w8, #5, .LBB0_81
.LBB0_6:                                // %else10
	tbnz	w8, #6, .LBB0_82
.LBB0_7:                                // %else12
	tbnz	w8, #7, .LBB0_83
.LBB0_8:                                // %else14
	tbnz	w8, #8, .LBB0_84
.LBB0_9:                                // %else16
	tbnz	w8, #9, .LBB0_85
.LBB0_10:                               // %else18
	tbnz	w8, #10, .LBB0_86
.LBB0_11:                               // %else20
	tbnz	w8, #11, .LBB0_87
.LBB0_12:                               // %else22
	tbz	w8, #12, .LBB0_14
.LBB0_13:                               // %cond.store23
	mov	b6, v5.b[12]
	stur	b6, [x0, #12]
.LBB0_14:                               // %else24
	adrp	x9, .LCPI0_4
	adrp	x10, .LCPI0_5
	tbz	w8, #13, .LBB0_16
// %bb.15:                              // %cond.store25
	mov	b6, v5.b[13]
	stur	b6, [x0, #13]
.LBB0_16:                               // %else26
	ldr	q6, [x9, :lo12:.LCPI0_4]
	ldr	q7, [x10, :lo12:.LCPI0_5]
	tbz	w8, #14, .LBB0_18
// %bb.17:                              // %cond.store27
	mov	b16, v5.b[14]
	stur	b16, [x0, #14]
.LBB0_18:                               // %else28
	tbl	v6.16b, { v2.16b, v3.16b }, v6.16b
	tbl	v7.16b, { v0.16b, v1.16b }, v7.16b
	tbz	w8, #15, .LBB0_20
// %bb.19:                              // %cond.store29
	mov	b5, v5.b[15]
	stur	b5, [x0, #15]
.LBB0_20:                               // %else30
	mov	v5.16b, v4.16b
	bsl	v5.16b, v7.16b, v6.16b
	tbnz	w8, #16, .LBB0_88
// %bb.21:                              // %else32
	tbnz	w8, #17, .LBB0_89
.LBB0_22:                               // %else34
	tbnz	w8, #18, .LBB0_90
.LBB0_23:                               // %else36
	tbnz	w8, #19, .LBB0_91
.LBB0_24:                               // %else38
	tbnz	w8, #20, .LBB0_92
.LBB0_25:                               // %else40
	tbnz	w8, #21, .LBB0_93
.LBB0_26:                               // %else42
	tbnz	w8, #22, .LBB0_94
.LBB0_27:                               // %else44
	tbnz	w8, #23, .LBB0_95
.LBB0_28:                               // %else46
	tbnz	w8, #24, .LBB0_96
.LBB0_29:                               // %else48
	tbnz	w8, #25, .LBB0_97
.LBB0_30:                               // %else50
	tbnz	w8, #26, .LBB0_98
.LBB0_31:                               // %else52
	tbnz	w8, #27, .LBB0_99
.LBB0_32:                               // %else54
	tbz	w8, #28, .LBB0_34
.LBB0_33:                               // %cond.store55
	mov	b6, v5.b[12]
	stur	b6, [x0, #28]
.LBB0_34:                               // %else56
	adrp	x9, .LCPI0_2
	adrp	x10, .LCPI0_3
	tbz	w8, #29, .LBB0_36
// %bb.35:                              // %cond.store57
	mov	b6, v5.b[13]
	stur	b6, [x0, #29]
.LBB0_36:                               // %else58
	ldr	q6, [x9, :lo12:.LCPI0_2]
	ldr	q7, [x10, :lo12:.LCPI0_3]
	tbz	w8, #30, .LBB0_38
// %bb.37:                              // %cond.store59
	mov	b16, v5.b[14]
	stur	b16, [x0, #30]
.LBB0_38:                               // %else60
	tbl	v6.16b, { v2.16b, v3.16b }, v6.16b
	tbl	v7.16b, { v0.16b, v1.16b }, v7.16b
	tbz	w8, #31, .LBB0_40
// %bb.39:                              // %cond.store61
	mov	b5, v5.b[15]
	stur	b5, [x0, #31]
.LBB0_40:                               // %else62
	mov	v5.16b, v4.16b
	bsl	v5.16b, v7.16b, v6.16b
	tbnz	x8, #32, .LBB0_100
// %bb.41:                              // %else64
	tbnz	x8, #33, .LBB0_101
.LBB0_42:                               // %else66
	tbnz	x8, #34, .LBB0_102
.LBB0_43:                               // %else68
	tbnz	x8, #35, .LBB0_103
.LBB0_44:                               // %else70
	tbnz	x8, #36, .LBB0_104
.LBB0_45:                               // %else72
	tbnz	x8, #37, .LBB0_105
.LBB0_46:                               // %else74
	tbnz	x8, #38, .LBB0_106
.LBB0_47:                               // %else76
	tbnz	x8, #39, .LBB0_107
.LBB0_48:                               // %else78
	tbnz	x8, #40, .LBB0_108
.LBB0_49:                               // %else80
	tbnz	x8, #41, .LBB0_109
.LBB0_50:                               // %else82
	tbnz	x8, #42, .LBB0_110
.LBB0_51:                               // %else84
	tbnz	x8, #43, .LBB0_111
.LBB0_52:                               // %else86
	tbz	x8, #44, .LBB0_54
.LBB0_53:                               // %cond.store87
	mov	b6, v5.b[12]
	stur	b6, [x0, #44]
.LBB0_54:                               // %else88
	adrp	x9, .LCPI0_0
	adrp	x10, .LCPI0_1
	tbz	x8, #45, .LBB0_56
// %bb.55:                              // %cond.store89
	mov	b6, v5.b[13]
	stur	b6, [x0, #45]
.LBB0_56:                               // %else90
	ldr	q6, [x9, :lo12:.LCPI0_0]
	ldr	q7, [x10, :lo12:.LCPI0_1]
	tbz	x8, #46, .LBB0_58
// %bb.57:                              // %cond.store91
	mov	b16, v5.b[14]
	stur	b16, [x0, #46]
.LBB0_58:                               // %else92
	tbl	v2.16b, { v2.16b, v3.16b }, v6.16b
	tbl	v0.16b, { v0.16b, v1.16b }, v7.16b
	tbnz	x8, #47, .LBB0_112
// %bb.59:                              // %else94
	bif	v0.16b, v2.16b, v4.16b
	tbnz	x8, #48, .LBB0_113
.LBB0_60:                               // %else96
	tbnz	x8, #49, .LBB0_114
.LBB0_61:                               // %else98
	tbnz	x8, #50, .LBB0_115
.LBB0_62:                               // %else100
	tbnz	x8, #51, .LBB0_116
.LBB0_63:                               // %else102
	tbnz	x8, #52, .LBB0_117
.LBB0_64:                               // %else104
	tbnz	x8, #53, .LBB0_118
.LBB0_65:                               // %else106
	tbnz	x8, #54, .LBB0_119
.LBB0_66:                               // %else108
	tbnz	x8, #55, .LBB0_120
.LBB0_67:                               // %else110
	tbnz	x8, #56, .LBB0_121
.LBB0_68:                               // %else112
	tbnz	x8, #57, .LBB0_122
.LBB0_69:                               // %else114
	tbnz	x8, #58, .LBB0_123
.LBB0_70:                               // %else116
	tbnz	x8, #59, .LBB0_124
.LBB0_71:                               // %else118
	tbnz	x8, #60, .LBB0_125
.LBB0_72:                               // %else120
	tbnz	x8, #61, .LBB0_126
.LBB0_73:                               // %else122
	tbnz	x8, #62, .LBB0_127
.LBB0_74:                               // %else124
	tbnz	x8, #63, .LBB0_128
.LBB0_75:                               // %else126
	ret
.LBB0_76:                               // %cond.store
	str	b5, [x0]
	tbz	w8, #1, .LBB0_2
.LBB0_77:                               // %cond.store1
	mov	b6, v5.b[1]
	stur	b6, [x0, #1]
	tbz	w8, #2, .LBB0_3
.LBB0_78:                               // %cond.store3
	mov	b6, v5.b[2]
	stur	b6, [x0, #2]
	tbz	w8, #3, .LBB0_4
.LBB0_79:                               // %cond.store5
	mov	b6, v5.b[3]
	stur	b6, [x0, #3]
	tbz	w8, #4, .LBB0_5
.LBB0_80:                               // %cond.store7
	mov	b6, v5.b[4]
	stur	b6, [x0, #4]
	tbz	w8, #5, .LBB0_6
.LBB0_81:                               // %cond.store9
	mov	b6, v5.b[5]
	stur	b6, [x0, #5]
	tbz	w8, #6, .LBB0_7
.LBB0_82:                               // %cond.store11
	mov	b6, v5.b[6]
	stur	b6, [x0, #6]
	tbz	w8, #7, .LBB0_8
.LBB0_83:                               // %cond.store13
	mov	b6, v5.b[7]
	stur	b6, [x0, #7]
	tbz	w8, #8, .LBB0_9
.LBB0_84:                               // %cond.store15
	mov	b6, v5.b[8]
	stur	b6, [x0, #8]
	tbz	w8, #9, .LBB0_10
.LBB0_85:                               // %cond.store17
	mov	b6, v5.b[9]
	stur	b6, [x0, #9]
	tbz	w8, #10, .LBB0_11
.LBB0_86:                               // %cond.store19
	mov	b6, v5.b[10]
	stur	b6, [x0, #10]
	tbz	w8, #11, .LBB0_12
.LBB0_87:                               // %cond.store21
	mov	b6, v5.b[11]
	stur	b6, [x0, #11]
	tbnz	w8, #12, .LBB0_13
	b	.LBB0_14
.LBB0_88:                               // %cond.store31
	stur	b5, [x0, #16]
	tbz	w8, #17, .LBB0_22
.LBB0_89:                               // %cond.store33
	mov	b6, v5.b[1]
	stur	b6, [x0, #17]
	tbz	w8, #18, .LBB0_23
.LBB0_90:                               // %cond.store35
	mov	b6, v5.b[2]
	stur	b6, [x0, #18]
	tbz	w8, #19, .LBB0_24
.LBB0_91:                               // %cond.store37
	mov	b6, v5.b[3]
	stur	b6, [x0, #19]
	tbz	w8, #20, .LBB0_25
.LBB0_92:                               // %cond.store39
	mov	b6, v5.b[4]
	stur	b6, [x0, #20]
	tbz	w8, #21, .LBB0_26
.LBB0_93:                               // %cond.store41
	mov	b6, v5.b[5]
	stur	b6, [x0, #21]
	tbz	w8, #22, .LBB0_27
.LBB0_94:                               // %cond.store43
	mov	b6, v5.b[6]
	stur	b6, [x0, #22]
	tbz	w8, #23, .LBB0_28
.LBB0_95:                               // %cond.store45
	mov	b6, v5.b[7]
	stur	b6, [x0, #23]
	tbz	w8, #24, .LBB0_29
.LBB0_96:                               // %cond.store47
	mov	b6, v5.b[8]
	stur	b6, [x0, #24]
	tbz	w8, #25, .LBB0_30
.LBB0_97:                               // %cond.store49
	mov	b6, v5.b[9]
	stur	b6, [x0, #25]
	tbz	w8, #26, .LBB0_31
.LBB0_98:                               // %cond.store51
	mov	b6, v5.b[10]
	stur	b6, [x0, #26]
	tbz	w8, #27, .LBB0_32
.LBB0_99:                               // %cond.store53
	mov	b6, v5.b[11]
	stur	b6, [x0, #27]
	tbnz	w8, #28, .LBB0_33
	b	.LBB0_34
.LBB0_100:                              // %cond.store63
	stur	b5, [x0, #32]
	tbz	x8, #33, .LBB0_42
.LBB0_101:                              // %cond.store65
	mov	b6, v5.b[1]
	stur	b6, [x0, #33]
	tbz	x8, #34, .LBB0_43
.LBB0_102:                              // %cond.store67
	mov	b6, v5.b[2]
	stur	b6, [x0, #34]
	tbz	x8, #35, .LBB0_44
.LBB0_103:                              // %cond.store69
	mov	b6, v5.b[3]
	stur	b6, [x0, #35]
	tbz	x8, #36, .LBB0_45
.LBB0_104:                              // %cond.store71
	mov	b6, v5.b[4]
	stur	b6, [x0, #36]
	tbz	x8, #37, .LBB0_46
.LBB0_105:                              // %cond.store73
	mov	b6, v5.b[5]
	stur	b6, [x0, #37]
	tbz	x8, #38, .LBB0_47
.LBB0_106:                              // %cond.store75
	mov	b6, v5.b[6]
	stur	b6, [x0, #38]
	tbz	x8, #39, .LBB0_48
.LBB0_107:                              // %cond.store77
	mov	b6, v5.b[7]
	stur	b6, [x0, #39]
	tbz	x8, #40, .LBB0_49
.LBB0_108:                              // %cond.store79
	mov	b6, v5.b[8]
	stur	b6, [x0, #40]
	tbz	x8, #41, .LBB0_50
.LBB0_109:                              // %cond.store81
	mov	b6, v5.b[9]
	stur	b6, [x0, #41]
	tbz	x8, #42, .LBB0_51
.LBB0_110:                              // %cond.store83
	mov	b6, v5.b[10]
	stur	b6, [x0, #42]
	tbz	x8, #43, .LBB0_52
.LBB0_111:                              // %cond.store85
	mov	b6, v5.b[11]
	stur	b6, [x0, #43]
	tbnz	x8, #44, .LBB0_53
	b	.LBB0_54
.LBB0_112:                              // %cond.store93
	mov	b1, v5.b[15]
	stur	b1, [x0, #47]
	bif	v0.16b, v2.16b, v4.16b
	tbz	x8, #48, .LBB0_60
.LBB0_113:                              // %cond.store95
	stur	b0, [x0, #48]
	tbz	x8, #49, .LBB0_61
.LBB0_114:                              // %cond.store97
	mov	b1, v0.b[1]
	stur	b1, [x0, #49]
	tbz	x8, #50, .LBB0_62
.LBB0_115:                              // %cond.store99
	mov	b1, v0.b[2]
	stur	b1, [x0, #50]
	tbz	x8, #51, .LBB0_63
.LBB0_116:                              // %cond.store101
	mov	b1, v0.b[3]
	stur	b1, [x0, #51]
	tbz	x8, #52, .LBB0_64
.LBB0_117:                              // %cond.store103
	mov	b1, v0.b[4]
	stur	b1, [x0, #52]
	tbz	x8, #53, .LBB0_65
.LBB0_118:                              // %cond.store105
	mov	b1, v0.b[5]
	stur	b1, [x0, #53]
	tbz	x8, #54, .LBB0_66
.LBB0_119:                              // %cond.store107
	mov	b1, v0.b[6]
	stur	b1, [x0, #54]
	tbz	x8, #55, .LBB0_67
.LBB0_120:                              // %cond.store109
	mov	b1, v0.b[7]
	stur	b1, [x0, #55]
	tbz	x8, #56, .LBB0_68
.LBB0_121:                              // %cond.store111
	mov	b1, v0.b[8]
	stur	b1, [x0, #56]
	tbz	x8, #57, .LBB0_69
.LBB0_122:                              // %cond.store113
	mov	b1, v0.b[9]
	stur	b1, [x0, #57]
	tbz	x8, #58, .LBB0_70
.LBB0_123:                              // %cond.store115
	mov	b1, v0.b[10]
	stur	b1, [x0, #58]
	tbz	x8, #59, .LBB0_71
.LBB0_124:                              // %cond.store117
	mov	b1, v0.b[11]
	stur	b1, [x0, #59]
	tbz	x8, #60, .LBB0_72
.LBB0_125:                              // %cond.store119
	mov	b1, v0.b[12]
	stur	b1, [x0, #60]
	tbz	x8, #61, .LBB0_73
.LBB0_126:                              // %cond.store121
	mov	b1, v0.b[13]
	stur	b1, [x0, #61]
	tbz	x8, #62, .LBB0_74
.LBB0_127:                              // %cond.store123
	mov	b1, v0.b[14]
	stur	b1, [x0, #62]
	tbz	x8, #63, .LBB0_75
.LBB0_128:                              // %cond.store125
	mov	b0, v0.b[15]
	stur	b0, [x0, #63]
	ret
.Lfunc_end0:
	.size	f, .Lfunc_end0-f
	.cfi_endproc
                                        // -- End function
	.section	".note.GNU-stack","",@progbits
