//go:build !purego

#include "textflag.h"
#include "tables_amd64.h"

// CHECK adds to Y14 the faults of the 32 bytes at at(SI), each after the three before it.
#define CHECK(at) \
	VMOVDQU  (at-1)(SI), Y1 \
	VMOVDQU  (at-2)(SI), Y2 \
	VMOVDQU  (at-3)(SI), Y3 \
	VMOVDQU  at(SI), Y5     \
	VPSRLW   $4, Y1, Y4     \
	VPSRLW   $4, Y5, Y5     \
	VPAND    Y7, Y1, Y1     \
	VPAND    Y7, Y4, Y4     \
	VPAND    Y7, Y5, Y5     \
	VPSHUFB  Y1, Y8, Y1     \
	VPSHUFB  Y4, Y9, Y4     \
	VPSHUFB  Y5, Y10, Y5    \
	VPSUBUSB Y11, Y2, Y2    \
	VPSUBUSB Y12, Y3, Y3    \
	VPAND    Y4, Y1, Y1     \
	VPOR     Y3, Y2, Y2     \
	VPAND    Y5, Y1, Y1     \
	VPAND    Y13, Y2, Y2    \
	VPXOR    Y2, Y1, Y1     \
	VPOR     Y1, Y14, Y14

// BEGIN loads the tables. Of the text at SI with length DI, it leaves SI at the fourth byte and DI at the last 128.
#define BEGIN \
	LEAQ    -128(SI)(DI*1), DI    \
	ADDQ    $3, SI                \
	VMOVDQU nibble<>(SB), Y7      \
	VMOVDQU firstLow<>(SB), Y8    \
	VMOVDQU firstHigh<>(SB), Y9   \
	VMOVDQU secondHigh<>(SB), Y10 \
	VMOVDQU belowThree<>(SB), Y11 \
	VMOVDQU belowFour<>(SB), Y12  \
	VMOVDQU highBit<>(SB), Y13    \
	VPXOR   Y14, Y14, Y14

// END_FOUR ends a turn of the loop at four. It checks the 128 bytes at SI, unless Y0, which is their OR, is ASCII.
#define END_FOUR \
	VPMOVMSKB Y0, AX  \
	TESTL     AX, AX  \
	JEQ       ascii   \
	CHECK(0)          \
	CHECK(32)         \
	CHECK(64)         \
	CHECK(96)         \
ascii:             \
	SUBQ $-128, SI    \
	CMPQ SI, DI       \
	JLE  four

// END_ONE is the same for the loop at one, and 32 bytes.
#define END_ONE \
	VPMOVMSKB Y0, AX  \
	TESTL     AX, AX  \
	JEQ       passed  \
	CHECK(0)          \
passed:            \
	CMPQ   SI, DI     \
	LEAQ   32(SI), SI \
	JNE    one

// func followsWell(s string) bool
//
// It asks whether text is ASCII only for each 128 bytes, since in mixed text a wrong guess costs more than checking.
TEXT ·followsWell(SB), NOSPLIT, $0-17
	MOVQ    s_base+0(FP), SI
	MOVQ    s_len+8(FP), DI
	BEGIN
	CMPQ    SI, DI
	JGT     rest

four:
	VMOVDQU   -3(SI), Y0
	VPOR      (SI), Y0, Y0
	VPOR      32(SI), Y0, Y0
	VPOR      64(SI), Y0, Y0
	VPOR      96(SI), Y0, Y0
	END_FOUR

	// The last vector overlaps the one before it.
rest:
	ADDQ $96, DI

one:
	CMPQ      SI, DI
	CMOVQGT   DI, SI
	VMOVDQU   -3(SI), Y0
	VPOR      (SI), Y0, Y0
	END_ONE
	VPTEST Y14, Y14
	SETEQ  ret+16(FP)
	VZEROUPPER
	RET

// func copyFollowing(dst []byte, s string) bool
//
// It is followsWell with a store for each load. BX is how far dst lies from s.
TEXT ·copyFollowing(SB), NOSPLIT, $0-41
	MOVQ    dst_base+0(FP), BX
	MOVQ    s_base+24(FP), SI
	MOVQ    s_len+32(FP), DI
	MOVL    (SI), AX
	MOVL    AX, (BX)
	SUBQ    SI, BX
	BEGIN
	CMPQ    SI, DI
	JGT     rest

four:
	PREFETCHT0 1024(SI)(BX*1)
	PREFETCHT0 1088(SI)(BX*1)

	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y1
	VMOVDQU   64(SI), Y2
	VMOVDQU   96(SI), Y3
	VMOVDQU   Y0, (SI)(BX*1)
	VMOVDQU   Y1, 32(SI)(BX*1)
	VMOVDQU   Y2, 64(SI)(BX*1)
	VMOVDQU   Y3, 96(SI)(BX*1)
	VPOR      -3(SI), Y0, Y0
	VPOR      Y1, Y2, Y2
	VPOR      Y3, Y0, Y0
	VPOR      Y2, Y0, Y0
	END_FOUR

rest:
	ADDQ $96, DI

one:
	CMPQ      SI, DI
	CMOVQGT   DI, SI
	VMOVDQU   (SI), Y0
	VMOVDQU   Y0, (SI)(BX*1)
	VPOR      -3(SI), Y0, Y0
	END_ONE
	VPTEST Y14, Y14
	SETEQ  ret+40(FP)
	VZEROUPPER
	RET
