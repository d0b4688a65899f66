package piws_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/protogen/protogen/pi/piws"
)

func TestRedirectsStayWithinTheDialledOrigin(t *testing.T) {
	var elsewhere, loops atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { elsewhere.Add(1) }))
	defer other.Close()
	mux := http.NewServeMux()
	mux.Handle("/plain", http.RedirectHandler(other.URL+"/?token=hunter2", http.StatusFound))
	mux.Handle("/ws", http.RedirectHandler(strings.Replace(other.URL, "http", "ws", 1), http.StatusTemporaryRedirect))
	mux.Handle("/moved", http.RedirectHandler("/here", http.StatusFound))
	mux.HandleFunc("/loop", func(w http.ResponseWriter, r *http.Request) {
		loops.Add(1)
		http.Redirect(w, r, "/loop", http.StatusFound)
	})
	mux.HandleFunc("/here", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Token") == "hunter2" {
			(&piws.Handler{Serve: func(c net.Conn) { c.Close() }}).ServeHTTP(w, r)
		}
	})
	for _, start := range []func(http.Handler) *httptest.Server{httptest.NewTLSServer, httptest.NewServer} {
		server := start(mux)
		defer server.Close()
		dialer := piws.Dialer{HTTPClient: server.Client(), Header: http.Header{"Authorization": {"Bearer hunter2"}, "X-Token": {"hunter2"}}}
		for path, want := range map[string]string{"/plain": "another origin", "/ws": "another origin", "/loop": "10 redirects", "/moved": ""} {
			conn, err := dialer.DialConn(t.Context(), strings.Replace(server.URL, "http", "ws", 1)+path+"?token=hunter2")
			if err == nil {
				conn.Close()
			}
			if (err == nil) != (want == "") || (err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2"))) {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		}
	}
	if elsewhere.Load() != 0 || loops.Load() != 22 {
		t.Errorf("the other origin got %d requests, and the loop %d", elsewhere.Load(), loops.Load())
	}
}
