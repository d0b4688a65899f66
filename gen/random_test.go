package gen_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/protogen/protogen/gen"
)

type object = map[string]any

// A maker draws schemas and instances from a small vocabulary, so that they often meet.
type maker struct {
	*rand.Rand
	keys, texts []string
	defs        object
	current     int // the definition being made; references in place go only to earlier ones
	total       int
	// annotated adds the annotations that choose Go types, or that change what comes back.
	annotated bool
	// formats gives strings and numbers a format that has a Go type of its own.
	formats bool
}

func pick[T any](m *maker, options ...T) T { return options[m.IntN(len(options))] }

func (m *maker) some(most int, one func() any) []any {
	list := make([]any, 1+m.IntN(most))
	for i := range list {
		list[i] = one()
	}
	return list
}

func (m *maker) number() any {
	if m.formats {
		return pick[any](m, 0, 2, 0.1, 0.100000001, 0.5, 0.50000001, int64(4294967296), 16777217, 1e11)
	}
	return pick[any](m, 0, 1, 2, 3, -1, 6, 1.5, 0.5)
}

func (m *maker) value(depth int) any {
	switch kind := m.IntN(7); {
	case kind == 0 && depth > 0:
		return m.some(4, func() any { return m.value(depth - 1) })[1:]
	case kind == 1 && depth > 0:
		o := object{}
		for range m.IntN(3) {
			o[pick(m, m.keys...)] = m.value(depth - 1)
		}
		return o
	case kind == 2:
		return pick[any](m, nil, true, false)
	case kind <= 4:
		return m.number()
	}
	return pick(m, m.texts...)
}

var typeNames = []any{"null", "boolean", "integer", "number", "string", "array", "object"}

func (m *maker) distinct(list []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(list, func(v any) bool {
		text := marshal(v)
		defer func() { seen[text] = true }()
		return seen[text]
	})
}

func (m *maker) keyList() []any {
	return m.distinct(m.some(2, func() any { return pick(m, m.keys...) }))
}

func (m *maker) schema(depth int, inner bool) any {
	if depth < 0 || m.IntN(12) == 0 {
		return pick[any](m, true, object{"type": pick(m, typeNames...)}, object{"type": pick(m, typeNames...)}, object{"const": m.value(0)}, m.IntN(3) > 0)
	}
	s := object{}
	for range pick(m, 1, 1, 1, 2, 2, 3) {
		m.addKeywords(s, depth, inner)
	}
	return s
}

