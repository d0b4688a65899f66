package gen_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

func document(name string) gen.Config { return onDisk("testdata/documents/" + name + ".yaml") }

func apiDocument(version, schemas string) gen.Config {
	return config(`{openapi: ` + version + `, info: {}, components: {schemas: {` + regexp.MustCompile(`@(\w+)`).ReplaceAllString(schemas, `{$$ref: "#/components/schemas/$1"}`) + `}}}`)
}

// A meaning is what a codec makes of a message: its Go type and the JSON that it writes again, or the place of its fault.
type meaning struct{ codec, message, want string }

const meaningsSource = `package main

import (
	"errors"
	"fmt"

	"github.com/protogen/protogen/runtime/wire"
%s)

func show[T any](codec *wire.Codec[T], text string) {
	v, err := codec.DecodeJSON([]byte(text))
	if e, ok := errors.AsType[*wire.Error](err); ok {
		fmt.Println("refused at", e.Path)
		return
	}
	out, err := codec.AppendJSON(nil, v)
	if err != nil {
		out = []byte(err.Error())
	}
	if string(out) == text {
		out = nil
	}
	fmt.Printf("%%T%%s\n", v, out)
}

func main() {
%s}
`

func checkMeanings(t *testing.T, configs map[string]gen.Config, meanings []meaning) {
	t.Helper()
	var imports, calls strings.Builder
	packages := map[string]*gen.Result{}
	for name, c := range configs {
		c.Package = name
		packages[name] = generate(t, c)
		fmt.Fprintf(&imports, "\t%q\n", "driver/"+name)
	}
	for _, m := range meanings {
		fmt.Fprintf(&calls, "\tshow(%s, %q)\n", m.codec, m.message)
	}
	answers := strings.Split(runProgram(t, packages, fmt.Sprintf(meaningsSource, &imports, &calls), ""), "\n")
	for i, m := range meanings {
		if got := strings.TrimSpace(answers[i]); got != m.want {
			t.Errorf("%s reads %s as %q, want %q", m.codec, m.message, got, m.want)
		}
	}
}

