//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// END flips the lanes of X1 where X0 is past this end of a range.
#define END(n) \
	MOVOU (fixedPair_ranges+16*n)(AX), X2 \
	PADDB X0, X2                          \
	PXOR  X2, X1

// func matchPairs(pairs []fixedPair, s string) bool
TEXT ·matchPairs(SB), NOSPLIT, $0-41
	MOVQ    pairs_base+0(FP), AX
	MOVQ    pairs_len+8(FP), CX
	MOVQ    s_base+24(FP), SI
	PCMPEQB X3, X3

pair:
	MOVQ  fixedPair_at(AX), DX
	MOVOU (SI)(DX*1), X0
	MOVOU fixedPair_ranges(AX), X1
	PADDB X0, X1
	END(1)
	END(2)
	END(3)
	PANDN X1, X0
	PAND  X0, X3
	ADDQ  $fixedPair__size, AX
	DECQ  CX
	JNE   pair

	PMOVMSKB X3, AX
	CMPL     AX, $0xffff
	SETEQ    ret+40(FP)
	RET
