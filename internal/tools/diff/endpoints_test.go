package diff

import "testing"

const wholeOperation = `openapi: 3.1.0
servers: [url: https://a.example/v1]
security: [key: []]
paths:
  /pets/{id}:
    put:
      parameters:
        - {name: id, in: path, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, maximum: 9}}
        - {name: tags, in: query, explode: true, schema: {type: array}}
      requestBody: {content: {application/json: {schema: {properties: {born: {type: string, format: date}}}}}}
      responses:
        "200":
          headers: {X-Left: {required: true, schema: {type: integer}}}
          content: {application/cbor: {schema: {properties: {age: {type: integer, format: int32}}}}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}, token: {type: http, scheme: bearer}}
`

func TestAllOfAnOperationIsJudgedAsItTravels(t *testing.T) {
	const op = " PUT /pets/{id} "
	checkEdits(t, wholeOperation, Options{}, []edit{
		{"{name: limit, in: query,", "{name: limit, in: query, required: true,", []string{"new-readers required-added" + op + "query parameter limit# server"}},
		{"        - {name: tags", "        - {name: X-New, in: header, required: true}\n        - {name: tags", []string{
			"new-readers required-added" + op + "header X-New# server", "nobody parameter-added" + op + "header X-New# server",
		}},
		{"maximum: 9", "maximum: 8", []string{"new-readers maximum-tightened" + op + "query parameter limit# server"}},
		{"explode: true", "explode: false", []string{"new-readers style-changed" + op + "query parameter tags# server", "nobody style-changed" + op + "query parameter tags# server"}},
		{"application/json", "application/merge-patch+json", []string{"new-readers media-type-removed" + op + "request# server", "nobody media-type-added" + op + "request# server"}},
		{"application/cbor", "application/json", []string{"nobody media-type-added" + op + "response 200# client", "old-readers media-type-removed" + op + "response 200# client"}},
		{"required: true, ", "", []string{"old-readers required-removed" + op + "response 200 header X-Left# client"}},
		{"format: int32", "format: int64", []string{"old-readers format-changed" + op + "response 200#/age client"}},
		{"format: date}", "format: date-time}", []string{"new-readers format-changed" + op + "request#/born server", "nobody format-changed" + op + "request#/born server"}},
		{"[key: []]", "[token: []]", []string{"new-readers security-tightened" + op + "security# server", "nobody security-loosened" + op + "security# server"}},
		{"/v1", "/v2", []string{"new-readers server-removed the servers# server", "nobody server-added the servers# server"}},
		{"id}:\n    put:\n      parameters:\n        - {name: id", "pet}:\n    put:\n      parameters:\n        - {name: pet", nil},
	})
}

func TestSwaggersOperationsAreCompared(t *testing.T) {
	const swagger = `{swagger: "2.0", paths: {/a: {get: {responses: {204: {}}}, put: {parameters: [{name: n, in: formData, type: integer}], responses: {204: {}}}}}}`
	checkEdits(t, swagger, Options{}, []edit{
		{"get: {responses: {204: {}}}, ", "", []string{"new-readers operation-removed GET /a# server"}},
		{"type: integer", "type: integer, minimum: 1", []string{"new-readers minimum-tightened PUT /a request#/n server"}},
	})
}
