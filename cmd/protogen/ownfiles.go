package main

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/protogen/protogen/gen"
)

// ownFiles yields the Go files in dir that protogen did not write, by name, as far as they can be read and parsed.
func ownFiles(dir string) iter.Seq2[string, *ast.File] {
	return func(yield func(string, *ast.File) bool) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			name := entry.Name()
			if !entry.Type().IsRegular() || filepath.Ext(name) != ".go" {
				continue
			}
			source, _ := os.ReadFile(filepath.Join(dir, name))
			if gen.IsGenerated(source) {
				continue
			}
			file, _ := parser.ParseFile(token.NewFileSet(), name, string(source), parser.SkipObjectResolution)
			if file.Name.Name != "" && !yield(name, file) {
				return
			}
		}
	}
}

// existingPackage returns the package of those files, if there are any.
func existingPackage(dir string) string {
	for name, file := range ownFiles(dir) {
		if built, _ := build.Default.MatchFile(dir, name); built && !strings.HasSuffix(name, "_test.go") {
			return file.Name.Name
		}
	}
	return ""
}

// declaredIn returns the names, and each Type.Method, that those files of a package declare for any system.
func declaredIn(dir, pkg string) []string {
	var names []string
	for _, file := range ownFiles(dir) {
		if file.Name.Name != pkg {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.TypeSpec:
				names = append(names, node.Name.Name)
			case *ast.ValueSpec:
				for _, name := range node.Names {
					names = append(names, name.Name)
				}
			case *ast.FuncDecl:
				var owner string
				if node.Recv.NumFields() > 0 {
					owner = strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") + "."
				}
				names = append(names, owner+node.Name.Name)
			}
			return false
		})
	}
	return names
}
