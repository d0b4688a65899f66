package plan

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/bind"
	"github.com/protogen/protogen/runtime/wire"
)

// A Binding is a Go type that the package does not declare, and the way between it and the wire.
type Binding struct {
	Via Via
	// Prefix is what stands before the name, such as "[]" or "*".
	Prefix string
	// Path is empty for a type of the language or of the generated package.
	Path, Name string
	// Codec names the type's codec in Path, for ViaCodec. Nullable is set where that also takes null.
	Codec    string
	Nullable bool
}

// Via is a way between a Go type and the wire.
type Via uint8

// The ways.
const (
	ViaMarshalers Via = iota // as encoding/json carries the type
	ViaTime
	ViaBase64
	ViaBase64URL
	ViaDigits         // an integer that travels as a string
	ViaNumberOrDigits // a number that may come as a string too
	ViaCodec          // of another generated package
)

// String spells the type as Go does.
func (b *Binding) String() string {
	if b.Path == "" {
		return b.Prefix + b.Name
	}
	return b.Prefix + path.Base(b.Path) + "." + b.Name
}

var goTypeSyntax = regexp.MustCompile(`^((?:\*|\[\]|map\[string\])*)(?:([\w~+-][\w.~+-]*(?:/[\w.~+-]+)*)\.)?([^.]+)$`)

// standardPaths holds the packages that x-go-type may name without an import.
var standardPaths = map[string]string{"big": "math/big", "json": "encoding/json", "netip": "net/netip", "slog": "log/slog"}

// parseBinding reads import/path.Type.
func parseBinding(text string) (*Binding, error) {
	parts := goTypeSyntax.FindStringSubmatch(strings.ReplaceAll(text, "interface{}", "any"))
	if parts == nil || !token.IsIdentifier(parts[3]) {
		return nil, errors.New("it must be a Go type, written as import/path.Type")
	}
	b := &Binding{Prefix: parts[1], Path: cmp.Or(standardPaths[parts[2]], parts[2]), Name: parts[3]}
	if _, builtin := types.Universe.Lookup(b.Name).(*types.TypeName); !token.IsExported(b.Name) && (!builtin || b.Path != "") {
		return nil, errors.New("the type must be exported")
	}
	return b, nil
}

// bindTypes finds the schemas and formats that -type and x-go-type give a Go type.
func (p *planner) bindTypes() {
	for _, s := range p.doc.All {
		p.readGoKeys(s)
	}
	top := diag.Pos{File: p.doc.File, Line: 1, Col: 1}
	for _, what := range slices.Sorted(maps.Keys(p.Types)) {
		b, err := parseBinding(p.Types[what])
		if err != nil {
			p.problems.Addf(top, "cannot bind %q to %q: %v", what, p.Types[what], err)
		} else if format, ok := strings.CutPrefix(what, "format:"); ok {
			p.boundFormats[format] = b
		} else if known := p.bindSchemas(what, b); known != nil {
			p.problems.Addf(top, "cannot bind %q: no schema has that name or place%s", what, diag.Suggest(what, known))
		}
	}
}

// bindSchemas binds those that what names. Where there are none it returns the names that there are.
func (p *planner) bindSchemas(what string, b *Binding) (known []string) {
	found := false
	for _, s := range p.doc.All {
		named := s.Name != "" || s == p.doc.Root
		if (named && (s.Name == what || p.definitionName(s) == what)) || (what == "#"+s.Pointer && s.File == p.doc.File) {
			if p.bound[s], found = b, true; named && b.Path == "" && b.Name == p.definitionName(s) {
				p.problems.Addf(s.Pos, "cannot bind %q to %s: the generated name would be an alias of itself; give your type another name, or its import path", what, b)
			}
		} else if named {
			known = append(known, p.definitionName(s))
		}
	}
	if found {
		return nil
	}
	return append(known, "#")
}

var goKeys = []string{"x-go-name", "x-go-type-name", "x-go-type", "x-go-type-import", "x-go-tags", model.FillDefaultKey}

