package shapes

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/bind"
	"github.com/protogen/protogen/runtime/wire"
)

var goTypeSyntax = regexp.MustCompile(`^((?:\*|\[\]|map\[string\])*)(?:([\w~+-][\w.~+-]*(?:/[\w.~+-]+)*)\.)?([^.]+)$`)

// standardPaths holds the packages that x-go-type may name without an import.
var standardPaths = map[string]string{"big": "math/big", "json": "encoding/json", "netip": "net/netip", "slog": "log/slog"}

// parseBinding reads import/path.Type.
func parseBinding(text string) (*plan.Binding, error) {
	parts := goTypeSyntax.FindStringSubmatch(strings.ReplaceAll(text, "interface{}", "any"))
	if parts == nil || !token.IsIdentifier(parts[3]) {
		return nil, errors.New("it must be a Go type, written as import/path.Type")
	}
	b := &plan.Binding{Prefix: parts[1], Path: cmp.Or(standardPaths[parts[2]], parts[2]), Name: parts[3]}
	if _, builtin := types.Universe.Lookup(b.Name).(*types.TypeName); !token.IsExported(b.Name) && (!builtin || b.Path != "") {
		return nil, errors.New("the type must be exported")
	}
	return b, nil
}

// bindTypes finds the schemas and formats that -type and x-go-type give a Go type.
func (p *Graph) bindTypes() {
	for _, s := range p.Doc.All {
		p.readGoKeys(s)
	}
	top := diag.Pos{File: p.Doc.File, Line: 1, Col: 1}
	for _, what := range slices.Sorted(maps.Keys(p.Types)) {
		b, err := parseBinding(p.Types[what])
		if err != nil {
			p.Problems.Addf(top, "cannot bind %q to %q: %v", what, p.Types[what], err)
		} else if format, ok := strings.CutPrefix(what, "format:"); ok {
			p.boundFormats[format] = b
		} else if known := p.bindSchemas(what, b); known != nil {
			p.Problems.Addf(top, "cannot bind %q: no schema has that name or place%s", what, diag.Suggest(what, known))
		}
	}
}

// bindSchemas binds those that what names. Where there are none it returns the names that there are.
func (p *Graph) bindSchemas(what string, b *plan.Binding) (known []string) {
	found := false
	for _, s := range p.Doc.All {
		named := s.Name != "" || s == p.Doc.Root
		if (named && (s.Name == what || p.DefinitionName(s) == what)) || (what == "#"+s.Pointer && s.File == p.Doc.File) {
			if p.bound[s], found = b, true; named && b.Path == "" && b.Name == p.DefinitionName(s) {
				p.Problems.Addf(s.Pos, "cannot bind %q to %s: the generated name would be an alias of itself; give your type another name, or its import path", what, b)
			}
		} else if named {
			known = append(known, p.DefinitionName(s))
		}
	}
	if found {
		return nil
	}
	return append(known, "#")
}

var goKeys = []string{"x-go-name", "x-go-type-name", "x-go-type", "x-go-type-import", "x-go-tags", model.FillDefaultKey}

// readGoKeys honours x-go-type, and reports an x-go- key that means nothing here.
func (p *Graph) readGoKeys(s *model.Schema) {
	for _, m := range s.Annotations {
		if !strings.HasPrefix(m.Key, "x-go-") || slices.Contains(goKeys, m.Key) {
			continue
		}
		// An API document may have the keys of other generators, such as go-swagger's x-go-package.
		if hint := diag.Suggest(m.Key, goKeys); hint != "" || p.Doc.API == nil {
			p.Plan.Warnings.AddAbout(s.Pos, m.Pos, "unknown key %q%s", m.Key, hint)
		}
	}
	written := s.Annotation("x-go-type")
	if written == nil {
		return
	}
	if written.Kind == doc.Object && p.Doc.API != nil {
		p.Plan.Warnings.AddAbout(s.Pos, written.Pos, "this x-go-type is in go-swagger's form, and is ignored")
		return
	}
	b, err := parseBinding(written.Text)
	if from := s.Annotation("x-go-type-import").Get("path"); err == nil && from != nil {
		b, err = parseBinding(b.Prefix + from.Text + "." + b.Name)
	}
	if err != nil || written.Kind != doc.String {
		p.Problems.Addf(written.Pos, "cannot use this x-go-type: %v", cmp.Or(err, errors.New("it must be a string")))
		return
	}
	p.bound[s] = b
}