func TestDocumentsAsTheirAuthorsMeanThem(t *testing.T) {
	t.Parallel()
	typed := config(`{$defs: {
		Digits: {type: object, properties: {a: {type: string, format: int64}, b: {type: string, format: uint64}}},
		Either: {type: object, properties: {n: {type: [integer, string], format: int32, pattern: '^-?\d+$', maximum: 5}, m: {format: double, pattern: '^[-\d.e]+$'}}}}}`)
	typed.TypedFormats = true
	checkMeanings(t, map[string]gen.Config{
		"lost": document("lost-variant"), "rec": document("recursive-ref"), "bare": document("typeless"), "pw": document("password"),
		"sw": document("swagger2"), "closed": document("closed-inheritance"), "split": document("split-document"), "java": document("java-pattern"),
		"typed": typed,
		"tags": apiDocument("3.2.0", `
			Pet: {oneOf: [@Cat, @Dog], discriminator: {propertyName: k, mapping: {cat: Cat}, defaultMapping: Other}},
			Cat: {properties: {k: {type: string}}}, Dog: {properties: {k: {type: string}}}, Other: {properties: {k: {type: string}}},
			List: {items: {format: int32}}, Odd: {type: object, properties: {a: {type: string, required: true, maxLength: x, minLength: 1}, x-note: 1}},
			Base: {type: [object, "null"]}, More: {allOf: [@Base, {properties: {a: {type: string}}}]}`),
	}, []meaning{
		{"lost.InputCodec", `{"type":"message","role":"assistant","content":["hi"]}`, "*lost.Output"},
		{"lost.InputCodec", `{"type":"message","content":"hi","role":"user"}`, "*lost.Easy"},
		{"rec.NodeCodec", `{"kids":[{"kids":[]}]}`, "rec.Node"},
		{"rec.NodeCodec", `{"kids":[42]}`, "refused at /kids/0"},
		{"bare.FileCodec", `{"id":"1"}`, "bare.File"},
		{"bare.FileCodec", `"oops"`, "refused at"},
		{"pw.UserCodec", `{"name":"n"}`, "pw.User"},
		{"pw.UserCodec.With(wire.AsRequest())", `{"name":"n"}`, "refused at"},
		{"pw.UserCodec.With(wire.AsRequest())", `{"name":"n","password":"p"}`, "pw.User"},
		{"pw.CreateUserResponseCodec", `{"user":{"id":1,"name":"n"}}`, "pw.CreateUserResponse"},
		{"pw.CreateUserResponseCodec", `{"user":{"name":"n"}}`, "refused at /user"},
		{"pw.CreateUserResponseCodec", `{"user":{"id":1,"name":"n","password":"p"}}`, "refused at /user/password"},
		{"sw.PetCodec", `{"kind":"Dog","tag":null,"bark":true}`, "*sw.Dog"},
		{"sw.AddPetRequestCodec", `{"name":1}`, "refused at /name"},
		{"closed.PayRequestCodec", `{"$type":"card","cents":5,"lastFour":"1234"}`, "*closed.CardPayment"},
		{"closed.PayRequestCodec", `{"$type":"cash","change":2}`, "*closed.CashPayment"},
		{"closed.PayRequestCodec", `{"$type":"card","change":2}`, "refused at /change"},
		{"closed.ReceiptCodec", `{"id":1,"note":"a"}`, "closed.Receipt"},
		{"closed.ReceiptCodec", `{"id":1,"other":1}`, "refused at /other"},
		{"closed.RecordCodec", `{"note":"a"}`, "refused at /note"},
		{"split.InvoiceByCodec", `{"kind":"bank","iban":"x"}`, "*split.Transfer"},
		{"split.InvoiceCodec", `{"to":{"email":"a"},"by":{"kind":"Card"}}`, "refused at /by/kind"},
		{"split.InvoiceCodec", `{"to":{"street":"a"},"by":{"kind":"card"}}`, "refused at /to"},
		{"java.NameCodec", `"a b"`, "java.Name"},
		{"java.NameCodec", `"\t"`, "refused at"},
		{"tags.PetCodec", `{"k":"cat"}`, "*tags.Cat"},
		{"tags.PetCodec", `{"k":"Cat"}`, `*tags.Cat{"k":"cat"}`},
		{"tags.PetCodec", `{"k":"Dog"}`, "*tags.Dog"},
		{"tags.PetCodec", `{"k":"fish"}`, "*tags.PetOther"},
		{"tags.PetCodec", `{}`, "*tags.PetOther"},
		{"tags.ListCodec", `[1.5]`, "refused at /0"},
		{"tags.OddCodec", `{"a":""}`, "refused at /a"},
		{"tags.MoreCodec", `null`, "wire.Nullable[driver/tags.More]"},
		{"typed.DigitsCodec", `{"a":"-9223372036854775808","b":"18446744073709551615"}`, "typed.Digits"},
		{"typed.DigitsCodec", `{"a":5}`, "refused at /a"},
		{"typed.EitherCodec", `{"n":"3","m":"1e3"}`, `typed.Either{"n":3,"m":1000}`},
		{"typed.EitherCodec", `{"n":"three"}`, "refused at /n"},
		{"typed.EitherCodec", `{"n":6}`, "refused at /n"},
	})
	wantNames(t, typed, "Digits.A wire.Optional[int64]", "Digits.B wire.Optional[uint64]", "Either.N wire.Optional[int32]", "Either.M wire.Maybe[float64]")
}

func TestAnEnumThatItsTypeRefuses(t *testing.T) {
	t.Parallel()
	const schemas = `
		Size: {type: string, enum: [2, 1.5, true, big]}, Day: {type: integer, enum: ["1", "2", " 3", "1.5"]}, Flag: {type: boolean, enum: ["true"]},
		Colors: {type: array, enum: [red, blue], x-enum-varnames: [R, B], items: {type: string}}, Bare: {type: array, enum: [1, 2]},
		Twice: {type: array, enum: [a], items: {type: string, enum: [a, b]}}, Pairs: {type: array, enum: [[1, 2]]}`
	checkMeanings(t, map[string]gen.Config{"api": apiDocument("3.0.3", schemas), "plain": config(`{$defs: {Size: {type: string, enum: [2, big, small]}}}`)}, []meaning{
		{"api.SizeCodec", `"1.5"`, "api.Size"},
		{"api.SizeCodec", `"true"`, "api.Size"},
		{"api.SizeCodec", `2`, "refused at"},
		{"api.DayCodec", `2`, "api.Day"},
		{"api.DayCodec", `3`, "refused at"},
		{"api.FlagCodec", `true`, "api.Flag"},
		{"api.ColorsCodec", `["blue","red"]`, "api.Colors"},
		{"api.ColorsCodec", `["blue","green"]`, "refused at /1"},
		{"api.BareCodec", `[2,3]`, "refused at /1"},
		{"api.TwiceCodec", `["b"]`, "api.Twice"},
		{"api.PairsCodec", `[1]`, "refused at"},
		{"plain.SizeCodec", `"2"`, "refused at"},
	})
}

