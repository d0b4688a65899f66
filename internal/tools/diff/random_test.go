package diff

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
)

type object = map[string]any

// A dice makes schemas and values from one small vocabulary, so that they often meet.
type dice struct{ *rand.Rand }

func one[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) key() string { return one(d, "a", "b", "c", "x1", "kind") }

func (d dice) pattern() string {
	return one(d, "^a", "b$", "^[ab]*$", `\d`, "^x", "^..$", "^(ab)+$", "^$", `^(?!a).`, `a(?=b)`, `\bb`)
}

func (d dice) value(depth int) any {
	switch d.IntN(4 + 3*min(depth, 1)) {
	case 0:
		return one[any](d, nil, true, false)
	case 1, 2:
		return one[any](d, "", "a", "b", "ab", "ba", "abab", "x1", "1", "é", "a b")
	case 3:
		return one[any](d, 0, 1, 2, 3, 4, 6, -1, 0.5, 1.5, 2.25)
	case 4:
		list := []any{}
		for range d.IntN(4) {
			list = append(list, d.value(depth-1))
		}
		return list
	}
	o := object{}
	for range d.IntN(4) {
		o[d.key()] = d.value(depth - 1)
	}
	return o
}

// schema refers to a definition only below a child, where that cannot make a loop in place.
func (d dice) schema(depth int, child bool) any {
	switch n := d.IntN(14); {
	case n == 0:
		return d.IntN(4) > 0
	case n < 3 && child:
		return object{"$ref": one(d, "#/$defs/A", "#/$defs/B")}
	}
	o, family := object{}, d.IntN(6)
	if family < 4 && d.IntN(4) > 0 {
		o["type"] = []string{one(d, "number", "integer"), "string", "array", "object"}[family]
	}
	for range d.IntN(4) {
		d.addKeyword(o, one(d, family, family, family, d.IntN(6)), depth, child)
	}
	return o
}

