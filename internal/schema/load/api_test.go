package load_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
)

// spelled writes out the shorthand of these tests: @Name refers to a component, and JSON(x) is a content with the schema x.
func spelled(text string) string {
	for _, each := range []struct{ from, to string }{{`@(\w+)`, `{$$ref: "#/components/schemas/$1"}`}, {`JSON\(([^()]*)\)`, `content: {application/json: {schema: $1}}`}} {
		text = regexp.MustCompile(each.from).ReplaceAllString(text, each.to)
	}
	return text
}

func document(text string) folder { return folder{"s.yaml": spelled(text)} }

func defNames(d *model.Document) string {
	var names []string
	for _, s := range d.Defs {
		names = append(names, s.Name)
	}
	return strings.Join(names, " ")
}

func operations(d *model.Document) string {
	var lines []string
	for _, op := range d.API.Operations {
		for _, m := range op.Messages {
			way := map[model.Direction]string{model.Received: "in", model.Sent: "out"}[m.Direction]
			lines = append(lines, fmt.Sprintf("%s: %s %s %s", op.Name, m.Role, way, cmp.Or(m.Schema.Name, m.Schema.Target().Name)))
		}
	}
	return strings.Join(lines, "\n")
}

func want(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// wantVerdicts takes lines of a definition's name, "takes" or "refuses", and a value.
func wantVerdicts(t *testing.T, d *model.Document, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.SplitN(strings.TrimSpace(line), " ", 3)
		i := slices.IndexFunc(d.Defs, func(s *model.Schema) bool { return s.Name == words[0] })
		if i < 0 || accepts(t, d.Defs[i], words[2]) != (words[1] == "takes") {
			t.Errorf("it is not so that %s", strings.Join(words, " "))
		}
	}
}

const loads = `
openapi: 3.1.0
paths:
  x-note: 1
  /loads:
    post:
      operationId: createLoad
      requestBody: {JSON({type: object})}
      responses: {201: {JSON({type: string})}, default: {$ref: "#/components/responses/failure"}}
      callbacks:
        done: {"{$request.body#/url}": {post: {requestBody: {JSON({type: integer})}}}}
    put:
      operationId: LIST_LOADS
      requestBody: {content: {application/xml: {}, application/merge-patch+json: {schema: {type: array}}, application/json: {schema: @Load}}}
      responses: {200: {JSON({type: array})}, 4xx: {JSON({type: string})}}
  /loads/{id}:
    get: {responses: {200: {JSON(@Load)}, 404: {content: {"*/*": {schema: {type: string}}}}}}
webhooks:
  late: {post: {requestBody: {JSON({type: boolean})}}}
components:
  schemas: {Load: {type: object}, CreateLoadRequest: {type: string}}
  responses: {failure: {JSON({type: number})}}
`

func TestOpenAPIOperations(t *testing.T) {
	files := document(loads)
	want(t, operations(files.mustLoad(t, load.Options{})), `POST /loads: request in CreateLoadRequestBody
POST /loads: response 201 out CreateLoadResponse
POST /loads: response default out FailureResponse
POST /loads callback done POST {$request.body#/url}: request out PostCreateLoadDoneRequest
PUT /loads: request in Load
PUT /loads: request application/merge-patch+json in ListLoadsRequestMergePatchJSON
PUT /loads: response 200 out ListLoadsResponse200
PUT /loads: response 4xx out ListLoadsResponse4XX
GET /loads/{id}: response 200 out Load
GET /loads/{id}: response 404 out GetLoadsByIDResponse404
webhook POST late: request out PostLateRequest`)
	want(t, files.says(load.Options{}), "")
	want(t, defNames(files.mustLoad(t, load.Options{Select: []string{"Load", "createLoadResponse"}})), "Load CreateLoadResponse")
}

func TestAPartLoadsThoughTheRestIsBroken(t *testing.T) {
	files := document(`{openapi: 3.0.0, paths: {/a: {$ref: absent.yaml}}, components: {schemas: {A: {items: @B}, B: {colour: 1}, C: {items: @D, pattern: (}}}}`)
	if d := files.mustLoad(t, load.Options{Select: []string{"A"}}); len(d.All) != 3 || len(d.Warnings) != 1 {
		t.Errorf("%d schemas, and the warnings %v", len(d.All), d.Warnings)
	}
	for problems, options := range map[int]load.Options{1: {Select: []string{"C"}}, 2: {}} {
		if got := files.says(options); strings.Count(got, "s.yaml:1:") != problems {
			t.Errorf("want %d problems, got %s", problems, got)
		}
	}
}

