package emit

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/wire"
)

// read calls a method of the reader.
func read(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("r").Dot(method).Call(args...)
}

func readerInput() jen.Code { return local("r").dot("Input").address() }

// decode reads the next value into v, which holds its zero value.
func (f *function) decode(v operand, r plan.Ref) []jen.Code {
	t := r.Type
	switch {
	case r.Nullable:
		r.Nullable = false
		return []jen.Code{jen.If(jen.Op("!").Add(read("Null"))).Block(append([]jen.Code{v.dot("Valid").set(jen.True())}, f.decode(v.dot("Value"), r)...)...)}
	case r.Pointer:
		return append([]jen.Code{v.set(allocate(t))}, f.decode(v.pointee(), plan.Ref{Type: t})...)
	case t.Name == "":
		return f.decodeBody(v, t)
	case t.Inlined:
		return []jen.Code{f.decoderName(t).Call(jen.Id("r"), v.address())}
	}
	return []jen.Code{v.set(f.fromImpl("Decode", "").Types(goType(r)).Call(jen.Id("r"), address(t.Table())))}
}

func allocate(t *plan.Type) jen.Code {
	return jen.Qual(implPath, "New").Types(jen.Id(t.Name)).Call(readerInput())
}

func (f *function) decodeBody(v operand, t *plan.Type) []jen.Code {
	switch t.Form {
	case plan.Opaque:
		return []jen.Code{v.set(f.fromImpl("", "Value").Call(jen.Id("r")))}
	case plan.Null, plan.Unit:
		return []jen.Code{decodeFixed(t)}
	case plan.Slice:
		return f.decodeSlice(v, t)
	case plan.Struct, plan.Map:
		return f.decodeObject(v, t)
	case plan.Union:
		return f.dispatch(v, t.Dispatch)
	}
	if constants := f.constantsOf(t); constants != nil { // choosing one spares a copy of the text
		return []jen.Code{jen.Switch(read("Key")).BlockFunc(func(g *jen.Group) {
			for _, c := range constants {
				g.Case(literal(c.Value)).Block(v.set(jen.Id(c.Name)))
			}
			g.Default().Block(giveUp("r"))
		})}
	}
	value := read(scalarMethods[t.Form])
	if goName(t) != "" {
		value = jen.Id(goName(t)).Call(value)
	}
	return append([]jen.Code{v.set(value)}, f.tests(v, t, "r")...)
}

// decodeFixed reads a value that can be only one.
func decodeFixed(t *plan.Type) jen.Code {
	if t.Form == plan.Null {
		return jen.If(jen.Op("!").Add(read("Null"))).Block(giveUp("r"))
	}
	method := scalarMethods[t.Scalar()]
	if t.Scalar() == plan.String {
		method = "Key"
	}
	return jen.If(differs(read(method), t.Value)).Block(giveUp("r"))
}

func (f *function) decodeSlice(v operand, t *plan.Type) []jen.Code {
	var code []jen.Code
	if elem := t.Elem.Type; f.isJSON() && t.Elem == (plan.Ref{Type: elem}) && goName(elem) == "" && elem.Tests == nil && (elem.Form == plan.Int || elem.Form == plan.Float || elem.Form == plan.String) {
		code = []jen.Code{v.set(read(scalarMethods[elem.Form] + "s"))}
	} else if f.isJSON() {
		list, element := f.fresh("list"), f.fresh("element")
		next := func() jen.Code { return list.dot("Next").value().Call(jen.Id("r")) }
		code = []jen.Code{
			jen.Var().Add(list.value()).Qual(implPath, "List").Types(goType(t.Elem)),
			jen.For(element.value().Op(":=").Add(next()), element.value().Op("!=").Nil(), element.set(next())).Block(f.decode(element.pointee(), t.Elem)...),
			v.set(list.dot("End").value().Call(jen.Id("r"))),
		}
	} else {
		i := f.fresh("i")
		more := i.value().Op("<").Len(v.value()).Op("&&").Op("!").Id("r").Dot("Failed")
		code = []jen.Code{
			v.set(jen.Qual(implPath, "Elements").Types(goType(t.Elem)).Call(jen.Id("r"))),
			jen.For(i.value().Op(":=").Lit(0), more, i.value().Op("++")).Block(f.decode(v.index(i), t.Elem)...),
			read("Leave"),
		}
	}
	return append(code, f.tests(lengthOf(v), t, "r")...)
}

