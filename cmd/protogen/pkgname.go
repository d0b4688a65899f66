package main

import (
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/protogen/protogen/gen"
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

// existingPackage returns the package of the Go files in dir that protogen did not write, if there are any.
// Files that cannot be read or parsed have no say.
func existingPackage(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if !entry.Type().IsRegular() || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if built, _ := build.Default.MatchFile(dir, name); !built {
			continue
		}
		source, _ := os.ReadFile(filepath.Join(dir, name))
		file, err := parser.ParseFile(token.NewFileSet(), name, string(source), parser.PackageClauseOnly)
		if err == nil && !gen.IsGenerated(source) {
			return file.Name.Name
		}
	}
	return ""
}
