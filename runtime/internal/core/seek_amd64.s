//go:build !purego

#include "textflag.h"

// func seek(src string, pos int, n uint64, start uint16) (at int, left uint64)
//
//	SI, DI   the source, and the last offset from which three bytes can be read
//	R8, BX   where the current entry starts, and its current item
//	R9, CX   how many entries are left, and items of this one's value
TEXT ·seek(SB), NOSPLIT, $0-56
	MOVQ    src_base+0(FP), SI
	MOVQ    src_len+8(FP), DI
	MOVQ    pos+16(FP), R8
	MOVQ    n+24(FP), R9
	MOVWLZX start+32(FP), R10
	LEAQ    ·strides(SB), R11
	SUBQ    $3, DI

entry:
	CMPQ    R8, DI
	JGT     leave
	MOVWLZX (SI)(R8*1), AX
	CMPL    AX, R10
	JEQ     leave
	MOVBLZX AX, AX
	SUBL    $0x60, AX
	CMPL    AX, $23
	JHI     leave
	LEAQ    1(R8)(AX*1), BX
	MOVL    $1, CX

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
	MOVQ R8, at+40(FP)
	MOVQ R9, left+48(FP)
	RET

notShort:
	MOVBLZX (R11)(AX*2), DX
	TESTL   DX, DX
	JEQ     longText
	MOVBLZX 1(R11)(AX*2), AX
	ADDQ    AX, CX

advance:
	ADDQ DX, BX
	DECQ CX
	JNE  item
	JMP  passed

longText:
	MOVBLZX 1(SI)(BX*1), DX
	ADDL    $2, DX
	CMPL    AX, $0x78
	JEQ     advance
	CMPL    AX, $0x79
	JNE     leave
	MOVWLZX 1(SI)(BX*1), DX
	ROLW    $8, DX
	ADDL    $3, DX
	JMP     advance
