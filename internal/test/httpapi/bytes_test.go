package httpapi_test

import (
	"context"
	"io"
	"iter"
	"mime"
	"net/http"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/httpapi/books"
	"github.com/protogen/protogen/internal/test/httpapi/jobs"
	"github.com/protogen/protogen/internal/test/httpapi/library"
	"github.com/protogen/protogen/internal/test/httpapi/scans"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

// These tests hold both sides to exact bytes.

func TestQueryIsEscapedBeforeItIsJoined(t *testing.T) {
	t.Parallel()
	c := must(books.NewClient(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answerJSON(`["`+r.RequestURI+`","`+r.Header.Get("X-Shelves")+`"]`)(w, r)
	}))))
	equal(t, must(c.FindBooks(t.Context(), books.FindBooksParams{
		Words: wire.Some([]string{"red", "a,b", "x y+z"}), Tag: wire.Some([]string{"p&q", "é"}),
		Range: wire.Some(books.FindBooksParamsRange{From: wire.Some[int64](1), Note: wire.Some("a=b")}),
		Limit: wire.Some[int64](1000000), Price: wire.Maybe[float64]{Value: 0.5, Present: true}, Lent: wire.Some(false), XShelves: wire.Some([]int64{3, 4}),
	})), []string{"/books?words=red,a%2Cb,x%20y%2Bz&tag=p%26q&tag=%C3%A9&range%5Bfrom%5D=1&range%5Bnote%5D=a%3Db&limit=1000000&price=0.5&lent=false", "3,4"})
	equal(t, must(c.FindBooks(t.Context(), books.FindBooksParams{})), []string{"/books", ""})
}

type finder struct{}

func (finder) FindBooks(_ context.Context, params books.FindBooksParams) ([]string, error) {
	text, err := params.MarshalJSON()
	return []string{strings.ReplaceAll(string(text), `"`, "'")}, err
}

func TestQueryIsSplitBeforeItIsUnescaped(t *testing.T) {
	t.Parallel()
	h := must(books.NewServer(finder{}))
	for query, want := range map[string]string{
		"words=a,b%2Cc": `{'words':['a','b,c']}`, "tag=a,b": `{'tag':['a,b']}`, "tag=x+y": `{'tag':['x y']}`, "range[from]=1": `{'range':{'from':1}}`, "": `{}`,
	} {
		equal(t, request(h, "GET", "/books?"+query, "").Body.String(), `["`+want+`"]`)
	}
	for _, query := range []string{"limit=0", "limit=ten", "lent=maybe", "tag=%zz", "limit=1&limit=2"} {
		name, _, _ := strings.Cut(query, "=")
		if w := request(h, "GET", "/books?"+query, ""); w.Code != 400 || !strings.Contains(w.Body.String(), `"parameter":"`+name+`"`) {
			t.Errorf("%s gets %d %s", query, w.Code, w.Body)
		}
	}
	equal(t, books.FindBooksParams{}.LimitOrDefault(), 20)
}

func TestEventsAreReadHoweverTheyAreChunked(t *testing.T) {
	t.Parallel()
	const stream = "\xef\xbb\xbf: still here\n\nretry: 2000\n\nid: 1\ndata: {\"step\":1}\n\nevent: idle\n\n" +
		"data:{\"step\":2,\r\ndata: \"note\":\"a: b\"}\r\n\r\ndata: {\"step\":3}\r\rdata: {\"step\":4}\n"
	for _, size := range []int{1, 2, 7, len(stream)} {
		c := must(jobs.NewClient(serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
			for i := 0; i < len(stream); i += size {
				_, _ = io.WriteString(w, stream[i:min(i+size, len(stream))])
				_ = http.NewResponseController(w).Flush()
			}
		}))))
		for _, items := range []iter.Seq2[jobs.Progress, error]{c.WatchJob(t.Context()), c.WatchJobItems(t.Context())} {
			got, err := collect(items)
			equal(t, got, []jobs.Progress{{Step: 1}, {Step: 2, Note: wire.Some("a: b")}, {Step: 3}})
			fails(t, err, "ends inside item 4")
		}
	}
}

func TestStreamEndsAndLimits(t *testing.T) {
	t.Parallel()
	long := `data: {"step":1,"note":"` + strings.Repeat("a", 1<<20) + "\"}\n\n"
	watch := func(stream string, options ...rest.Option) ([]jobs.Progress, error) {
		return collect(must(jobs.NewClient(serve(t, answer(200, "text/event-stream", stream)), options...)).WatchJob(t.Context()))
	}
	equal(t, len(must(watch(long+"data: [DONE]\n\ndata: nonsense\n\n"))), 1)
	_, err := watch(long, rest.WithLimits(rest.Limits{MaxEventBytes: 1000}))
	fails(t, err, "limit of 1000 bytes")
	_, err = watch("data: {\"step\":\"x\"}\n\n")
	fails(t, err, "/step")
}

