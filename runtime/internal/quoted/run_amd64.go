//go:build !purego

package quoted

import "golang.org/x/sys/cpu"

// vectors says whether there is AVX2. Otherwise what needs it jumps to its portable form.
var vectors = cpu.X86.HasAVX2

// The portable forms, which only the assembly refers to.
var _, _, _ = copyPlain, putShort, marksByWords

// UnquoteRun is a run towards plain text, which also reads the short escapes.
//
//go:noescape
func UnquoteRun(dst []byte, src string) (read, written int, valid bool)

// QuoteRun is a run towards JSON, which also writes the short escapes.
//
//go:noescape
func QuoteRun(dst []byte, src string) (read, written int, valid bool)

// CopyShort copies from src to dst at least up to the first byte that is [Special], and returns where that
// is. Where there is none it returns ShortSize.
//
//go:noescape
func CopyShort(dst, src *[ShortSize]byte) int

// marks is marksByWords.
//
//go:noescape
func marks(text *[64]byte) (quotes, backslashes, brackets uint64)

// PutShort writes key as it is, s in quotes, and a comma, and reports whether it has. It may decline
// any, and does so unless both are short and s is ASCII that needs no escape.
//
//go:noescape
func PutShort(dst *[PutRoom]byte, key, s string) bool
