package gen_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

func wantNoChecks(t *testing.T, c gen.Config) {
	t.Helper()
	if result := generate(t, c); bytes.Contains(result.Files["checks.gen.go"], []byte("impl.Rule")) || result.Warnings != nil {
		t.Errorf("got the warnings %v and the checks\n%s", result.Warnings, result.Files["checks.gen.go"])
	}
}

func TestUnevaluatedPropertiesGiveClosedStructs(t *testing.T) {
	t.Parallel()
	c := config(`$defs:
  Stamped: {type: object, properties: {seq: {type: integer}}, required: [seq]}
  Note: {allOf: [$ref: "#/$defs/Stamped", properties: {text: {type: string}}], unevaluatedProperties: false}
  Counts: {$ref: "#/$defs/Stamped", unevaluatedProperties: {type: integer}}
  Shape:
    $ref: "#/$defs/Stamped"
    oneOf:
      - {properties: {kind: {const: circle}, radius: {type: number}}, required: [kind, radius]}
      - {properties: {kind: {const: square}, side: {type: number}}, required: [kind, side]}
  Strict: {$ref: "#/$defs/Shape", unevaluatedProperties: false}
  Pair: {type: array, allOf: [prefixItems: [type: string, type: integer]], unevaluatedItems: false}`)
	wantAPI(t, api(t, c), "Note.Seq int64", "Note.Text wire.Optional[string]", "Note.Extra ", "Counts.Extra map[string]int64",
		"ShapeCircle.Extra map[string]wire.Value", "Strict union", "StrictCircle.Radius float64", "StrictCircle.Side ", "StrictCircle.Extra ",
		"Pair.Item1 wire.Optional[int64]", "Pair.Rest ")
	wantNoChecks(t, c)

	wantAPI(t, api(t, config(`{title: Job, type: object, properties: {remote: {type: boolean}}, unevaluatedProperties: false,
		if: {required: [remote]}, then: {properties: {host: {type: string}}}}`)), "Job.Host wire.Optional[string]", "Job.Extra ")
}

func TestAGenericWrapperGetsItsBoundType(t *testing.T) {
	t.Parallel()
	c := config(`$defs:
  Page:
    $id: page
    type: object
    required: [items]
    properties: {items: {type: array, items: {$dynamicRef: "#T"}}, next: {$ref: page}}
    $defs: {Item: {$dynamicAnchor: T}}
  User: {$id: user, type: object, properties: {name: {type: string}}}
  UserPage: {$id: users, $ref: page, $defs: {Listed: {$dynamicAnchor: T, $ref: user}}}
  NamePage: {$id: names, $ref: page, $defs: {Name: {$dynamicAnchor: T, type: string}}}`)
	wantAPI(t, api(t, c), "Page.Items []wire.Value", "UserPage.Items []User", "UserPage.Next wire.Optional[*UserPage]", "NamePage.Items []Name")
	wantNoChecks(t, c)
}

const discriminated = `{openapi: 3.0.3, components: {schemas: {
  Implicit: {oneOf: [@Cat, @Dog], discriminator: {propertyName: kind}},
  Cat: {type: object, required: [kind], properties: {kind: {type: string}, lives: {type: integer}}},
  Dog: {type: object, required: [kind], properties: {kind: {type: string}, bark: {type: boolean}}},

  Vehicle: {type: object, required: [mode], properties: {mode: {type: string}, seats: {type: integer}}, oneOf: [@Wheeled, @Floating],
    discriminator: {propertyName: mode, mapping: {bus: Wheeled, tram: "#/components/schemas/Wheeled", ferry: Floating}}},
  Wheeled: {allOf: [@Vehicle, {properties: {axles: {type: integer}}}]},
  Floating: {allOf: [@Vehicle]},

  Listed: {anyOf: [@Small, @Large], discriminator: {propertyName: size}},
  Sized: {type: object, required: [size], properties: {size: {enum: [small, large]}}},
  Small: {allOf: [@Sized]},
  Large: {allOf: [@Sized, {properties: {weight: {type: number}}}]},

  Payment: {oneOf: [@Card, @Cash], discriminator: {propertyName: v, mapping: {1: Card, 2: Cash}}},
  Card: {type: object, required: [v], properties: {v: {type: integer}}},
  Cash: {type: object, required: [v], properties: {v: {type: integer}}},
  Wallet: {type: array, items: @Card},

  Tool: {type: object, required: [is], properties: {is: {enum: [Saw, Axe]}}, discriminator: {propertyName: is}},
  Saw: {allOf: [@Tool]},
  Axe: {allOf: [@Tool]}`

// inherited has parents that list no children, and whose tag may name none of them.
const inherited = `,
  Event: {type: object, required: [type], properties: {type: {type: string}}, discriminator: {propertyName: type}},
  Opened: {allOf: [@Event, {required: [by], properties: {by: {type: string}}}]},
  Reopened: {allOf: [@Opened]},

  Plant: {type: object, required: [is], properties: {is: {type: string}}, discriminator: {propertyName: is, mapping: {oak: Oak}}},
  Oak: {allOf: [@Plant]},
  OldOak: {allOf: [@Oak, {required: [age]}]},
  Fern: {allOf: [@Plant, {properties: {fronds: {type: integer}}}]},
  Potted: {allOf: [@Plant, {required: [pot]}]},
  Shelf: {type: array, items: @Potted}`