type job struct {
	jobs.Unimplemented
	left chan struct{}
}

func (j job) WatchJob(ctx context.Context) iter.Seq2[jobs.Progress, error] {
	return func(yield func(jobs.Progress, error) bool) {
		yield(jobs.Progress{Step: 1, Note: wire.Some("a\nb")}, nil)
		<-ctx.Done()
		close(j.left)
	}
}

func TestServerFlushesEachEvent(t *testing.T) {
	t.Parallel()
	j := job{left: make(chan struct{})}
	response := must(http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), "GET", serve(t, must(jobs.NewServer(j, rest.WithAuthenticator(acceptSecret))))+"/job/events", nil)))) //nolint:bodyclose // it is closed below
	const want = "data: {\"step\":1,\"note\":\"a\\nb\"}\n\n"
	equal(t, string(must(io.ReadAll(io.LimitReader(response.Body, int64(len(want)))))), want)
	equal(t, response.Header.Get("Content-Type"), "text/event-stream")
	equal(t, response.ContentLength, -1)
	_ = response.Body.Close()
	<-j.left
}

var scanParts = []string{
	"--B\r\nContent-Disposition: form-data; name=\"about\"\r\nContent-Type: application/json\r\n\r\n{\"title\":\"é\"}\r\n",
	"--B\r\nContent-Disposition: form-data; name=\"copies\"\r\n\r\n2\r\n",
	"--B\r\nContent-Disposition: form-data; name=\"pages\"; filename=\"a.png\"\r\nContent-Type: image/png\r\n\r\n\x89PNG\r\n\r\n",
	"--B\r\nContent-Disposition: form-data; name=\"pages\"; filename=\"b.png\"\r\nContent-Type: image/png\r\n\r\n\r\n",
}

func TestMultipartIsWritten(t *testing.T) {
	t.Parallel()
	c := must(scans.NewClient(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
		equal(t, strings.ReplaceAll(string(must(io.ReadAll(r.Body))), parameters["boundary"], "B"), strings.Join(scanParts, "")+"--B--\r\n")
		w.WriteHeader(http.StatusNoContent)
	}))))
	equal(t, c.AddScans(t.Context(), scans.AddScansRequest{
		About: scans.About{Title: "é"}, Copies: wire.Some[int64](2), Pages: []rest.File{{Name: "a.png", Body: strings.NewReader("\x89PNG\r\n")}, {Name: "b.png"}},
	}), nil)
}

type scanner func(scans.AddScansRequest)

func (f scanner) AddScans(_ context.Context, body scans.AddScansRequest) error {
	f(body)
	return nil
}

func TestMultipartIsReadInAnyOrder(t *testing.T) {
	t.Parallel()
	var got []string
	h := must(scans.NewServer(scanner(func(body scans.AddScansRequest) {
		got = append(got, body.About.Title)
		for _, page := range body.Pages {
			got = append(got, page.Name, page.ContentType, string(must(io.ReadAll(page.Body))))
		}
	})))
	post := func(parts ...string) int {
		return request(h, "POST", "/scans", strings.Join(parts, "")+"--B--\r\n", "Content-Type: multipart/form-data; boundary=B").Code
	}
	equal(t, post(scanParts[2], scanParts[1], scanParts[3], scanParts[0]), 204)
	equal(t, post(scanParts[1:]...), 400)
	equal(t, post(scanParts[2], strings.Replace(scanParts[0], `"title":"é"`, "", 1)), 400)
	equal(t, got, []string{"é", "a.png", "image/png", "\x89PNG\r\n", "b.png", "image/png", ""})
}

func TestNestedForm(t *testing.T) {
	t.Parallel()
	const form = "name=A%26B&address%5Bcity%5D=Oslo&address%5Bfloor%5D=2&cards%5B0%5D%5Blast4%5D=0042"
	member := library.Client{
		Name: "A&B", Address: wire.Some(library.ClientAddress{City: wire.Some("Oslo"), Floor: wire.Some[int64](2)}), Cards: wire.Some([]library.ClientCard{{Last4: wire.Some("0042")}}),
	}
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		equal(t, string(must(io.ReadAll(r.Body))), form)
		r.Body = io.NopCloser(strings.NewReader(form))
		serverOf(shelf{}).ServeHTTP(w, r)
	}, rest.WithBearer("secret"))
	equal(t, must(c.AddMember(t.Context(), member)), member)
}