func TestADocumentInSeveralFiles(t *testing.T) {
	d := folder{
		"s.yaml":          `{openapi: 3.0.3, paths: {/pets: {$ref: paths/pets.yaml}}, components: {schemas: {$ref: schemas/all.yaml}}}`,
		"paths/pets.yaml": spelled(`post: {operationId: add, requestBody: {JSON({items: {$ref: ../schemas/pet.yaml}})}, responses: {200: {JSON({$ref: "../s.yaml#/components/schemas/Animal"})}}}`),

		"schemas/all.yaml": `{Animal: {$ref: pet.yaml}}`,
		"schemas/pet.yaml": `{type: object, properties: {owner: {nullable: true, allOf: [type: string]}}}`,
	}.mustLoad(t, load.Options{})
	want(t, operations(d), "POST /pets: request in AddRequest\nPOST /pets: response 200 out Animal")
	want(t, defNames(d), "Animal AddRequest")
	wantVerdicts(t, d, `
		AddRequest takes [{"owner":null}]
		AddRequest refuses [{"owner":1}]`)
}

func TestDialectsOfDocuments(t *testing.T) {
	const schemas = `components: {schemas: {
		Text: {type: string},
		Short: {$ref: "#/components/schemas/Text", maxLength: 1},
		Above: {minimum: 1, exclusiveMinimum: true},
		Wrapped: {nullable: true, allOf: [@Text]},
		Beside: {nullable: true, $ref: "#/components/schemas/Text"},
		Listed: {type: string, nullable: true, enum: [a], xml: {name: a}}}}`
	const both = `
		Above refuses 1
		Wrapped takes null
		Wrapped refuses 1
		Beside takes null
		Listed takes null
		Text refuses null`
	wantVerdicts(t, document("{openapi: 3.0.3, "+schemas+"}").mustLoad(t, load.Options{}), both+"\nShort takes \"ab\"")
	wantVerdicts(t, document("{openapi: 3.1.0, "+schemas+"}").mustLoad(t, load.Options{}), both+"\nShort refuses \"ab\"")
}

func TestPartsOfADocumentAreReadInItsDialect(t *testing.T) {
	text := spelled(`{openapi: 3.0.0, components: {schemas: {A: {nullable: true, allOf: [{type: string}]}}}}`)
	for _, test := range []struct {
		files    folder
		selected string
	}{
		{folder{"s.yaml": text}, "#/components/schemas/A"},
		{folder{"s.yaml": text}, "A"},
		{folder{"s.yaml": `$defs: {B: {$ref: "api.yaml#/components/schemas/A"}}`, "api.yaml": text}, "B"},
	} {
		options := load.Options{Select: []string{test.selected}}
		d := test.files.mustLoad(t, options)
		if !accepts(t, d.Defs[0], `null`) {
			t.Errorf("%s: nullable has no effect beside allOf", test.selected)
		}
		want(t, test.files.says(options), "")
	}
}

func TestPropertiesThatTravelOneWay(t *testing.T) {
	const account = `{required: [id, pin], properties: {id: @ID, pin: {writeOnly: true}}}`
	d := document(`{openapi: 3.0.3,
		paths: {/a: {
			post: {operationId: a, requestBody: {JSON(`+account+`)}, responses: {200: {JSON(`+account+`)}}},
			put: {requestBody: {JSON(@Both)}, responses: {200: {JSON(@Both)}, 201: {JSON(@Shown)}}}}},
		components: {schemas: {ID: {readOnly: true}, Both: `+account+`, Shown: `+account+`,
			Unused: {allOf: [{properties: {id: @ID}}, {required: [id, name]}]}}}}`).mustLoad(t, load.Options{})
	wantVerdicts(t, d, `
		ARequest takes {"pin":1}
		ARequest refuses {"id":1}
		AResponse takes {"id":1}
		AResponse refuses {"pin":1}
		Both takes {}
		Shown refuses {"pin":1}
		Unused takes {"name":1}
		Unused refuses {"id":1}`)
}

const lights = `
asyncapi: 2.6.0
channels:
  lights:
    publish: {operationId: steer, message: {oneOf: [$ref: "#/components/messages/turnOn", {name: dim, payload: {type: integer}}, $ref: "#/components/messages/old"]}}
    subscribe: {message: {payload: {type: number}}}
components:
  messages:
    turnOn: {payload: @turnOn}
    level: {payload: @turnOn}
    old: {schemaFormat: application/vnd.apache.avro;version=1.9.0, payload: {$ref: absent.avsc}}
    page: {traits: [contentType: text/xml], payload: {type: string}}
  schemas: {turnOn: {type: boolean}, level: {type: string}}`