func (d dice) addKeyword(o object, family, depth int, child bool) {
	inner := func() any { return d.schema(depth-1, true) }
	same := func() any { return d.schema(depth-1, child) }
	set := func(value any, keywords ...string) { o[one(d, keywords...)] = value }
	families := [][]func(){{
		func() {
			set(one[any](d, 0, 1, 2, 4, 1.5), "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
		},
		func() { set(one[any](d, 1, 2, 3, 0.5), "multipleOf") },
	}, {
		func() { set(d.IntN(4), "minLength", "maxLength") },
		func() { set(d.pattern(), "pattern") },
	}, {
		func() { set(d.IntN(4), "minItems", "maxItems", "minContains", "maxContains") },
		func() { set(true, "uniqueItems") },
		func() { set(inner(), "items", "items", "contains") },
		func() { set([]any{inner(), inner()}[:1+d.IntN(2)], "prefixItems") },
	}, {
		func() { set([]any{d.key()}, "required") },
		func() { set(false, "additionalProperties") },
		func() { set(d.IntN(3), "minProperties", "maxProperties") },
		func() { set(object{d.key(): []any{d.key()}}, "dependentRequired") },
		func() { set(object{d.key(): inner(), d.key(): inner()}, "properties") },
		func() { set(object{d.key(): inner(), "kind": object{"const": d.key()}}, "properties") },
		func() { set(inner(), "additionalProperties", "additionalProperties", "propertyNames") },
		func() { set(object{d.pattern(): inner()}, "patternProperties") },
		func() { set(object{d.key(): same()}, "dependentSchemas") },
	}, {
		func() { set([]any{d.value(1), d.value(0), d.value(0)}, "enum") },
		func() { set(d.value(1), "const") },
		func() { set([]any{one(d, "string", "integer", "object"), one(d, "null", "boolean", "array")}, "type") },
	}, {
		func() { set(d.value(0), "default") },
		func() { set([]any{same(), same(), same()}[:2+d.IntN(2)], "anyOf", "oneOf", "allOf") },
		func() { set([]any{same(), same()}, "anyOf", "oneOf") },
		func() { set(same(), "not") },
		func() { o["if"] = same(); set(same(), "then", "else") },
	}}
	choices := families[family]
	if depth <= 0 {
		choices = choices[:[]int{2, 2, 2, 4, 3, 1}[family]]
	}
	one(d, choices...)()
}

// document has a root that asks something, so that it is not one of definitions alone.
func (d dice) document() object {
	return object{"allOf": []any{d.schema(3, true)}, "$defs": object{"A": d.schema(2, false), "B": d.schema(2, false)}}
}

func encode(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// rebuild copies a schema from the inside out, passing each schema object through f.
func rebuild(schema any, f func(object) any) any {
	o, ok := schema.(object)
	if !ok {
		return schema
	}
	o = maps.Clone(o)
	for _, keyword := range slices.Sorted(maps.Keys(o)) {
		switch keyword {
		case "items", "contains", "additionalProperties", "propertyNames", "not", "if", "then", "else":
			o[keyword] = rebuild(o[keyword], f)
		case "prefixItems", "allOf", "anyOf", "oneOf":
			list, _ := o[keyword].([]any)
			list = slices.Clone(list)
			for i := range list {
				list[i] = rebuild(list[i], f)
			}
			o[keyword] = list
		case "properties", "patternProperties", "dependentSchemas", "$defs":
			table, _ := o[keyword].(object)
			table = maps.Clone(table)
			for _, key := range slices.Sorted(maps.Keys(table)) {
				table[key] = rebuild(table[key], f)
			}
			o[keyword] = table
		}
	}
	return f(o)
}

// edit adds, changes or removes a keyword of one schema in a document.
func (d dice) edit(document any) any {
	count := 0
	rebuild(document, func(o object) any { count++; return o })
	chosen := d.IntN(max(1, count-1)) // the root comes last
	return rebuild(document, func(o object) any {
		if chosen--; chosen != -1 || o["$defs"] != nil {
			return o
		}
		if keywords := slices.Sorted(maps.Keys(o)); keywords != nil && d.IntN(2) == 0 {
			delete(o, one(d, keywords...))
		} else {
			d.addKeyword(o, d.IntN(6), 1, false)
		}
		return o
	})
}

// respell rewrites a document without changing what it accepts.
func (d dice) respell(document any) any {
	return rebuild(document, func(o object) any {
		var also []any
		take := func(keyword string) (any, bool) {
			value, ok := o[keyword]
			if ok = ok && d.IntN(2) == 0; ok {
				delete(o, keyword)
			}
			return value, ok
		}
		if value, ok := take("const"); ok {
			also = append(also, object{"enum": []any{value}})
		}
		if value, ok := take("minLength"); ok {
			also = append(also, object{"pattern": `^[\s\S]{` + encode(value) + `}`})
		}
		if value, ok := take("maximum"); ok {
			also = append(also, object{"not": object{"type": "number", "exclusiveMinimum": value}})
		}
		if value, ok := take("oneOf"); ok {
			list, _ := value.([]any)
			var alone []any
			for i, each := range list {
				alone = append(alone, object{"allOf": []any{each, object{"not": object{"anyOf": slices.Concat(list[i+1:], list[:i])}}}})
			}
			also = append(also, object{"anyOf": alone})
		}
		if value, ok := take("propertyNames"); ok {
			also = append(also, object{"propertyNames": object{"type": "string", "allOf": []any{value}}})
		}
		if value, ok := take("required"); ok {
			list, _ := value.([]any)
			key, _ := list[0].(string)
			also = append(also, object{"not": object{"type": "object", "properties": object{key: false}}})
		}
		if also != nil {
			rest, _ := o["allOf"].([]any)
			o["allOf"] = slices.Concat(also, rest)
		}
		if o["$defs"] == nil && d.IntN(6) == 0 { // split by a question that has no bearing
			return object{"if": object{one(d, "minItems", "minProperties", "minimum"): 1}, "then": o, "else": o}
		}
		return o
	})
}