// decodeObject reads a struct or a map. The reader finds the keys, and passes over those with constants.
func (f *function) decodeObject(v operand, t *plan.Type) []jen.Code {
	if f.isJSON() && t.Form == plan.Map && t.Groups[0].TakesAnything() {
		return []jen.Code{v.set(jen.Qual(implPath, "JSONValues").Call(jen.Id("r")))}
	}
	fields := f.fresh("fields")
	code := []jen.Code{jen.Var().Add(fields.value()).Add(f.fromImpl("", "Fields"))}
	keep := func(m operand) jen.Code {
		return jen.Qual(implPath, "Put").Call(readerInput(), m.address(), read("OtherKey", fields.address()), f.fromImpl("", "Value").Call(jen.Id("r")))
	}
	if t.Form == plan.Map {
		entry := []jen.Code{keep(v)}
		if g := t.Groups[0]; !g.TakesAnything() {
			key, value := f.fresh("key"), f.fresh("value")
			entry = slices.Concat([]jen.Code{key.value().Op(":=").Add(read("OtherKey", fields.address())), jen.Var().Add(value.value(), goType(g.Ref))},
				f.decode(value, g.Ref), []jen.Code{jen.Qual(implPath, "Put").Call(readerInput(), v.address(), key.value(), value.value())})
		}
		return append(code, jen.For(read("Entry", fields.address())).Block(entry...),
			jen.If(v.value().Op("==").Nil()).Block(v.set(goType(plan.Ref{Type: t}).Values())))
	}
	var (
		cases    []jen.Code
		required uint64
	)
	for i, field := range t.Fields {
		if field.Required {
			required |= 1 << i
		} else if field.Fill != "" {
			code = append(code, v.dot(field.Name).set(jen.Lit(field.Fill)))
		}
		if !readerPasses(field) {
			about := jen.Comment("// " + strconv.Quote(field.Key))
			cases = append(cases, jen.Case(jen.Lit(i)).Block(slices.Concat([]jen.Code{about}, f.decodeField(v, field), f.goOn(fields, t, i+1))...))
		}
	}
	if t.Groups != nil && !t.Groups[0].Tolerated {
		cases = append(cases, jen.Case(jen.Lit(-1)).Block(keep(v.dot(t.Groups[0].Name))))
	}
	keys := f.fresh("keys")
	step := giveUp("r")
	if cases != nil {
		step = jen.Switch(fields.dot("Index").value()).Block(append(cases, jen.Default().Block(step))...)
	}
	code = append(code, jen.For(keys.value().Op(":=").Id(t.Table()).Dot(string(f.format)+"Keys").Call(), read("Field", fields.address(), keys.value()), jen.Empty()).
		Block(step))
	if mask := fmt.Sprintf("%#b", required); required != 0 {
		code = append(code, jen.If(fields.dot("Seen").value().Op("&").Op(mask).Op("!=").Op(mask)).Block(giveUp("r")))
	}
	return code
}

// readerPasses reports whether the reader passes over a field's one value by itself.
func readerPasses(field *plan.Field) bool {
	return field.Fixed && field.Ref.Type.Value.Kind() != wire.KindNumber
}

func (f *function) decodeField(owner operand, field *plan.Field) []jen.Code {
	v, r := owner.dot(field.Name), field.Ref
	switch {
	case field.Fixed:
		return []jen.Code{decodeFixed(r.Type)}
	case field.Always():
		return f.decode(v, r)
	}
	r.Nullable = false
	code := append([]jen.Code{v.dot("Present").set(jen.True())}, f.decode(v.dot("Value"), r)...)
	if field.Flat {
		return []jen.Code{jen.If(read("Null")).Block(v.dot("Null").set(jen.True())).Else().Block(code...)}
	}
	return code
}

// goOn leads from one case of a struct in CBOR straight to that of the field next, where its key follows.
// That is several times as fast as asking the reader, and repays its cost to compile for a required key.
func (f *function) goOn(fields operand, t *plan.Type, next int) []jen.Code {
	const ahead = 16 // see Reader.Ahead and Reader.Unexpected
	if f.isJSON() || next >= len(t.Fields) || !t.Fields[next].Required || readerPasses(t.Fields[next]) {
		return nil
	}
	key := plan.TextValue(t.Fields[next].Key)
	size := len(key.AppendCBOR(nil))
	if size > ahead {
		return nil
	}
	differs := jen.String().Call(read("Ahead").Index(jen.Empty(), jen.Lit(size))).Op("!=").Op(`"` + escapedCBOR(key) + `"`)
	return []jen.Code{jen.If(differs.Op("||").Add(read("Unexpected", fields.address(), jen.Lit(next), jen.Lit(size)))).Block(jen.Continue()), jen.Fallthrough()}
}

// dispatch sets the union v to the variant that d leads to.
func (f *function) dispatch(v operand, d *plan.Decision) []jen.Code {
	var look jen.Code
	switch d.By {
	case plan.ByTrial:
		return f.decodeVariant(v, d.Members[0])
	case plan.ByKey:
		return []jen.Code{jen.If(read("Has", jen.Lit(d.Key))).Block(f.dispatch(v, d.Cases[0].Then)...).Else().Block(f.dispatch(v, d.Else)...)}
	case plan.ByKind:
		look = read("Kind")
	case plan.ByValue:
		look = read("Scalar")
	case plan.ByFirstKey:
		look = read("FirstKey")
	case plan.ByTag:
		if look = read("Tag", jen.Lit(d.Key)); !f.isJSON() && d.MayGuess() {
			look = read("GuessTag", jen.Lit(d.Key))
		}
	}
	var cases []jen.Code
	for _, c := range d.Cases {
		values := singleKinds(c.Kinds)
		for _, v := range c.Values {
			values = append(values, tagLiteral(v))
		}
		cases = append(cases, caseOf(values).Block(f.dispatch(v, c.Then)...))
	}
	if d.Absent != nil {
		cases = append(cases, jen.Case(jen.Qual(implPath, "TagAbsent")).Block(f.dispatch(v, d.Absent)...))
	}
	otherwise := []jen.Code{giveUp("r")}
	if d.Else != nil {
		otherwise = f.dispatch(v, d.Else)
	}
	return []jen.Code{jen.Switch(look).Block(append(cases, jen.Default().Block(otherwise...))...)}
}

func (f *function) decodeVariant(v operand, t *plan.Type) []jen.Code {
	variant := local("variant")
	if t.ByValue || t.Form == plan.Union {
		return slices.Concat([]jen.Code{jen.Var().Id("variant").Id(t.Name)}, f.decode(variant, plan.Ref{Type: t}), []jen.Code{v.set(variant.value())})
	}
	return slices.Concat([]jen.Code{variant.value().Op(":=").Add(allocate(t))}, f.decode(variant.pointee(), plan.Ref{Type: t}), []jen.Code{v.set(variant.value())})
}
