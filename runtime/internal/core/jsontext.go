package core

import (
	"math/bits"

	"github.com/protogen/protogen/runtime/internal/decimal"
)

// A window is a stretch of JSON that is read or written by words, with no test for its end.
type window = decimal.Window

const windowSize = len(window{})

// A jsonText is input that reads as if zeros followed it. No token holds a zero, so each ends there by itself.
type jsonText struct {
	src string
	// tail holds the text from tailAt on, and zeros after it.
	tail   [2 * windowSize]byte
	tailAt int
}

func (t *jsonText) reset(src string) {
	if t.src, t.tailAt = src, len(src)-windowSize; t.tailAt >= 0 {
		*(*window)(t.tail[:]) = *textWindow(src, t.tailAt)
		return
	}
	t.tailAt, *(*window)(t.tail[:]) = 0, window{}
	copy(t.tail[:], src)
}

// at returns the window at pos, which is from 0 to the text's length. Nobody may write to it.
func (t *jsonText) at(pos int) *window {
	if pos < t.tailAt {
		return textWindow(t.src, pos)
	}
	return windowOf(&t.tail[0], pos-t.tailAt)
}

// closesAfter reports whether the string that w starts with ends after the n plain bytes that CopyShort has found.
func closesAfter(w *window, n int) bool { return w[(n+1)&(windowSize-1)] == '"' }

// byteAt returns 0 past the end.
func (t *jsonText) byteAt(pos int) byte {
	if uint(pos) < uint(len(t.src)) {
		return t.src[pos]
	}
	return 0
}

// token returns where the first token from pos on starts.
func (t *jsonText) token(pos int) int {
	if uint(pos) < uint(len(t.src)) && t.src[pos] > ' ' {
		return pos
	}
	return t.skipSpace(pos)
}

// skipSpace takes each white character together with the spaces or tabs after it, as indentation has them.
func (t *jsonText) skipSpace(pos int) int {
	const (
		ones  = 0x0101010101010101
		white = uint64(1<<' ' | 1<<'\n' | 1<<'\t' | 1<<'\r')
	)
	w := t.at(pos)
	for c := w[0]; c <= ' ' && white&(1<<(c%64)) != 0; c = w[0] {
		n, indent := 1, uint64(' '*ones)
		if w[1] == '\t' {
			indent = '\t' * ones
		}
		for n < windowSize-16 && wordAt(w, n) == indent {
			n += 8
		}
		pos += n + bits.TrailingZeros64(wordAt(w, n)^indent|1<<63)/8
		w = t.at(pos)
	}
	return pos
}
