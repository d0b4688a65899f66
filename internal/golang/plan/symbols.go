package plan

import (
	"cmp"
	"go/token"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/model"
)

// A Symbol is something of a generated package that a user's code can name or rely on.
type Symbol struct {
	Kind SymbolKind
	Name string
	// Owner is the type that has the member, or that the constant, codec or function is for.
	Owner string
	// Type is the Go type, which never names an alias. For a declared type it is what lies under
	// that, where "struct" and "interface" stand for any. It is empty for an untyped constant.
	Type string
	// Alias is set on a type that is another name for Type.
	Alias bool
	// Cases holds the variants for which a Match function takes a function, in place of a Type.
	Cases []string
	// Value is a constant's, as JSON, but for that of a schema, which is meant to change. Key is a field's on the wire.
	Value, Key string
	// Demanded is set on a method of an interface that the user's own types must implement.
	Demanded bool
	// Pos and Pointer are those of the schema that the symbol comes from.
	Pos     diag.Pos
	Pointer string
}

// A SymbolKind is the word for a kind of Symbol.
type SymbolKind string

// The kinds of symbol. A variant is the fact that the type Name is one of the union Owner.
const (
	TypeSymbol    SymbolKind = "type"
	ConstSymbol   SymbolKind = "const"
	VarSymbol     SymbolKind = "var"
	FuncSymbol    SymbolKind = "func"
	FieldSymbol   SymbolKind = "field"
	MethodSymbol  SymbolKind = "method"
	VariantSymbol SymbolKind = "variant"
)

// IsMember reports whether s is named through its owner, not in the package's scope.
func (s Symbol) IsMember() bool {
	return s.Kind == FieldSymbol || s.Kind == MethodSymbol || s.Kind == VariantSymbol
}

// Path returns Name, or Owner.Name for a member. No two symbols of a plan have the same.
func (s Symbol) Path() string {
	if s.IsMember() {
		return s.Owner + "." + s.Name
	}
	return s.Name
}

// Symbols returns all that the package exports. A type comes before the symbols that it owns.
func (p *Plan) Symbols() []Symbol {
	l := symbolList{yaml: p.YAML}
	for _, d := range p.Decls {
		l.declaration(d)
	}
	for _, union := range p.Unknowns {
		l.at = union.Source()
		l.add(Symbol{Kind: TypeSymbol, Name: union.Unknown.Name, Type: "struct"})
		l.members(union.Unknown)
		l.add(Symbol{Kind: MethodSymbol, Name: "String", Owner: union.Unknown.Name, Type: "func() string"})
		l.add(Symbol{Kind: MethodSymbol, Name: "LogValue", Owner: union.Unknown.Name, Type: "func() slog.Value"})
	}
	for _, s := range p.Services {
		l.service(s)
	}
	if p.RPC != nil {
		l.methodTable(p.RPC)
	}
	if p.HTTP != nil {
		l.operations(p.HTTP)
	}
	for _, set := range p.Toolsets {
		l.add(Symbol{Kind: FuncSymbol, Name: set.Name, Owner: set.Handler, Type: "func(*mcp.Server, " + set.Handler + ", ...mcptools.Option)"})
	}
	return l.symbols
}

type symbolList struct {
	symbols []Symbol
	// at is the schema of the symbols that are being added.
	at   *model.Schema
	yaml bool
}

// add takes the place of s from the first of sources, if there is one. It passes over what is not exported.
func (l *symbolList) add(s Symbol, sources ...*model.Schema) {
	if at := cmp.Or(cmp.Or(sources...), l.at); at != nil {
		s.Pos, s.Pointer = at.Pos, at.Pointer
	}
	if token.IsExported(s.Name) {
		l.symbols = append(l.symbols, s)
	}
}

func (l *symbolList) declaration(d *Decl) {
	t := d.Ref.Type
	switch l.at = cmp.Or(d.Schema, t.Source()); d.Role {
	case Uses:
		return
	case Declares:
		l.add(Symbol{Kind: ConstSymbol, Name: d.Name, Value: t.Value.String()})
	case Aliases:
		l.add(Symbol{Kind: TypeSymbol, Name: d.Name, Type: d.Ref.Spelling(), Alias: true})
	case Defines:
		l.add(Symbol{Kind: TypeSymbol, Name: d.Name, Type: t.underlying()})
		l.members(t)
	}
	l.add(Symbol{Kind: VarSymbol, Name: d.Codec, Owner: d.Name, Type: "*wire.Codec[" + d.Ref.Spelling() + "]"})
	l.add(Symbol{Kind: FuncSymbol, Name: d.Predicate, Owner: d.Name, Type: "func(" + t.underlying() + ") bool"})
	l.extras(d)
	match := Symbol{Kind: FuncSymbol, Name: d.Match, Owner: d.Name}
	for _, leaf := range t.Leaves {
		match.Cases = append(match.Cases, leaf.Name)
	}
	l.add(match)
	for _, c := range d.Constants {
		l.add(Symbol{Kind: ConstSymbol, Name: c.Name, Owner: d.Name, Type: Ref{Type: t}.Spelling(), Value: c.Value.String()})
	}
}

