package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/load"
)

func TestServiceProblems(t *testing.T) {
	for _, c := range [][2]string{
		{`[]`, `2:1: "x-services" needs an object`},
		{`{s: 1}`, `2:5: a service must be an object`},
		{`{s: {}}`, `2:2: service "s" needs a method or a state`},
		{`{"": {methods: {m: {}}}}`, `2:2: a service needs a name`},
		{`{s: {method: {}}}`, `2:6: a service has no key "method"; did you mean "methods"?`},
		{`{s: {mode: many, methods: {m: {}}}}`, `2:12: "mode" must be`},
		{`{s: {x-go-name: low, methods: {m: {}}}}`, `2:17: x-go-name "low" is not`},
		{`{s: {methods: {m: {args: {}}}}}`, `2:26: "args" needs an array`},
		{`{s: {methods: {m: {args: [{schema: {}}]}}}}`, `2:27: an argument needs a name`},
		{`{s: {methods: {m: {args: [{name: a, type: string}]}}}}`, `2:37: an argument has no key "type"; put it under "schema"`},
		{`{s: {methods: {m: {args: [{name: a, schema: {}}, {name: a, schema: {}}]}}}}`, `2:57: two arguments are named "a"`},
		{`{s: {methods: {m: {result: {$ref: "#/$defs/No"}}}}}`, `2:35: `},
		{`{s: {methods: {m: {result: 1}}}}`, `2:28: a schema must be`},
		{`{s: {states: {v: {}}}}`, `2:15: a state needs a "schema"`},
		{`{s: {states: {v: {schema: {}}}, methods: {v: {}}}}`, `2:15: "v" is both a method and a state`},
	} {
		text := "{x-services:\n" + c[0] + "}"
		_, err := load.File("s.yaml", load.Options{ReadFile: func(string) ([]byte, error) { return []byte(text), nil }})
		if !strings.Contains(fmt.Sprint(err), "s.yaml:"+c[1]) {
			t.Errorf("%s: got %v, want %s", c[0], err, c[1])
		}
	}
}
