package model

import (
	"go/token"
	"path/filepath"
	"strings"
)

// Stem returns a file's name without its folder and extensions.
func Stem(path string) string {
	base := filepath.Base(path)
	base = strings.TrimSuffix(base, filepath.Ext(base))
	return strings.TrimSuffix(base, ".schema")
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Token escapes a key for a JSON Pointer.
func Token(key string) string { return pointerEscaper.Replace(key) }

// IsGoName reports whether name can override a generated one.
func IsGoName(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }
