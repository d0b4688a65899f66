package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/wire"
)

// goType spells the Go type of a use.
func goType(r plan.Ref) *jen.Statement {
	t := jen.Id(goName(r.Type))
	if goName(r.Type) == "" {
		t = underlying(r.Type)
	}
	if r.Pointer {
		t = jen.Op("*").Add(t)
	}
	if r.Nullable {
		t = jen.Qual(wirePath, "Nullable").Types(t)
	}
	return t
}

// goName is the name of t's Go type, or empty where that is spelled out.
func goName(t *plan.Type) string {
	if t.Narrows != nil {
		return t.Narrows.Name
	}
	return t.Name
}

func underlying(t *plan.Type) *jen.Statement {
	switch {
	case t.Sized != "":
		return jen.Id(t.Sized)
	case t.Reuses != nil:
		return jen.Id(t.Reuses.Name)
	}
	switch t.Form {
	case plan.Bound:
		return boundType(t.Binding)
	case plan.Null:
		return jen.Qual(wirePath, "Null")
	case plan.Bool:
		return jen.Bool()
	case plan.Int:
		return jen.Int64()
	case plan.Uint:
		return jen.Uint64()
	case plan.Float:
		return jen.Float64()
	case plan.String:
		return jen.String()
	case plan.Slice:
		return jen.Index().Add(goType(t.Elem))
	case plan.Map:
		return mapOf(mapGroup(t).Ref)
	case plan.Struct, plan.Tuple:
		return jen.Struct(structFields(t)...)
	case plan.Unit:
		return jen.Struct()
	case plan.Box:
		return jen.Struct(jen.Id("Value").Add(goType(t.Boxed())))
	case plan.Union:
		return jen.InterfaceFunc(func(g *jen.Group) {
			for _, outer := range t.Unions {
				g.Id(outer.Name)
			}
			g.Id("is" + t.Name).Params()
		})
	}
	return jen.Qual(wirePath, "Value")
}

func mapGroup(t *plan.Type) *plan.Group { return t.Groups[0] }

func mapOf(r plan.Ref) *jen.Statement { return jen.Map(jen.String()).Add(goType(r)) }

// fieldType spells the Go type of a field, which also says whether its key is there.
func fieldType(f *plan.Field) *jen.Statement {
	value := aliased(f.Ref, f.TypeAlias)
	switch {
	case f.Flat:
		value.Nullable = false
		return jen.Qual(wirePath, "Maybe").Types(goType(value))
	case !f.Always():
		return jen.Qual(wirePath, "Optional").Types(goType(value))
	}
	return goType(value)
}

// aliased returns a copy of r in which the declared type that r is or holds has the name alias, unless that is empty.
func aliased(r plan.Ref, alias string) plan.Ref {
	if alias == "" {
		return r
	}
	t := *r.Type
	switch r.Type = &t; {
	case t.Declared:
		t.Name = alias
	case t.Form == plan.Map:
		t.Groups = []*plan.Group{{Ref: aliased(mapGroup(&t).Ref, alias)}}
	default:
		t.Elem = aliased(t.Elem, alias)
	}
	return r
}

// present is the condition that the key of v, an optional field, is there.
func present(v operand, f *plan.Field) *jen.Statement {
	if f.Flat {
		return v.dot("Present").value().Op("||").Add(v.dot("Null").value())
	}
	return v.dot("Present").value()
}

func boundType(b *plan.Binding) *jen.Statement {
	if b.Path == "" {
		return jen.Id(b.Prefix + b.Name)
	}
	if b.Prefix == "" {
		return jen.Qual(b.Path, b.Name)
	}
	return jen.Op(b.Prefix).Qual(b.Path, b.Name)
}

// held spells a variant as its unions hold it.
func held(t *plan.Type) *jen.Statement {
	if t.ByValue {
		return jen.Id(t.Name)
	}
	return jen.Op("*").Id(t.Name)
}

func structFields(t *plan.Type) []jen.Code {
	var fields []jen.Code
	for _, f := range t.Fields {
		if f.Name == "" {
			continue
		}
		paragraphs := append([]string{f.Doc.Description}, notes(f.Doc)...)
		if t.Form == plan.Struct && f.Tags["json"] == "" {
			paragraphs = append([]string{fmt.Sprintf("%s has the key %q.", f.Name, f.Key)}, paragraphs...)
		}
		if f.Fill != "" {
			paragraphs = []string{f.Doc.Description, fmt.Sprintf("Where it is empty, %q is written.", f.Fill)}
		} else if f.Ref.Type.Name == "" && f.Ref.Type.HasOneValue() && f.Ref.Type.Form != plan.Null {
			paragraphs = append(paragraphs, "Its value must be "+f.Ref.Type.Value.String()+".")
		}
		fields = append(fields, comment(paragraphs...).Id(f.Name).Add(fieldType(f)).Tag(f.Tags))
	}
	for _, g := range t.Groups {
		if g.Forbidden {
			continue
		}
		text := g.Name + " holds the other keys, which are written last and in sorted order."
		if g.Tolerated {
			text = g.Name + " holds the keys that the schema refuses, as a newer peer may send. They are written only under [wire.Forward]."
		} else if g.Pattern != nil {
			text = fmt.Sprintf("%s holds the other keys that match %s", g.Name, g.Pattern.Source)
		}
		fields = append(fields, comment(text).Id(g.Name).Add(mapOf(g.Ref)).Tag(g.Tags))
	}
	if t.Elem.Type != nil {
		fields = append(fields, comment("Rest holds the elements after those above.").Id("Rest").Index().Add(goType(t.Elem)))
	}
	return fields
}

