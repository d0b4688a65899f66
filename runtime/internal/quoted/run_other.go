//go:build !amd64 || purego

package quoted

import "unicode/utf8"

// UnquoteRun is a run towards plain text.
func UnquoteRun(dst []byte, src string) (read, written int, valid bool) { return copyPlain(dst, src) }

// QuoteRun is a run towards JSON.
func QuoteRun(dst []byte, src string) (read, written int, valid bool) { return copyPlain(dst, src) }

// CopyShort copies from src to dst at least up to the first byte that is [Special], and returns where that
// is. Where there is none it returns ShortSize.
func CopyShort(dst, src *[ShortSize]byte) int { return copyShort(dst, src) }

func marks(text *[64]byte) (quotes, backslashes, brackets uint64) { return marksByWords(text) }

// PutShort writes key as it is, s in quotes, and a comma, and reports whether it has. It may decline
// any, and does so unless both are short and s is ASCII that needs no escape.
func PutShort(dst *[PutRoom]byte, key, s string) bool { return putShort(dst, key, s) }

// Valid reports whether s is UTF-8.
func Valid(s string) bool { return utf8.ValidString(s) }

// CopyValid reports whether s is UTF-8, and if so has copied it to dst, which must have room.
func CopyValid(dst []byte, s string) bool {
	copy(dst[:len(s)], s)
	return utf8.ValidString(s)
}