func (m *maker) addKeywords(s object, depth int, inner bool) {
	same := func() any { return m.schema(depth-1, inner) }
	child := func() any { return m.schema(depth-1, true) }
	maybe := func(keyword string, oneIn int, value func() any) {
		if m.IntN(oneIn) == 0 {
			s[keyword] = value()
		}
	}
	is := func(v any) func() any { return func() any { return v } }
	count := func() any { return m.IntN(3) }
	pattern := func() string { return pick(m, "^a", "b$", "^[a-c]$", "", "^.*$") }
	typed := func(name any) {
		if m.IntN(5) > 0 {
			s["type"] = pick(m, name, name, name, any([]any{name, "null"}))
		}
	}
	switch m.IntN(18) {
	case 0:
		s["type"] = m.distinct(m.some(5, func() any { return pick(m, typeNames...) }))
	case 1:
		s["enum"] = m.distinct(m.some(4, func() any { return m.value(m.IntN(4) / 3) }))
	case 2:
		typed(pick(m, "integer", "number"))
		s[pick(m, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")] = m.number()
		maybe("multipleOf", 3, is(pick[any](m, 2, 3, 0.5)))
	case 3:
		typed("string")
		s[pick(m, "minLength", "maxLength")] = count()
		maybe("pattern", 2, is(pattern()))
	case 4, 5:
		typed("array")
		maybe("items", 2, child)
		maybe("prefixItems", 3, func() any { return m.some(2, child) })
		maybe(pick(m, "minItems", "maxItems"), 2, count)
		maybe("uniqueItems", 5, is(true))
		maybe("contains", 5, child)
		maybe("unevaluatedItems", 8, func() any { return pick(m, false, child()) })
		maybe(pick(m, "minContains", "maxContains"), 5, count)
	case 6, 7, 8:
		typed("object")
		properties := object{}
		for range m.IntN(4) {
			properties[pick(m, m.keys...)] = child()
		}
		s["properties"] = properties
		maybe("required", 2, is(m.keyList()))
		maybe("additionalProperties", 2, func() any { return pick(m, false, child()) })
		maybe("patternProperties", 5, func() any { return object{pattern(): child(), pattern(): child()} })
		maybe("unevaluatedProperties", 8, func() any { return pick(m, false, child()) })
		maybe("propertyNames", 12, child)
		maybe(pick(m, "minProperties", "maxProperties"), 10, count)
		maybe("dependentRequired", 12, is(object{pick(m, m.keys...): m.keyList()}))
		maybe("dependentSchemas", 12, func() any { return object{pick(m, m.keys...): same()} })
	case 9:
		s[pick(m, "anyOf", "oneOf")] = m.some(4, func() any {
			tag := pick(m, m.keys[:2]...)
			variant := object{"type": "object", "properties": object{pick(m, m.keys...): child(), tag: object{"const": m.value(0)}}}
			if m.IntN(5) > 0 {
				variant["required"] = m.distinct(append(m.keyList()[1:], tag))
			}
			variant["additionalProperties"] = m.IntN(2) == 0
			return variant
		})
	case 10, 11:
		s[pick(m, "anyOf", "oneOf")] = m.some(3, same)
	case 12:
		s["allOf"] = m.some(2, same)
		maybe("unevaluatedProperties", 3, func() any { return pick(m, false, child()) })
	case 13:
		s[pick(m, "not", "if")], s[pick(m, "then", "else")] = same(), same()
	case 14:
		tag := pick(m, m.keys[:2]...)
		s["type"], s["properties"] = "object", object{tag: pick[any](m, true, object{"enum": m.texts[:3]})}
		maybe("required", 2, is([]any{tag}))
		s["allOf"] = m.some(3, func() any {
			test := object{"properties": object{tag: object{"const": pick(m, m.texts...)}}, "required": []any{tag}[:m.IntN(2)]}
			return object{"if": test, pick(m, "then", "then", "else"): object{"properties": object{pick(m, m.keys...): child()}}}
		})
	case 15:
		s["type"], s["anyOf"] = "object", m.some(3, func() any { return object{"properties": object{pick(m, m.keys...): child()}} })
	default:
		if inner {
			s[pick(m, "$ref", "$ref", "$ref", "$dynamicRef")] = "#/$defs/D" + strconv.Itoa(m.IntN(m.total))
		} else if m.current > 0 {
			s["$ref"] = "#/$defs/D" + strconv.Itoa(m.IntN(m.current))
		}
	}
	if m.formats {
		if s["type"] == nil && m.IntN(2) == 0 {
			s["type"] = pick(m, "string", "number")
		}
		s["format"] = pick(m, "date-time", "byte", "base64url", "float", "float", "int32")
	}
	if m.annotated {
		maybe("format", 2, is(pick(m, "date-time", "byte", "int32", "uint8", "float", "ipv4")))
		maybe("default", 2, is(m.instance(s, 2)))
		maybe("discriminator", 3, is(object{"propertyName": pick(m, m.keys[:2]...)}))
		maybe(pick(m, "x-deserialize-default-on-error", "x-deserialize-skip-invalid-items"), 2, is(true))
		maybe("x-go-type", 12, is(pick(m, "json.Number", "any", "json.RawMessage", "*time.Timer")))
		maybe("_enum", 6, is(m.some(2, func() any { return m.value(0) })))
		maybe("x-go-tags", 6, is(object{"db": pick(m, m.texts...)}))
	}
	maybe("title", 10, is(pick(m, m.texts...)))
	maybe("description", 10, is(pick(m, m.texts...)))
}

// instance follows a schema loosely, so that it is often valid and often just misses.
func (m *maker) instance(schema any, depth int) any {
	s, ok := schema.(object)
	if !ok || depth < 0 || m.IntN(10) == 0 {
		return m.value(2)
	}
	var routes []any
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		if list, ok := s[keyword].([]any); ok {
			routes = append(routes, list...)
		}
	}
	if ref, ok := s["$ref"].(string); ok {
		routes = append(routes, m.defs[strings.TrimPrefix(ref, "#/$defs/")])
	}
	own := m.ownInstance(s, depth)
	if routes == nil {
		return own
	}
	routed := m.instance(pick(m, routes...), depth-1)
	if a, ok := own.(object); ok {
		if b, ok := routed.(object); ok {
			maps.Copy(a, b)
			return a
		}
	}
	return routed
}

func (m *maker) ownInstance(s object, depth int) any {
	if v, ok := s["const"]; ok {
		return v
	}
	if list, ok := s["enum"].([]any); ok {
		return decoded(marshal(pick(m, list...)))
	}
	if properties, ok := s["properties"].(object); ok {
		o := object{}
		for _, key := range m.keys {
			if property, declared := properties[key]; declared && m.IntN(6) > 0 {
				o[key] = m.instance(property, depth-1)
			} else if m.IntN(8) == 0 {
				o[key] = m.instance(s["additionalProperties"], depth-1)
			}
		}
		return o
	}
	prefix, _ := s["prefixItems"].([]any)
	if prefix != nil || s["items"] != nil || s["type"] == "array" {
		list := []any{}
		for i := range m.IntN(4) {
			list = append(list, m.instance(append(slices.Clone(prefix), s["items"])[min(i, len(prefix))], depth-1))
		}
		return list
	}
	switch s["type"] {
	case "integer", "number":
		return m.number()
	case "string":
		return pick(m, m.texts...)
	}
	return m.value(1)
}

func marshal(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func decoded(text string) any {
	v, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		panic(err)
	}
	return v
}

// randomDocument is tolerant for every other seed.
func randomDocument(seed uint64, definitions int, keys, texts []string, annotated bool) (*maker, gen.Config) {
	m := &maker{Rand: rand.New(rand.NewPCG(seed, 0)), keys: keys, texts: texts, defs: object{}, total: definitions, annotated: annotated}
	for m.current = range definitions {
		m.defs["D"+strconv.Itoa(m.current)] = m.schema(2, false)
	}
	c := configOf("random.json", map[string]string{"random.json": marshal(object{"$defs": m.defs})})
	c.Tolerant, c.Verbose, c.Inline = seed%2 == 0, true, []string{[]string{"all", "none"}[seed/2%2]}
	if annotated {
		c.TypedFormats, c.Types, c.Schemas = true, map[string]string{"format:ipv4": "net/netip.Addr"}, []string{"all"}
	}
	return m, c
}

// seeds returns the first seed and how many to use. PROTOGEN_SEEDS=FIRST,COUNT asks for a longer run.
func seeds(count uint64) (first, n uint64) {
	if _, err := fmt.Sscanf(os.Getenv("PROTOGEN_SEEDS"), "%d,%d", &first, &n); err != nil {
		return 1, count
	}
	return first, n
}

func TestRandomSchemasAgreeWithAnIndependentValidator(t *testing.T) {
	t.Parallel()
	const definitions, instances = 25, 60
	packages := map[string]*gen.Result{}
	var (
		trials []trial
		sent   []membership
	)
	valid := 0
	first, count := seeds(4)
	for seed := first; seed < first+count; seed++ {
		m, c := randomDocument(seed, definitions, []string{"a", "b", "c", "ab"}, []string{"", "a", "b", "ab", "😀", "abc"}, false)
		pkg := fmt.Sprint("p", seed)
		packages[pkg] = generate(t, c)
		sent = append(sent, memberships(t, pkg, packages[pkg])...)
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("mem:random", decoded(marshal(object{"$defs": m.defs}))); err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.Sorted(maps.Keys(m.defs)) {
			judge := compiler.MustCompile("mem:random#/$defs/" + name)
			about := fmt.Sprintf("seed %d, %s: %s", seed, name, marshal(m.defs[name]))
			for range instances {
				text := marshal(m.instance(m.defs[name], 5))
				each := trial{pkg + "." + name + "Codec", text, judge.Validate(decoded(text)) == nil, about, c.Tolerant, false}
				if trials = append(trials, each); each.valid {
					valid++
				}
			}
		}
	}
	if valid < len(trials)/5 || valid > len(trials)*4/5 {
		t.Fatalf("%d of %d instances are valid, which tests too little", valid, len(trials))
	}
	runTrials(t, packages, trials, sent...)
}

func TestWhatDecodesAlsoEncodesWithTypedFormats(t *testing.T) {
	t.Parallel()
	const definitions, instances = 30, 60
	texts := []string{"", "aGk=", "aGk", "abcd", "aGl=", "2026-01-02T03:04:05Z", "2026-01-02t03:04:05.00+00:00"}
	packages := map[string]*gen.Result{}
	var trials []trial
	first, count := seeds(2)
	for seed := first; seed < first+count; seed++ {
		m := &maker{Rand: rand.New(rand.NewPCG(seed, 2)), keys: []string{"a", "b", "c"}, texts: texts, defs: object{}, total: definitions, formats: true}
		for m.current = range definitions {
			m.defs["D"+strconv.Itoa(m.current)] = m.schema(2, false)
		}
		c, pkg := configOf("random.json", map[string]string{"random.json": marshal(object{"$defs": m.defs})}), fmt.Sprint("p", seed)
		c.TypedFormats, c.Inline = true, []string{"none"}
		packages[pkg] = generate(t, c)
		for _, name := range slices.Sorted(maps.Keys(m.defs)) {
			for range instances {
				about := fmt.Sprintf("seed %d, %s: %s", seed, name, marshal(m.defs[name]))
				trials = append(trials, trial{codec: pkg + "." + name + "Codec", json: marshal(m.instance(m.defs[name], 5)), about: about, unjudged: true})
			}
		}
	}
	runTrials(t, packages, trials)
}

// hostile is text that would be code, a directive or a clash if it were pasted.
var hostile = []string{
	"", "-", "a", "A", "_a", "a_", "a b", "func", "Extra", "Rest", "Value", "MarshalJSON", "Codec", "D0", "温度", "2", "é\u0301", "ß",
	`"`, "`", `\`, "*/ var X int /*", "x\n//go:generate false\nvar Y int", "//go:build never", "+build never", "\r", "\x00", "\ufeff", "\u2028",
	"  - a\n\tb\n 1. c\n# d", "%d{{.}}", "[a]: http://x",
}

func TestRandomSchemasWithHostileTextCompile(t *testing.T) {
	t.Parallel()
	first, count := seeds(60)
	for seed := first; seed < first+count; seed++ {
		words := slices.Clone(hostile)
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		m, c := randomDocument(seed, 6, words[:6], words[3:12], seed%3 > 0)
		result, err := gen.Generate(c)
		if strings.Contains(fmt.Sprint(err), "can never hold a value") { // a number has the format of an address
			c.Types = nil
			result, err = gen.Generate(c)
		}
		if err == nil {
			_, err = typeCheck(result)
		}
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, marshal(object{"$defs": m.defs}))
		}
	}
}
