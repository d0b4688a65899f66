package diff

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A symbol is something that a user's code can name or rely on.
type symbol struct {
	// kind is type, field, method, func, var, const, or variant for a type's being one of a union.
	kind string
	// owner is the type that has the member, or that a constant is of.
	owner, member string
	signature     string
	// value is a constant's.
	value string
	// key is a field's key on the wire.
	key string
}

// An api is the exported part of a package.
type api struct {
	// symbols is keyed by name, or by Owner.Member.
	symbols map[string]symbol
	aliases map[string]string
	// markers holds the unexported methods of each type, which seal the unions.
	markers map[string][]string
}

func readAPI(files map[string][]byte) (*api, error) {
	a := &api{map[string]symbol{}, map[string]string{}, map[string][]string{}}
	for name, content := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				a.readFunc(decl)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					a.readSpec(spec, decl.Tok.String())
				}
			}
		}
	}
	a.findVariants()
	return a, nil
}

func (a *api) add(name string, s symbol) {
	if !token.IsExported(name) {
		return
	}
	if s.kind == "field" || s.kind == "method" || s.kind == "variant" {
		if s.member, name = name, s.owner+"."+name; !token.IsExported(s.owner) {
			return
		}
	}
	a.symbols[name] = s
}

func (a *api) readFunc(decl *ast.FuncDecl) {
	s := symbol{kind: "func", signature: signature(decl.Type)}
	if decl.Recv != nil {
		s.kind, s.owner = "method", strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*")
		a.markers[s.owner] = append(a.markers[s.owner], decl.Name.Name)
	}
	a.add(decl.Name.Name, s)
}

// signature writes a function's type without the names of its parameters, which no caller sees.
func signature(f *ast.FuncType) string {
	for _, list := range []*ast.FieldList{f.Params, f.Results} {
		if list == nil {
			continue
		}
		var unnamed []*ast.Field
		for _, field := range list.List {
			unnamed = append(unnamed, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
		}
		list.List = unnamed
	}
	return types.ExprString(f)
}

func (a *api) readSpec(spec ast.Spec, kind string) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		s := symbol{kind: kind}
		if spec.Type != nil && kind == "const" { // a codec's type follows from its name
			s.signature = types.ExprString(spec.Type)
			s.owner = s.signature
		}
		for i, name := range spec.Names {
			if kind == "const" && i < len(spec.Values) {
				s.value = types.ExprString(spec.Values[i])
			}
			a.add(name.Name, s)
		}
	case *ast.TypeSpec:
		a.readType(spec)
	}
}

func (a *api) readType(spec *ast.TypeSpec) {
	name, s := spec.Name.Name, symbol{kind: "type"}
	switch t := spec.Type.(type) {
	case *ast.StructType:
		s.signature = "struct"
		for _, field := range t.Fields.List {
			member := symbol{kind: "field", owner: name, signature: types.ExprString(field.Type)}
			if field.Tag != nil {
				tag, _ := strconv.Unquote(field.Tag.Value)
				member.key, _, _ = strings.Cut(reflect.StructTag(tag).Get("json"), ",")
				member.key = strings.TrimPrefix(member.key, "-")
			}
			for _, each := range field.Names {
				a.add(each.Name, member)
			}
		}
	case *ast.InterfaceType:
		s.signature = "interface"
		for _, method := range t.Methods.List {
			for _, each := range method.Names {
				a.markers[name] = append(a.markers[name], each.Name)
			}
		}
	default:
		if s.signature = types.ExprString(t); spec.Assign.IsValid() {
			a.aliases[name] = s.signature
		}
	}
	a.add(name, s)
}

func (a *api) findVariants() {
	unions := map[string][]string{}
	for name, methods := range a.markers {
		for _, method := range methods {
			if a.symbols[name].signature == "interface" && !token.IsExported(method) {
				unions[method] = append(unions[method], name)
			}
		}
	}
	for name, methods := range a.markers {
		for _, method := range methods {
			for _, union := range unions[method] {
				if a.symbols[name].signature != "interface" && a.implements(name, union) {
					a.add(name, symbol{kind: "variant", owner: union})
				}
			}
		}
	}
}

func (a *api) implements(name, union string) bool {
	have, want := a.markers[a.resolve(name)], a.markers[a.resolve(union)]
	return a.underlying(union) == "interface" && !slices.ContainsFunc(want, func(method string) bool { return !slices.Contains(have, method) })
}

var goName = regexp.MustCompile(`[\pL\d_.]+`)

// resolve replaces each alias in a type by what it stands for.
func (a *api) resolve(t string) string {
	return goName.ReplaceAllStringFunc(t, func(name string) string {
		if target, ok := a.aliases[name]; ok {
			return a.resolve(target)
		}
		return name
	})
}

// underlying returns what a type is declared as.
func (a *api) underlying(name string) string {
	name = a.resolve(name)
	if s, ok := a.symbols[name]; ok {
		return a.resolve(s.signature)
	}
	return name
}
