//go:build !purego

#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

// The frame: the arguments of plainText, the registers that wait for it, sixteen bytes for each
// container around the current one, and the offset of each key of the maps that are open.
#define SAVED 40
#define OUTER 96
#define KEYS (OUTER+16*const_plainLevels)

// TEXT_BY_GO moves BX past the text that it is at.
#define TEXT_BY_GO \
	VZEROUPPER              \
	MOVQ  SI, 0(SP)         \
	MOVQ  DI, 8(SP)         \
	MOVQ  BX, 16(SP)        \
	MOVQ  huge+24(FP), AX   \
	MOVQ  AX, 24(SP)        \
	MOVQ  CX, (SAVED+0)(SP) \
	MOVQ  R8, (SAVED+8)(SP) \
	MOVQ  R9, (SAVED+16)(SP)  \
	MOVQ  R10, (SAVED+24)(SP) \
	MOVQ  R11, (SAVED+32)(SP) \
	MOVQ  DI, (SAVED+40)(SP)  \
	MOVQ  BX, (SAVED+48)(SP)  \
	CALL  ·plainText(SB)      \
	MOVQ  src_base+0(FP), SI  \
	MOVQ  (SAVED+0)(SP), CX   \
	MOVQ  (SAVED+8)(SP), R8   \
	MOVQ  (SAVED+16)(SP), R9  \
	MOVQ  (SAVED+24)(SP), R10 \
	MOVQ  (SAVED+32)(SP), R11 \
	MOVQ  (SAVED+40)(SP), DI  \
	MOVQ  (SAVED+48)(SP), BX  \
	MOVQ  32(SP), AX          \
	TESTQ AX, AX              \
	JMI   stop                \
	MOVQ  AX, BX

// func scanPlain(src string, pos int, huge *extent) (end, levels int, largest uint32)
//
//	SI, DI   the source and its length
//	BX       the offset
//	CX       how many children of the current container are left, with this one
//	R8       in a map, a bit for the hash of each key so far
//	R9       in a map, the index of its first key among the keys; in an array, -1
//	R10      how many keys there are
//	R11      sixteen times the number of open containers
//
// A vector is read from any offset below the length. That goes past the end only within its page: where
// the page ends sooner, the source counts as shorter. Until the end, levels holds sixteen times its value.
TEXT ·scanPlain(SB), 0, $736-52
	NO_LOCAL_POINTERS
	MOVQ src_base+0(FP), SI
	MOVQ src_len+8(FP), DI
	MOVQ pos+16(FP), BX
	LEAL -1(SI)(DI*1), AX
	ANDL $4095, AX
	CMPL AX, $(4096-32)
	JLS  begin
	SUBQ $32, DI

begin:
	MOVQ $0, levels+40(FP)
	MOVL $0, largest+48(FP)
	MOVL $1, CX
	MOVQ $-1, R9
	XORL R10, R10
	XORL R11, R11
	JMP  value

	PCALIGN $32

next:
	DECL  CX
	JEQ   close
	TESTL R9, R9
	JMI   value

key:
	CMPQ    BX, DI
	JGE     stop
	MOVQ    (SI)(BX*1), DX
	VMOVDQU (SI)(BX*1), Y0
	MOVBLZX DX, AX
	SUBL    $0x5f, AX      // the size with its head
	LEAL    -1(AX), R12
	CMPL    R12, $23
	JHI     longKey

hash:
	LEAL    (AX*8), R12
	BZHIQ   R12, DX, DX
	MOVQ    $0x9e3779b97f4a7c15, R12
	IMULQ   R12, DX
	SHRQ    $58, DX
	BTSQ    DX, R8
	JCS     compare

distinct:
	MOVL      BX, KEYS(SP)(R10*4)
	INCL      R10
	VPMOVMSKB Y0, DX
	BZHIL     AX, DX, DX
	JNE       otherKey
	CMPL      AX, $24
	JHI       otherKey
	ADDQ      AX, BX

value:
	CMPQ      BX, DI
	JGE       stop
	MOVBLZX   (SI)(BX*1), AX
	LEAL      -0x60(AX), DX
	CMPL      DX, $23
	JHI       notShort
	VMOVDQU   (SI)(BX*1), Y0
	INCL      DX
	VPMOVMSKB Y0, AX
	BZHIL     DX, AX, AX
	JNE       otherText
	ADDQ      DX, BX
	JMP       next

notShort:
	CMPL AX, $0x80
	JCC  notBelow
	CMPL AX, $0x40
	JCC  longText

	// An integer.
	INCQ   BX
	ANDL   $0x1f, AX
	SUBL   $24, AX
	JCS    next
	CMPL   AX, $3
	JHI    stop
	MOVQ   (SI)(BX*1), DX
	BSWAPQ DX
	LEAQ   integers<>(SB), R12
	SHLL   $5, AX
	ADDQ   AX, R12
	MOVQ   0(R12), AX
	SHRXQ  AX, DX, DX
	SUBQ   8(R12), DX
	CMPQ   DX, 16(R12)
	JCC    stop
	ADDQ   24(R12), BX
	JMP    next

notBelow:
	CMPL AX, $0xc0
	JCC  simple

	// An array or a map.
	MOVL    AX, DX
	INCQ    BX
	ANDL    $0x1f, DX
	JEQ     next
	CMPL    DX, $24
	JCC     many

