package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
)

// comment returns the doc comment of the type t, or of its field, if comments were asked for.
func (r *reflector) comment(t reflect.Type, field string) string {
	if r.comments == nil || t.PkgPath() == "" {
		return ""
	}
	comments, ok := r.comments[t.PkgPath()]
	if !ok {
		var err error
		if comments, err = readComments(t.PkgPath()); err != nil {
			r.problemf(t.PkgPath(), "cannot read its doc comments: %v", err)
		}
		r.comments[t.PkgPath()] = comments
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	return strings.TrimSpace(comments[name+"."+field])
}

// readComments returns a package's comments under the keys "Type." and "Type.Field". Those of the
// standard library are left out, since a schema must not change with the version of Go.
func readComments(importPath string) (map[string]string, error) {
	if importPath == "main" {
		importPath = "."
	}
	pkg, err := locate(importPath)
	if err != nil || pkg.Goroot {
		return nil, err
	}
	names := pkg.GoFiles
	if importPath == "." {
		names = append(names, pkg.IgnoredGoFiles...) // a generator is often kept out of the build
	}
	comments := map[string]string{}
	for _, name := range append(names, pkg.CgoFiles...) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok {
				addComments(comments, group)
			}
		}
	}
	return comments, nil
}

// locate asks the go command for a package's files. go/build cannot find them in a program built with -trimpath.
func locate(importPath string) (*build.Package, error) {
	if importPath == "." {
		return build.ImportDir(".", 0)
	}
	var stderr strings.Builder
	list := exec.Command("go", "list", "-find", "-json=Dir,Goroot,GoFiles,CgoFiles", "--", importPath)
	list.Stderr = &stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %s", cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), err.Error()))
	}
	pkg := new(build.Package)
	return pkg, json.Unmarshal(out, pkg)
}

func addComments(comments map[string]string, group *ast.GenDecl) {
	for _, spec := range group.Specs {
		t, ok := spec.(*ast.TypeSpec)
		if !ok {
			continue
		}
		doc := cmp.Or(t.Doc, t.Comment)
		if len(group.Specs) == 1 {
			doc = cmp.Or(t.Doc, group.Doc, t.Comment)
		}
		comments[t.Name.Name+"."] = doc.Text()
		if body, ok := t.Type.(*ast.StructType); ok {
			for _, f := range body.Fields.List {
				for _, name := range f.Names {
					comments[t.Name.Name+"."+name.Name] = cmp.Or(f.Doc, f.Comment).Text()
				}
			}
		}
	}
}
