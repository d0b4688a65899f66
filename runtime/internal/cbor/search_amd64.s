//go:build !purego

#include "textflag.h"

// func searchVectors(src string, pos int, key string) int
//
//	SI, BX   the source, and the offset of the 64 bytes in hand
//	DI       the last such offset from which a whole item can be matched
//	R8, R9   the key and its length
//	Y0, Y1   the item's head, and the key's first byte
//	AX       a bit for each of the 64 bytes at which those two begin
TEXT ·searchVectors(SB), NOSPLIT, $0-48
	MOVQ         src_base+0(FP), SI
	MOVQ         src_len+8(FP), DI
	MOVQ         pos+16(FP), BX
	MOVQ         key_base+24(FP), R8
	MOVQ         key_len+32(FP), R9
	LEAL         0x60(R9), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	VPBROADCASTB (R8), Y1
	SUBQ         $64, DI
	SUBQ         R9, DI
	SUBQ         $64, BX

	PCALIGN $32

next:
	ADDQ      $64, BX
	CMPQ      BX, DI
	JGT       none
	VPCMPEQB  (SI)(BX*1), Y0, Y2
	VPCMPEQB  32(SI)(BX*1), Y0, Y3
	VPCMPEQB  1(SI)(BX*1), Y1, Y4
	VPCMPEQB  33(SI)(BX*1), Y1, Y5
	VPAND     Y4, Y2, Y2
	VPAND     Y5, Y3, Y3
	VPOR      Y2, Y3, Y4
	VPMOVMSKB Y4, AX
	TESTL     AX, AX
	JEQ       next
	VPMOVMSKB Y2, DX
	VPMOVMSKB Y3, AX
	SHLQ      $32, AX
	ORQ       DX, AX

	// The rest of the key is compared from its end, two bytes at a time.
candidate:
	TZCNTQ AX, DX
	ADDQ   BX, DX
	LEAQ   1(SI)(DX*1), R10
	LEAQ   -2(R9), CX

two:
	MOVWLZX (R8)(CX*1), R11
	CMPW    R11, (R10)(CX*1)
	JNE     other
	SUBQ    $2, CX
	JCC     two
	LEAQ    1(DX)(R9*1), AX
	MOVQ    AX, ret+40(FP)
	VZEROUPPER
	RET

other:
	BLSRQ AX, AX
	JNE   candidate
	JMP   next

none:
	MOVQ $-1, ret+40(FP)
	VZEROUPPER
	RET
