package frozen_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
)

const implPath = "github.com/protogen/protogen/runtime/impl"

// The frozen packages compile, so whatever they use is still there. This shows that they use everything.
func TestEveryReleasedNameIsUsed(t *testing.T) {
	t.Parallel()
	files := token.NewFileSet()
	compiled := compiledPackages(t, files)
	names := nameTable{}
	for _, sub := range []string{"", "backtrack", "formats", "stubs"} {
		pkg, err := compiled.Import(path.Join(implPath, sub))
		must(t, err)
		names.addPackage(pkg)
	}
	used := map[string]bool{}
	for _, dir := range []string{"golden", "rooms", "rest", "unspelled"} {
		for _, object := range uses(t, files, compiled, filepath.Join("v1", dir)) {
			used[names[object]] = true
		}
	}
	for _, name := range strings.Fields(string(testenv.Read(t, "v1/names.txt"))) {
		if !used[name] {
			t.Errorf("no frozen package uses %s", name)
		}
	}
}

// compiledPackages imports what the frozen packages depend on, as the compiler left it.
func compiledPackages(t *testing.T, files *token.FileSet) types.Importer {
	exports := map[string]string{}
	for line := range strings.Lines(run(t, ".", "go", "list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./v1/...")) {
		pkg, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[pkg] = file
	}
	return importer.ForCompiler(files, "gc", func(pkg string) (io.ReadCloser, error) { return os.Open(exports[pkg]) })
}

// uses returns what each identifier of the package in dir refers to.
func uses(t *testing.T, files *token.FileSet, imports types.Importer, dir string) map[*ast.Ident]types.Object {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	must(t, err)
	syntax := make([]*ast.File, len(paths))
	for i, name := range paths {
		syntax[i], err = parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		must(t, err)
	}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	_, err = (&types.Config{Importer: imports}).Check(dir, files, syntax, &info)
	must(t, err)
	return info.Uses
}

// A nameTable spells objects as names.txt does: impl.New, impl.Decoder.Text, impl.Rule.Enum.
type nameTable map[types.Object]string

func (names nameTable) addPackage(pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		names[object] = pkg.Name() + "." + name
		if _, ok := object.(*types.TypeName); ok {
			names.addMembers(names[object], object.Type())
		}
	}
}

// addMembers adds the exported methods and fields of t.
func (names nameTable) addMembers(prefix string, t types.Type) {
	var members []types.Object
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		members = append(members, method.Obj())
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			members = append(members, field)
		}
	}
	for _, member := range members {
		if member.Exported() {
			names[member] = prefix + "." + member.Name()
		}
	}
}
