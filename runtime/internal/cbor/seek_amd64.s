//go:build !purego

#include "textflag.h"

// func seek(src string, pos int, n uint64, key string) (at int, left uint64)
//
//	SI, DI    the source, and the last offset from which three bytes can be read
//	R8, BX    where the current entry starts, and its current item
//	R9, CX    how many entries are left, and items of this one's value
//	R12, R10  the key and its length
TEXT ·seek(SB), NOSPLIT, $0-64
	MOVQ  src_base+0(FP), SI
	MOVQ  src_len+8(FP), DI
	MOVQ  pos+16(FP), R8
	MOVQ  n+24(FP), R9
	MOVQ  key_base+32(FP), R12
	MOVQ  key_len+40(FP), R10
	LEAQ  ·strides(SB), R11
	SUBQ  $3, DI
	TESTQ R8, R8
	JMI   leave

entry:
	CMPQ    R8, DI
	JGT     leave
	MOVBLZX (SI)(R8*1), AX
	SUBL    $0x60, AX
	CMPL    AX, $23
	JHI     leave
	LEAQ    1(R8)(AX*1), BX
	CMPQ    AX, R10
	JEQ     sameLength

other:
	MOVL $1, CX

	PCALIGN $32

item:
	CMPQ    BX, DI
	JGT     leave
	MOVBLZX (SI)(BX*1), AX
	LEAL    -0x60(AX), DX
	CMPL    DX, $23
	JHI     notShort
	SUBQ    $0x5f, BX     // apart, so that the next load waits for one addition alone
	ADDQ    AX, BX
	DECQ    CX
	JNE     item

passed:
	MOVQ BX, R8
	DECQ R9
	JNE  entry

leave:
	MOVQ R8, at+48(FP)
	MOVQ R9, left+56(FP)
	RET

	// The key is compared from its end, four bytes at a time.
sameLength:
	CMPQ BX, DI
	JGT  leave
	SUBL $4, AX
	JCS  few

four:
	MOVL (R12)(AX*1), DX
	LEAQ (R8)(AX*1), CX
	CMPL DX, 1(SI)(CX*1)
	JNE  other
	SUBL $4, AX
	JHI  four
	MOVL (R12), DX
	CMPL DX, 1(SI)(R8*1)
	JNE  other

same:
	MOVQ BX, at+48(FP)
	MOVQ $-1, left+56(FP)
	RET

few:
	ADDL $4, AX
	JEQ  same

one:
	MOVB -1(R12)(AX*1), DX
	LEAQ (R8)(AX*1), CX
	CMPB DX, (SI)(CX*1)
	JNE  other
	DECL AX
	JNE  one
	JMP  same

notShort:
	MOVBLZX (R11)(AX*2), DX
	TESTL   DX, DX
	JEQ     longHead
	MOVBLZX 1(R11)(AX*2), AX
	ADDQ    AX, CX

advance:
	ADDQ DX, BX
	DECQ CX
	JNE  item
	JMP  passed

	// Of longer heads it takes those of text and arrays, up to 65,535.
longHead:
	MOVBLZX 1(SI)(BX*1), DX
	ADDQ    $2, BX
	BTRL    $0, AX
	JCC     counted
	SHLL    $8, DX
	MOVB    (SI)(BX*1), DX
	INCQ    BX

counted:
	CMPL AX, $0x78
	JEQ  advance
	CMPL AX, $0x98
	JNE  leave
	ADDQ DX, CX
	XORL DX, DX
	JMP  advance
