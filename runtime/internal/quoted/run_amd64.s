//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "tables_amd64.h"

EACH(quote, $0x2222222222222222)
EACH(backslash, $0x5c5c5c5c5c5c5c5c)
EACH(lastControl, $0x1f1f1f1f1f1f1f1f)

// The 32 bytes from keep+32-n keep the first n bytes of a vector.
DATA keep<>+0(SB)/8, $-1
DATA keep<>+8(SB)/8, $-1
DATA keep<>+16(SB)/8, $-1
DATA keep<>+24(SB)/8, $-1
GLOBL keep<>(SB), RODATA|NOPTR, $64

// RUN copies 32 bytes at a time, and falls through at a quote, a backslash or a control character.
// What follows it goes on at "next" or leaves by "done". Where these bytes are ASCII, and there are
// as many more and room for all, it jumps to "several", which deals with all the bits of AX. That spares
// text with many escapes the wait for a new comparison after each.
//
//	SI, R8   the source and its end
//	DI, R9   the destination, and the last place where Slack is left of it
//	Y0, Y7   these bytes, and those before them where DX is not zero
//	AX, BX   a bit for each of these bytes that is special, and that is not ASCII
//
// The last bytes of the source are read with zeros after them, which stop the run as a control character
// does. That read goes past their end only within their page, and otherwise goes byte by byte.
#define RUN \
	MOVQ dst_base+0(FP), DI                \
	MOVQ dst_len+8(FP), R9                 \
	MOVQ src_base+24(FP), SI               \
	MOVQ src_len+32(FP), R8                \
	ADDQ SI, R8                            \
	SUBQ $const_Slack, R9                  \
	JLT  done                              \
	ADDQ DI, R9                            \
	JMP  next                              \
done:                                      \
	MOVB $1, valid+56(FP)                  \
leave:                                     \
	SUBQ src_base+24(FP), SI               \
	SUBQ dst_base+0(FP), DI                \
	MOVQ SI, read+40(FP)                   \
	MOVQ DI, written+48(FP)                \
	VZEROUPPER                             \
	RET                                    \
last:                                      \
	VPXOR Y0, Y0, Y0                       \
	TESTQ CX, CX                           \
	JEQ   loaded                           \
	NEGQ  CX                               \
	MOVL  SI, AX                           \
	ANDL  $4095, AX                        \
	CMPL  AX, $(4096-32)                   \
	JHI   pageEnd                          \
	LEAQ  keep<>+32(SB), AX                \
	VMOVDQU (SI), Y0                       \
	VPAND (AX)(CX*1), Y0, Y0               \
	JMP   loaded                           \
pageEnd:                                   \
	LEAQ  keep<>+32(SB), AX                \
	VMOVDQU (AX)(CX*1), Y0                 \
	XORL  AX, AX                           \
bytes:                                     \
	MOVB  (R8)(CX*1), BX                   \
	MOVB  BX, (DI)(AX*1)                   \
	INCQ  AX                               \
	INCQ  CX                               \
	JNE   bytes                            \
	VPAND (DI), Y0, Y0                     \
	JMP   loaded                           \
check:                                     \
	VPERM2I128 $0x21, Y0, Y7, Y7           \
	VPALIGNR $15, Y7, Y0, Y1               \
	VPALIGNR $14, Y7, Y0, Y2               \
	VPALIGNR $13, Y7, Y0, Y3               \
	VMOVDQU nibble<>(SB), Y7               \
	VPSRLW  $4, Y1, Y4                     \
	VPSRLW  $4, Y0, Y5                     \
	VPAND   Y7, Y1, Y1                     \
	VPAND   Y7, Y4, Y4                     \
	VPAND   Y7, Y5, Y5                     \
	VMOVDQU firstLow<>(SB), Y7             \
	VPSHUFB Y1, Y7, Y1                     \
	VMOVDQU firstHigh<>(SB), Y7            \
	VPSHUFB Y4, Y7, Y4                     \
	VMOVDQU secondHigh<>(SB), Y7           \
	VPSHUFB Y5, Y7, Y5                     \
	VPAND   Y4, Y1, Y1                     \
	VPAND   Y5, Y1, Y1                     \
	VPSUBUSB belowThree<>(SB), Y2, Y2      \
	VPSUBUSB belowFour<>(SB), Y3, Y3       \
	VPOR    Y3, Y2, Y2                     \
	VPAND   highBit<>(SB), Y2, Y2          \
	VPCMPEQB Y2, Y1, Y1                    \
	VPMOVMSKB Y1, R10                      \
	VMOVDQA Y0, Y7                         \
	MOVL  BX, DX                           \
	LEAL  -1(AX), CX                       \
	XORL  AX, CX                           \
	NOTL  R10                              \
	TESTL CX, R10                          \
	JEQ   checked                          \
	MOVB  $0, valid+56(FP)                 \
	JMP   leave                            \
next:                                      \
	XORL  DX, DX                           \
	VPXOR Y7, Y7, Y7                       \
