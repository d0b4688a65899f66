package lower_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/runtime/wire"
)

type object = map[string]any

// A maker draws schemas in which annotations and the dynamic scope matter.
type maker struct {
	*rand.Rand
	arrays bool
}

var keys = []string{"a", "b", "ab", "t"}

func (m maker) key() string { return keys[m.IntN(len(keys))] }

func (m maker) leaf() any {
	return []any{true, true, object{"const": 0}, object{"const": 1}, object{"type": "integer"}, object{"$dynamicRef": "#T"}}[m.IntN(6)]
}

// schema may apply the definitions from firstDef on in place.
func (m maker) schema(depth, firstDef int) object {
	s := object{}
	several := func() []any {
		list := []any{m.schema(depth-1, firstDef), m.schema(depth-1, firstDef)}
		if !m.arrays && m.IntN(2) == 0 {
			for i, each := range list {
				list[i] = object{"allOf": []any{each}, "properties": object{"t": object{"const": i}}, "required": []string{"t"}}
			}
		}
		return list
	}
	for range 1 + m.IntN(3) {
		switch n := m.IntN(8 + 9*min(depth, 1)); {
		case n < 7 && m.arrays:
			keyword := []string{"prefixItems", "prefixItems", "prefixItems", "contains", "contains", "items", "unevaluatedItems"}[n]
			if s[keyword] = m.leaf(); n < 3 {
				s[keyword] = []any{m.leaf(), m.leaf(), m.leaf()}[:n+1]
			}
		case n < 3:
			s["properties"] = object{m.key(): m.leaf(), m.key(): m.leaf()}
		case n == 3:
			s["patternProperties"] = object{[]string{"^a", "b$", "c"}[m.IntN(3)]: m.leaf()}
		case n < 6:
			s["required"] = []string{m.key()}
		case n == 6:
			s[[]string{"additionalProperties", "unevaluatedProperties"}[m.IntN(2)]] = []any{false, m.leaf()}[m.IntN(2)]
		case n == 7 && firstDef < defCount:
			s["$ref"] = fmt.Sprint("d", firstDef+m.IntN(defCount-firstDef))
		case n > 7 && n < 13:
			s[[]string{"allOf", "anyOf", "anyOf", "oneOf", "oneOf"}[n-8]] = several()
		case n == 13 || n == 14:
			for _, keyword := range [][]string{{"if"}, {"if", "then"}, {"if", "else"}, {"if", "then", "else"}}[m.IntN(4)] {
				s[keyword] = m.schema(depth-1, firstDef)
			}
		case n == 15:
			s["dependentSchemas"] = object{m.key(): m.schema(depth-1, firstDef)}
		case n == 16:
			s["not"] = m.schema(depth-1, firstDef)
		}
	}
	return s
}

const defCount = 3

func (m maker) document() object {
	resource := func(s object, id string) object {
		anchor := object{"const": m.IntN(2), []string{"$dynamicAnchor", "$anchor"}[m.IntN(2)]: "T"}
		s["$id"], s["$defs"] = "https://example.com/"+id, object{"t": anchor}
		return s
	}
	root := resource(m.schema(2, 0), "root")
	root["unevaluatedProperties"], root["unevaluatedItems"] = []any{false, false, m.leaf()}[m.IntN(3)], []any{false, m.leaf()}[m.IntN(2)]
	defs, _ := root["$defs"].(object)
	for i := range defCount {
		defs[fmt.Sprint("d", i)] = resource(m.schema(1, i+1), fmt.Sprint("d", i))
	}
	return root
}

func (m maker) value() any {
	scalar := func() any { return []any{0, 0, 1, 1, "x"}[m.IntN(5)] }
	if m.arrays {
		return []any{scalar(), scalar(), scalar(), scalar()}[:m.IntN(5)]
	}
	v := object{}
	for range m.IntN(4) {
		v[append(keys, "c", "z")[m.IntN(len(keys)+2)]] = scalar()
	}
	return v
}

func marshal(t *testing.T, v any) (string, any) {
	t.Helper()
	text, err := json.Marshal(v)
	if err == nil {
		v, err = jsonschema.UnmarshalJSON(strings.NewReader(string(text)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(text), v
}

func TestLoweredSchemasAgreeWithAnotherValidator(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(600) {
		m := maker{rand.New(rand.NewPCG(seed, 14)), seed%4 == 0}
		text, tree := marshal(t, m.document())
		d, err := load.File("s.json", load.Options{ReadFile: func(string) ([]byte, error) { return []byte(text), nil }})
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("https://example.com/root", tree); err != nil {
			t.Fatal(err)
		}
		other, err := compiler.Compile("https://example.com/root")
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		for range 30 {
			instance, tree := marshal(t, m.value())
			v, err := wire.ParseJSON([]byte(instance))
			want := other.Validate(tree) == nil
			if verdicts[want]++; err != nil || check.Accepts(d.Root, v) != want {
				t.Fatalf("the verdict on %s is not %t (%v) under\n%s", instance, want, err, text)
			}
		}
	}
	if min(verdicts[true], verdicts[false]) < 2000 {
		t.Errorf("the verdicts are lopsided: %v", verdicts)
	}
}
