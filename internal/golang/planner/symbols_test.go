package planner_test

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/test/testenv"
)

const runtimePath = "github.com/protogen/protogen/runtime/"

// A symbolJudge type-checks emitted packages, to compare them with their plans' symbols.
type symbolJudge struct {
	files    *token.FileSet
	importer types.Importer
}

func newSymbolJudge(t *testing.T) symbolJudge {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", runtimePath+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	files := token.NewFileSet()
	return symbolJudge{files, importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
}

// typeCheck returns the package, and a scope's position from which all its imports can be named.
func (j symbolJudge) typeCheck(t *testing.T, sources map[string][]byte) (*types.Package, token.Pos) {
	var files []*ast.File
	imports := map[string]bool{}
	parse := func(name string, source []byte) *ast.File {
		file, err := parser.ParseFile(j.files, name, source, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
		return file
	}
	for name, source := range sources {
		for _, spec := range parse(name, source).Imports {
			imports["import "+spec.Path.Value+"\n"] = true
		}
	}
	imports["import "+strconv.Quote(runtimePath+"wire")+"\n"] = true
	scope := parse("scope.go", []byte("package p\n"+strings.Join(slices.Sorted(maps.Keys(imports)), "")))
	pkg, err := (&types.Config{Importer: j.importer, IgnoreFuncBodies: true}).Check("p", j.files, files, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg, scope.Name.Pos()
}

// exported returns what pkg exports, by the Path of its symbol. A variant is its type's name.
func exported(pkg *types.Package) map[string]types.Object {
	objects := map[string]types.Object{}
	var declared []*types.Named
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			objects[name] = object
			if named, ok := object.Type().(*types.Named); ok && named.Obj() == object {
				declared = append(declared, named)
			}
		}
	}
	for _, named := range declared {
		add := func(member types.Object) {
			if member.Exported() {
				objects[named.Obj().Name()+"."+member.Name()] = member
			}
		}
		for method := range named.Methods() {
			add(method)
		}
		switch under := named.Underlying().(type) {
		case *types.Struct:
			for field := range under.Fields() {
				add(field)
			}
		case *types.Interface:
			for method := range under.Methods() {
				add(method)
			}
			for _, other := range declared {
				sealed := slices.ContainsFunc(slices.Collect(under.Methods()), func(m *types.Func) bool { return m.Name() == "is"+named.Obj().Name() })
				if sealed && types.Implements(types.NewPointer(other), under) {
					add(other.Obj())
				}
			}
		}
	}
	return objects
}

// describe returns object as a symbol of the kind and, where Go takes the two for the same, the type of s.
func (j symbolJudge) describe(object types.Object, s plan.Symbol, scope token.Pos) plan.Symbol {
	typ := object.Type()
	s.Alias, s.Cases = false, nil
	switch object := object.(type) {
	case *types.TypeName:
		if s.Kind == plan.VariantSymbol {
			return s
		}
		if s.Kind, s.Alias = plan.TypeSymbol, object.IsAlias(); !s.Alias {
			typ = typ.Underlying()
		}
	case *types.Const:
		if s.Kind = plan.ConstSymbol; object.Val().Kind() == constant.String {
			s.Value = plan.TextValue(constant.StringVal(object.Val())).String()
		}
	case *types.Var:
		s.Kind = map[bool]plan.SymbolKind{true: plan.FieldSymbol, false: plan.VarSymbol}[object.IsField()]
	case *types.Func:
		s.Kind = map[bool]plan.SymbolKind{true: plan.MethodSymbol, false: plan.FuncSymbol}[object.Signature().Recv() != nil]
		if object.Signature().TypeParams() != nil {
			for _, param := range slices.Collect(object.Signature().Params().Variables())[1:] {
				s.Cases = append(s.Cases, strings.TrimPrefix(param.Name(), "on"))
			}
			return s
		}
	}
	if planned, err := types.Eval(j.files, object.Pkg(), scope, s.Type); err == nil && types.Identical(planned.Type, typ) {
		return s
	}
	if s.Type, _, _ = strings.Cut(types.TypeString(typ, types.RelativeTo(object.Pkg())), "{"); strings.HasPrefix(s.Type, "untyped") {
		s.Type = ""
	}
	return s
}

func (j symbolJudge) check(t *testing.T, c gen.Config) {
	t.Helper()
	c.Package = "p"
	result, err := gen.Generate(c)
	if err != nil {
		t.Fatal(err)
	}
	p, err := gen.Plan(c)
	if err != nil {
		t.Fatal(err)
	}
	pkg, scope := j.typeCheck(t, result.Files)
	objects := exported(pkg)
	for _, s := range p.Symbols() {
		object := objects[s.Path()]
		if delete(objects, s.Path()); object == nil {
			t.Errorf("%s: the %s %s is not emitted, or is listed twice", c.Schema, s.Kind, s.Path())
		} else if emitted := j.describe(object, s, scope); fmt.Sprint(emitted) != fmt.Sprint(s) && (s.Kind != plan.ConstSymbol || s.Value != "") {
			t.Errorf("%s: the plan lists\n%+v, and the source has\n%+v", c.Schema, s, emitted)
		}
	}
	if len(objects) > 0 {
		t.Errorf("%s: Symbols leaves out %v", c.Schema, slices.Sorted(maps.Keys(objects)))
	}
}

func TestSymbolsAreWhatIsEmitted(t *testing.T) {
	j := newSymbolJudge(t)
	for _, path := range []string{"internal/test/generated/golden/shapes.yaml", "schema/pi/v1.yaml", "schema/pi/agent.yaml", "examples/rooms/rooms.yaml", "examples/builder/builder.yaml"} {
		j.check(t, gen.Config{Schema: testenv.Root(t, path), ReadFile: os.ReadFile})
	}
	for _, path := range []string{"internal/test/generated/forms/forms.yaml", "internal/test/generated/older/older.yaml"} {
		j.check(t, gen.Config{Schema: testenv.Root(t, path), ReadFile: os.ReadFile, Tolerant: true, TypedFormats: true, Schemas: []string{"all"}})
	}
	j.check(t, gen.Config{Schema: testenv.Root(t, "internal/test/httpapi/library.yaml"), ReadFile: os.ReadFile, HTTP: "client,server", MCPTools: true, Tags: []string{"yaml"}})
	for _, each := range catalogtest.Cases(t, testenv.Root(t, "testdata", "cases", "reports", "*.json")) {
		j.check(t, gen.Config{Schema: each.Name + ".json", ReadFile: func(string) ([]byte, error) { return each.Schema, nil }})
	}
}