loop:                                      \
	CMPQ DI, R9                            \
	JHI  done                              \
	MOVQ R8, CX                            \
	SUBQ SI, CX                            \
	CMPQ CX, $32                           \
	JLT  last                              \
	VMOVDQU (SI), Y0                       \
loaded:                                    \
	VMOVDQU  Y0, (DI)                      \
	VPCMPEQB quote<>(SB), Y0, Y1           \
	VPCMPEQB backslash<>(SB), Y0, Y2       \
	VPMINUB  lastControl<>(SB), Y0, Y3     \
	VPCMPEQB Y3, Y0, Y3                    \
	VPOR     Y2, Y1, Y1                    \
	VPOR     Y3, Y1, Y1                    \
	VPMOVMSKB Y1, AX                       \
	VPMOVMSKB Y0, BX                       \
	ORL  BX, DX                            \
	JNE  check                             \
checked:                                   \
	TESTL AX, AX                           \
	JNE  special                           \
	ADDQ $32, SI                           \
	ADDQ $32, DI                           \
	JMP  loop                              \
special:                                   \
	TESTL DX, DX                           \
	JNE  single                            \
	LEAQ 65(SI), CX                        \
	CMPQ CX, R8                            \
	JHI  single                            \
	LEAQ 64(DI), CX                        \
	CMPQ CX, R9                            \
	JLS  several                           \
single:                                    \
	TZCNTL AX, AX                          \
	ADDQ AX, SI                            \
	ADDQ AX, DI                            \
	CMPQ SI, R8                            \
	JEQ  done

// func UnquoteRun(dst []byte, src string) (read, written int, valid bool)
TEXT ·UnquoteRun(SB), NOSPLIT, $0-57
	CMPB ·vectors(SB), $0
	JEQ  portable
	RUN
	CMPB    (SI), $0x5c
	JNE     done
	LEAQ    1(SI), AX
	CMPQ    AX, R8
	JEQ     done
	MOVBLZX (AX), AX
	LEAQ    ·unescaped(SB), BX
	MOVBLZX (BX)(AX*1), AX
	TESTL   AX, AX
	JEQ     done
	MOVB    AX, (DI)
	ADDQ    $2, SI
	INCQ    DI
	JMP     next

several:
	LEAQ ·unescaped(SB), R10

each:
	TZCNTL  AX, CX
	CMPB    (SI)(CX*1), $0x5c
	JNE     stop
	MOVBLZX 1(SI)(CX*1), BX
	MOVBLZX (R10)(BX*1), BX
	TESTL   BX, BX
	JEQ     stop
	MOVB    BX, (DI)(CX*1)
	VMOVDQU 2(SI)(CX*1), Y0
	VMOVDQU Y0, 1(DI)(CX*1)
	DECQ    DI
	MOVQ    $-4, BX // the escaped byte may be special too
	SHLQ    CX, BX
	ANDQ    BX, AX
	JNE     each
	INCL    CX      // and may be the first of the next 32
	SHRL    $5, CX
	LEAQ    32(SI)(CX*1), SI
	LEAQ    32(DI)(CX*1), DI
	JMP     loop

stop:
	ADDQ CX, SI
	ADDQ CX, DI
	JMP  done

portable:
	JMP ·copyPlain(SB)

// func QuoteRun(dst []byte, src string) (read, written int, valid bool)
TEXT ·QuoteRun(SB), NOSPLIT, $0-57
	CMPB ·vectors(SB), $0
	JEQ  portable
	RUN
	MOVBLZX (SI), AX
	LEAQ    ·escaped(SB), BX
	MOVBLZX (BX)(AX*1), AX
	TESTL   AX, AX
	JEQ     done
	MOVB    $0x5c, (DI)
	MOVB    AX, 1(DI)
	INCQ    SI
	ADDQ    $2, DI
	JMP     next

several:
	LEAQ ·escaped(SB), R10

each:
	TZCNTL  AX, CX
	MOVBLZX (SI)(CX*1), BX
	MOVBLZX (R10)(BX*1), BX
	TESTL   BX, BX
	JEQ     stop
	MOVB    $0x5c, (DI)(CX*1)
	MOVB    BX, 1(DI)(CX*1)
	VMOVDQU 1(SI)(CX*1), Y0
	VMOVDQU Y0, 2(DI)(CX*1)
	INCQ    DI
	LEAL    -1(AX), BX
	ANDL    BX, AX
	JNE     each
	ADDQ    $32, SI
	ADDQ    $32, DI
	JMP     loop

stop:
	ADDQ CX, SI
	ADDQ CX, DI
	JMP  done

portable:
	JMP ·copyPlain(SB)

EACH(bitOne, $0x0202020202020202)
EACH(aboveQuote, $0x2121212121212121)