// typedFormats holds the types that -typed-formats gives, by format or content encoding.
var typedFormats = map[string]struct {
	kinds   impl.Kind
	binding plan.Binding
}{
	"date-time": {impl.String, plan.Binding{Via: plan.ViaTime, Path: "time", Name: "Time"}},
	"byte":      {impl.String, plan.Binding{Via: plan.ViaBase64, Prefix: "[]", Name: "byte"}},
	"base64":    {impl.String, plan.Binding{Via: plan.ViaBase64, Prefix: "[]", Name: "byte"}},
	"base64url": {impl.String, plan.Binding{Via: plan.ViaBase64URL, Prefix: "[]", Name: "byte"}},
	"int8":      {impl.Integer, plan.Binding{Name: "int8"}},
	"int16":     {impl.Integer, plan.Binding{Name: "int16"}},
	"int32":     {impl.Integer, plan.Binding{Name: "int32"}},
	"uint8":     {impl.Integer, plan.Binding{Name: "uint8"}},
	"uint16":    {impl.Integer, plan.Binding{Name: "uint16"}},
	"uint32":    {impl.Integer, plan.Binding{Name: "uint32"}},
	"float":     {impl.Number, plan.Binding{Name: "float32"}},
	"float32":   {impl.Number, plan.Binding{Name: "float32"}},
}

// formatBinding returns the type for the format of s, as far as that is of the given kinds, or nil.
func (p *Graph) formatBinding(s *model.Schema, kinds impl.Kind) *plan.Binding {
	if b := p.boundFormats[s.Format]; b != nil {
		return b
	}
	if !p.TypedFormats {
		return nil
	}
	format := s.Format
	if encoding := s.Annotation("contentEncoding"); encoding != nil {
		format = strings.ToLower(encoding.Text)
	}
	if b := digitsBinding(s, kinds); b != nil {
		return b
	}
	if typed, ok := typedFormats[format]; ok && (kinds == impl.AnyKind || kinds == typed.kinds) {
		return &typed.binding
	}
	return nil
}

// numberFormats holds the Go type of each format of a number.
var numberFormats = map[string]string{
	"int8": "int8", "int16": "int16", "int32": "int32", "int64": "int64", "uint8": "uint8", "uint16": "uint16", "uint32": "uint32", "uint64": "uint64",
	"float": "float32", "double": "float64",
}

// digitsBinding returns the Go number for a 64-bit integer that is a string, and for a number or its text as .NET
// writes that, with a pattern for the text. kinds is those of the value, or AnyKind where they are not known yet.
func digitsBinding(s *model.Schema, kinds impl.Kind) *plan.Binding {
	name := numberFormats[s.Format]
	if kinds == impl.AnyKind {
		kinds = s.Kinds & plan.NonNull
	}
	switch {
	case name == "":
	case kinds == impl.String && strings.HasSuffix(name, "int64"):
		return &plan.Binding{Via: plan.ViaDigits, Name: name}
	case s.Pattern != nil && s.Pattern.MatchString("1") && !s.Pattern.MatchString("a") && kinds&impl.String != 0 && kinds&impl.Integer != 0 &&
		(kinds&^(impl.Number|impl.String) == 0 || kinds == plan.NonNull):
		return &plan.Binding{Via: plan.ViaNumberOrDigits, Name: name}
	}
	return nil
}

// bindingOf returns the type that a shape is bound to, or nil. A bound definition that is
// merged with further fields is no longer that type, and a format does not outrank an enum.
func (p *Graph) bindingOf(s plan.Shape) *plan.Binding {
	if b := p.imported[s.Key()]; b != nil {
		return b
	}
	for _, a := range slices.Backward(s.Atoms) {
		if own := p.Planned[a.Source].Atoms; a.Bound != nil && !slices.ContainsFunc(s.Atoms, func(other *plan.Atom) bool {
			return !slices.Contains(own, other) && p.addsShape(other, s.Kinds, map[*plan.Atom]bool{})
		}) {
			return a.Bound
		}
	}
	if len(kindGroups(s.Kinds)) > 1 || s.Kinds&plan.Containers != 0 {
		for _, a := range s.Atoms {
			if b := digitsBinding(a.Schema, s.Kinds); b != nil && p.TypedFormats && p.boundFormats[a.Format] == nil {
				return b
			}
		}
		return nil
	}
	for _, a := range slices.Backward(s.Atoms) {
		if b := p.formatBinding(a.Schema, s.Kinds); b != nil {
			if _, closed := p.Listing(s); !closed {
				return b
			}
		}
	}
	return nil
}

// knownKinds holds what the types of the language, and some of its library, are in JSON. A type that is none has 0.
var knownKinds = map[string]impl.Kind{
	"bool": impl.Boolean, "string": impl.String, "byte": impl.Integer, "rune": impl.Integer, "uintptr": impl.Integer,
	"error": 0, "complex64": 0, "complex128": 0, "comparable": 0,
	"time.Time": impl.String, "time.Duration": impl.Integer, "time.Month": impl.Integer, "time.Weekday": impl.Integer, "time.Location": 0,
	"net/netip.Addr": impl.String, "net/netip.AddrPort": impl.String, "net/netip.Prefix": impl.String, "net.IP": impl.String, "net/url.URL": impl.Object,
	"log/slog.Level": impl.String, "regexp.Regexp": impl.String, "math/big.Int": impl.Integer, "math/big.Float": impl.String, "math/big.Rat": impl.String,
}

