package httpapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/internal/test/httpapi/library"
	"github.com/protogen/protogen/internal/test/mcptest"
	"github.com/protogen/protogen/runtime/mcptools"
	"github.com/protogen/protogen/runtime/rest"
)

func toolsOf(t *testing.T, h library.Handler, options ...mcptools.Option) *mcptest.Client {
	t.Helper()
	return mcptest.Connect(t, func(server *mcp.Server) { library.AddTools(server, h, options...) }, nil)
}

func TestAToolSaysWhyAnArgumentCannotBeSent(t *testing.T) {
	t.Parallel()
	result := must(toolsOf(t, clientOf(t, answerJSON(bookJSON))).CallTool(t.Context(), &mcp.CallToolParams{Name: "getBook", Arguments: map[string]string{"id": ".."}}))
	equal[mcp.Content](t, result.Content[0], &mcp.TextContent{Text: `invalid arguments: the path parameter "id" has a segment of dots, which would name another resource`})
}

func TestOperationsAsTools(t *testing.T) {
	t.Parallel()
	var log logBuffer
	for _, h := range []library.Handler{shelf{}, must(library.NewClient(serve(t, serverOf(shelf{})), rest.WithRetries(0)))} {
		c := toolsOf(t, h, mcptools.WithLogger(log.logger()))
		for _, test := range [][3]string{
			{"addBook", `{"shelfId":1,"body":{"title":"Emma","pages":3,"tags":[],"editor":null,"pin":"1234"}}`, bookJSON},
			{"addBook", `{"shelfId":0,"body":` + bookJSON + `}`, "error: invalid arguments: /shelfId: must be at least 1"},
			{"addBook", `{"shelfId":1,"body":{"genre":"play"}}`, `error: invalid arguments: /body/genre: must be one of "novel", "poems", not "play"`},
			{"addBook", `{"shelfId":1}`, `error: invalid arguments: missing key "body"`},
			{"addBook", `{"shelfId":9,"body":` + bookJSON + `}`, "409 Conflict\n" + `{"holder":"Ann"}`},
			{"getBook", `{"id":"missing"}`, "no such book"},
			{"getBook", `{"id":"error"}`, "error: "},
			{"getBook", `{"id":"panic"}`, "error: "},
			{"getBook", `{"id":"invalid"}`, "error: "},
			{"newest", `{}`, `{"result":"Emma, é"}`},
			{"newest", `{"a":1}`, "error: invalid arguments: /a: unknown key"},
			{"putBook", `{"id":"1"}`, `{}`},
			{"putBook", `{"id":"1","body":` + bookJSON + `}`, `{"result":` + bookJSON + `}`},
			{"lockBook", `{"id":"1"}`, bookJSON},
			{"deleteBooksByID", `{"id":"1"}`, "not implemented"},
		} {
			if got := c.Call(test[0], test[1]); !strings.Contains(got, test[2]) || strings.Contains(got, "hunter2") {
				t.Errorf("%T: %s %s gives %s, want %s", h, test[0], test[1], got, test[2])
			}
		}
	}
	equal(t, strings.Count(log.String(), "hunter2"), 2)
}

func TestToolsAreDescribed(t *testing.T) {
	t.Parallel()
	tools := toolsOf(t, shelf{}, mcptools.WithFilter(func(tool *mcp.Tool) bool { return !strings.HasPrefix(tool.Name, "by") })).Tools
	hints := map[string]string{}
	for name, tool := range tools {
		hints[name] = fmt.Sprint(tool.Annotations.ReadOnlyHint, tool.Annotations.IdempotentHint, tool.Annotations.DestructiveHint == nil || *tool.Annotations.DestructiveHint)
		if text := string(must(json.Marshal(tool))); strings.Contains(text, "$ref") != (name == "addNote") {
			t.Errorf("only a recursive reference may be left: %s", text)
		}
	}
	const reads, repeats, other = "true true false", "false true true", "false false true"
	equal(t, hints, map[string]string{
		"getBook": reads, "newest": reads, "putBook": repeats, "deleteBooksByID": repeats, "addBook": other, "addMember": other, "addNote": other, "lockBook": other, "summarize": other,
	})
	equal(t, tools["addBook"].Description, "Puts a book on a shelf.")
	equal(t, strings.Contains(string(must(json.Marshal(tools["addBook"].OutputSchema))), "pin"), false)
}

func TestNoCredentialReachesTheModel(t *testing.T) {
	t.Parallel()
	h := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		answer(401, "application/json", `{"message":"`+r.Header.Get("Authorization")+` is wrong"}`)(w, r)
	}, rest.WithBearer("s3cret"))
	equal(t, toolsOf(t, h).Call("addMember", `{"body":{"name":"a"}}`), "error: POST /members: 401 Unauthorized: Bearer <redacted> is wrong")
}
