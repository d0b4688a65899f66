//go:build interop

package peers_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
)

// socketDir returns a directory whose path leaves room for a socket's name.
func socketDir(t *testing.T) string {
	dir := must(os.MkdirTemp("", "pi"))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func TestReferenceClientCallsOurServer(t *testing.T) {
	dir, server := socketDir(t), newServer(t, nil)
	listener := must(pi.ListenUnix(pi.SocketPath(dir, server.ID())))
	go func() { _ = server.Serve(listener) }()
	node(t, "client.mjs", dir, string(server.ID()))
}

func TestReferenceClientInChromium(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	server := newServer(t, func(_ context.Context, conn *pi.Conn) (any, error) {
		if piws.Request(conn).URL.Query().Get("token") != "right" {
			return nil, errors.New("wrong token")
		}
		return nil, nil
	})
	mux := http.NewServeMux()
	mux.Handle("/pi", &piws.Handler{Serve: server.ServeConn})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><title>Pi</title>")
	})
	own, foreign := httptest.NewServer(mux), httptest.NewServer(mux)
	defer own.Close()
	defer foreign.Close()
	node(t, "browser.mjs", chromium, own.URL, foreign.URL, string(server.ID()))
}

// Node's WebSocket is a browser's: among other things it hangs up unless a subprotocol that it offers is taken.
func TestOurClientAsWasm(t *testing.T) {
	web := httptest.NewServer(&piws.Handler{Serve: newServer(t, nil).ServeConn})
	defer web.Close()
	program := filepath.Join(t.TempDir(), "client.wasm")
	build := exec.CommandContext(t.Context(), "go", "build", "-tags", "interop", "-o", program, "./wasm")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root := strings.TrimSpace(string(must(exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output())))
	node(t, filepath.Join(root, "lib", "wasm", "wasm_exec_node.js"), program, strings.Replace(web.URL, "http", "ws", 1))
}
