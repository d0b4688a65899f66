// TABLE is sixteen bytes, in both halves of a vector.
#define TABLE(name, low, high) \
	DATA name<>+0(SB)/8, low   \
	DATA name<>+8(SB)/8, high  \
	DATA name<>+16(SB)/8, low  \
	DATA name<>+24(SB)/8, high \
	GLOBL name<>(SB), RODATA|NOPTR, $32

#define EACH(name, word) TABLE(name, word, word)

EACH(nibble, $0x0f0f0f0f0f0f0f0f)
EACH(highBit, $0x8080808080808080)
EACH(belowThree, $0x6060606060606060) // leaves the high bit of a byte that leads three or more
EACH(belowFour, $0x7070707070707070)

// UTF-8 is checked by the method of Keiser and Lemire, "Validating UTF-8 in less than one instruction per
// byte". Three nibbles of each pair of bytes each look up the faults that they allow, and a fault that all
// three allow is there. From the lowest bit: too short, too long, overlong in three bytes, too large,
// surrogate, overlong in two, too large or overlong in four, and two continuations, which may be in order.
TABLE(firstHigh, $0x0202020202020202, $0x4915012180808080)
TABLE(firstLow, $0xcbcbcb8b8383a3e7, $0xcbcbdbcbcbcbcbcb)
TABLE(secondHigh, $0x0101010101010101, $0x01010101babaaee6)
