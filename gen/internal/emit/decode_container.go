package emit

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

// decodeArray reads a slice or a tuple.
func (f *function) decodeArray(v operand, t *plan.Type) []jen.Code {
	if f.isJSON() {
		return f.decodeUncounted(v, t)
	}
	items := f.fresh("items")
	code := append([]jen.Code{items().Op(":=").Add(dec("Array"))}, f.tests(items.dot("Left"), t, decoder)...)
	for _, field := range t.Fields {
		code = append(code, jen.If(dec("Next", items.address())).Block(f.decodeField(v, t, field)...))
	}
	if t.Elem.Type != nil {
		list, era, i := f.fresh("list"), f.fresh("era"), f.fresh("i")
		element := f.decode(list.index(i), t.Elem)
		if t.SkipInvalid {
			element = f.dropping(element, skip(list, i)...)
		}
		elements := []jen.Code{
			jen.List(list(), era()).Op(":=").Qual(implPath, "Elements").Types(goType(t.Elem)).Call(jen.Id("d"), items()),
			jen.For(i().Op(":=").Lit(0), dec("Next", items.address()), i().Op("++")).Block(element...),
			elementsOf(v, t)().Op("=").Qual(implPath, "Settle").Call(jen.Id("d"), list(), era()),
		}
		if t.Form == plan.Tuple {
			elements = []jen.Code{jen.If(items().Dot("Left").Op(">").Lit(0)).Block(elements...)}
		}
		code = append(code, elements...)
	}
	if code = append(code, dec("End", items())); t.SkipInvalid { // what is kept must be enough too
		code = append(code, f.tests(func() *jen.Statement { return jen.Len(v()) }, t, decoder)...)
	}
	return code
}

// decodeUncounted reads an array of JSON, whose length is known only at its end.
func (f *function) decodeUncounted(v operand, t *plan.Type) []jen.Code {
	if method := f.listMethod(t); method != "" {
		length := func() *jen.Statement { return jen.Len(v()) }
		return append([]jen.Code{v().Op("=").Add(f.read(method))}, f.tests(length, t, decoder)...)
	}
	items := f.fresh("items")
	code := []jen.Code{items().Op(":=").Add(f.read("Array"))}
	for _, field := range t.Fields {
		code = append(code, jen.If(f.read("More", items.address())).Block(f.decodeField(v, t, field)...))
	}
	if t.Elem.Type == nil {
		code = append(code, f.read("EndArray", items.address()))
	} else {
		list, i := elementsOf(v, t), f.fresh("i")
		next := jen.Qual(implPath, "Element").Call(jen.Id("r"), items.address(), list.address())
		code = append(code, jen.For(i().Op(":=").Lit(0), next, i().Op("++")).Block(f.decode(list.index(i), t.Elem)...))
	}
	return append(code, f.tests(items.dot("Len"), t, decoder)...)
}

// decodeStruct leaves keys that are repeated, missing or unknown to the runtime, which has the struct's table.
func (f *function) decodeStruct(v operand, t *plan.Type) []jen.Code {
	var cases, body []jen.Code
	fields := f.fresh("fields")
	for i, field := range t.Fields {
		if !inTable(field) {
			about := jen.Comment("// " + strconv.Quote(field.Key))
			body = slices.Concat([]jen.Code{about}, f.decodeField(v, t, field), f.goOn(fields, t, i+1))
			cases = append(cases, jen.Case(jen.Lit(i)).Block(body...))
		}
	}
	begin, next, key := jen.Var().Add(fields()).Qual(implPath, "Fields"), dec("Field", fields.address(), keysOf(t)), dec("OtherKey")
	if f.isJSON() {
		begin, next, key = fields().Op(":=").Add(f.read("Object", keysOf(t))), f.read("Next", fields.address()), fields().Dot("Key")
	}
	loop := f.decodeOthers(v, t, key)
	if len(cases) == 1 && loop == nil {
		loop = body
	} else if cases != nil {
		if loop != nil {
			cases = append(cases, jen.Default().Block(loop...))
		}
		loop = []jen.Code{jen.Switch(fields().Dot("Index")).Block(cases...)}
	}
	return []jen.Code{begin, jen.For(next).Block(loop...)}
}

// goOn leads from one case of a struct in CBOR straight to that of the field next, where its key follows.
// That is several times as fast as asking the table, and repays its cost to compile for a required key.
func (f *function) goOn(fields operand, t *plan.Type, next int) []jen.Code {
	const ahead, wordBits = 16, 64 // see Decoder.Ahead and Decoder.Unexpected
	if f.isJSON() || next >= min(len(t.Fields), wordBits) || !t.Fields[next].Required || t.Fields[next].Forbidden || inTable(t.Fields[next]) {
		return nil
	}
	key := plan.TextValue(t.Fields[next].Key)
	size := len(key.AppendCBOR(nil))
	if size > ahead {
		return nil
	}
	differs := jen.String().Call(dec("Ahead").Index(jen.Empty(), jen.Lit(size))).Op("!=").Op(`"` + escapedCBOR(key) + `"`)
	return []jen.Code{jen.If(differs.Op("||").Add(dec("Unexpected", fields.address(), jen.Lit(next), jen.Lit(size)))).Block(jen.Continue()), jen.Fallthrough()}
}

