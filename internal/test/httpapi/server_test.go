package httpapi_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/httpapi/accounts"
	"github.com/protogen/protogen/internal/test/httpapi/jobs"
	"github.com/protogen/protogen/internal/test/httpapi/library"
	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

const jsonType = "Content-Type: application/json"

func TestServerAnswers(t *testing.T) {
	t.Parallel()
	var log logBuffer
	h := serverOf(shelf{}, rest.WithLogger(log.logger()), rest.WithLimits(rest.Limits{MaxBodyBytes: 200}))
	for _, test := range []struct {
		line, body, header string
		status             int
		want               string
	}{
		{"POST /shelves/1/books", bookJSON, jsonType, 201, bookJSON},
		{"POST /shelves/1/books", `{"title":"Emma","pages":3,"tags":[],"editor":null,"pin":"1234"}`, jsonType, 201, bookJSON},
		{"POST /shelves/0/books", bookJSON, jsonType, 400, `"parameter":"shelfId","in":"path"`},
		{"POST /shelves/1/books", `{"title":"Emma","pages":3,"tags":[1],"editor":null}`, jsonType, 400, `"pointer":"/tags/0"`},
		{"POST /shelves/1/books", `{"title":"Emma","pages":3,"tags":[],"editor":null,"genre":"play"}`, jsonType, 400, `"pointer":"/genre"`},
		{"POST /shelves/1/books", `{"title":"Emma","pages":3,"tags":[],"editor":null,"new":1}`, jsonType, 400, `"pointer":"/new"`},
		{"POST /notes", `{"type":"sketch"}`, jsonType, 400, `"pointer":"/type"`},
		{"POST /shelves/1/books", "", jsonType, 400, "needs a body"},
		{"POST /shelves/1/books", bookJSON, "Content-Type: text/xml", 415, "application/json"},
		{"POST /shelves/1/books", bookJSON + strings.Repeat(" ", 200), jsonType, 413, "200 bytes"},
		{"GET /nowhere", "", "A: b", 404, `"status":404`},
		{"PATCH /books/1", "", "A: b", 405, "DELETE, GET, PUT"},
		{"DELETE /books/1", "", "A: b", 501, "not implemented"},
		{"GET /books/newest", "", "A: b", 200, "Emma, é"},
		{"GET /books/a%2Fb%20c", "", "A: b", 200, `"title":"a/b c"`},
		{"POST /books/a:b:lock", `{"days":1}`, jsonType, 202, `{"holder":"a:b"}`},
		{"POST /books/a:lock", "", "A: b", 200, bookJSON},
		{"GET /books/missing", "", "A: b", 404, "no such book"},
		{"GET /books/error", "", "A: b", 500, `"status":500`},
		{"GET /books/panic", "", "A: b", 500, `"status":500`},
		{"GET /books/invalid", "", "A: b", 500, `"status":500`},
		{"POST /members", "name=a", "Content-Type: application/x-www-form-urlencoded", 401, "needs credentials"},
		{"POST /members?key=wrong", "name=a", "Content-Type: application/x-www-form-urlencoded", 401, "not accepted"},
		{"POST /members?key=secret", "name=a", "Content-Type: application/x-www-form-urlencoded", 200, `{"name":"a"}`},
	} {
		method, target, _ := strings.Cut(test.line, " ")
		w := request(h, method, target, test.body, test.header)
		if got := w.Body.String(); w.Code != test.status || !strings.Contains(got, test.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s %s gets %d %s, want %d %s", test.line, test.body, w.Code, got, test.status, test.want)
		}
		if w.Code >= 400 && test.want != "no such book" {
			equal(t, w.Header().Get("Content-Type"), "application/problem+json")
		}
	}
	if text := log.String(); strings.Count(text, "hunter2") != 2 || !strings.Contains(text, "invalid response: /title") {
		t.Errorf("the log is %s", text)
	}
}

func TestSecurityFailsClosed(t *testing.T) {
	t.Parallel()
	_, err := library.NewServer(shelf{})
	fails(t, err, "rest.WithAuthenticator")
}

func TestProblemsInTheUsersShape(t *testing.T) {
	t.Parallel()
	h := serverOf(shelf{}, rest.WithProblemWriter(func(w http.ResponseWriter, _ *http.Request, p *rest.Problem) {
		http.Error(w, "bad "+p.Parameter, p.Status)
	}))
	equal(t, request(h, "POST", "/shelves/x/books", bookJSON, jsonType).Body.String(), "bad shelfId\n")
}

