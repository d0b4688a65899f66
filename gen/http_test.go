package gen_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

func withHTTP(paths string) gen.Config {
	c := config("openapi: 3.1.0\ninfo: {title: t, version: '1'}\n" + paths)
	c.HTTP = "client,server"
	return c
}

// compiled returns all the source of a package that type-checks.
func compiled(t *testing.T, c gen.Config) string {
	t.Helper()
	result := generate(t, c)
	if _, err := typeCheck(result); err != nil {
		t.Fatal(err)
	}
	var source strings.Builder
	for _, file := range result.Files {
		source.Write(file)
	}
	return regexp.MustCompile(`[ \t]+`).ReplaceAllString(source.String(), " ")
}

func contains(t *testing.T, source string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if text, absent := strings.CutPrefix(want, "no "); strings.Contains(source, text) == absent {
			t.Errorf("want %s", want)
		}
	}
}

func TestPagingIsInferredOnlyFromTheCommonForms(t *testing.T) {
	t.Parallel()
	const list = `{type: array, items: {type: object, properties: {id: {type: string}}}}`
	for _, test := range [][3]string{
		{"after", `data: LIST, has_more: {type: boolean}, last_id: {type: string}`, `Items: "/data", Param: "after", Cursor: "/last_id", ItemCursor: "/id", More: "/has_more"`},
		{"NextToken", `Things: LIST, NextToken: {type: string}`, `Items: "/Things", Param: "NextToken", Cursor: "/NextToken"`},
		{"cursor", `members: LIST, response_metadata: {type: object, properties: {next_cursor: {type: string}}}`, `Items: "/members", Param: "cursor", Cursor: "/response_metadata/next_cursor"`},
		{"page", `data: LIST, has_more: {type: boolean}, next_page: {type: [string, "null"]}`, `Items: "/data", Param: "page", Cursor: "/next_page", More: "/has_more"`},
		{"cursor", `results: LIST, next: {type: string, format: uri}`, `Items: "/results", Next: "/next"`},
		{"top", `value: LIST, "@odata.nextLink": {type: string}`, `Items: "/value", Next: "/@odata.nextLink"`},
		{"limit", `data: LIST, has_more: {type: boolean}`, ""},
		{"pageToken", `cats: LIST, dogs: LIST, nextPageToken: {type: string}`, ""},
		{"after", `data: LIST, next: {type: string}`, ""},
	} {
		source := compiled(t, withHTTP(`paths: {/a: {get: {operationId: list, parameters: [{name: `+test[0]+`, in: query, schema: {type: string}}],
  responses: {"200": {description: d, content: {application/json: {schema: {type: object, properties: {`+strings.ReplaceAll(test[1], "LIST", list)+`}}}}}}}}}`))
		if got := regexp.MustCompile(`Paging\{(.*)\}`).FindStringSubmatch(source); (got == nil) != (test[2] == "") || got != nil && got[1] != test[2] {
			t.Errorf("%s gives %q", test[1], got)
		}
	}
}

func TestComponentsAndOperationsKeepTheirNames(t *testing.T) {
	t.Parallel()
	contains(t, compiled(t, withHTTP(`paths:
  /a: {get: {operationId: list, responses: {"200": {description: d, headers: {Link: {}}, content: {application/json: {schema: {type: array, items: {type: string}}}}}}}}
  /b: {get: {operationId: listAll, responses: {"302": {description: d}}}}
  /c: {head: {operationId: with, responses: {"200": {description: d, content: {application/json: {schema: {type: string}}}}}}}
components: {schemas: {Client: {type: object}, Handler: {type: object}}}`)),
		"func NewClient(baseURL string, options ...rest.Option) (*HTTPClient, error)", "func NewServer(h HTTPHandler,", ") ListHTTPAll(ctx context.Context) iter.Seq2[string, error]",
		") ListAll(ctx context.Context) (result rest.File, err error)", ") WithOperation(ctx context.Context) error", "no Codec =")
}

func TestAFormSharesNoFileWithJSON(t *testing.T) {
	t.Parallel()
	contains(t, compiled(t, withHTTP(`paths:
  /a:
    post:
      operationId: upload
      requestBody: {required: true, content: {multipart/form-data: {schema: {$ref: "#/components/schemas/Doc"}}}}
      responses: {"200": {description: d, content: {application/json: {schema: {$ref: "#/components/schemas/Doc"}}}}}
components: {schemas: {Doc: {type: object, required: [data], properties: {data: {type: string, format: binary}}}}}`)),
		"body UploadRequest) (result Doc,", "type UploadRequest struct {\n Data rest.File", "type Doc struct {\n Data string")
}

