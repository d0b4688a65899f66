package httpapi_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/protogen/protogen/internal/test/httpapi/library"
	"github.com/protogen/protogen/internal/test/httpapi/scans"
	"github.com/protogen/protogen/runtime/rest"
)

// These tests look at the whole process, so they do not run beside others.

func TestSlowAndVanishingPeersLeakNothing(t *testing.T) {
	before := runtime.NumGoroutine()
	server := httptest.NewServer(serverOf(shelf{}))
	c := must(library.NewClient(server.URL, rest.WithHTTPClient(server.Client())))
	vanish := func(text string) {
		conn := must(new(net.Dialer).DialContext(t.Context(), "tcp", server.Listener.Addr().String()))
		must(io.WriteString(conn, text))
		time.Sleep(30 * time.Millisecond)
		_ = conn.Close()
	}
	const post, endless = "POST /summaries HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", `{"text":"forever","stream":true}`
	var peers sync.WaitGroup
	for range 20 {
		peers.Go(func() { vanish(fmt.Sprintf(post, 100, "{")) })
		peers.Go(func() { vanish(fmt.Sprintf(post, len(endless), endless)) })
		peers.Go(func() {
			for range c.SummarizeStream(t.Context(), library.SummarizeRequest{Text: "forever"}) {
				break
			}
		})
		peers.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
			defer cancel()
			_, err := c.GetBook(ctx, library.GetBookParams{ID: "slow"})
			fails(t, err, "deadline")
		})
	}
	peers.Wait()
	server.Close() // which waits for every handler
	for deadline := time.Now().Add(20 * time.Second); runtime.NumGoroutine() > before; time.Sleep(10 * time.Millisecond) {
		if stacks := make([]byte, 1<<16); time.Now().After(deadline) {
			t.Fatalf("goroutines are left:\n%s", stacks[:runtime.Stack(stacks, true)])
		}
	}
}

const fileSize = 1 << 30

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

type gallery struct{ shelf }

func (gallery) GetCover(context.Context, library.GetCoverParams) (rest.File, error) {
	return rest.File{Name: "a.png", Body: io.LimitReader(zeros{}, fileSize)}, nil
}

func TestFilesAreStreamed(t *testing.T) {
	const inForm = fileSize / 8 // which goes by way of the disk
	c := must(library.NewClient(serve(t, serverOf(gallery{}))))
	forms := must(scans.NewClient(serve(t, must(scans.NewServer(scanner(func(body scans.AddScansRequest) {
		equal(t, must(io.Copy(io.Discard, body.Pages[0].Body)), inForm)
	}))))))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	cover := must(c.GetCover(t.Context(), library.GetCoverParams{Name: "a"}))
	equal(t, cover.Name+" "+cover.ContentType, "a.png image/png")
	equal(t, must(c.PutCover(t.Context(), library.PutCoverParams{Name: "b"}, cover)), fileSize)
	equal(t, forms.AddScans(t.Context(), scans.AddScansRequest{Pages: []rest.File{{Body: io.LimitReader(zeros{}, inForm)}, {Body: strings.NewReader("a")}}}), nil)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 20<<20 {
		t.Errorf("moving the files has allocated %d MB", (after.TotalAlloc-before.TotalAlloc)>>20)
	}
}