// A client is a handler, so the calls here pass through a proxy, which is mounted under a prefix.
func TestBothSidesThroughAProxy(t *testing.T) {
	t.Parallel()
	mux, ctx := http.NewServeMux(), t.Context()
	mux.Handle("/v1/", http.StripPrefix("/v1", serverOf(must(library.NewClient(serve(t, serverOf(shelf{})))))))
	c := must(library.NewClient(serve(t, mux) + "/v1"))

	equal(t, must(c.GetBook(ctx, library.GetBookParams{ID: "a/b?c%2F"})).Title, "a/b?c%2F")
	equal(t, must(c.PutBook(ctx, library.PutBookParams{ID: "1"}, wire.Some(emma()))), wire.Some(emma()))
	equal(t, must(c.PutBook(ctx, library.PutBookParams{ID: "1"}, wire.Optional[library.Book]{})).Present, false)
	equal[library.LockBookResult](t, must(c.LockBook(ctx, library.LockBookParams{ID: "x"}, library.LockBookRequest{Days: wire.Some[int64](1)})), &library.Conflict{Holder: "x"})
	equal(t, must(c.Newest(ctx)), "Emma, é")
	equal(t, must(c.PutCover(ctx, library.PutCoverParams{Name: "a"}, rest.File{Body: strings.NewReader("png")})), 3)
	equal(t, must(c.Summarize(ctx, library.SummarizeRequest{Text: "a b", Stream: wire.Some(true)})), "a b")
	equal(t, must(collect(c.SummarizeStream(ctx, library.SummarizeRequest{Text: "a b"}))), []library.Note{&library.Remark{Text: "a"}, &library.Remark{Text: "b"}})
	equal(t, len(must(collect(c.ExportNotes(ctx)))), 2)
	notes, err := collect(c.SummarizeStream(ctx, library.SummarizeRequest{Text: "a fail"}))
	if len(notes) != 1 || err == nil {
		t.Errorf("a stream that fails gives %v, %v", notes, err)
	}
	_, err = c.GetBook(ctx, library.GetBookParams{ID: "missing"})
	equal[any](t, failureOf(t, err).Value, "no such book")
}

func TestInterceptorsAndHeaders(t *testing.T) {
	t.Parallel()
	calls := make(chan string, 2)
	note := rest.WithInterceptor(func(ctx context.Context, call *rest.Call, next func(context.Context) error) error {
		err := next(ctx)
		calls <- fmt.Sprintln(call.OperationID, call.Path, call.Status)
		return err
	})
	var tag string
	c := must(library.NewClient(serve(t, serverOf(shelf{}, note)), note))
	must(c.With(rest.OnResponse(func(r *http.Response) { tag = r.Header.Get("Etag") })).GetBook(t.Context(), one))
	equal(t, <-calls+<-calls+tag, "getBook /books/{id} 200\ngetBook /books/{id} 200\n\"1\"")
}

func FuzzServer(f *testing.F) {
	f.Add("/members?key=secret", "application/x-www-form-urlencoded", "name=a&cards[0][last4]=1&address[floor]=2")
	f.Add("/shelves/1/books", "application/json", bookJSON)
	f.Add("/books/a%2F:lock", "application/json", "")
	h := serverOf(shelf{})
	f.Fuzz(func(t *testing.T, target, contentType, body string) {
		r, err := http.NewRequestWithContext(t.Context(), "POST", "http://localhost/"+strings.TrimPrefix(target, "/"), io.NopCloser(strings.NewReader(body)))
		if err != nil || strings.Contains(r.URL.Path, "summaries") || strings.Contains(r.URL.RawQuery, " ") { // no request line has a space
			return
		}
		if w := request(h, "POST", r.URL.RequestURI(), body, "Content-Type: "+contentType); w.Code == http.StatusInternalServerError {
			t.Errorf("got %s", w.Body)
		}
	})
}

type newJob struct{ jobs.Unimplemented }

func (newJob) PutJob(ctx context.Context) (jobs.Progress, error) {
	rest.SetStatus(ctx, http.StatusCreated)
	return jobs.Progress{Note: wire.Some(rest.RequestFrom(ctx).Header.Get("Cookie"))}, nil
}

func TestAHandlerSeesItsRequestAndChoosesItsStatus(t *testing.T) {
	url, status := serve(t, must(jobs.NewServer(newJob{}, rest.WithAuthenticator(acceptSecret)))), 0
	c := must(jobs.NewClient(url, rest.WithAPIKey("secret"), rest.OnResponse(func(r *http.Response) { status = r.StatusCode })))
	equal(t, must(c.PutJob(t.Context())).Note.Value, "sid=secret")
	equal(t, status, http.StatusCreated)
	_, err := c.With(rest.WithAPIKey("guess")).PutJob(t.Context())
	fails(t, err, "401")
}

func TestOperationsOfOnePath(t *testing.T) {
	t.Parallel()
	var routes []reststubs.Route
	for i, path := range []string{"/token#refresh", "/token", "/token?revoke"} {
		routes = append(routes, reststubs.Route{
			Operation: &reststubs.Operation{Method: http.MethodPost, Path: path},
			Handle:    func(context.Context, reststubs.Input) (any, error) { return nil, &rest.Error{Status: 450 + i} },
		})
	}
	server := must(rest.NewServer(routes, nil))
	equal(t, request(server, http.MethodPost, "/token", "").Code, 451)
	equal(t, request(server, http.MethodPost, "/token?revoke", "").Code, 452)
}

func TestARequiredListMustBeThere(t *testing.T) {
	t.Parallel()
	server := must(accounts.NewServer(accounts.Unimplemented{}))
	missing := request(server, http.MethodDelete, "/ids?size=1", "")
	if missing.Code != http.StatusBadRequest || !strings.Contains(missing.Body.String(), `"parameter":"id"`) {
		t.Errorf("got %d %s", missing.Code, missing.Body)
	}
	c := must(accounts.NewClient(serve(t, server)))
	fails(t, c.DeleteIDs(t.Context(), accounts.DeleteIDsParams{}), `"id" is required, and an empty list`)
	// An object that requires no key is there even if it adds nothing to the query.
	equal(t, failureOf(t, c.DeleteIDs(t.Context(), accounts.DeleteIDsParams{ID: []int64{1}})).Status, http.StatusNotImplemented)
}
