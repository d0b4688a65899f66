//go:build !amd64 || purego

package quoted

// UnquoteRun is a run towards plain text.
func UnquoteRun(dst []byte, src string) (read, written int, valid bool) { return copyPlain(dst, src) }

// QuoteRun is a run towards JSON.
func QuoteRun(dst []byte, src string) (read, written int, valid bool) { return copyPlain(dst, src) }
