package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/command/cli/clitest"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/rpc/rpcws"
)

const counterTable = `x-rpc:
  sides: [user, counter]
  methods:
    count/to:
      from: user
      description: Counts.
      params: {type: object, required: [n], properties: {n: {type: integer, minimum: 1}}}
      positional: [n]
      result: {type: integer, maximum: 2}
      errors: {TooMany: {code: 7, data: {type: string}}}
    tick: {from: counter, params: {type: object, required: [at], properties: {at: {type: integer}}}}
`

// count answers one message of counterTable, with a line for each message of its own.
func count(request []byte) string {
	if strings.Contains(string(request), `"params":[9]`) {
		return `{"jsonrpc":"2.0","id":1,"error":{"code":7,"message":"too many","data":9}}`
	}
	n := request[len(request)-len("1]}")]
	return fmt.Sprintf("{\"jsonrpc\":\"2.0\",\"method\":\"tick\",\"params\":{\"at\":1}}\n{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":%c}", n)
}

func serveCounter(t rpc.Transport) {
	for request, err := t.ReadMessage(1000); err == nil; request, err = t.ReadMessage(1000) {
		for line := range strings.SplitSeq(count(request), "\n") {
			_ = t.WriteMessage([]byte(line))
		}
	}
}

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "be-the-counter" {
		serveCounter(rpc.Lines(os.Stdin, os.Stdout))
		return
	}
	m.Run()
}

func TestCallAMethod(t *testing.T) {
	self, _ := os.Executable()
	inProject(t, map[string]string{"c.yaml": counterTable, "token": "\ufeffsecret\r\n", "n.json": "\ufeff{\"n\": 2}\r\n"})
	sockets := &rpcws.Handler{Serve: func(t rpc.Transport, _ *http.Request) { serveCounter(t) }}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if request, _ := io.ReadAll(r.Body); r.Header.Get("Authorization") != "Bearer secret" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.Method == http.MethodPost {
			lines := strings.Split(count(request), "\n")
			_, _ = io.WriteString(w, lines[len(lines)-1])
		} else {
			sockets.ServeHTTP(w, r)
		}
	}))
	defer server.Close()
	const tick = `{"method":"tick","params":{"at":1}}` + "\n"
	for peer, notifications := range map[string]string{
		"-- " + self + " be-the-counter": tick, "-token-file token -url ws" + server.URL[len("http"):]: tick, "-token-file token -url " + server.URL: "",
	} {
		call := "call -schema c.yaml " + peer + " count/to "
		if got := runLine(t, call+"@n.json").Want(t, 0); got.Stdout != notifications+"2\n" {
			t.Errorf("%s prints %q", peer, got.Stdout)
		}
		runLine(t, call+`{"n":3}`).Want(t, 1, "3\n", "the result of count/to breaks the schema: must be at most 2")
		runLine(t, call+`{"n":9}`).Want(t, 1, "too many (code 7)", "the error's data breaks the schema")
		runLine(t, call+`{"n":0}`).Want(t, 2, "invalid parameters for count/to: /n: must be at least 1")
	}
	runLine(t, `call -schema c.yaml count/to {"n":1} -- `+self+" be-the-counter").Want(t, 0, "1\n")
	runLine(t, `call -schema c.yaml -url `+server.URL+` count/to {"n":1}`).Want(t, 2, "401 Unauthorized")
	runLine(t, `call -schema c.yaml -- x count/ot {}`).Want(t, 2, `did you mean "count/to"`)
	runLine(t, "call -schema c.yaml").Want(t, 0, "count/to  request from user", "Counts.", "tick")
	runLine(t, "sample c.yaml#count/to").Want(t, 0, `{"n":1}`)
}

