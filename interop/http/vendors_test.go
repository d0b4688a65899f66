package http_test

import (
	"errors"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/interop/http/apis/openai"
	"github.com/protogen/protogen/interop/http/apis/stripe"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

func TestStripeMock(t *testing.T) {
	ctx := t.Context()
	mock := strings.TrimSpace(string(must(exec.CommandContext(ctx, "go", "tool", "-n", "stripe-mock").Output())))
	c := must(stripe.NewClient(startOnPort(t, ".", mock, "-http-addr", "127.0.0.1:PORT", "-https-addr", "127.0.0.1:0"), rest.WithBearer("sk_test_123")))

	customer := must(c.PostCustomers(ctx, stripe.PostCustomersRequest{
		Name: wire.Some("Ann & Bo"), PreferredLocales: wire.Some([]string{"nb", "en"}),
		Address:  wire.Some[stripe.PostCustomersRequestAddress](&stripe.OptionalFieldsCustomerAddress{City: wire.Some("Tromsø")}),
		Metadata: wire.Some[stripe.PostCustomersRequestMetadata](&stripe.PostCustomersRequestMetadataObject{"order": "6735"}),
	}))
	equal(t, customer.Name.Value, "Ann & Bo")
	equal(t, customer.PreferredLocales.Value, []string{"nb", "en"})

	listed := must(take(c.GetCustomersAll(ctx, stripe.GetCustomersParams{
		Limit: wire.Some[int64](3), Created: wire.Some[stripe.GetCustomersParamsCreated](&stripe.GetCustomersParamsCreatedRangeQuerySpecs{Gt: wire.Some[int64](1)}),
	}), 10))
	equal(t, strings.HasPrefix(listed[0].ID, "cus_"), true)

	_, err := c.With(rest.WithBearer("wrong")).GetCustomersCustomer(ctx, stripe.GetCustomersCustomerParams{Customer: "cus_1"})
	failure, ok := errors.AsType[*rest.Error](err)
	if !ok {
		t.Fatal(err)
	}
	declared, _ := failure.Value.(stripe.Error)
	equal(t, failure.Status, 401)
	equal(t, declared.Error.Type, stripe.APIErrorsTypeInvalidRequestError)
}

func TestSteadyWithOpenAIsDocument(t *testing.T) {
	ctx := t.Context()
	url := startOnPort(t, "..", "node_modules/.bin/steady", "--host", "127.0.0.1", "-p", "PORT", testenv.Shared(t, "outside/vendors/openapi-openai.yaml"))
	c := must(openai.NewClient(url, rest.WithBearer("test"), rest.OnResponse(func(r *http.Response) { equal(t, r.Header.Get("X-Steady-Error-Count"), "0") })))

	request := openai.CreateResponse{
		Input: wire.Some[openai.InputParam](openai.InputParamTextInput("What is the weather?")),
		Tools: wire.Some(openai.ToolsArray{&openai.FunctionTool{Name: "weather", Parameters: wire.NonNull(map[string]wire.Value{"type": must(wire.ValueOf("object"))})}}),
	}
	events, err := take(c.CreateResponseStream(ctx, request), 1000)
	if err != nil || len(events) == 0 {
		t.Errorf("the stream gives %d events, and %v", len(events), err)
	}
	for _, event := range events {
		if _, unknown := event.(*openai.ResponseStreamEventUnknown); unknown {
			t.Errorf("got %v", event)
		}
	}

	pages := 0
	files, err := take(c.With(rest.OnResponse(func(*http.Response) { pages++ })).ListFilesAll(ctx, openai.ListFilesParams{Limit: wire.Some[int64](2)}), 100)
	// The mock has one answer for every page, so where that says has_more the cursor repeats.
	if len(files) == 0 || pages > 2 || err != nil && !strings.Contains(err.Error(), "never end") {
		t.Errorf("%d pages give %d files, and %v", pages, len(files), err)
	}

	uploaded := must(c.CreateFile(ctx, openai.CreateFileRequest{Purpose: openai.CreateFileRequestPurposeBatch, File: rest.File{Name: "a.jsonl", Body: strings.NewReader("{}\n")}}))
	equal(t, uploaded.ID != "", true)
}