func TestSwaggerOperations(t *testing.T) {
	t.Parallel()
	c := config(`swagger: "2.0"
info: {title: t, version: "1"}
host: api.example
basePath: /v2
schemes: [https]
paths:
  /pets/{id}:
    post:
      consumes: [multipart/form-data]
      parameters:
        - {name: id, in: path, required: true, type: integer, format: int32}
        - {name: tags, in: query, type: array, items: {type: string}, collectionFormat: tsv}
        - {name: photo, in: formData, required: true, type: file}
      responses: {"200": {description: d, schema: {type: file}}}`)
	c.HTTP = "client"
	contains(t, compiled(t, c), `Server: "https://api.example/v2"`, "ID int32", `Style: "tabDelimited"`, "Photo rest.File", "(result rest.File,", "no NewServer")
}

func TestBadRequestsForStubs(t *testing.T) {
	t.Parallel()
	const paged = `paths: {/a: {get: {x-pagination: PAGING, responses: {"200": {description: d, content: {application/json: {schema: {type: array, items: {}}}}}}}}}`
	change := func(c gen.Config, http string, tools bool) gen.Config {
		c.HTTP, c.MCPTools = http, tools
		return c
	}
	for want, c := range map[string]gen.Config{
		"-http takes client, server or client,server": change(config("{}"), "both", false),
		"-http needs an OpenAPI or Swagger document":  change(config("{type: string}"), "client", false),
		"-mcp-tools needs a method table":             change(config("{type: string}"), "", true),
		`would both be the tool "a_b"`:                change(config(`x-rpc: {sides: [a, b], methods: {a/b: {from: a, result: null}, "a b": {from: a, result: null}}}`), "", true),
		`has no array at "/rows"`:                     withHTTP(strings.Replace(paged, "PAGING", "{items: /rows, link: true}", 1)),
		`named "skip"`:                                withHTTP(strings.Replace(paged, "PAGING", `{items: "", count: offset, param: skip}`, 1)),
		`did you mean "link"`:                         withHTTP(strings.Replace(paged, "PAGING", `{items: "", lnik: true}`, 1)),
	} {
		if _, err := gen.Generate(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOpenRPCDeclaresErrors(t *testing.T) {
	t.Parallel()
	contains(t, compiled(t, config(`openrpc: 1.3.2
info: {title: t, version: "1"}
methods:
  - {name: a, params: [], result: {name: r, schema: {}}, errors: [{$ref: "#/components/errors/Busy"}, {code: 2, message: no such pet}]}
  - {name: b, params: [], result: {name: r, schema: {}}, errors: [{$ref: "#/components/errors/Busy"}]}
components: {errors: {Busy: {code: 1, message: try later}}}`)), "type BusyError struct", "type NoSuchPetError struct", `Code: 1, Message: "try later"`, "no BBusyError")
}

func TestToolSchemasDoNotGrowPastTheLimit(t *testing.T) {
	t.Parallel()
	schema := `x-rpc: {sides: [a, b], methods: {m: {from: a, params: {$ref: "#/$defs/T0"}, result: {$ref: "#/$defs/T0"}}}}` + "\n$defs:\n  T40: {type: string}\n"
	for i := range 40 {
		schema += fmt.Sprintf("  T%d: {type: object, properties: {l: {$ref: '#/$defs/T%d'}, r: {$ref: '#/$defs/T%[2]d'}}}\n", i, i+1)
	}
	c := config(schema)
	c.MCPTools = true
	if tools := generate(t, c).Files["tools.gen.go"]; len(tools) > 20_000 || !strings.Contains(string(tools), `"$defs":{`) {
		t.Errorf("the tools have %d bytes", len(tools))
	}
}

func TestLongToolNamesKeepTheirEnds(t *testing.T) {
	long := strings.Repeat("/segment", 20)
	c := config(`{openapi: 3.0.0, info: {}, paths: {` + long + `/start: {post: {responses: {204: {}}}}, ` + long + `/stop: {post: {responses: {204: {}}}}}}`)
	c.HTTP, c.MCPTools = "client", true
	names := regexp.MustCompile(`"post\w+(Start|Stop)"`).FindAllString(compiled(t, c), -1)
	if len(names) != 2 || len(names[0]) != len(`""`)+128 {
		t.Errorf("the tools are named %q", names)
	}
}

func TestOperationsOfOneRouteAreReported(t *testing.T) {
	const get = `{get: {responses: {204: {}}, operationId: `
	c := config(`{openapi: 3.0.0, info: {}, paths: {"/a#x": ` + get + `a}}, /a: ` + get + `b}}, "/a?q": ` + get + `c}}, "/b/{x}": ` + get + `d}}, "/b/{y}": ` + get + `e}}}}`)
	c.HTTP, c.Verbose = "server", true
	warnings := strings.Join(generate(t, c).Warnings, "\n")
	for _, want := range []string{"never calls A, since its requests look like those of B", "never calls E, since its requests look like those of D"} {
		if !strings.Contains(warnings, want) || strings.Count(warnings, "never calls") != 2 {
			t.Errorf("got %s\nwant two warnings, one with %q", warnings, want)
		}
	}
}