open:
	CMPL R11, $(16*const_plainLevels)
	JCC  stop
	MOVL CX, (OUTER+0)(SP)(R11*1)
	MOVL R9, (OUTER+4)(SP)(R11*1)
	MOVQ R8, (OUTER+8)(SP)(R11*1)
	ADDL $16, R11
	MOVL DX, CX
	CMPQ R11, levels+40(FP)
	JLS  notDeepest
	MOVQ R11, levels+40(FP)

notDeepest:
	CMPL DX, largest+48(FP)
	JLS  notLargest
	MOVL DX, largest+48(FP)

notLargest:
	MOVL $-1, R9
	CMPL AX, $0xa0
	JCS  value
	MOVL R10, R9
	XORL R8, R8
	ADDL R10, DX
	CMPL CX, $const_smallMap
	JHI  stop
	CMPL DX, $const_plainKeys
	JLS  key
	JMP  stop

close:
	TESTL   R9, R9
	CMOVLPL R9, R10
	SUBL    $16, R11
	JCS     done
	MOVL    (OUTER+0)(SP)(R11*1), CX
	MOVL    (OUTER+4)(SP)(R11*1), R9
	MOVQ    (OUTER+8)(SP)(R11*1), R8
	JMP     next

many:
	JNE     twoByteCount
	MOVBLZX (SI)(BX*1), DX
	INCQ    BX
	CMPL    DX, $24
	JCC     open
	JMP     stop

twoByteCount:
	CMPL    DX, $25
	JNE     stop
	MOVWLZX (SI)(BX*1), DX
	ROLW    $8, DX
	ADDQ    $2, BX
	CMPL    DX, $256
	JCC     open
	JMP     stop

simple:
	INCQ BX
	LEAL -0xf4(AX), DX
	CMPL DX, $2
	JLS  next
	CMPL AX, $0xfb
	JNE  stop

	// A float that is not whole is finite and safe. One that is no number compares as equal.
	MOVQ     (SI)(BX*1), DX
	BSWAPQ   DX
	VMOVQ    DX, X0
	VROUNDSD $11, X0, X0, X1
	VUCOMISD X0, X1
	JEQ      stop
	ADDQ     $8, BX
	JMP      next

longText:
	CMPL    AX, $0x78
	JNE     longerText
	MOVBLZX 1(SI)(BX*1), DX
	LEAQ    2(BX), R12
	CMPL    DX, $24
	JCC     ascii
	JMP     stop

longerText:
	CMPL    AX, $0x79
	JNE     otherText
	MOVWLZX 1(SI)(BX*1), DX
	ROLW    $8, DX
	LEAQ    3(BX), R12
	CMPL    DX, $256
	JCS     stop

	// The text is from R12 to R13. Its first and last sixteen bytes cover what whole vectors leave.
ascii:
	LEAQ    (R12)(DX*1), R13
	CMPQ    R13, DI
	JGT     stop
	VMOVDQU (SI)(R12*1), X0
	VPOR    -16(SI)(R13*1), X0, X0
	CMPL    DX, $32
	JLS     judge
	VPOR    -32(SI)(R13*1), Y0, Y0
	LEAQ    -64(R13), DX
	CMPQ    R12, DX
	JGE     lastVector

twoVectors:
	VPOR (SI)(R12*1), Y0, Y0
	VPOR 32(SI)(R12*1), Y0, Y0
	ADDQ $64, R12
	CMPQ R12, DX
	JLT  twoVectors
	MOVQ DX, R12

lastVector:
	VPOR (SI)(R12*1), Y0, Y0

judge:
	VPMOVMSKB Y0, AX
	TESTL     AX, AX
	JNE       otherText
	MOVQ      R13, BX
	JMP       next

otherText:
	TEXT_BY_GO
	JMP next

	// Of a long key only the first 25 bytes count here, which every text with such a head has.
longKey:
	MOVL $25, AX
	JMP  hash

otherKey:
	TEXT_BY_GO
	JMP value

	// A key whose hash has been seen is compared with each before it.
compare:
	MOVL R9, R12

earlier:
	CMPL      R12, R10
	JEQ       distinct
	MOVL      KEYS(SP)(R12*4), DX
	INCL      R12
	VPCMPEQB  (SI)(DX*1), Y0, Y1
	VPMOVMSKB Y1, DX
	NOTL      DX
	BZHIL     AX, DX, DX
	JNE       earlier
	JMP       stop

done:
	CMPQ BX, DI
	JGT  stop
	SHRQ $4, levels+40(FP)
	JMP  leave

stop:
	MOVQ $-1, levels+40(FP)

leave:
	MOVQ BX, end+32(FP)
	VZEROUPPER
	RET

// INTEGER is, for an argument of so many bytes: how far to shift a word, the least value that needs them,
// how many values from there on are plain, and the size.
#define INTEGER(i, size, least, past) \
	DATA integers<>+(32*i+0)(SB)/8, $(64-8*size)  \
	DATA integers<>+(32*i+8)(SB)/8, $(least)      \
	DATA integers<>+(32*i+16)(SB)/8, $(past-least) \
	DATA integers<>+(32*i+24)(SB)/8, $(size)

INTEGER(0, 1, 24, 0x100)
INTEGER(1, 2, 0x100, 0x10000)
INTEGER(2, 4, 0x10000, 0x100000000)
INTEGER(3, 8, 0x100000000, const_maxSafeInteger)
GLOBL integers<>(SB), RODATA|NOPTR, $128
