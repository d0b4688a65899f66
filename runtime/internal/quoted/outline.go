package quoted

import (
	"encoding/binary"
	"math/bits"
)

// An Outline finds the brackets of JSON text that lie outside its strings. The zero Outline starts outside one.
type Outline struct {
	escaped uint64 // 1 where the next byte follows a backslash that is not itself escaped
	inside  uint64 // all ones in a string
}

// Brackets takes the next 64 bytes, and returns a bit for each that is such a bracket or brace.
// The method is that of Langdale and Lemire, "Parsing gigabytes of JSON per second".
func (o *Outline) Brackets(text *[64]byte) uint64 {
	const even = 0x55 * ones
	quotes, backslashes, brackets := marks(text)
	if backslashes|o.escaped != 0 {
		// Adding its first bit to a run of backslashes clears it, which tells the runs that start at odd places.
		backslashes &^= o.escaped
		follows := backslashes<<1 | o.escaped
		var evenRuns uint64
		evenRuns, o.escaped = bits.Add64(backslashes&^even&^follows, backslashes, 0)
		quotes &^= (even ^ evenRuns<<1) & follows
	}
	// Each bit becomes the parity of the quotes up to it.
	quotes ^= quotes << 1
	quotes ^= quotes << 2
	quotes ^= quotes << 4
	quotes ^= quotes << 8
	quotes ^= quotes << 16
	inside := quotes ^ quotes<<32 ^ o.inside
	o.inside = uint64(int64(inside) >> 63)
	return brackets &^ inside
}

// marksByWords returns a bit for each byte of text that is a quote, a backslash, and a bracket or brace.
func marksByWords(text *[64]byte) (quotes, backslashes, brackets uint64) {
	for at := 0; at < len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		quotes |= gather(zeroBytes(word^'"'*ones)) << at
		backslashes |= gather(zeroBytes(word^'\\'*ones)) << at
		word |= 0x20 * ones // which makes braces of brackets
		brackets |= gather(zeroBytes(word^'{'*ones)|zeroBytes(word^'}'*ones)) << at
	}
	return quotes, backslashes, brackets
}

// zeroBytes sets the high bit of each byte that is zero.
func zeroBytes(word uint64) uint64 { return ^((word&^highBits + 0x7f*ones) | word) & highBits }

// gather makes one byte of eight high bits.
func gather(high uint64) uint64 { return high * 0x0002040810204081 >> 56 }
