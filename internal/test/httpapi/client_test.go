package httpapi_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/protogen/protogen/internal/test/httpapi/accounts"
	"github.com/protogen/protogen/internal/test/httpapi/library"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

var (
	one      = library.GetBookParams{ID: "1"}
	shelfOne = library.AddBookParams{ShelfID: 1}
)

func TestBadRequestsAreNotSent(t *testing.T) {
	t.Parallel()
	c := clientOf(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s has been sent", r.URL) })
	for _, id := range []string{"", ".", "..", "a/../b"} {
		_, err := c.GetBook(t.Context(), library.GetBookParams{ID: id})
		fails(t, err, "another resource")
	}
	_, err := c.AddBook(t.Context(), library.AddBookParams{}, emma())
	fails(t, err, "/shelfId: must be at least 1")
	_, err = c.AddBook(t.Context(), shelfOne, library.Book{Title: "Emma"})
	fails(t, err, "/pages: must be at least 1")
	_, err = c.AddBook(t.Context(), library.AddBookParams{ShelfID: 1, IdempotencyKey: wire.Some("a\r\nX: y")}, emma())
	fails(t, err, "a header cannot carry")
	_, err = c.AddBook(t.Context(), shelfOne, library.Book{Title: "Emma", Pages: 1, Genre: wire.Some[library.BookGenre]("made up")})
	fails(t, err, "/genre")
}

func TestResponsesAreReadTolerantly(t *testing.T) {
	t.Parallel()
	const sloppy = `{"title":"","pages":0,"tags":null,"genre":"play","printed":"yesterday","pin":null,"new":1}`
	var paths []string
	c := clientOf(t, answerJSON(sloppy), rest.WithCodecOptions(wire.OnTolerate(func(t wire.Toleration) { paths = append(paths, t.Path) })))
	book := must(c.GetBook(t.Context(), one))
	if book.Genre.Value != "play" || book.Printed.Present || book.Pin.Present || len(book.Tags) != 0 || book.Editor.Valid || book.Extra["new"].String() != "1" {
		t.Errorf("got %#v", book)
	}
	equal(t, paths, []string{"", "/title", "/pages", "/tags", "/genre", "/printed", "/pin", "/new"})
	_, err := c.With(rest.WithStrict()).GetBook(t.Context(), one)
	fails(t, err, "/title")
}

func TestNoValueIsInvented(t *testing.T) {
	t.Parallel()
	c := clientOf(t, answerJSON(`{"title":"Emma"}`))
	_, err := c.GetBook(t.Context(), one)
	fails(t, err, "pages", "rest.WithZeroMissing()")
	equal(t, must(c.With(rest.WithZeroMissing()).GetBook(t.Context(), one)).Pages, 0)
}

func TestWhatTheServerHasSentCanBeSentBack(t *testing.T) {
	t.Parallel()
	const unknown = `{"type":"sketch","lines":12345678901234567890.5}`
	var last atomic.Value
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		last.Store(string(must(io.ReadAll(r.Body))))
		answerJSON(unknown)(w, r)
	})
	note := must(c.AddNote(t.Context(), &library.Rating{Stars: 1}))
	must(c.AddNote(t.Context(), note))
	equal(t, fmt.Sprintf("%T %s", note, last.Load()), "*library.NoteUnknown "+unknown)
}

func TestFailures(t *testing.T) {
	t.Parallel()
	_, err := must(library.NewClient(serve(t, serverOf(shelf{})))).AddBook(t.Context(), library.AddBookParams{ShelfID: 9}, emma())
	failure := failureOf(t, err)
	equal(t, fmt.Sprint(failure.Status, failure.Header["Content-Type"], string(failure.Body)), `409 [application/problem+json]{"holder":"Ann"}`)
	equal[any](t, failure.Value, library.Conflict{Holder: "Ann"})

	_, err = clientOf(t, answer(409, "text/html", "<h1>Oops</h1>")).AddBook(t.Context(), shelfOne, emma())
	if failure = failureOf(t, err); failure.Status != 409 || failure.Value != nil || string(failure.Body) != "<h1>Oops</h1>" {
		t.Errorf("an error page gives %v", err)
	}
	_, err = clientOf(t, answer(200, "text/html", "<h1>Log in</h1>")).GetBook(t.Context(), one)
	fails(t, err, `"text/html", and not application/json`)
}