func TestCallAnOperation(t *testing.T) {
	library, scans := testenv.Root(t, "internal/test/httpapi/library.yaml"), testenv.Root(t, "internal/test/httpapi/scans.yaml")
	inProject(t, map[string]string{"a.png": "image"})
	t.Setenv("TOKEN", "s3cret")
	var heard string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		heard = fmt.Sprintln(r.Method, r.RequestURI, r.Header.Get("Authorization"), string(body))
		status, contentType, answer := 200, "application/json", `{"title":"Emma","pages":0,"tags":[],"editor":null}`
		switch r.URL.Path {
		case "/summaries":
			contentType, answer = "text/event-stream", "data: {\"type\":\"rating\",\"stars\":5}\n\ndata: {\"type\":\"rating\",\"stars\":6}\n\n"
		case "/members":
			status, answer = 403, `{"message":"s3cret is not enough"}`
		case "/covers/a":
			answer = "5"
		}
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, answer)
	}))
	defer server.Close()
	call := func(schema, operation, arguments, request string) clitest.Result {
		t.Helper()
		heard = ""
		got := clitest.Run(t, program, arguments, "call", "-schema", schema, "-url", server.URL, "-token-env", "TOKEN", operation, "-")
		if !strings.Contains(heard, request) || (heard == "") != (request == "") || strings.Contains(got.Stdout+got.Stderr, "s3cret") {
			t.Errorf("%s sends %q and prints %v", operation, heard, got)
		}
		return got
	}
	call(library, "getBook", `{"id":"a/b"}`, "GET /books/a%2Fb Bearer s3cret").Want(t, 1, `"title":"Emma"`, "the response breaks the schema: /pages: must be at least 1")
	call(library, "DELETE /books/{id}", `{"id":"1"}`, "DELETE /books/1").Want(t, 0)
	call(library, "addBook", `{"shelfId":1,"body":{}}`, "").Want(t, 2, `/body: missing key "title"`)
	call(library, "summarize", `{"body":{"text":"a","stream":true}}`, `"stream":true`).Want(t, 1, `{"type":"rating","stars":5}`, "item 2 breaks the schema: /stars")
	call(library, "addMember", `{"body":{"name":"a","address":{"floor":1}}}`, "name=a&address%5Bfloor%5D=1").Want(t, 1, "403 Forbidden")
	call(library, "putCover", `{"name":"a","body":"@a.png"}`, "image").Want(t, 0, "5")
	call(library, "getCover", `{"name":"a"}`, "GET").Want(t, 0, "5")
	call(scans, "addScans", `{"body":{"about":{"title":"@t"},"note":"@n","pages":["@a.png"]}}`, "filename=\"a.png\"\r\nContent-Type: image/png\r\n\r\nimage").Want(t, 0)
	runLine(t, "sample "+library+"#addBook").Want(t, 0, `{"shelfId":1,"body":{"title":"a","pages":1,"tags":[],"editor":`)
}

func TestValidateALog(t *testing.T) {
	const request, answer = `{"jsonrpc":"2.0","id":1,"method":"count/to","params":[1]}` + "\n", `{"jsonrpc":"2.0","id":1,`
	inProject(t, map[string]string{"c.yaml": counterTable})
	for log, want := range map[string]string{
		request + `{"jsonrpc":"2.0","method":"tick","params":{"at":1}}` + "\r\n" + answer + `"result":2}`: "3 valid, 0 invalid",
		request + answer + `"result":3}`:                                                "stdin:2:1: /result: must be at most 2",
		request + answer + `"error":{"code":7,"message":"a","data":1}}`:                 "/error/data: must be a string",
		answer + `"result":2}`:                                                          "no earlier request",
		`[{"jsonrpc":"2.0","method":"tock"}]`:                                           `/0/method: the table has no method "tock"; did you mean "tick"?`,
		`{"from":"user","message":{"jsonrpc":"2.0","method":"tick","params":{"at":1}}}`: `the side "user" does not send "tick"`,
		`{"jsonrpc":"2.0","id":1,"method":"count/to","params":{"n":1}}`:                 "/params: must be an array",
		`{"id":1,"method":"count/to","params":[1]}`:                                     `/jsonrpc: must be "2.0"`,
	} {
		if got := clitest.Run(t, program, log, "validate", "c.yaml"); !strings.Contains(got.Stdout, want) {
			t.Errorf("%s\ngives %v, want %s", log, got, want)
		}
	}
}

func TestDiffComparesDeclaredErrors(t *testing.T) {
	inProject(t, map[string]string{
		"old.yaml": counterTable, "data.yaml": strings.Replace(counterTable, "data: {type: string}", "data: {type: integer}", 1), "code.yaml": strings.Replace(counterTable, "code: 7", "code: 8", 1),
	})
	runLine(t, "diff old.yaml data.yaml").Want(t, 1, "count/to error 7", "TooManyError.Data")
	runLine(t, "diff old.yaml code.yaml").Want(t, 1, "error-removed", "error-added")
}
