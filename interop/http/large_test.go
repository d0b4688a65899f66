//go:build large

package http_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/interop/http/apis/large/github"
	"github.com/protogen/protogen/interop/http/apis/large/openai"
	_ "github.com/protogen/protogen/interop/http/apis/large/stripe" // which must compile
	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

func parse(path string) *doc.Node { return must(doc.Parse(path, must(os.ReadFile(path)))) }

// An example is the body of a success, and its status.
type example struct {
	status int
	body   []byte
}

func (e example) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: e.status, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(bytes.NewReader(e.body)), Request: r}, nil
}

// decodeExamples gives a client each example of each operation as its response, and returns the share that it reads with the option WithZeroMissing.
func decodeExamples(t *testing.T, document *doc.Node, operations []*reststubs.Operation, examples func(operation *doc.Node) []example) float64 {
	var read [3]int
	total := 0
	for _, op := range operations {
		for _, e := range examples(document.Get("paths").Get(op.Path).Get(strings.ToLower(op.Method))) {
			i := slices.IndexFunc(op.Successes, func(r reststubs.Response) bool { return r.Body.Table != nil && (r.Status == e.status || e.status == 0) })
			if i < 0 {
				continue
			}
			total++
			e.status = op.Successes[i].Status
			bare := &reststubs.Operation{Method: op.Method, Path: "/", Successes: op.Successes[i : i+1]}
			for mode, option := range []rest.Option{rest.WithStrict(), {}, rest.WithZeroMissing()} {
				c := must(rest.NewClient(new(reststubs.API), "http://127.0.0.1", []rest.Option{option, rest.WithHTTPClient(&http.Client{Transport: e})}))
				if err := c.Call(t.Context(), bare, nil, nil, reflect.New(reflect.TypeOf(op.Successes[i].Body.Table.Type).Elem()).Interface()); err == nil {
					read[mode]++
				} else if mode == 2 {
					t.Logf("%s: %v", op.ID, err)
				}
			}
		}
	}
	t.Logf("of %d examples, %d are read strictly, %d by default and %d with WithZeroMissing", total, read[0], read[1], read[2])
	return float64(read[2]) / float64(total)
}

// openAIExamples returns the entries of x-oaiMeta's "examples", which may be one or a list.
func openAIExamples(operation *doc.Node) []*doc.Node {
	if examples := operation.Get("x-oaiMeta").Get("examples"); examples != nil {
		return append(slices.Clone(examples.Items), examples)
	}
	return nil
}

func TestOpenAIsResponseExamples(t *testing.T) {
	share := decodeExamples(t, parse(testenv.Shared(t, "outside/vendors/openapi-openai.yaml")), openai.Operations, func(operation *doc.Node) (found []example) {
		for _, each := range openAIExamples(operation) {
			if text := []byte(each.Get("response").Content()); json.Valid(text) {
				found = append(found, example{body: text})
			}
		}
		return found
	})
	if share < 0.95 {
		t.Errorf("only %.1f%% are read", 100*share)
	}
}

func TestGitHubsResponseExamples(t *testing.T) {
	document := parse("apis/github.json")
	share := decodeExamples(t, document, github.Operations, func(operation *doc.Node) (found []example) {
		for _, response := range operation.Get("responses").Members {
			status, _ := strconv.Atoi(response.Key)
			for _, each := range cmp.Or(response.Value.Get("content").Get("application/json").Get("examples"), new(doc.Node)).Members {
				if name, ok := strings.CutPrefix(each.Value.Get("$ref").Content(), "#/components/examples/"); ok {
					each.Value = document.Get("components").Get("examples").Get(name)
				}
				if value := each.Value.Get("value"); value != nil && status/100 == 2 {
					found = append(found, example{status, value.AppendJSON(nil)})
				}
			}
		}
		return found
	})
	if share < 0.9 {
		t.Errorf("only %.1f%% are read", 100*share)
	}
}

// Two of the examples lack a property that the document requires. A strict decoder names it, and ZeroMissing reads them too.
func TestOpenAIsRequestExamplesHaveTheirVariants(t *testing.T) {
	var shown []string
	for _, each := range openAIExamples(parse(testenv.Shared(t, "outside/vendors/openapi-openai.yaml")).Get("paths").Get("/responses").Get("post")) {
		body := regexp.MustCompile(`(?s)-d '(.*)'`).FindStringSubmatch(each.Get("request").Get("curl").Content())
		if body == nil || !json.Valid([]byte(body[1])) {
			continue
		}
		request, err := openai.CreateResponseCodec.DecodeJSON([]byte(body[1]))
		if err != nil {
			shown = append(shown, err.Error())
			request = must(openai.CreateResponseCodec.DecodeJSON([]byte(body[1]), wire.ZeroMissing()))
		}
		line := fmt.Sprintf("%T", request.Input.Value)
		if items, ok := request.Input.Value.(*openai.InputParamInputItemList); ok {
			message := (*items)[0].(*openai.EasyInputMessage) //nolint:errcheck // another variant fails the test
			line = fmt.Sprintf("%T", message)
			for _, part := range *message.Content.(*openai.InputMessageContentList) { //nolint:errcheck // likewise
				line += fmt.Sprintf(" %T", part)
			}
		}
		for _, tool := range request.Tools.Value {
			line += fmt.Sprintf(" %T", tool)
		}
		shown = append(shown, strings.ReplaceAll(line, "openai.", ""))
	}
	equal(t, shown, []string{
		"InputParamTextInput",
		`/input/0/content/1: missing key "detail"`, "*EasyInputMessage *InputTextContent *InputImageContent",
		"*EasyInputMessage *InputTextContent *InputFileContent",
		"InputParamTextInput *WebSearchPreviewTool",
		"InputParamTextInput *FileSearchTool",
		"InputParamTextInput",
		`/tools/0: missing key "strict"`, "InputParamTextInput *FunctionTool",
		"InputParamTextInput",
	})
}