func TestAsyncAPI2(t *testing.T) {
	files := document(lights)
	d := files.mustLoad(t, load.Options{})
	want(t, defNames(d), "turnOn level LevelMessage Dim SteerMessage SubscribeLightsPayload SubscribeLightsMessage")
	want(t, operations(d), "receive lights: message in SteerMessage\nsend lights: message out SubscribeLightsMessage")
	want(t, files.says(load.Options{}), `s.yaml:11:25: a payload of "application/vnd.apache.avro;version=1.9.0" is skipped: only JSON is generated
s.yaml:12:54: a payload of "text/xml" is skipped: only JSON is generated`)
	wantVerdicts(t, d, `
		SteerMessage takes true
		SteerMessage takes 1
		SteerMessage refuses "a"`)
}

func TestAReferenceWithKeywordsBesideItIsATypeOfItsOwn(t *testing.T) {
	body := func(version, beside string) string {
		return `{openapi: ` + version + `, components: {schemas: {A: {type: object}}},
			paths: {/a: {post: {operationId: put, requestBody: {JSON({$ref: "#/components/schemas/A", ` + beside + `})}}}}}`
	}
	for text, names := range map[string]string{
		body("3.1.0", "required: [n]"):                  "A PutRequest",
		body("3.1.0", "description: a, x-b: c"):         "A",
		body("3.0.3", "required: [n], nullable: false"): "A",
		body("3.0.3", "nullable: true"):                 "A PutRequest",

		`{asyncapi: 3.0.0, components: {schemas: {A: {type: object}}, messages: {a: {payload: {$ref: "#/components/schemas/A", nullable: true}}}}}`: "A AMessage",
	} {
		want(t, defNames(document(text).mustLoad(t, load.Options{})), names)
	}
}

func TestReferencesBelowAnIDMayStartAtTheTop(t *testing.T) {
	for _, version := range []string{"openapi: 3.0.3", "openapi: 3.1.0", "asyncapi: 2.6.0"} {
		text := `{` + version + `, components: {schemas: {B: {type: string},
			A: {$id: "https://example.com/a", properties: {b: @B, c: {$ref: "#/definitions/C"}, d: {$ref: d.yaml}}, definitions: {C: {type: integer}}}}}}`
		files := folder{"s.yaml": spelled(text), "d.yaml": "type: boolean"}
		wantVerdicts(t, files.mustLoad(t, load.Options{}), `
			A takes {"b":"","c":1,"d":true}
			A refuses {"b":1}
			A refuses {"c":""}
			A refuses {"d":1}`)
		files["s.yaml"] = spelled(strings.Replace(text, "@B", "@Bee", 1))
		if got := files.says(load.Options{}); !strings.Contains(got, `has no "Bee"`) {
			t.Errorf("%s: %s", version, got)
		}
	}
}

func TestComponentsInAnotherFormatAreSkipped(t *testing.T) {
	const schemas = `schemas: {Row: {type: record, fields: [{name: a, type: @Cell}]}, Cell: {type: fixed}, Plain: {type: string}}`
	for _, text := range []string{
		`{asyncapi: 2.6.0, components: {messages: {row: {schemaFormat: application/vnd.apache.avro, payload: @Row}}, ` + schemas + `}}`,
		`{asyncapi: 2.6.0, channels: {c: {publish: {message: {traits: [$ref: "#/components/messageTraits/avro"], payload: @Row}}}},
			components: {messageTraits: {avro: {schemaFormat: application/vnd.apache.avro}}, ` + schemas + `}}`,
		`{asyncapi: 3.0.0, components: {messages: {row: {payload: {schemaFormat: application/vnd.apache.avro, schema: @Row}}}, ` + schemas + `}}`,
	} {
		if d := document(text).mustLoad(t, load.Options{}); defNames(d) != "Plain" || len(d.Warnings) != 1 {
			t.Errorf("got %s and %v from %s", defNames(d), d.Warnings, text)
		}
	}
}

func TestWhatAnApplicationSendsHasItsReadOnlyProperties(t *testing.T) {
	const message = `{payload: {required: [id, pin], properties: {id: {readOnly: true}, pin: {writeOnly: true}}}}`
	wantVerdicts(t, document(`{asyncapi: 2.6.0, channels: {c: {
		publish: {operationId: in, message: `+message+`}, subscribe: {operationId: out, message: `+message+`}}}}`).mustLoad(t, load.Options{}), `
		InPayload takes {"pin":1}
		InPayload refuses {"id":1}
		OutPayload takes {"id":1}
		OutPayload refuses {"pin":1}`)
}

