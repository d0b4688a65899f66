package httpapi_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/httpapi/accounts"
	"github.com/protogen/protogen/internal/test/httpapi/jobs"
	"github.com/protogen/protogen/internal/test/httpapi/tally"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

// A bank has jobs where the document also allows reports, and asks another API for its motto.
type bank struct {
	accounts.Unimplemented
	upstream *jobs.Client
}

func (bank) PutAccount(_ context.Context, a accounts.Account) (accounts.Account, error) {
	return a, nil
}
func (bank) Export(context.Context) (accounts.ExportResult, error) {
	return &accounts.Job{ID: "j"}, nil
}

func (bank) ExportMany(context.Context) (accounts.ExportManyResult, error) {
	return &accounts.ExportManyResult207{{ID: "j"}}, nil
}

func (b bank) Motto(ctx context.Context) (string, error) {
	rest.ResponseHeader(ctx).Set("Cache-Control", "max-age=999")
	_, err := b.upstream.PutJob(ctx)
	return "", fmt.Errorf("asking upstream: %w", err)
}

func bankOf(b bank) http.Handler {
	return must(accounts.NewServer(b, rest.WithLogger(slog.New(slog.DiscardHandler))))
}

func TestNoResponseHasAWriteOnlyValue(t *testing.T) {
	t.Parallel()
	const account = `{"login":{"user":"ann","password":"hunter2"},"pin":"hunter2","codes":["hunter2"],"keys":{"a":"hunter2"},"note":"hi"}`
	equal(t, request(bankOf(bank{}), "PUT", "/account", account, jsonType).Body.String(), `{"login":{"user":"ann"},"note":"hi"}`)
	// This password does not fit its field, and so is kept among the undeclared keys.
	equal(t, request(bankOf(bank{}), "PUT", "/account", `{"login":{"password":4321}}`, jsonType).Code, http.StatusInternalServerError)
}

func TestTheStatusTellsSuccessesApart(t *testing.T) {
	t.Parallel()
	var statuses []int
	c := must(accounts.NewClient(serve(t, bankOf(bank{})), rest.OnResponse(func(r *http.Response) { statuses = append(statuses, r.StatusCode) })))
	equal(t, must(c.Export(t.Context())), must(bank{}.Export(t.Context())))
	equal(t, must(c.ExportMany(t.Context())), must(bank{}.ExportMany(t.Context())))
	equal(t, statuses, []int{202, 207})
}

func TestTheFailureOfAHandlersOwnCallIsNotSent(t *testing.T) {
	t.Parallel()
	got := request(bankOf(bank{upstream: must(jobs.NewClient(serve(t, answer(401, "text/plain", "internal detail"))))}), "GET", "/motto", "")
	if got.Code != http.StatusInternalServerError || strings.Contains(got.Body.String(), "internal detail") || got.Header().Get("Cache-Control") != "" {
		t.Errorf("got %d %v %s", got.Code, got.Header(), got.Body)
	}
}

func TestMediaTypesOfResults(t *testing.T) {
	t.Parallel()
	answering := func(mediaType, body string) *accounts.Client {
		return must(accounts.NewClient(serve(t, answer(200, mediaType, body))))
	}
	equal(t, must(answering("text/plain", `say "no"`).Motto(t.Context())), `say "no"`)
	equal(t, must(answering("application/json", `"quoted"`).Motto(t.Context())), "quoted")
	equal(t, string(must(io.ReadAll(must(answering("binary/octet-stream", "%PDF").Invoice(t.Context())).Body))), "%PDF")
	_, err := answering("text/html", "<p>Log in").Invoice(t.Context())
	fails(t, err, `"text/html", and not application/pdf`)
}

func TestPagesThatCountFromZero(t *testing.T) {
	t.Parallel()
	c := must(accounts.NewClient(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answerJSON(`{"ids":[`+map[string]string{"": "0", "1": "1", "2": "2"}[r.URL.Query().Get("page")]+`]}`)(w, r)
	}))))
	equal(t, must(collect(c.ListIDsAll(t.Context(), accounts.ListIDsParams{}))), []int64{0, 1, 2})
}

func TestAnEventWithoutDataIsNoItem(t *testing.T) {
	t.Parallel()
	c := must(jobs.NewClient(serve(t, answer(200, "text/event-stream", "data:\n\ndata: {\"step\":1}\n\n"))))
	equal(t, must(collect(c.WatchJob(t.Context()))), []jobs.Progress{{Step: 1}})
}

type tallier struct {
	tally.Unimplemented
	seen *string
}

func (h tallier) Tally(_ context.Context, p tally.TallyParams, form tally.TallyRequest) error {
	*h.seen += fmt.Sprint(" ", p.Rows, form.CSV, form.Pipes, form.Multi)
	return nil
}

func TestSwaggersCollectionFormats(t *testing.T) {
	t.Parallel()
	var seen string
	server := must(tally.NewServer(tallier{seen: &seen}))
	c := must(tally.NewClient(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(must(io.ReadAll(r.Body)))
		seen, r.Body = r.URL.RawQuery+" "+body, io.NopCloser(strings.NewReader(body))
		server.ServeHTTP(w, r)
	}))))
	pair := wire.Some([]int64{1, 2})
	if err := c.Tally(t.Context(), tally.TallyParams{Rows: wire.Some([][]int64{{1, 2}, {3}})}, tally.TallyRequest{CSV: pair, Pipes: pair, Multi: pair}); err != nil {
		t.Fatal(err)
	}
	equal(t, seen, "rows=1,2%7C3 csv=1,2&pipes=1%7C2&multi=1&multi=2 [[1 2] [3]] [1 2] [1 2] [1 2]")
}