// readGoKeys honours x-go-type, and reports an x-go- key that means nothing here.
func (p *planner) readGoKeys(s *model.Schema) {
	for _, m := range s.Annotations {
		if strings.HasPrefix(m.Key, "x-go-") && !slices.Contains(goKeys, m.Key) {
			p.plan.Warnings.AddAbout(s.Pos, m.Pos, "unknown key %q%s", m.Key, diag.Suggest(m.Key, goKeys))
		}
	}
	written := s.Annotation("x-go-type")
	if written == nil {
		return
	}
	b, err := parseBinding(written.Text)
	if from := s.Annotation("x-go-type-import").Get("path"); err == nil && from != nil {
		b, err = parseBinding(b.Prefix + from.Text + "." + b.Name)
	}
	if err != nil || written.Kind != doc.String {
		p.problems.Addf(written.Pos, "cannot use this x-go-type: %v", cmp.Or(err, errors.New("it must be a string")))
		return
	}
	p.bound[s] = b
}

// typedFormats holds the types that -typed-formats gives, by format or content encoding.
var typedFormats = map[string]struct {
	kinds   impl.Kind
	binding Binding
}{
	"date-time": {impl.String, Binding{Via: ViaTime, Path: "time", Name: "Time"}},
	"byte":      {impl.String, Binding{Via: ViaBase64, Prefix: "[]", Name: "byte"}},
	"base64":    {impl.String, Binding{Via: ViaBase64, Prefix: "[]", Name: "byte"}},
	"base64url": {impl.String, Binding{Via: ViaBase64URL, Prefix: "[]", Name: "byte"}},
	"int8":      {impl.Integer, Binding{Name: "int8"}},
	"int16":     {impl.Integer, Binding{Name: "int16"}},
	"int32":     {impl.Integer, Binding{Name: "int32"}},
	"uint8":     {impl.Integer, Binding{Name: "uint8"}},
	"uint16":    {impl.Integer, Binding{Name: "uint16"}},
	"uint32":    {impl.Integer, Binding{Name: "uint32"}},
	"float":     {impl.Number, Binding{Name: "float32"}},
	"float32":   {impl.Number, Binding{Name: "float32"}},
}