// SHORT copies sixteen bytes by SSE2, and sets a bit of AX for each that is special. Flipping bit 1 moves
// the quote to just above the control characters, and a byte that is not ASCII is below them all.
#define SHORT(at) \
	MOVOU    at(SI), X0           \
	MOVOU    X0, at(DI)           \
	MOVOU    aboveQuote<>(SB), X1 \
	MOVOU    bitOne<>(SB), X2     \
	PXOR     X0, X2               \
	PCMPGTB  X2, X1               \
	PCMPEQB  X3, X0               \
	POR      X1, X0               \
	PMOVMSKB X0, AX

// func CopyShort(dst, src *[ShortSize]byte) int
TEXT ·CopyShort(SB), NOSPLIT, $0-24
	MOVQ  dst+0(FP), DI
	MOVQ  src+8(FP), SI
	MOVOU backslash<>(SB), X3
	SHORT(0)
	TESTL AX, AX
	JNE   found
	SHORT(16)
	SHLL  $16, AX
	JNE   found
	SHORT(32)
	BTSL  $16, AX
	SHLQ  $32, AX

found:
	TZCNTQ AX, AX // where there is no such instruction this is BSF, which gives the same
	MOVQ   AX, ret+16(FP)
	RET

EACH(bitFive, $0x2020202020202020)
EACH(openBrace, $0x7b7b7b7b7b7b7b7b)
EACH(closeBrace, $0x7d7d7d7d7d7d7d7d)

// JOIN makes one word in AX of the high bits of Y2 and Y3.
#define JOIN \
	VPMOVMSKB Y2, AX \
	VPMOVMSKB Y3, BX \
	SHLQ $32, BX     \
	ORQ  BX, AX

// func marks(text *[64]byte) (quotes, backslashes, brackets uint64)
TEXT ·marks(SB), NOSPLIT, $0-32
	CMPB     ·vectors(SB), $0
	JEQ      portable
	MOVQ     text+0(FP), SI
	VMOVDQU  (SI), Y0
	VMOVDQU  32(SI), Y1
	VPCMPEQB quote<>(SB), Y0, Y2
	VPCMPEQB quote<>(SB), Y1, Y3
	JOIN
	MOVQ     AX, quotes+8(FP)
	VPCMPEQB backslash<>(SB), Y0, Y2
	VPCMPEQB backslash<>(SB), Y1, Y3
	JOIN
	MOVQ     AX, backslashes+16(FP)
	VPOR     bitFive<>(SB), Y0, Y0
	VPOR     bitFive<>(SB), Y1, Y1
	VPCMPEQB openBrace<>(SB), Y0, Y2
	VPCMPEQB openBrace<>(SB), Y1, Y3
	VPCMPEQB closeBrace<>(SB), Y0, Y0
	VPCMPEQB closeBrace<>(SB), Y1, Y1
	VPOR     Y0, Y2, Y2
	VPOR     Y1, Y3, Y3
	JOIN
	MOVQ     AX, brackets+24(FP)
	VZEROUPPER
	RET

portable:
	JMP ·marksByWords(SB)

// WITHIN declines unless the text at p is short, and two vectors can be read there without leaving its page.
#define WITHIN(p, size) \
	CMPQ size, $const_putSize \
	JGE  decline              \
	MOVL p, AX                \
	ANDL $4095, AX            \
	CMPL AX, $(4096-64)       \
	JHI  decline

// WIDE is SHORT for 32 bytes, which it puts one place later.
#define WIDE(at, mask) \
	VMOVDQU   at(SI), Y0             \
	VMOVDQU   Y0, (at+1)(DI)         \
	VPXOR     bitOne<>(SB), Y0, Y1   \
	VPCMPGTB  Y1, Y2, Y1             \
	VPCMPEQB  backslash<>(SB), Y0, Y0 \
	VPOR      Y1, Y0, Y0             \
	VPMOVMSKB Y0, mask

// func PutShort(dst *[PutRoom]byte, key, s string) bool
TEXT ·PutShort(SB), NOSPLIT, $0-41
	CMPB    ·vectors(SB), $0
	JEQ     portable
	MOVQ    dst+0(FP), DI
	MOVQ    key_base+8(FP), SI
	MOVQ    key_len+16(FP), CX
	TESTQ   CX, CX
	JEQ     text
	WITHIN(SI, CX)
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	ADDQ    CX, DI

text:
	MOVQ    s_base+24(FP), SI
	MOVQ    s_len+32(FP), CX
	TESTQ   CX, CX
	JEQ     close
	WITHIN(SI, CX)
	VMOVDQU aboveQuote<>(SB), Y2
	WIDE(0, AX)
	CMPL    CX, $32
	JLE     judge
	WIDE(32, BX)
	SHLQ    $32, BX
	ORQ     BX, AX

judge:
	BTSQ   CX, AX
	TZCNTQ AX, AX
	CMPL   AX, CX
	JNE    decline

close:
	MOVB $0x22, (DI)
	MOVW $0x2c22, 1(DI)(CX*1)
	MOVB $1, ret+40(FP)
	VZEROUPPER
	RET

decline:
	MOVB $0, ret+40(FP)
	VZEROUPPER
	RET

portable:
	JMP ·putShort(SB)
