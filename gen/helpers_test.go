package gen_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/protogen/protogen/gen"
)

const module = "github.com/protogen/protogen"

// config is a target for one schema held in memory. It is YAML, of which JSON is mostly a part.
func config(schema string) gen.Config {
	return configOf("schema.yaml", map[string]string{"schema.yaml": schema})
}

func configOf(main string, files map[string]string) gen.Config {
	return gen.Config{Schema: main, Package: "p", ReadFile: func(path string) ([]byte, error) {
		if text, ok := files[filepath.ToSlash(path)]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}}
}

func generate(t testing.TB, c gen.Config) *gen.Result {
	t.Helper()
	result, err := gen.Generate(c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// runtimeImporter reads the runtime's compiled export data, so that a package is type-checked in milliseconds.
var runtimeImporter = sync.OnceValues(func() (types.Importer, error) {
	out, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", module+"/runtime/...", "net/netip").Output()
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }), nil
})

var checking sync.Mutex // the importer is not safe for concurrent use

// typeCheck returns the package, or why it is not formatted Go that compiles.
func typeCheck(result *gen.Result) (*types.Package, error) {
	imports, err := runtimeImporter()
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	var files []*ast.File
	for name, source := range result.Files {
		if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
			return nil, fmt.Errorf("%s is not as gofmt leaves it", name)
		}
		file, err := parser.ParseFile(fset, name, source, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		if !ast.IsGenerated(file) || !gen.IsGenerated(source) {
			return nil, fmt.Errorf("%s has no header", name)
		}
		if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"unsafe"` }) {
			return nil, fmt.Errorf("%s imports unsafe", name)
		}
		for _, group := range file.Comments {
			for _, c := range group.List {
				if c.Text != "//" && !strings.HasPrefix(c.Text, "// ") && !strings.HasPrefix(c.Text, "//\t") {
					return nil, fmt.Errorf("%s has a directive: %s", name, c.Text)
				}
			}
		}
		files = append(files, file)
	}
	checking.Lock()
	defer checking.Unlock()
	return (&types.Config{Importer: imports}).Check("p", fset, files, nil)
}

// api returns each exported name of the generated package with its type. Fields are "Type.Field".
func api(t testing.TB, c gen.Config) map[string]string {
	t.Helper()
	pkg, err := typeCheck(generate(t, c))
	if err != nil {
		t.Fatal(err)
	}
	spell := func(typ types.Type) string {
		return types.TypeString(typ, func(other *types.Package) string {
			if other == pkg {
				return ""
			}
			return other.Name()
		})
	}
	names := map[string]string{}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		names[name] = spell(object.Type())
		if _, isType := object.(*types.TypeName); !isType {
			continue
		}
		switch under := object.Type().Underlying().(type) {
		case *types.Struct:
			names[name] = "struct"
			for field := range under.Fields() {
				if field.Exported() {
					names[name+"."+field.Name()] = spell(field.Type())
				}
			}
		case *types.Interface:
			names[name] = "union"
		default:
			names[name] = spell(under)
		}
	}
	return names
}
