package httpapi_test

import (
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/httpapi/styles"
	"github.com/protogen/protogen/runtime/wire"
)

// A listener keeps the last request.
type listener struct {
	params styles.EchoParams
	body   styles.Everything
}

func (l *listener) Echo(ctx context.Context, params styles.EchoParams, body styles.Everything) error {
	l.params = params
	return l.Form(ctx, body)
}

func (l *listener) Form(_ context.Context, body styles.Everything) error {
	l.body = body
	return nil
}
func (l *listener) Multipart(ctx context.Context, body styles.Everything) error {
	return l.Form(ctx, body)
}
func (l *listener) CBOR(ctx context.Context, body styles.Everything) error { return l.Form(ctx, body) }

type maker struct{ *rand.Rand }

func (m maker) text() string {
	pieces := strings.Split("a|Z|1|true|null|,|;|=|&|+| |%|%2F|/|?|#|.|[|]|{}|\"|\\|é|😀|\n|\r\n|\t|\x00|--", "|")
	text := "x"
	for range m.IntN(4) {
		text = pieces[m.IntN(len(pieces))] + text + pieces[m.IntN(len(pieces))]
	}
	return text
}

func sometimes[T any](m maker, v T) wire.Optional[T] {
	if m.IntN(3) == 0 {
		return wire.Optional[T]{}
	}
	return wire.Some(v)
}

func several[T any](m maker, item func() T) (list []T) {
	for range 1 + m.IntN(3) {
		list = append(list, item())
	}
	return list
}

func (m maker) integer() int64 { return int64(m.Uint64()) >> m.IntN(64) } // any will do
func (m maker) list() styles.List {
	return several(m, func() styles.Text { return styles.Text(m.text()) })
}
func (m maker) pair() styles.Pair {
	return styles.Pair{Left: styles.Text(m.text()), Right: sometimes(m, m.integer())}
}

func (m maker) everything() styles.Everything {
	return styles.Everything{
		Text: sometimes(m, m.text()).Value, Count: sometimes(m, m.integer()), Share: sometimes(m, m.NormFloat64()*1e-9), Flag: sometimes(m, m.IntN(2) == 0),
		List: sometimes(m, m.list()), Pair: sometimes(m, m.pair()), Pairs: sometimes(m, several(m, m.pair)), Labels: sometimes(m, map[string]string{"a": m.text(), "b": ""}),
	}
}

func (m maker) params() styles.EchoParams {
	return styles.EchoParams{
		Simple: styles.Text(m.text()), SimpleList: m.list(), SimplePair: m.pair(), Label: m.integer(), LabelList: m.list(), Matrix: m.pair(), MatrixList: m.list(), MatrixPair: m.pair(),
		Form: sometimes(m, m.text()), FormList: sometimes(m, m.list()), Joined: sometimes(m, m.list()), Spread: sometimes(m, m.pair()), Deep: sometimes(m, m.pair()),
		Pipes: sometimes(m, several(m, m.NormFloat64)), Spaces: sometimes(m, several(m, func() bool { return m.IntN(2) == 0 })), Reserved: sometimes(m, m.text()),
		JSON: sometimes(m, m.everything()), XNumbers: sometimes(m, several(m, m.integer)), XWord: sometimes(m, `a,b;c="d"`), Crumb: sometimes(m, m.text()), FormCookie: sometimes(m, m.list()),
	}
}

func TestRandomRequestsArriveEqual(t *testing.T) {
	t.Parallel()
	m, heard, sent := maker{rand.New(rand.NewPCG(24, 0))}, new(listener), 0
	c := must(styles.NewClient(serve(t, must(styles.NewServer(heard)))))
	for i := 0; i < 500 && !t.Failed(); i++ {
		params, body := m.params(), m.everything()
		if err := c.Echo(t.Context(), params, body); err != nil {
			fails(t, err, "segment of dots")
		} else {
			sent++
			equal(t, heard.params, params)
		}
		for _, send := range []func(context.Context, styles.Everything) error{c.Form, c.Multipart, c.CBOR} {
			body = m.everything()
			equal(t, send(t.Context(), body), nil)
			equal(t, heard.body, body)
		}
	}
	if sent < 400 {
		t.Errorf("only %d requests were sent", sent)
	}
}

// Whatever the server reads from any text, it has checked: it can be encoded again.
func FuzzParameters(f *testing.F) {
	f.Add("a/b,c/left=a/.1/.a.b/;matrix=left,a/;matrixList=a;matrixList=b/;left=a", "deep[left]=a&joined=a,b&pipes=1|2&left=a&json=%7B%7D", "1, 2", "form=a,b")
	heard := new(listener)
	h := must(styles.NewServer(heard))
	f.Fuzz(func(t *testing.T, path, query, header, cookie string) {
		target, err := url.Parse("/echo/" + path + "?" + query)
		if err != nil {
			return
		}
		r, w := httptest.NewRequestWithContext(t.Context(), "POST", "/", strings.NewReader(`{"text":""}`)), httptest.NewRecorder()
		r.URL, r.Header = target, http.Header{"X-Numbers": {header}, "Cookie": {cookie}, "Content-Type": {"application/json"}}
		if h.ServeHTTP(w, r); w.Code == 500 || w.Code == 204 && wire.Validate(styles.EchoParamsCodec, heard.params) != nil {
			t.Errorf("got %d and %v", w.Code, heard.params)
		}
	})
}

func FuzzForms(f *testing.F) {
	f.Add("text=a&pairs[0][left]=b&pairs[][left]=c&labels[a]=b&list=a&pair=%7B%22left%22:%22a%22%7D")
	f.Add("--B\r\nContent-Disposition: form-data; name=\"text\"\r\n\r\na\r\n--B\r\nContent-Disposition: form-data; name=\"pair\"\r\nContent-Type: application/json\r\n\r\n{\"left\":\"a\"}\r\n--B--\r\n")
	heard := new(listener)
	h := must(styles.NewServer(heard))
	f.Fuzz(func(t *testing.T, body string) {
		for path, contentType := range map[string]string{"/form": "application/x-www-form-urlencoded", "/multipart": "multipart/form-data; boundary=B"} {
			if w := request(h, "POST", path, body, "Content-Type: "+contentType); w.Code == 500 || w.Code == 204 && wire.Validate(styles.EverythingCodec, heard.body) != nil {
				t.Errorf("%s gives %d and %v", path, w.Code, heard.body)
			}
		}
	})
}
