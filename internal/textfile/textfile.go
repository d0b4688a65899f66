// Package textfile holds what is common to the files that people write for protogen: their
// size, their encoding, and the places in them.
package textfile

import (
	"bytes"
	"unicode/utf8"

	"github.com/protogen/protogen/internal/diag"
)

// MaxBytes is the size of the largest file that is read. The largest API description that we know has 47 MB.
const MaxBytes = 64 << 20

// Text returns data without a byte order mark, or a Problem where it is too large or is not UTF-8 text.
func Text(file string, data []byte) ([]byte, error) {
	if len(data) > MaxBytes {
		return nil, diag.Problemf(diag.Pos{File: file, Line: 1, Col: 1}, "file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == 0 || (r == utf8.RuneError && size == 1) {
			return nil, diag.Problemf(NewCursor(file, data).At(i), "file is not UTF-8 text; save it as UTF-8")
		}
		i += size
	}
	return data, nil
}

// A Cursor turns rising offsets into positions.
type Cursor struct {
	data   []byte
	offset int
	pos    diag.Pos
}

// NewCursor returns a Cursor at the start of a file.
func NewCursor(file string, data []byte) *Cursor {
	return &Cursor{data: data, pos: diag.Pos{File: file, Line: 1, Col: 1}}
}

// At returns the position of an offset that is not below the one before.
func (c *Cursor) At(offset int) diag.Pos {
	for ; c.offset < min(offset, len(c.data)); c.offset++ {
		if b := c.data[c.offset]; b == '\n' {
			c.pos.Line, c.pos.Col = c.pos.Line+1, 1
		} else if utf8.RuneStart(b) {
			c.pos.Col++
		}
	}
	return c.pos
}