func (l *symbolList) extras(d *Decl) {
	l.add(Symbol{Kind: ConstSymbol, Name: d.SchemaName, Owner: d.Name})
	method := func(has bool, name, result string) {
		if has {
			l.add(Symbol{Kind: MethodSymbol, Name: name, Owner: d.Name, Type: "func() " + result})
		}
	}
	method(d.Stringer, "String", "string")
	method(d.GoStringer, "GoString", "string")
	method(d.LogValuer, "LogValue", "slog.Value")
	method(d.Known, "Known", "bool")
	if d.Holder != "" {
		l.add(Symbol{Kind: TypeSymbol, Name: d.Holder, Owner: d.Name, Type: "struct"})
		l.add(Symbol{Kind: FieldSymbol, Name: "Value", Owner: d.Holder, Type: d.Ref.Spelling()})
		l.marshalers(d.Holder, true)
	}
}

func (l *symbolList) marshalers(owner string, both bool) {
	for _, format := range []string{"JSON", "CBOR"} {
		l.add(Symbol{Kind: MethodSymbol, Name: "Marshal" + format, Owner: owner, Type: "func() ([]byte, error)"})
		if both {
			l.add(Symbol{Kind: MethodSymbol, Name: "Unmarshal" + format, Owner: owner, Type: "func([]byte) error"})
		}
	}
	if l.yaml && both {
		l.add(Symbol{Kind: MethodSymbol, Name: "MarshalYAML", Owner: owner, Type: "func() (any, error)"})
		l.add(Symbol{Kind: MethodSymbol, Name: "UnmarshalYAML", Owner: owner, Type: "func(func(any) error) error"})
	}
}

// members adds the fields, methods and variants of a declared type.
func (l *symbolList) members(t *Type) {
	for _, leaf := range t.Leaves {
		l.add(Symbol{Kind: VariantSymbol, Name: leaf.Name, Owner: t.Name}, leaf.Source())
	}
	if !t.HasMarshalers() {
		return
	}
	l.marshalers(t.Name, t.Form != Unknown)
	switch t.Form {
	case Unknown:
		l.add(Symbol{Kind: FieldSymbol, Name: "Tag", Owner: t.Name, Type: "string"})
		l.add(Symbol{Kind: FieldSymbol, Name: "Value", Owner: t.Name, Type: "wire.Value"})
	case Box:
		l.add(Symbol{Kind: FieldSymbol, Name: "Value", Owner: t.Name, Type: t.Boxed().Spelling()})
	case Struct, Tuple:
		l.fields(t)
	}
}

func (l *symbolList) fields(t *Type) {
	for _, f := range t.Fields {
		field := Symbol{Kind: FieldSymbol, Name: f.Name, Owner: t.Name, Key: f.Key}
		if f.Name == "" {
			continue
		}
		if field.Type = f.Ref.Spelling(); f.Flat {
			field.Type = "wire.Maybe" + strings.TrimPrefix(field.Type, "wire.Nullable")
		} else if !f.Always() {
			field.Type = "wire.Optional[" + field.Type + "]"
		}
		l.add(Symbol{Kind: MethodSymbol, Name: f.Getter, Owner: t.Name, Type: "func() " + f.Ref.Spelling()}, f.Sources...)
		l.add(field, f.Sources...)
	}
	for _, g := range t.Groups {
		if !g.Forbidden {
			l.add(Symbol{Kind: FieldSymbol, Name: g.Name, Owner: t.Name, Type: "map[string]" + g.Ref.Spelling()}, g.Sources...)
		}
	}
	if t.Elem.Type != nil {
		l.add(Symbol{Kind: FieldSymbol, Name: "Rest", Owner: t.Name, Type: "[]" + t.Elem.Spelling()})
	}
}

// Source returns the most particular schema that t was made from, or nil.
func (t *Type) Source() *model.Schema {
	if n := len(t.Shape.Atoms); n > 0 {
		return t.Shape.Atoms[n-1].Source
	}
	return nil
}

// Spelling returns the Go type of a use.
func (r Ref) Spelling() string {
	text := cmp.Or(r.Type.Narrows, r.Type).Name
	if text == "" {
		text = r.Type.underlying()
	}
	if r.Pointer {
		text = "*" + text
	}
	if r.Nullable {
		text = "wire.Nullable[" + text + "]"
	}
	return text
}

// FormSpellings holds what Go calls each form that has one spelling.
var FormSpellings = map[Form]string{
	Opaque: "wire.Value", Null: "wire.Null", Bool: "bool", Int: "int64", Uint: "uint64", Float: "float64", String: "string",
	Struct: "struct", Tuple: "struct", Unit: "struct", Box: "struct", Union: "interface",
}

// underlying returns what t is declared as, or spelled out as.
func (t *Type) underlying() string {
	switch t.Form {
	case Bound:
		return t.Binding.String()
	case Slice:
		return "[]" + t.Elem.Spelling()
	case Map:
		return "map[string]" + t.Groups[0].Ref.Spelling()
	}
	return cmp.Or(t.Sized, FormSpellings[t.Form])
}
