package main

import (
	"go/token"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/protogen/protogen/internal/command/cli"
)

// packageName returns the name of the package in dir: the one given, or that of the user's own
// files there, or the folder's name without what a package's name cannot hold.
func packageName(given, dir string) (string, error) {
	if given != "" {
		if !isPackageName(given) {
			return "", cli.Usagef("-package %q is not a Go package name", given)
		}
		return given, nil
	}
	if name := existingPackage(dir); name != "" {
		return name, nil
	}
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	folder := filepath.Base(abs)
	name := strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, folder)
	if name != folder {
		name = strings.ToLower(name)
	}
	if !isPackageName(name) {
		return "", cli.Usagef("the folder's name %q makes no Go package name; give one with -package", folder)
	}
	return name, nil
}

func isPackageName(name string) bool { return token.IsIdentifier(name) && name != "_" }