func (f *function) decodeMap(v operand, t *plan.Type) []jen.Code {
	if isPlainMap(t) {
		return []jen.Code{v().Op("=").Qual(implPath, [...]string{"ReadValues", "ReadJSONValues"}[f.format]).Call(f.receiver(decoder))}
	}
	entries := f.fresh("entries")
	begin, key, end := dec("Object"), dec("Keep", dec("Key")), dec("End", entries())
	if f.isJSON() {
		begin, key, end = f.read("Object", jen.Nil()), entries().Dot("Key"), jen.Null()
	}
	return []jen.Code{
		entries().Op(":=").Add(begin),
		jen.For(f.read("Next", entries.address())).Block(f.decodeOthers(v, t, key)...),
		end,
		jen.If(v().Op("==").Nil()).Block(v().Op("=").Add(goType(plan.Ref{Type: t})).Values(), f.allocated("EmptyMap")),
	}
}

// hasPlainExtra reports whether t is a struct that keeps all other keys, unchecked, in Extra. The runtime has the code for that.
func hasPlainExtra(t *plan.Type) bool {
	if t.Form != plan.Struct || len(t.Groups) != 1 || slices.ContainsFunc(t.Fields, isConditional) {
		return false
	}
	return t.Groups[0].Name == "Extra" && takesAnything(t.Groups[0])
}

// isPlainMap reports whether t is a map of any keys to unchecked opaque values, for which the runtime has the code too.
func isPlainMap(t *plan.Type) bool {
	return t.Form == plan.Map && t.Tests == nil && len(t.Groups) == 1 && takesAnything(t.Groups[0]) && !t.Groups[0].Tolerated
}

func takesAnything(g *plan.Group) bool {
	t := g.Ref.Type
	return g.Pattern == nil && g.Names == nil && !g.Forbidden && !g.Ref.Nullable && t.Form == plan.Opaque && t.Check == nil && goName(t) == ""
}

// toleratesKeys reports whether t is a closed struct that keeps unknown keys in Extra. Its table says so to the runtime.
func toleratesKeys(t *plan.Type) bool { return hasPlainExtra(t) && t.Groups[0].Tolerated }

// decodeOthers reads the value of a key that is no field, and which readKey gives.
func (f *function) decodeOthers(v operand, t *plan.Type, readKey jen.Code) []jen.Code {
	switch {
	case t.Groups == nil && t.Form == plan.Struct, toleratesKeys(t) && f.isJSON():
		return nil
	case hasPlainExtra(t) && f.isJSON():
		return []jen.Code{jen.Qual(implPath, "ReadExtra").Call(jen.Id("r"), readKey, v.dot("Extra").address())}
	case hasPlainExtra(t):
		return []jen.Code{jen.Qual(implPath, "DecodeExtra").Call(jen.Id("d"), v.dot("Extra").address())}
	}
	key := f.fresh("key")
	return slices.Concat([]jen.Code{key().Op(":=").Add(readKey)}, f.testName(key, t.Groups[0], decoder), f.decodeGroups(v, t, key))
}

// decodeGroups reads a value into the first group that takes key.
func (f *function) decodeGroups(v operand, t *plan.Type, key operand) []jen.Code {
	var cases []jen.Code
	rest := []jen.Code{f.refuse(decoder, "Unknown")}
	for _, g := range t.Groups {
		code := []jen.Code{f.refuse(decoder, "Reject", jen.Lit("key is not allowed"))}
		if !g.Forbidden {
			value := f.fresh("value")
			code = append(f.decodeNew(value, g.Ref), jen.Qual(implPath, "Put").Call(f.memory(), groupOf(v, t, g).address(), key(), value()))
		}
		if g.Tolerated {
			code = append([]jen.Code{f.refuse(decoder, "TolerateKey")}, code...)
		}
		if g.Pattern == nil {
			rest = code
		} else {
			cases = append(cases, jen.Case(f.read("Matches", jen.Id(f.patterns[g.Pattern]), key())).Block(code...))
		}
	}
	if cases == nil {
		return rest
	}
	return []jen.Code{jen.Switch().Block(append(cases, jen.Default().Block(rest...))...)}
}

func groupOf(v operand, t *plan.Type, g *plan.Group) operand {
	if t.Form == plan.Map {
		return v
	}
	return v.dot(g.Name)
}
