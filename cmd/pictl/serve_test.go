package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/cli/clitest"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
)

// A running command has its standard output and error in one stream of lines.
type running struct {
	t     *testing.T
	lines chan string
	// interrupt is Ctrl-C. It returns the exit status.
	interrupt func() int
}

func launch(t *testing.T, args ...string) *running {
	ctx, cancel := context.WithCancel(context.Background())
	reader, writer := io.Pipe()
	status := make(chan int, 1)
	r := &running{t, make(chan string, 1000), sync.OnceValue(func() int { cancel(); return <-status })}
	go func() {
		defer writer.Close()
		status <- program.Run(ctx, cli.Env{Stdin: strings.NewReader(""), Stdout: writer, Stderr: writer}, args)
	}()
	go func() {
		defer close(r.lines)
		for scanner := bufio.NewScanner(reader); scanner.Scan(); {
			r.lines <- scanner.Text()
		}
	}()
	t.Cleanup(func() { r.interrupt() })
	return r
}

// next returns the next line, which must hold each of texts.
func (r *running) next(texts ...string) string {
	r.t.Helper()
	line := <-r.lines
	for _, text := range texts {
		if !strings.Contains(line, text) {
			r.t.Fatalf("the line %q lacks %q", line, text)
		}
	}
	return line
}

func startServe(t *testing.T, args ...string) (serverLine, *running) {
	t.Helper()
	r := launch(t, append([]string{"serve"}, args...)...)
	var line serverLine
	if err := json.Unmarshal([]byte(r.next(`"address":`, `"serverId":`)), &line); err != nil {
		t.Fatal(err)
	}
	return line, r
}

// socketDir returns a directory whose path leaves room for a socket's name, which t.TempDir's need not.
func socketDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "pi")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func TestServeAndList(t *testing.T) {
	dir, id := socketDir(t), pi.NewServerID()
	named, first := startServe(t, pi.SocketPath(dir, id))
	if named.ServerID != id {
		t.Errorf("the server in %s has the id %s", named.Address, named.ServerID)
	}
	placed, _ := startServe(t, dir)
	clitest.Run(t, program, "", "serve", named.Address).Want(t, 2, "another server")
	clitest.Run(t, program, "", "list", dir).Want(t, 0, `"serverId":"`+string(id), `"serverId":"`+string(placed.ServerID))
	if status := first.interrupt(); status != 0 {
		t.Errorf("Ctrl-C gave status %d", status)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left in the directory: %v", entries)
	}
	clitest.Run(t, program, "", "list", filepath.Join(dir, "missing")).Want(t, 2, "missing")
}

func TestServeRefuses(t *testing.T) {
	for address, why := range map[string]string{
		"tcp://127.0.0.1": "HOST:PORT", "http://127.0.0.1:0": "unknown scheme", "ws://": "no host",
		"wss://127.0.0.1:0": "-cert", "tcp://127.0.0.1:x": "bad address", "": "empty",
	} {
		clitest.Run(t, program, "", "serve", address).Want(t, 2, why)
	}
	clitest.Run(t, program, "", "serve", "-server-id", "x", "tcp://127.0.0.1:0").Want(t, 2, "UUID")
	clitest.Run(t, program, "", "serve", "-origin", "localhost:5173/app", "ws://127.0.0.1:0").Want(t, 2, "can never match")
}

// The rule is tested without listening, so that no fault in it opens a port.
func TestOnlyLoopbackWithoutPublic(t *testing.T) {
	for address, loopback := range map[string]bool{
		"tcp://127.0.0.1:0": true, "ws://[::1]": true,
		"tcp://0.0.0.0:0": false, "tcp://:0": false, "ws://[::]:0": false, "WS://192.0.2.1": false,
	} {
		u, err := parseAddress(address)
		if err != nil {
			t.Fatal(err)
		}
		for _, public := range []bool{false, true} {
			if _, err := (&listenFlags{public: public}).permitted(u); (err == nil) != (loopback || public) {
				t.Errorf("%s with public=%v gave %v", address, public, err)
			}
		}
	}
}

func TestServeWithTLS(t *testing.T) {
	issuer := httptest.NewTLSServer(nil) // for its certificate
	defer issuer.Close()
	save := func(pair tls.Certificate) string {
		key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
		path, text := filepath.Join(t.TempDir(), "both.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
		if err == nil {
			err = os.WriteFile(path, append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]})...), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	file := save(issuer.TLS.Certificates[0])
	server, _ := startServe(t, "-cert", file, "-key", file, "wss://127.0.0.1:0")
	client, err := piws.Dialer{HTTPClient: issuer.Client()}.Dial(t.Context(), server.Address, pi.ClientConfig{ServerID: server.ServerID})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	clitest.Run(t, program, "", "call", server.Address, "demo.echo", "echo", "1").Want(t, 2, "certificate")
}