func TestFieldsReadAsTheDocumentDoes(t *testing.T) {
	c := apiDocument("3.0.3", `
		Base: {type: object, nullable: true, properties: {id: {type: string}}},
		File: {allOf: [@Base, {properties: {roles: {type: array, items: {enum: [reader, writer]}}}}]},
		Folder: {allOf: [@File, {properties: {size: {type: integer}}}]},
		A: {properties: {role: {enum: [reader, writer]}}}`)
	source := compiled(t, c)
	if want := regexp.MustCompile(`type Folder struct {\s+ID .*\s+Roles +wire.Optional\[\[\]FileRole\] .*\s+Size `); !want.MatchString(source) {
		t.Errorf("no match of %s in:\n%s", want, source)
	}
}

// wantNames checks for each "Name" or "Name type" that the package has it.
func wantNames(t *testing.T, c gen.Config, wanted ...string) {
	t.Helper()
	names := api(t, c)
	for _, each := range wanted {
		if name, typ, _ := strings.Cut(each, " "); names[name] == "" || (typ != "" && names[name] != typ) {
			t.Errorf("%s is %q, want %s among %v", name, names[name], each, slices.Sorted(maps.Keys(names)))
		}
	}
}

func TestSloppyDocumentsGenerate(t *testing.T) {
	wantNames(t, document("x-webhooks"), "A string")
	wantNames(t, document("swagger2-file"), "Blob string")
	wantNames(t, apiDocument("3.1.0", `A: {properties: {b: {type: [string, null]}}}`), "A.B wire.Maybe[string]")
	wantNames(t, apiDocument("3.0.3", `Hook: {x-go-name: hookModel, x-go-package: example.com/models, x-go-type: {type: Hook, import: {package: example.com/models}}, properties: {a: {}}}`), "Hook.A")
	wantNames(t, apiDocument("3.0.3", `Panel: {properties: {x-axis: {type: boolean, x-go-name: Axis}, axis: {type: string, x-go-name: Axis}}},
		Chart: {x-go-name: Panel2, properties: {}}, Graph: {x-go-name: Panel2, properties: {}}`),
		"Panel.Axis wire.Optional[string]", "Panel.XAxis wire.Optional[bool]", "Panel2", "Chart")
	wantNames(t, config(`{openapi: 3.2.0, $self: "https://example.com/api", info: {}, components: {schemas: {A: {type: string},
		B: {properties: {a: {$ref: "https://example.com/api#/components/schemas/A"}}}}}}`), "B.A wire.Optional[A]")
	wantNames(t, config(`{openapi: 3.1.0, info: {}, components: {pathItems: {P: {get: {operationId: get, responses: {200: {content: {application/json: {schema: {properties: {}}}}}}}}}},
		paths: {/a: {$ref: "#/components/pathItems/P", put: {operationId: put, requestBody: {content: {application/json: {schema: {properties: {}}}}}}}}}`), "GetResponse", "PutRequest")
	wantNames(t, config(`{openapi: 3.2.0, info: {}, paths: {/a: {get: {operationId: watch, responses: {200: {content: {application/jsonl: {itemSchema: {properties: {a: {}}}}}}}}}}}`), "WatchItem.A")
	generate(t, config(`{openapi: 3.0.0, info: {}, paths: {/ping: {get: {responses: {204: {}}}}}}`))
	for version, want := range map[string]bool{"2.6.0": true, "3.0.0": false} {
		c := config(`{asyncapi: ` + version + `, info: {}, components: {schemas: {S: {}}, messages: {M: {contentType: text/xml, traits: [{contentType: application/json}], payload: {properties: {}}}}}}`)
		if got := api(t, c)["M"] != ""; got != want {
			t.Errorf("in AsyncAPI %s a trait overrides the message: %t", version, got)
		}
	}
}

func TestNamesakesInOtherFiles(t *testing.T) {
	c := document("split-document")
	names := api(t, c)
	wantNames(t, c, "BillingAddress.Email", "ShippingAddress")
	c.ReadFile = func(path string) ([]byte, error) {
		text, err := os.ReadFile(path)
		if first := regexp.MustCompile(`  /invoices:.*\n`); path == c.Schema {
			text = append(first.ReplaceAll(text, nil), first.Find(text)...)
		}
		return text, err
	}
	if reordered := api(t, c); !maps.Equal(reordered, names) {
		t.Errorf("reordering gives %v, not %v", reordered, names)
	}
	c.Select = []string{"Invoice"}
	if selected := api(t, c); selected["Invoice"] == "" || selected["Parcel"] != "" {
		t.Errorf("-select gives %v", selected)
	}
}

