//go:build !purego

package quoted

import (
	"github.com/segmentio/asm/cpu"
	"github.com/segmentio/asm/cpu/x86"
)

// vectors says whether the runs below use AVX2. Otherwise they jump to copyPlain.
var vectors = cpu.X86.Has(x86.AVX2)

// unquoteRun is a run that also reads the short escapes.
//
//go:noescape
func unquoteRun(dst []byte, src string) (read, written int, valid bool)

// quoteRun is a run that also writes the short escapes.
//
//go:noescape
func quoteRun(dst []byte, src string) (read, written int, valid bool)