// whyUnfit says why a user's type can hold no value of the given kinds, or returns "" where it may.
func whyUnfit(b *plan.Binding, kinds impl.Kind) string {
	prefix := strings.TrimLeft(b.Prefix, "*")
	own, known := knownKinds[strings.TrimPrefix(b.Path+"."+b.Name, ".")]
	switch form, sized := plan.SizedForms[b.Name]; {
	case b.Via != plan.ViaMarshalers:
		return ""
	case prefix == "[]" && b.Path == "" && (b.Name == "byte" || b.Name == "uint8"):
		own = impl.String | impl.Array
	case strings.HasPrefix(prefix, "[]"):
		own = impl.Array
	case prefix != "":
		own = impl.Object
	case sized && b.Path == "" && form == plan.Float:
		own = impl.Number
	case sized && b.Path == "":
		own = impl.Integer
	case !known:
		return ""
	}
	switch {
	case own == 0:
		return "it has no form in JSON"
	case own&kinds == 0:
		return fmt.Sprintf("in JSON it is %s, and the schema takes %s", own, kinds)
	}
	return ""
}

// boundType plans a shape that has a binding.
func (p *Graph) boundType(s plan.Shape, b *plan.Binding) *plan.Type {
	form, sized := plan.SizedForms[b.String()]
	if b.Via == plan.ViaNumberOrDigits {
		s.Kinds &= impl.Number | impl.String
	} else if why := whyUnfit(b, s.Kinds); why != "" && len(s.Atoms) > 0 {
		p.Problems.Addf(s.Atoms[len(s.Atoms)-1].Source.Pos, "the type %s can never hold a value of this schema: %s", b, why)
	}
	if sized && (s.Kinds == impl.Integer || (form == plan.Float && s.Kinds&^impl.Number == 0)) {
		if _, closed := p.Listing(s); closed {
			return p.scalar(s)
		}
		return p.sizedNumber(s, form, b.Name)
	}
	t := &plan.Type{Form: plan.Bound, Kinds: s.Kinds, Binding: b, Shape: s}
	switch unbound := s.Without(func(a *plan.Atom) bool { return a.Bound != nil }); {
	case b.Via == plan.ViaCodec:
		t.View = p.unboundCore(s)
	case s.Kinds == impl.String:
		t.Wire = p.scalar(s)
		t.View = t.Wire
	default:
		t.Wire = &plan.Type{Form: plan.Opaque, Kinds: s.Kinds, Check: WholeCheck(unbound)}
		t.View = p.unboundCore(unbound)
	}
	return t
}

// sizedNumber plans a number that Go holds in fewer bits than its form. An open enum's constants are left out.
func (p *Graph) sizedNumber(s plan.Shape, form plan.Form, name string) *plan.Type {
	t := &plan.Type{Form: form, Kinds: s.Kinds, Shape: s}
	if name != plan.FormSpellings[form] {
		t.Sized = name
	}
	t.Values, _ = p.Listing(s)
	t.Values = slices.DeleteFunc(t.Values, func(l plan.Listed) bool { return !typeHolds(t, l.Value) })
	p.addTests(t)
	return t
}

// CanHold reports whether t's Go type has a value for v, which the schema accepts. Of a user's type nothing is known.
func CanHold(t *plan.Type, v wire.Value) bool {
	text, _ := v.Text()
	switch {
	case t.Form.IsScalar():
		return typeHolds(t, v)
	case t.Form == plan.Slice:
		var elements []wire.Value
		return v.Decode(&elements) == nil && !slices.ContainsFunc(elements, func(e wire.Value) bool { return e.Kind() != wire.KindNull && !CanHold(t.Elem.Type, e) })
	case t.Binding == nil:
	case t.Binding.Via == plan.ViaDigits || t.Binding.Via == plan.ViaNumberOrDigits:
		number, err := model.ParseValue([]byte(plan.ValueText(v)))
		return err == nil && number.Kind() == wire.KindNumber && typeHolds((&plan.Type{Form: plan.SizedForms[t.Binding.Name], Sized: t.Binding.Name}), number)
	case t.Binding.Via == plan.ViaTime:
		return bind.ParseTime(new(time.Time), text) == nil
	case t.Binding.Via == plan.ViaBase64:
		return bind.ParseBase64(new([]byte), text) == nil
	case t.Binding.Via == plan.ViaBase64URL:
		return bind.ParseBase64URL(new([]byte), text) == nil
	}
	return true
}