func TestLimitsCountAfterDecompression(t *testing.T) {
	t.Parallel()
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	must(w.Write(bytes.Repeat([]byte(" "), 33<<20)))
	equal(t, w.Close(), nil)
	_, err := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		answerJSON(zipped.String())(w, r)
	}).GetBook(t.Context(), one)
	if !errors.Is(err, wire.ErrLimit) {
		t.Errorf("got %v", err)
	}
	equal(t, request(serverOf(shelf{}), "POST", "/notes", zipped.String(), "Content-Type: application/json", "Content-Encoding: gzip").Code, 413)
	_, err = clientOf(t, answer(400, "text/plain", strings.Repeat("a", 2<<20))).GetBook(t.Context(), one)
	equal(t, len(failureOf(t, err).Body), 1<<20)
}

func TestCredentialsStayAtTheirOrigin(t *testing.T) {
	t.Parallel()
	elsewhere := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if seen := fmt.Sprint(r.Header, r.URL); strings.Contains(seen, "secret") || r.Header.Get("Authorization") != "" {
			t.Errorf("another origin gets %s", seen)
		}
		answerJSON(map[bool]string{true: `[2]`, false: `{"name":"a"}`}[r.URL.Path == "/page"])(w, r)
	}))
	for _, credential := range []rest.Option{
		rest.WithBearer("secret"), rest.WithBasicAuth("ann", "secret"), rest.WithCredential("key", "secret"), rest.WithCredential("queryKey", "secret"), rest.WithHeader("X-Own", "secret"),
	} {
		c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/members" {
				http.Redirect(w, r, elsewhere+"?"+r.URL.RawQuery, http.StatusTemporaryRedirect)
				return
			}
			w.Header().Set("Link", "<"+elsewhere+`/page>; rel="next"`)
			answerJSON(`[1]`)(w, r)
		}, credential)
		must(c.AddMember(t.Context(), library.Client{}))
		equal(t, must(collect(c.ByLinkAll(t.Context()))), []int64{1, 2})
	}
}

func TestCredentialsAreInNoError(t *testing.T) {
	t.Parallel()
	for _, f := range []http.HandlerFunc{answer(401, "application/json", `{"message":"bad key s3cret"}`), func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }} {
		_, err := clientOf(t, f, rest.WithCredential("queryKey", "s3cret")).AddMember(t.Context(), library.Client{})
		if text := fmt.Sprintf("%v %+v %#v", err, err, err); err == nil || strings.Contains(text, "s3cret") {
			t.Errorf("got %s", text)
		}
	}
}

func TestOnlyWhatIsSafeIsRepeated(t *testing.T) {
	t.Parallel()
	get := func(c *library.HTTPClient) error { _, err := c.GetBook(t.Context(), one); return err }
	post := func(key wire.Optional[string]) func(*library.HTTPClient) error {
		return func(c *library.HTTPClient) error {
			_, err := c.AddBook(t.Context(), library.AddBookParams{ShelfID: 1, IdempotencyKey: key}, emma())
			return err
		}
	}
	upload := func(body io.Reader) func(*library.HTTPClient) error {
		return func(c *library.HTTPClient) error {
			_, err := c.PutCover(t.Context(), library.PutCoverParams{Name: "a"}, rest.File{Body: body})
			return err
		}
	}
	for i, test := range []struct {
		call             func(*library.HTTPClient) error
		status, attempts int
	}{
		{get, 503, 3}, {get, 404, 1}, {post(wire.Optional[string]{}), 503, 1}, {post(wire.Optional[string]{}), 429, 3}, {post(wire.Some("k")), 503, 3},
		{upload(strings.NewReader("png")), 503, 3}, {upload(io.MultiReader(strings.NewReader("png"))), 503, 1},
	} {
		var attempts atomic.Int32
		err := test.call(clientOf(t, func(w http.ResponseWriter, r *http.Request) {
			if attempts.Add(1); r.Method != "GET" && len(must(io.ReadAll(r.Body))) == 0 {
				t.Errorf("case %d is repeated without its body", i)
			}
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(test.status)
		}))
		if failureOf(t, err).Status != test.status || int(attempts.Load()) != test.attempts {
			t.Errorf("case %d makes %d attempts: %v", i, attempts.Load(), err)
		}
	}
}

func TestRetryAfterPastTheDeadlineIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	_, err := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "30")
		w.WriteHeader(http.StatusTooManyRequests)
	}).GetBook(ctx, one)
	equal(t, failureOf(t, err).Status, 429)
	equal(t, ctx.Err(), nil)
}

func TestPaging(t *testing.T) {
	t.Parallel()
	pages := map[string]string{
		"/by-link": `[1]`, "/by-link?page=2": `[2,3]`,
		"/by-id": `{"data":[{"id":"a"},{"id":"b"}],"has_more":true}`, "/by-id?starting_after=b": `{"data":[{"id":"c"}],"has_more":false}`,
		"/by-id?starting_after=z": `{"data":[{"id":"z"}],"has_more":true}`,
		"/by-token{}":             `{"numbers":[1],"nextPageToken":"t"}`, `/by-token{"pageToken":"t"}`: `{"nextPageToken":"u"}`, `/by-token{"pageToken":"u"}`: `{"numbers":[2,3]}`,
		"/by-url": `{"results":[1,2],"next":"/by-url?p=2"}`, "/by-url?p=2": `{"results":[3],"next":null}`,
		"/by-offset": `{"found":{"rows":[1,2]}}`, "/by-offset?skip=2": `{"found":{"rows":[3]}}`, "/by-offset?skip=3": `{"found":{"rows":[]}}`,
	}
	var requests atomic.Int32
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.RequestURI == "/by-link" {
			w.Header().Set("Link", `</by-link?page=9>; rel="last", </by-link?page=2>; rel="next"`)
		}
		answerJSON(pages[r.RequestURI+string(must(io.ReadAll(r.Body)))])(w, r)
	})
	for range c.ByLinkAll(t.Context()) {
		break
	}
	equal(t, requests.Load(), 1)
	want := []int64{1, 2, 3}
	equal(t, must(collect(c.ByLinkAll(t.Context()))), want)
	equal(t, must(collect(c.ByTokenAll(t.Context(), library.ByTokenRequest{}))), want)
	equal(t, must(collect(c.ByURLAll(t.Context()))), want)
	equal(t, must(collect(c.ByOffsetAll(t.Context(), library.ByOffsetParams{}))), want)
	equal(t, len(must(collect(c.ByIDAll(t.Context(), library.ByIDParams{})))), 3)
	_, err := collect(c.ByIDAll(t.Context(), library.ByIDParams{StartingAfter: wire.Some("z")}))
	fails(t, err, "never end")
}

func TestAlternativesThatOverlapCanBeSent(t *testing.T) {
	t.Parallel()
	bodies := make(chan string, 1)
	c := must(accounts.NewClient(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		bodies <- string(must(io.ReadAll(r.Body)))
		w.WriteHeader(http.StatusNoContent)
	}))))
	overlapping := accounts.PutWorkRequest{
		Work: wire.Some[accounts.PutWorkRequestWork](&accounts.Job{ID: "j", Wait: wire.Some[int64](5)}),
		Tags: wire.Some[accounts.PutWorkRequestTags](&accounts.PutWorkRequestTagsStringArray{}),
	}
	if err := c.PutWork(t.Context(), overlapping); err != nil {
		t.Fatal(err)
	}
	equal(t, <-bodies, `{"work":{"id":"j","wait":5},"tags":[]}`)
	fails(t, c.With(rest.WithStrict()).PutWork(t.Context(), overlapping), "/work", "more than one")
	both := accounts.PutWorkRequest{Owner: wire.Some(accounts.PutWorkRequestOwner{User: wire.Some("u"), Team: wire.Some("t")})}
	fails(t, c.PutWork(t.Context(), both), "/owner", "more than one")
}
