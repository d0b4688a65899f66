//go:build !purego

#include "textflag.h"

// NARROW keeps those matches of Y3 and Y4 that have the byte of want so far on, and goes on where none is left.
#define NARROW(on, want) \
	VPCMPEQB  on(SI)(BX*1), want, Y5      \
	VPCMPEQB  (on+32)(SI)(BX*1), want, Y6 \
	VPAND     Y5, Y3, Y3                  \
	VPAND     Y6, Y4, Y4                  \
	VPOR      Y3, Y4, Y5                  \
	VPMOVMSKB Y5, AX                      \
	TESTL     AX, AX                      \
	JEQ       next

// func searchVectors(src string, pos int, start uint32) int
//
//	SI, DI   the source, and the last offset from which two vectors can be matched
//	BX       the offset
TEXT ·searchVectors(SB), NOSPLIT, $0-40
	MOVQ         src_base+0(FP), SI
	MOVQ         src_len+8(FP), DI
	MOVQ         pos+16(FP), BX
	MOVL         start+24(FP), AX
	VMOVD        AX, X0
	VPSRLD       $8, X0, X1
	VPSRLD       $16, X0, X2
	VPBROADCASTB X0, Y0
	VPBROADCASTB X1, Y1
	VPBROADCASTB X2, Y2
	SUBQ         $66, DI
	SUBQ         $64, BX

	PCALIGN $32

next:
	ADDQ      $64, BX
	CMPQ      BX, DI
	JGT       none
	VPCMPEQB  (SI)(BX*1), Y0, Y3
	VPCMPEQB  32(SI)(BX*1), Y0, Y4
	NARROW(1, Y1)
	NARROW(2, Y2)
	VPMOVMSKB Y3, DX
	SHLQ      $32, AX
	ORQ       DX, AX    // where the first vector has no match, the upper half is the second's
	TZCNTQ    AX, AX
	ADDQ      AX, BX
	MOVQ      BX, ret+32(FP)
	VZEROUPPER
	RET

none:
	MOVQ $-1, ret+32(FP)
	VZEROUPPER
	RET