// formatBinding returns the type for the format of s, as far as that is of the given kinds, or nil.
func (p *planner) formatBinding(s *model.Schema, kinds impl.Kind) *Binding {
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
func digitsBinding(s *model.Schema, kinds impl.Kind) *Binding {
	name := numberFormats[s.Format]
	if kinds == impl.AnyKind {
		kinds = s.Kinds & nonNull
	}
	switch {
	case name == "":
	case kinds == impl.String && strings.HasSuffix(name, "int64"):
		return &Binding{Via: ViaDigits, Name: name}
	case s.Pattern != nil && s.Pattern.MatchString("1") && !s.Pattern.MatchString("a") && kinds&impl.String != 0 && kinds&impl.Integer != 0 &&
		(kinds&^(impl.Number|impl.String) == 0 || kinds == nonNull):
		return &Binding{Via: ViaNumberOrDigits, Name: name}
	}
	return nil
}

// bindingOf returns the type that a shape is bound to, or nil. A bound definition that is
// merged with further fields is no longer that type, and a format does not outrank an enum.
func (p *planner) bindingOf(s shape) *Binding {
	if b := p.imported[s.key()]; b != nil {
		return b
	}
	for _, a := range slices.Backward(s.atoms) {
		if own := p.shapes[a.source].atoms; a.binding != nil && !slices.ContainsFunc(s.atoms, func(other *atom) bool {
			return !slices.Contains(own, other) && p.addsShape(other, s.kinds, map[*atom]bool{})
		}) {
			return a.binding
		}
	}
	if len(kindGroups(s.kinds)) > 1 || s.kinds&containers != 0 {
		for _, a := range s.atoms {
			if b := digitsBinding(a.Schema, s.kinds); b != nil && p.TypedFormats && p.boundFormats[a.Format] == nil {
				return b
			}
		}
		return nil
	}
	for _, a := range slices.Backward(s.atoms) {
		if b := p.formatBinding(a.Schema, s.kinds); b != nil {
			if _, closed := p.listing(s); !closed {
				return b
			}
		}
	}
	return nil
}

// sizedForms holds the form in which each of Go's numbers travels.
var sizedForms = map[string]Form{
	"int": Int, "int8": Int, "int16": Int, "int32": Int, "int64": Int, "uint8": Int, "uint16": Int, "uint32": Int,
	"uint": Uint, "uint64": Uint, "float32": Float, "float64": Float,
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
func (b *Binding) whyUnfit(kinds impl.Kind) string {
	prefix := strings.TrimLeft(b.Prefix, "*")
	own, known := knownKinds[strings.TrimPrefix(b.Path+"."+b.Name, ".")]
	switch form, sized := sizedForms[b.Name]; {
	case b.Via != ViaMarshalers:
		return ""
	case prefix == "[]" && b.Path == "" && (b.Name == "byte" || b.Name == "uint8"):
		own = impl.String | impl.Array
	case strings.HasPrefix(prefix, "[]"):
		own = impl.Array
	case prefix != "":
		own = impl.Object
	case sized && b.Path == "" && form == Float:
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
func (p *planner) boundType(s shape, b *Binding) *Type {
	form, sized := sizedForms[b.String()]
	if b.Via == ViaNumberOrDigits {
		s.kinds &= impl.Number | impl.String
	} else if why := b.whyUnfit(s.kinds); why != "" && len(s.atoms) > 0 {
		p.problems.Addf(s.atoms[len(s.atoms)-1].source.Pos, "the type %s can never hold a value of this schema: %s", b, why)
	}
	if sized && (s.kinds == impl.Integer || (form == Float && s.kinds&^impl.Number == 0)) {
		if _, closed := p.listing(s); closed {
			return p.scalar(s)
		}
		return p.sizedNumber(s, form, b.Name)
	}
	t := &Type{Form: Bound, Kinds: s.kinds, Binding: b, shape: s}
	switch unbound := s.without(func(a *atom) bool { return a.binding != nil }); {
	case b.Via == ViaCodec:
		t.view = p.unboundCore(s)
	case s.kinds == impl.String:
		t.Wire = p.scalar(s)
		t.view = t.Wire
	default:
		t.Wire = &Type{Form: Opaque, Kinds: s.kinds, Check: wholeCheck(unbound)}
		t.view = p.unboundCore(unbound)
	}
	return t
}

// sizedNumber plans a number that Go holds in fewer bits than its form. An open enum's constants are left out.
func (p *planner) sizedNumber(s shape, form Form, name string) *Type {
	t := &Type{Form: form, Kinds: s.kinds, shape: s}
	if name != formSpellings[form] {
		t.Sized = name
	}
	t.values, _ = p.listing(s)
	t.values = slices.DeleteFunc(t.values, func(l listed) bool { return !t.holds(l.value) })
	p.addTests(t)
	return t
}

// views returns the types that say what a variant's values are like: its own, unless it is bound.
func (t *Type) views() []*Type {
	if t.view != nil {
		return t.view.views()
	}
	if t.Form != Union {
		return []*Type{t}
	}
	var views []*Type
	for _, b := range t.branches {
		views = append(views, b.typ.views()...)
	}
	return views
}

// Boxed returns what a Box holds.
func (t *Type) Boxed() Ref {
	if t.Binding != nil {
		return Ref{Type: t.wraps}
	}
	return Ref{Type: &Type{Form: Opaque, Kinds: t.Kinds}}
}

// canHold reports whether t's Go type has a value for v, which the schema accepts. Of a user's type nothing is known.
func (t *Type) canHold(v wire.Value) bool {
	text, _ := v.Text()
	switch {
	case t.Form.IsScalar():
		return t.holds(v)
	case t.Form == Slice:
		var elements []wire.Value
		return v.Decode(&elements) == nil && !slices.ContainsFunc(elements, func(e wire.Value) bool { return e.Kind() != wire.KindNull && !t.Elem.Type.canHold(e) })
	case t.Binding == nil:
	case t.Binding.Via == ViaDigits || t.Binding.Via == ViaNumberOrDigits:
		number, err := model.ParseValue([]byte(valueText(v)))
		return err == nil && number.Kind() == wire.KindNumber && (&Type{Form: sizedForms[t.Binding.Name], Sized: t.Binding.Name}).holds(number)
	case t.Binding.Via == ViaTime:
		return bind.ParseTime(new(time.Time), text) == nil
	case t.Binding.Via == ViaBase64:
		return bind.ParseBase64(new([]byte), text) == nil
	case t.Binding.Via == ViaBase64URL:
		return bind.ParseBase64URL(new([]byte), text) == nil
	}
	return true
}

// isPlainBox reports whether t holds a scalar of a bound type that is no slice, map or pointer.
func (t *Type) isPlainBox() bool {
	return t.Form == Box && t.Binding != nil && t.Binding.Prefix == "" && t.Kinds&containers == 0
}