func components(text string) gen.Config {
	return config(regexp.MustCompile(`@(\w+)`).ReplaceAllString(text, `{$$ref: "#/components/schemas/$1"}`) + "}}}")
}

func TestADiscriminatorDecidesInAnAPIDocument(t *testing.T) {
	t.Parallel()
	wantNoChecks(t, components(discriminated))
	wantAPI(t, api(t, components(discriminated)), "Tool union", "ToolBase ")
	var calls, want strings.Builder
	for _, test := range [][3]string{
		{"Implicit", `{"kind":"Cat"}`, "*p.Cat"},
		{"Implicit", `{"kind":"Dog","lives":9}`, "*p.Dog"},
		{"Implicit", `{"kind":"Dog","bark":1}`, "refused"},
		{"Implicit", `{"kind":"Bird"}`, "refused"},
		{"Vehicle", `{"mode":"bus"}`, "*p.Wheeled"},
		{"Vehicle", `{"mode":"tram","seats":2}`, "*p.Wheeled"},
		{"Vehicle", `{"mode":"ferry","axles":2}`, "*p.Floating"},
		{"Vehicle", `{"mode":"ferry","seats":"many"}`, "refused"},
		{"Event", `{"type":"Opened","by":"a"}`, "*p.EventOpened"},
		{"Event", `{"type":"Reopened","by":"a"}`, "*p.Reopened"},
		{"Event", `{"type":"Closed"}`, "*p.EventBase"},
		{"Event", `{"type":"Opened","by":1}`, "refused"},
		{"Event", `{"type":"Reopened"}`, "refused"},
		{"Plant", `{"is":"oak","age":90}`, "*p.Oak"},
		{"Plant", `{"is":"Fern","fronds":3}`, "*p.Fern"},
		{"Plant", `{"is":"Fern","fronds":"3"}`, "refused"},
		{"Plant", `{"is":"Oak"}`, "*p.Oak"},
		{"Shelf", `[{"is":"oak","pot":1}]`, "p.Shelf"},
		{"Tool", `{"is":"Axe"}`, "*p.Axe"},
		{"Listed", `{"size":"small","weight":1}`, "*p.Small"},
		{"Listed", `{"size":"large"}`, "*p.Large"},
		{"Payment", `{"v":2}`, "*p.Cash"},
		{"Payment", `{"v":1}`, "*p.PaymentCard"},
		{"Wallet", `[{"v":3}]`, "p.Wallet"},
	} {
		fmt.Fprintf(&calls, "\tshow(p.%sCodec, `%s`)\n", test[0], test[1])
		if fmt.Fprint(&want, test[2]); test[2] != "refused" {
			// A variant's implicit name is read beside its mapping, and the mapped name is written.
			fmt.Fprint(&want, " ", strings.Replace(test[1], `"Oak"`, `"oak"`, 1))
		}
		want.WriteByte('\n')
	}
	got := runProgram(t, map[string]*gen.Result{"p": generate(t, components(discriminated+inherited))}, `package main

import (
	"fmt"

	"driver/p"
	"`+module+`/runtime/wire"
)

func show[T any](codec *wire.Codec[T], text string) {
	v, err := codec.DecodeJSON([]byte(text))
	if err != nil {
		fmt.Println("refused")
	} else if out, err := codec.AppendJSON(nil, v); err != nil {
		fmt.Println(err)
	} else {
		fmt.Printf("%T %s\n", v, out)
	}
}

func main() {
`+calls.String()+"}\n", "")
	if got != want.String() {
		t.Errorf("got\n%swant\n%s", got, &want)
	}
}

func TestADiscriminatorChangesNothingInAPlainSchema(t *testing.T) {
	t.Parallel()
	const variant = `{type: object, required: [kind], properties: {kind: {type: string}}}`
	c := config(`{title: Pet, oneOf: [$ref: "#/$defs/Cat", $ref: "#/$defs/Dog"], discriminator: {propertyName: kind}, $defs: {Cat: ` + variant + `, Dog: ` + variant + `}}`)
	wantAPI(t, api(t, c), "Cat.Kind string", "Dog.Kind string")
}

func TestAnAbsentDiscriminatorWithSeveralValuesIsWrittenAsTheFirst(t *testing.T) {
	t.Parallel()
	c := components(`{openapi: 3.1.0, components: {schemas: {
		Pet: {oneOf: [@Cat, @Dog], discriminator: {propertyName: kind, mapping: {cat: Cat, dog: Dog, hound: Dog}}},
		Cat: {type: object, properties: {kind: {type: string}}},
		Dog: {type: object, properties: {kind: {type: string}}}`)
	got := runProgram(t, map[string]*gen.Result{"p": generate(t, c)}, `package main

import (
	"fmt"

	"driver/p"
)

func main() {
	text, err := p.PetCodec.AppendJSON(nil, &p.Dog{})
	fmt.Println(string(text), err)
}
`, "")
	if want := `{"kind":"dog"} <nil>` + "\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}
