package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// A table is the text from which the engine reads and writes a type or checks a rule, and all that the text refers to.
// docs/internals.md has the syntax.
type table struct {
	*emitter
	// name is that of the variable. goType is nil for a rule.
	name   string
	goType jen.Code
	text   string
	// direction is that of a body.
	direction model.Direction

	uses       []string // the names of other tables
	imports    []*plan.Binding
	patterns   []string
	formats    bool
	marshalers bool
}

// typeTable makes the table of a declared type.
func (e *emitter) typeTable(t *plan.Type) *table {
	tb := &table{emitter: e, name: t.Table(), goType: jen.Id(t.Name)}
	tb.text = tb.body(t)
	return tb
}

// refTable makes the table of a type that is spelled out, or is nullable.
func (e *emitter) refTable(name string, r plan.Ref) *table {
	tb := &table{emitter: e, name: name, goType: goType(r)}
	tb.text = tb.ref(r)
	return tb
}

func addOnce[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

// named returns the name of a declared type, whose table is then in use.
func (tb *table) named(t *plan.Type) string {
	tb.uses = append(tb.uses, t.Table())
	return t.Name
}

func (tb *table) pattern(p *ecma.Pattern) string {
	addOnce(&tb.patterns, tb.patternNames[p])
	return quote(p.Source)
}

// quote spells text as a JSON string that can stand in a raw string of Go, and that shows what it holds.
func quote(text string) string {
	var b strings.Builder
	for _, r := range string(doc.AppendQuote(nil, text)) {
		if r != '`' && strconv.IsGraphic(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// scalarTerm spells a value of an enum or a constant.
func scalarTerm(v wire.Value) string {
	if text, ok := v.Text(); ok {
		return quote(text)
	} else if kind := v.Kind(); kind == wire.KindArray || kind == wire.KindObject {
		return "json " + quote(v.String())
	}
	return v.String()
}

func mapped[T any](items []T, spell func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return texts
}

// lineWidth is about the longest line of a table, and shortBlock the longest block that may stand within one.
const lineWidth, shortBlock = 100, 60

// listLines puts terms after a word, on as many lines as they need.
func listLines(word string, terms []string) []string {
	lines := []string{word}
	for _, term := range terms {
		if last := lines[len(lines)-1]; last != word && len(last)+len(term) > lineWidth {
			lines = append(lines, word)
		}
		lines[len(lines)-1] += " " + term
	}
	return lines
}

// block puts lines between braces, each on its own.
func block(lines []string) string {
	if len(lines) == 0 {
		return "{}"
	}
	return "{\n\t" + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n\t") + "\n}"
}

// compact is block, but keeps short lines together.
func compact(opener, closer string, lines []string) string {
	if joined := strings.Join(lines, "; "); !strings.Contains(joined, "\n") && (len(joined) <= shortBlock || len(lines) == 1) {
		return opener + joined + closer
	}
	text := block(lines)
	return opener + text[1:len(text)-1] + closer
}

// ref spells a use of a type.
func (tb *table) ref(r plan.Ref) string {
	var text string
	if r.Nullable {
		text = "nullable "
	}
	if r.Pointer {
		text += "pointer "
	}
	if r.Type.Name != "" {
		return text + tb.named(r.Type)
	}
	return text + tb.body(r.Type)
}

// body spells a type, and not its name.
func (tb *table) body(t *plan.Type) string {
	var text string
	if t.Secret {
		text = "secret "
	}
	switch {
	case t.Loosens && t.FirmCheck != nil:
		text += "tolerantCheck " + tb.rule(t.FirmCheck) + " strictCheck " + tb.rule(t.Check) + " "
	case t.Loosens:
		text += "strictCheck " + tb.rule(t.Check) + " "
	case t.Check != nil:
		text += "check " + tb.rule(t.Check) + " "
	}
	return text + tb.form(t)
}

var scalarWords = map[plan.Form]string{plan.Bool: "bool", plan.Int: "int", plan.Uint: "uint", plan.Float: "float", plan.String: "string"}

func (tb *table) form(t *plan.Type) string {
	switch t.Form {
	case plan.Opaque:
		return "any"
	case plan.Null, plan.Unit:
		return "const " + scalarTerm(t.Value)
	case plan.Slice:
		return "list" + tb.conditions(t) + " " + tb.ref(t.Elem)
	case plan.Map:
		return "map " + compact("{", "}", []string{tb.group(t.Groups[0])})
	case plan.Struct:
		return "struct " + block(append(mapped(t.Fields, tb.field), mapped(t.Groups, tb.group)...))
	case plan.Tuple:
		lines := mapped(t.Fields, tb.field)
		if t.Elem.Type != nil {
			lines = append(lines, "rest list "+tb.ref(t.Elem))
		}
		return "tuple" + cmp.Or(tb.conditions(t), "()") + " " + block(lines)
	case plan.Union:
		return "union " + tb.union(t)
	case plan.Box:
		return "box " + tb.ref(t.Boxed())
	case plan.Bound:
		return tb.bound(t)
	case plan.Unknown:
		return "unknown"
	}
	return scalarWords[t.Form] + tb.conditions(t)
}

var testWords = [...]string{
	plan.Below: "atLeast", plan.BelowOrAt: "above", plan.Above: "atMost", plan.AboveOrAt: "below", plan.Shorter: "minLength", plan.Longer: "maxLength",
}

// conditions spells the tests of a scalar or an array, or nothing.
func (tb *table) conditions(t *plan.Type) string {
	var lines []string
	for _, test := range t.Tests {
		switch {
		case test.Op == plan.Unmatched:
			lines = append(lines, "pattern "+tb.pattern(test.Pattern))
		case test.Op != plan.Unlisted:
			lines = append(lines, testWords[test.Op]+" "+test.Number)
		case test.Tolerated:
			lines = append(lines, listLines("openEnum", mapped(test.Values, scalarTerm))...)
		default:
			lines = append(lines, listLines("enum", mapped(test.Values, scalarTerm))...)
		}
	}
	if t.SkipInvalid {
		lines = append(lines, "skipInvalid")
	}
	if t.ExactIntegers {
		lines = append(lines, "exactIntegers")
	}
	if lines == nil {
		return ""
	}
	return compact("(", ")", lines)
}

// flagged returns the word and a space if set is true, and otherwise nothing.
func flagged(set bool, word string) string {
	if set {
		return word + " "
	}
	return ""
}

func (tb *table) field(f *plan.Field) string {
	text := quote(f.Key) + " "
	if f.Forbidden {
		return text + "forbidden"
	}
	if f.Fill != "" {
		text += "default " + quote(f.Fill) + " " + flagged(f.Required, "required")
	} else {
		text += flagged(!f.Required, "optional")
	}
	text += flagged(f.Secret, "secret") + flagged(f.DropInvalid, "dropInvalid") + flagged(f.Conditional, "conditional")
	text += flagged(f.RequiredIn == model.Received, "requiredInRequest") + flagged(f.RequiredIn == model.Sent, "requiredInResponse") + flagged(f.WriteOnly, "writeOnly")
	if f.When != nil {
		text += "when " + tb.rule(f.When) + " "
	}
	if f.Alias != "" {
		return text + "fixed " + scalarTerm(f.Ref.Type.Value) + " also " + quote(f.Alias)
	}
	if f.Fixed {
		return text + "fixed " + scalarTerm(f.Ref.Type.Value)
	}
	return text + tb.ref(f.Ref)
}

func (tb *table) group(g *plan.Group) string {
	text := "others "
	if g.Pattern != nil {
		text = "matching " + tb.pattern(g.Pattern) + " "
	}
	if text += flagged(g.Tolerated, "tolerated") + flagged(g.Secret, "secret"); g.Names != nil {
		text += "names" + tb.conditions(g.Names) + " "
	}
	if g.Forbidden {
		return text + "forbidden"
	}
	return text + tb.ref(g.Ref)
}

func (tb *table) bound(t *plan.Type) string {
	b := t.Binding
	word := [...]string{
		plan.ViaMarshalers: "marshaledText", plan.ViaTime: "time", plan.ViaBase64: "base64", plan.ViaBase64URL: "base64url",
		plan.ViaDigits: "digits", plan.ViaNumberOrDigits: "numberOrDigits", plan.ViaCodec: "",
	}[b.Via]
	switch b.Via {
	case plan.ViaCodec:
		addOnce(&tb.imports, b)
		return "imported"
	case plan.ViaMarshalers:
		if tb.marshalers = true; t.Wire.Form == plan.Opaque {
			word = "marshaledValue"
		}
	}
	return word + " " + tb.body(t.Wire)
}
