//go:build !amd64 || purego

package quoted

func unquoteRun(dst []byte, src string) (read, written int, valid bool) { return copyPlain(dst, src) }

func quoteRun(dst []byte, src string) (read, written int, valid bool) { return copyPlain(dst, src) }