const pings = `
asyncapi: 3.0.0
channels:
  pings: {address: /ping, messages: {event: {payload: {type: string}}, size: {payload: @Size}, old: {payload: @Old}}}
  pongs: {messages: {event: {payload: {schemaFormat: application/schema+json;version=draft-07, schema: {type: boolean}}}}}
operations:
  ping: {action: send, channel: {$ref: "#/channels/pings"}, reply: {channel: {$ref: "#/channels/pongs"}}}
  measure: {action: receive, channel: {$ref: "#/channels/pings"}, messages: [$ref: "#/channels/pings/messages/size"]}
components:
  schemas:
    Size: {schemaFormat: application/vnd.aai.asyncapi+json;version=3.0.0, schema: {type: integer}}
    Old: {schemaFormat: application/vnd.apache.avro, schema: {type: record}}`

func TestAsyncAPI3(t *testing.T) {
	d := document(pings).mustLoad(t, load.Options{})
	want(t, defNames(d), "Size PingsEventMessage PongsEventMessage PingMessage PingReply MeasureMessage")
	want(t, operations(d), "send /ping: message out PingMessage\nsend /ping: reply in PingReply\nreceive /ping: message in MeasureMessage")
	wantVerdicts(t, d, `
		PingMessage takes "a"
		PingMessage takes 1
		PingReply refuses 1
		MeasureMessage refuses "a"`)
}

const petMethods = `
openrpc: 1.3.2
methods:
  - {name: pet.get, params: [$ref: "#/components/contentDescriptors/Id", {name: full, schema: {type: boolean}}], result: {name: pet, schema: @Pet}}
  - {name: log, paramStructure: by-name, params: [{name: text, schema: {type: string}}]}
  - {name: next, params: [], result: {$ref: "#/components/contentDescriptors/Id"}}
components:
  contentDescriptors: {Id: {name: id, required: true, schema: {type: integer}}}
  schemas: {Pet: {type: object}}`

func TestOpenRPC(t *testing.T) {
	files := document(petMethods)
	d := files.mustLoad(t, load.Options{})
	want(t, defNames(d), "Pet ID PetGetParams PetGetResult LogParams NextResult")
	var methods []string
	for _, m := range d.RPC.Methods {
		methods = append(methods, fmt.Sprintln(m.Name, m.Positional, m.ByName, m.Params != nil, m.Notification))
	}
	want(t, strings.Join(methods, ""), "pet.get [id full] true true false\nlog [] false true true\nnext [] false false false\n")
	wantVerdicts(t, d, `
		PetGetParams takes {"id":1}
		PetGetParams refuses {"full":true}
		NextResult refuses "a"`)
	if d := files.mustLoad(t, load.Options{Select: []string{"log"}}); len(d.RPC.Methods) != 1 || d.Defs != nil {
		t.Errorf("selecting a method gives %v and %s", d.RPC.Methods, defNames(d))
	}
}

func TestFaultsOfDocuments(t *testing.T) {
	for text, says := range map[string]string{
		`{asyncapi: 1.2.0, info: {}}`:                                              `1:12: AsyncAPI 1.2 is not supported`,
		`{openapi: 3.0.0, paths: {}}`:                                              `1:1: this OpenAPI 3.0 document has no JSON schema`,
		`{openapi: 3.0.0, paths: [], components: {schemas: {A: {}}}}`:              `1:25: "paths" needs an object here, not an array, and is ignored`,
		`{openapi: 3.0.0, paths: {/a: {$ref: "#/paths/~1a"}}}`:                     `1:37: cannot resolve $ref "#/paths/~1a": it leads back to itself`,
		`{asyncapi: 3.0.0, info: {}, operations: {a: {action: publish}}}`:          `1:45: an operation needs an "action"`,
		`{openrpc: 1.0.0, methods: [name: a, name: a]}`:                            `1:37: two methods are named "a"`,
		`{openapi: 3.0.0, components: {schemas: {A: {discriminator: {}}}}}`:        `1:60: a discriminator needs a "propertyName"`,
		`{openapi: 3.0.0, components: {schemas: {A: {anyOf: [@A, type: array]}}}}`: `1:44: schema refers to itself`,
	} {
		if got := document(text).says(load.Options{}); !strings.HasPrefix(got, "s.yaml:"+says) {
			t.Errorf("%s:\n got %s\nwant %s", text, got, says)
		}
	}
}