// declaration is what a user reads of d.
func (e *emitter) declaration(d *plan.Decl) (decls []jen.Code) {
	switch t := d.Ref.Type; d.Role {
	case plan.Uses:
		return nil
	case plan.Declares:
		decls = append(decls, describe(d).Const().Id(d.Name).Op("=").Add(literal(t.Value)))
	case plan.Aliases:
		decls = append(decls, describe(d).Type().Id(d.Name).Op("=").Add(goType(d.Ref)))
	case plan.Defines:
		decls = append(decls, describe(d, wireNotes(d)...).Type().Id(d.Name).Add(underlying(t)))
		if t.Form != plan.Union && t.Unions != nil {
			decls = append(decls, markers(t))
		}
	}
	if len(d.Constants) > 0 {
		decls = append(decls, constants(d))
	}
	if d.Match != "" {
		decls = append(decls, match(d))
	}
	return decls
}

// unknownVariant declares a union's variant for unknown tags.
func unknownVariant(union *plan.Type) []jen.Code {
	t := union.Unknown
	return []jen.Code{
		comment(t.Name+" is a ["+union.Name+"] with a tag that the schema does not have, as a newer peer may send.",
			"It is encoded only under [wire.Forward].").Type().Id(t.Name).Struct(
			comment("Tag is the tag's text, or a number's digits.").Id("Tag").String(),
			comment("Value is all that came, with the tag. It alone is forwarded.").Id("Value").Qual(wirePath, "Value"),
		),
		markers(t),
	}
}

// wireNotes says what a type's Go form does not show.
func wireNotes(d *plan.Decl) []string {
	var (
		t            = d.Ref.Type
		notes, fixed []string
	)
	for _, f := range t.Fields {
		if f.Fixed && t.Form == plan.Tuple {
			fixed = append(fixed, fmt.Sprintf("%s at index %s", f.Ref.Type.Value, f.Key))
		} else if f.Fixed {
			fixed = append(fixed, fmt.Sprintf("%q: %s", f.Key, f.Ref.Type.Value))
		}
	}
	switch {
	case t.Form == plan.Union:
		list := "Its variants are:"
		for _, member := range t.Members {
			if list += "\n  - "; member.Form != plan.Union && !member.ByValue {
				list += "*"
			}
			list += "[" + member.Name + "]"
		}
		notes = append(notes, list)
	case t.Form == plan.Unit:
		notes = append(notes, "On the wire it is "+t.Value.String()+".")
	case t.Form == plan.Box && t.Binding == nil:
		notes = append(notes, "It holds "+t.Kinds.String()+".")
	case t.Form == plan.Tuple && fixed == nil:
		notes = append(notes, "On the wire it is an array.")
	case t.Form == plan.Tuple:
		notes = append(notes, "On the wire it is an array that also has "+strings.Join(fixed, ", ")+".")
	case fixed != nil:
		notes = append(notes, "On the wire it also has "+strings.Join(fixed, ", ")+".")
	}
	if t.Reuses != nil {
		notes = append(notes, "It has the fields of ["+t.Reuses.Name+"], and converts to and from that.")
	}
	if d.Ref.Nullable {
		notes = append(notes, "The schema also allows null, so fields and codecs hold it in a wire.Nullable.")
	}
	return notes
}

func markers(t *plan.Type) jen.Code {
	s := jen.Null()
	for i, union := range t.Unions {
		if i > 0 {
			s.Line()
		}
		s.Func().Params(held(t)).Id("is" + union.Name).Params().Block()
	}
	return s
}

func constants(d *plan.Decl) jen.Code {
	heading := "The values of " + d.Name + "."
	if !d.Ref.Type.IsClosed() || d.Known {
		heading = "The known values of " + d.Name + ", which may have others."
	}
	return comment(heading).Const().DefsFunc(func(g *jen.Group) {
		for _, c := range d.Constants {
			g.Add(comment(append([]string{c.Doc.Description}, notes(c.Doc)...)...).Id(c.Name).Id(d.Name).Op("=").Add(literal(c.Value)))
		}
	})
}

func match(d *plan.Decl) jen.Code {
	t := d.Ref.Type
	params, cases := []jen.Code{jen.Id("v").Id(d.Name)}, []jen.Code(nil)
	for _, leaf := range t.Leaves {
		params = append(params, jen.Id("on"+leaf.Name).Func().Params(held(leaf)).Id("result"))
		cases = append(cases, jen.Case(held(leaf)).Block(jen.Return(jen.Id("on"+leaf.Name).Call(jen.Id("v")))))
		if leaf.ByValue {
			cases = append(cases, jen.Case(jen.Op("*").Id(leaf.Name)).Block(
				jen.If(jen.Id("v").Op("!=").Nil()).Block(jen.Return(jen.Id("on"+leaf.Name).Call(jen.Op("*").Id("v"))))))
		}
	}
	return comment(d.Match+" calls the function for v's variant, and panics where v is nil. "+
		"Unlike a type switch, a call of it stops compiling when the schema gains a variant.").
		Func().Id(d.Match).Types(jen.Id("result").Any()).Custom(lines("(", ")"), params...).Id("result").Block(
		jen.Switch(jen.Id("v").Op(":=").Id("v").Assert(jen.Type())).Block(cases...),
		jen.Panic(jen.Lit(d.Match+": the "+d.Name+" is nil")),
	)
}

// lines puts each item of a list on its own line.
func lines(opener, closer string) jen.Options {
	return jen.Options{Open: opener, Close: closer, Separator: ",", Multi: true}
}

// literal spells a scalar. The JSON of a boolean or a number is Go as it stands.
func literal(v wire.Value) *jen.Statement {
	if text, ok := v.Text(); ok {
		return jen.Lit(text)
	}
	return jen.Op(v.String())
}
