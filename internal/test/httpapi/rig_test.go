package httpapi_test

import (
	"context"
	"errors"
	"io"
	"iter"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/protogen/protogen/internal/test/httpapi/library"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

const bookJSON = `{"title":"Emma","pages":3,"tags":[],"editor":null}`

func emma() library.Book { return library.Book{Title: "Emma", Pages: 3, Tags: []string{}} }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func serve(t *testing.T, h http.Handler) string {
	t.Helper()
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// clientOf returns a client of a server that answers with f.
func clientOf(t *testing.T, f http.HandlerFunc, options ...rest.Option) *library.HTTPClient {
	t.Helper()
	return must(library.NewClient(serve(t, f), options...))
}

// answer returns a handler that always gives one response.
func answer(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func answerJSON(body string) http.HandlerFunc { return answer(http.StatusOK, "application/json", body) }

// request gives h one request. Each header is "Name: value".
func request(h http.Handler, method, target, body string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequestWithContext(context.Background(), method, target, strings.NewReader(body)), httptest.NewRecorder()
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	h.ServeHTTP(w, r)
	return w
}

func collect[T any](items iter.Seq2[T, error]) (all []T, _ error) {
	for item, err := range items {
		if err != nil {
			return all, err
		}
		all = append(all, item)
	}
	return all, nil
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

// fails checks that err says each of some texts.
func fails(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got the error %v, want one with %q", err, text)
		}
	}
}

func failureOf(t *testing.T, err error) *rest.Error {
	t.Helper()
	failure, ok := errors.AsType[*rest.Error](err)
	if !ok {
		t.Fatalf("got %v, want a *rest.Error", err)
	}
	return failure
}

// A logBuffer keeps what is logged.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *logBuffer) logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

// shelf implements some operations of the library. The id of a book says how GetBook behaves.
type shelf struct{ library.Unimplemented }

func (shelf) AddBook(_ context.Context, params library.AddBookParams, book library.Book) (library.Book, error) {
	if params.ShelfID == 9 {
		return library.Book{}, &rest.Error{Status: http.StatusConflict, Value: library.Conflict{Holder: "Ann"}}
	}
	return book, nil
}

func (shelf) GetBook(ctx context.Context, params library.GetBookParams) (library.Book, error) {
	switch params.ID {
	case "missing":
		return library.Book{}, &rest.Error{Status: http.StatusNotFound, Value: "no such book"}
	case "error":
		return library.Book{}, errors.New("the database password is hunter2")
	case "panic":
		panic("the database password is hunter2")
	case "invalid":
		return library.Book{}, nil
	case "slow":
		<-ctx.Done()
		return library.Book{}, ctx.Err()
	}
	rest.ResponseHeader(ctx).Set("Etag", `"1"`)
	book := emma()
	book.Title = params.ID
	return book, nil
}

func (shelf) PutBook(_ context.Context, _ library.PutBookParams, book wire.Optional[library.Book]) (wire.Optional[library.Book], error) {
	return book, nil
}

func (shelf) Newest(context.Context) (string, error) { return "Emma, é", nil }

func (shelf) LockBook(_ context.Context, params library.LockBookParams, body library.LockBookRequest) (library.LockBookResult, error) {
	if body.Days.Present {
		return &library.Conflict{Holder: params.ID}, nil
	}
	return new(emma()), nil
}

func (shelf) AddMember(_ context.Context, member library.Client) (library.Client, error) {
	return member, nil
}

func (shelf) AddNote(_ context.Context, note library.Note) (library.Note, error) { return note, nil }

func (shelf) Summarize(_ context.Context, body library.SummarizeRequest) (string, error) {
	return body.Text, nil
}

// SummarizeStream yields a remark for each word. It fails at the word "fail", and repeats the word "forever".
func (shelf) SummarizeStream(_ context.Context, body library.SummarizeRequest) iter.Seq2[library.Note, error] {
	return func(yield func(library.Note, error) bool) {
		for word := range strings.FieldsSeq(body.Text) {
			if word == "fail" {
				yield(nil, errors.New("it has failed"))
				return
			}
			for goOn := true; goOn; goOn = word == "forever" {
				if !yield(&library.Remark{Text: word}, nil) {
					return
				}
			}
		}
	}
}

func (s shelf) ExportNotes(ctx context.Context) iter.Seq2[library.Note, error] {
	return s.SummarizeStream(ctx, library.SummarizeRequest{Text: "one two"})
}

func (shelf) PutCover(_ context.Context, _ library.PutCoverParams, cover rest.File) (int64, error) {
	return io.Copy(io.Discard, cover.Body)
}

// acceptSecret lets in the credential "secret".
func acceptSecret(ctx context.Context, c rest.Credential) (context.Context, error) {
	if c.Secret != "secret" {
		return nil, errors.New("unknown credential")
	}
	return ctx, nil
}

func serverOf(h library.Handler, options ...rest.Option) http.Handler {
	return must(library.NewServer(h, append([]rest.Option{rest.WithAuthenticator(acceptSecret), rest.WithLogger(slog.New(slog.DiscardHandler))}, options...)...))
}