func TestSelectingOperations(t *testing.T) {
	operation := func(id, tag string) string {
		return `{operationId: ` + id + `, tags: [` + tag + `], responses: {200: {content: {application/json: {schema: {properties: {` + id + `: {}}}}}}}}`
	}
	c := config(`{openapi: 3.0.0, info: {}, paths: {/a: {get: ` + operation("listPets", "pets") + `, put: ` + operation("setPets", "pets") + `}, /b: {get: ` + operation("ping", "ops") + `}}}`)
	for selection, want := range map[string]string{"listPets": "ListPets", "GET /b": "Ping", "tag:pets": "ListPets SetPets"} {
		c.Select = []string{selection}
		var got []string
		for name := range api(t, c) {
			if stem, ok := strings.CutSuffix(name, "Response"); ok {
				got = append(got, stem)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s selects %v, want %s", selection, got, want)
		}
	}
	c.Select = []string{"tag:pet"}
	if _, err := gen.Generate(c); !strings.Contains(fmt.Sprint(err), `did you mean "tag:pets"`) {
		t.Errorf("got %v", err)
	}
}

func TestNamesThatAPersonWouldWrite(t *testing.T) {
	var lists []string
	for _, key := range strings.Fields("series movies cookies species aliases statuses caches indices analyses data userIDs children") {
		lists = append(lists, key+": {type: array, items: {type: object, properties: {"+key+": {type: string}}}}")
	}
	wantNames(t, config(`{title: A, type: object, properties: {`+strings.Join(lists, ", ")+`}}`),
		"ASeriesItem", "AMovie", "ACookie", "ASpeciesItem", "AAlias", "AStatus", "ACache", "AIndex", "AAnalysis", "ADataItem", "AUserID", "AChild")
	wantNames(t, config("{$defs: {'Slice[Book]': {type: string}, 'Slice[Book[]]': {type: string}, 'Lib.Paged`1[[Lib.Book, Lib, Version=1.0.0.0, Culture=neutral]]': {type: string}}}"),
		"SliceBook", "SliceBookList", "LibPagedLibBook")
	wantNames(t, config(`{$defs: {Kind: {type: string, enum: [a, b]}, Item: {type: object, properties: {kind: {enum: [a, b], allOf: [{$ref: "#/$defs/Kind"}]}}}}}`), "Item.Kind wire.Optional[Kind]")
	nest := func(inner string, keys ...string) string {
		for _, key := range slices.Backward(keys) {
			inner = `{type: object, properties: {` + key + `: ` + inner + `}}`
		}
		return inner
	}
	const level = `{enum: [off, on]}`
	shared := config(`{$defs: {Rule: ` + nest(`{type: object, properties: {x: {}}}`, "required_pull_request_reviews", "dismissal_restrictions", "apps") +
		`, Branch: {type: object, properties: {lock_level: ` + level + `, review_level: ` + level + `}}, A: ` + nest(nest("{}", "y"), "data") + `, B: ` + nest(nest("{}", "y"), "data") + `}}`)
	contains(t, compiled(t, shared), "type BranchReviewLevel = BranchLockLevel", "type BData = AData")
	wantNames(t, shared,
		"RuleDismissalRestrictionsApps.X", "Branch.ReviewLevel wire.Optional[BranchReviewLevel]", "BranchLockLevel", "B.Data wire.Optional[BData]", "AData")
	wantNames(t, config(`{$defs: {A: {anyOf: [{enum: [x, y]}, {type: "null"}]}, B: {anyOf: [{enum: [x, y]}, {type: "null"}]}}}`), "AX A", "BX B")
}

func TestATypeThatCanNeverWorkIsAnError(t *testing.T) {
	for binding, want := range map[string]string{
		"Text=time.Duration": "in JSON it is", "Count=time.Time": "in JSON it is", "Text=[]string": "in JSON it is", "Count=error": "no form in JSON", "Text=Text": "alias of itself",
		"Text=time.Time": "<nil>", "Count=time.Duration": "<nil>", "Text=[]byte": "<nil>",
	} {
		c := config(`{$defs: {Text: {type: string}, Count: {type: integer}}}`)
		what, goType, _ := strings.Cut(binding, "=")
		c.Types = map[string]string{what: goType}
		if _, err := gen.Generate(c); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %s", binding, err, want)
		}
	}
}
