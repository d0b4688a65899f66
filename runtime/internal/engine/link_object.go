package engine

import (
	"reflect"

	"github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/json"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// structOf links the rest of `struct {...}` or `tuple(conditions) {...}`. Its lines take the Go fields in order.
func (l *linker) structOf(n *node, isTuple bool, text *line) {
	o := new(object)
	n.op, n.kinds, n.object = opStruct, syntax.Object, o
	lines := text.takeBlock()
	if isTuple {
		n.op, n.kinds = opTuple, syntax.Array
		l.conditions(n, lines)
		lines = text.takeBlock()
	}
	taken := 0
	nextField := func() reflect.StructField {
		if taken++; taken > n.goType.NumField() {
			l.failf("%s has too few fields", n.goType)
			return reflect.StructField{Type: reflect.TypeFor[struct{}]()}
		}
		return n.goType.Field(taken - 1)
	}
	for _, text := range lines {
		switch first := text.peek(); {
		case first.kind == quotedText:
			f := l.field(&text, nextField)
			if isTuple && f.secret {
				held := f.node
				f.node = newNode(opSecret, held.goType)
				f.node.elem = held
			}
			o.fields = append(o.fields, f)
		case isTuple && text.takeWord("rest"):
			rest := nextField()
			if o.rest = (&field{offset: rest.Offset, node: l.typeOf(&text, rest.Type)}); o.rest.node.op != opList {
				l.failf("the rest of a tuple is no list")
			}
		default:
			o.groups = append(o.groups, l.group(&text, nextField))
		}
		if len(text) > 0 {
			l.failf("%q is not expected", text[0].raw)
		}
	}
	if taken < n.goType.NumField() {
		l.failf("%s has too many fields", n.goType)
	}
	if l.err == nil && !isTuple {
		l.prepareKeys(n)
	}
}

// mapOf links the rest of `map {GROUP}`.
func (l *linker) mapOf(n *node, lines []line) {
	if len(lines) != 1 {
		l.failf("a map has one group")
		return
	}
	whole := func() reflect.StructField { return reflect.StructField{Type: n.goType} }
	n.op, n.kinds, n.object = opMap, syntax.Object, &object{groups: []group{l.group(&lines[0], whole)}}
	if n.object.groups[0].node == nil {
		l.failf("a map forbids its keys")
	} else if l.err == nil {
		l.prepareKeys(n)
	}
}

// field links `"KEY" FLAGS TYPE`.
func (l *linker) field(text *line, next func() reflect.StructField) field {
	f := field{key: text.take().text, required: [3]bool{true, true, true}}
	for l.fieldFlag(&f, text) {
	}
	switch {
	case text.takeWord("forbidden"):
		f.op, f.fixed, f.forbidden, f.optional, f.required = opSpecial, true, true, false, [3]bool{}
		f.node = newNode(opOpaque, opaqueType)
		return f
	case text.takeWord("fixed"):
		f.op, f.fixed, f.optional = opFixed, true, false
		f.node = newNode(opConstant, reflect.TypeFor[struct{}]())
		f.node.constant = l.constant(text.take())
		if f.node.kinds = f.node.constant.kinds(); text.takeWord("also") {
			f.node.constant.alias = l.constant(text.take()).tag
		}
		return f
	}
	goField := next()
	f.goType, f.goName, f.offset = goField.Type, goField.Name, goField.Offset
	held := goField.Type
	switch {
	case !f.optional:
	case isHolder(held, "Maybe") && text.takeWord("nullable"):
		f.maybe, f.present, f.null, held = true, f.offset+held.Field(1).Offset, f.offset+held.Field(2).Offset, held.Field(0).Type
	case isHolder(held, "Optional"):
		f.present, held = f.offset+held.Field(1).Offset, held.Field(0).Type
	default:
		l.failf("the field %s is not optional", f.goName)
	}
	if f.node = l.typeOf(text, held); f.fallback != "" && held.Kind() != reflect.String {
		l.failf("the field %s is no string", f.goName)
	}
	if f.op = f.node.op; f.secret || f.writeOnly || f.conditional || f.fallback != "" || (f.optional && f.required != [3]bool{}) {
		f.op = opSpecial
	}
	return f
}

// fieldFlag takes a flag, and reports whether there was one.
func (l *linker) fieldFlag(f *field, text *line) bool {
	switch {
	case text.takeWord("optional"):
		f.optional, f.required = true, [3]bool{}
	case text.takeWord("required"):
		f.required = [3]bool{true, true, true}
	case text.takeWord("requiredInRequest"):
		f.required[Request] = true
	case text.takeWord("requiredInResponse"):
		f.required[Response] = true
	case text.takeWord("writeOnly"):
		f.writeOnly, f.required[Response] = true, false
	case text.takeWord("secret"):
		f.secret = true
	case text.takeWord("dropInvalid"):
		f.dropInvalid = true
	case text.takeWord("conditional"):
		f.conditional = true
	case text.takeWord("when"):
		f.condition = l.rule(text.take())
	case text.takeWord("default"):
		f.fallback, f.required = text.take().text, [3]bool{}
	default:
		return false
	}
	return true
}

// group links `others FLAGS TYPE` or `matching "PATTERN" FLAGS TYPE`.
func (l *linker) group(text *line, next func() reflect.StructField) (g group) {
	if text.takeWord("matching") {
		g.pattern = l.pattern(text.take())
	} else if !text.takeWord("others") {
		l.failf("%q starts no field", text.peek().raw)
	}
	g.tolerated, g.secret = text.takeWord("tolerated"), text.takeWord("secret")
	if text.takeWord("names") {
		names := newNode(opText, reflect.TypeFor[string]())
		l.conditions(names, text.takeBlock())
		g.names = names.enum
	}
	if text.takeWord("forbidden") {
		return g
	}
	goField := next()
	if goField.Type.Kind() != reflect.Map || goField.Type.Key() != reflect.TypeFor[string]() {
		l.failf("%s is no map", goField.Type)
		return g
	}
	g.mapType, g.goName, g.offset = goField.Type, goField.Name, goField.Offset
	g.values = keyFor(reflect.SliceOf(g.mapType.Elem()), true)
	g.node = l.typeOf(text, g.mapType.Elem())
	return g
}

// prepareKeys makes the forms of an object's keys that are compared and written.
func (l *linker) prepareKeys(n *node) {
	var (
		o                  = n.object
		names              []string
		jsonKeys, cborKeys []syntax.Key
	)
	for i := range o.fields {
		f := &o.fields[i]
		f.jsonKey, f.cborKey = json.KeyText(f.key), string(cbor.AppendText(nil, f.key))
		key := syntax.Key{Name: f.key, Required: f.required[EitherWay]}
		jsonKey, cborKey := key, key
		switch c := f.node.constant; {
		case f.op == opFixed && (f.writeOnly || i >= syntax.MaskedKeys || c.kind&syntax.Numeric != 0): // a number has many spellings
			f.op = opSpecial
		case f.op == opFixed:
			jsonKey.Constant, cborKey.Constant = c.json, c.cbor
			f.jsonKey, f.cborKey = f.jsonKey+c.json+",", f.cborKey+c.cbor
		}
		for direction, required := range f.required {
			if required || f.fallback != "" {
				o.wanted[direction] |= 1 << uint(i)
			}
		}
		if f.conditional && (len(o.groups) == 0 || !o.groups[0].takesAnything()) {
			l.failf("a conditional field has no map for other values")
		}
		if f.conditional || i >= syntax.MaskedKeys {
			n.op, f.op = opRareStruct, opSpecial
		}
		names, jsonKeys, cborKeys = append(names, f.key), append(jsonKeys, jsonKey), append(cborKeys, cborKey)
	}
	o.index, o.jsonSteps = syntax.NewIndex(names), jsonSteps(o.fields)
	o.jsonKeys, o.cborKeys = json.NewKeys(jsonKeys, &o.index), cbor.NewKeys(cborKeys, &o.index)
	o.extra = len(o.groups) == 1 && o.groups[0].takesAnything() && !o.groups[0].tolerated && !o.groups[0].secret
}

// jsonSteps joins each run of fixed keys to the key after it, where that is always written.
func jsonSteps(fields []field) (steps []jsonStep) {
	fixed := ""
	for i := range fields {
		f := &fields[i]
		if f.op == opFixed && i+1 < len(fields) && !fields[i+1].optional && fields[i+1].op != opSpecial {
			fixed += f.jsonKey
			continue
		}
		lead := &jsonLead{json.NewLead(fixed + f.jsonKey), f.node, f}
		steps, fixed = append(steps, jsonStep{f.op, f.optional && f.op != opSpecial, f.maybe, f.present, f.offset, lead}), ""
	}
	return steps
}

// takesAnything reports whether g is a map of any keys to any values.
func (g *group) takesAnything() bool {
	return g.pattern == nil && g.names == nil && g.node != nil && g.node.op == opOpaque
}
