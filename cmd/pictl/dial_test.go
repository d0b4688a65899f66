package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/internal/command/cli/clitest"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
)

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	servicesOK(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// selfSigned returns a certificate that is its own CA, and the files of it and its key, as Notepad saves them.
func selfSigned(t *testing.T) (pair tls.Certificate, pool *x509.CertPool, certFile, keyFile string) {
	public, private, keyErr := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"pi.example"}}
	cert, certErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, marshalErr := x509.MarshalPKCS8PrivateKey(private)
	parsed, err := x509.ParseCertificate(cert)
	servicesOK(t, keyErr, certErr, marshalErr, err)
	pool = x509.NewCertPool()
	pool.AddCert(parsed)
	save := func(kind string, der []byte) string {
		return saved(t, "\uFEFF"+strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})), "\n", "\r\n"))
	}
	return tls.Certificate{Certificate: [][]byte{cert}, PrivateKey: private}, pool, save("CERTIFICATE", cert), save("PRIVATE KEY", key)
}

// guardedDemo returns the tls:// and wss:// addresses of a server that wants a client
// certificate, and over WebSocket a token.
func guardedDemo(t *testing.T, secure *tls.Config) (direct, socket string) {
	config := demoConfig()
	config.ID, config.Logger = pi.NewServerID(), slog.New(slog.DiscardHandler)
	config.Authenticate = func(_ context.Context, conn *pi.Conn) (any, error) {
		if r := piws.Request(conn); r != nil && r.Header.Get("Authorization") != "Bearer secret" && r.Header.Get("X-Key") != "secret" {
			return nil, errors.New("wrong token")
		}
		return nil, nil
	}
	server, serverErr := pi.NewServer(config)
	l, err := tls.Listen("tcp", "127.0.0.1:0", secure)
	servicesOK(t, serverErr, err)
	go func() { _ = server.Serve(l) }()
	web := httptest.NewUnstartedServer(&piws.Handler{Serve: server.ServeConn})
	web.TLS, web.Config.ErrorLog = secure, log.New(io.Discard, "", 0)
	web.StartTLS()
	t.Cleanup(func() {
		_ = server.Close()
		web.Close()
	})
	return "tls://" + l.Addr().String(), "wss://" + web.Listener.Addr().String()
}

func TestCredentials(t *testing.T) {
	pair, _, ca, _ := selfSigned(t)
	_, clients, cert, key := selfSigned(t)
	direct, socket := guardedDemo(t, &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: clients, ClientAuth: tls.RequireAndVerifyClientCert})
	t.Setenv("PICTL_TEST_TOKEN", "secret")
	token, mutual := saved(t, "\uFEFFsecret\r\n"), []string{"-ca", ca, "-cert", cert, "-key", key}
	call := func(address string, flags ...string) clitest.Result {
		return clitest.Run(t, program, "", append([]string{"call", address, "demo.echo", "echo", "42"}, flags...)...)
	}
	call(direct, mutual...).Want(t, 0, "42")
	call(direct, append(mutual, "-server-name", "pi.example")...).Want(t, 0, "42")
	call(socket, append(mutual, "-token-file", token)...).Want(t, 0, "42")
	call(socket, append(mutual, "-token-env", "PICTL_TEST_TOKEN", "-token-header", "x-key")...).Want(t, 0, "42")
	clitest.Run(t, program, "", append([]string{"services", socket, "-token-file", token}, mutual...)...).Want(t, 0, "demo.echo")
	watching(t, append([]string{"-session", "s", direct, "demo.notes"}, mutual...)...)(`{"state":{"text":""}}`)

	call(direct, "-ca", ca).Want(t, 2, "certificate required")
	call(direct, append(mutual, "-server-name", "other.example")...).Want(t, 2, "other.example")
	call(socket, mutual...).Want(t, 2, "unauthenticated")
	clitest.Run(t, program, "", "watch", "-reconnect", "-ca", cert, direct, "demo.notes").Want(t, 2, "certificate")
	clitest.Run(t, program, "", append([]string{"watch", "-reconnect", socket, "demo.notes"}, mutual...)...).Want(t, 2, "unauthenticated")
	call(direct, "-ca", token).Want(t, 2, "no certificate")
	call(direct, "-cert", cert).Want(t, 2, "-cert and -key")
	call(direct, "-key", key).Want(t, 2, "-key needs")
	call(direct, "-token-file", token).Want(t, 2, "ws://")
	call(strings.Replace(direct, "tls", "tcp", 1), "-ca", ca).Want(t, 2, "tls://")
	call(socket, "-token-env", "PICTL_TEST_UNSET").Want(t, 2, "PICTL_TEST_UNSET holds no token")
	call(socket, "-token-file", cert).Want(t, 2, "one line")
}

func TestServeOnTLS(t *testing.T) {
	_, _, cert, key := selfSigned(t)
	server, _ := startServe(t, "-cert", cert, "-key", key, "tls://127.0.0.1:0")
	clitest.Run(t, program, "", "call", "-ca", cert, server.Address, "demo.echo", "echo", "42").Want(t, 0, "42")
}

func TestWatchReconnects(t *testing.T) {
	address := filepath.Join(socketDir(t), "s")
	watch := launch(t, "watch", "-reconnect", "-session", "s", address, "demo.notes")
	until := func(text string) {
		t.Helper()
		for line := range watch.lines {
			if strings.Contains(line, text) {
				return
			}
		}
		t.Fatalf("watch ended before it printed %q", text)
	}
	for _, text := range []string{`"first"`, `"second"`} {
		until("reconnecting in")
		_, serving := startServe(t, address)
		clitest.Run(t, program, "", "call", "-session", "s", address, "demo.notes", "append", text).Want(t, 0)
		until(`{"state":{"text":` + text + `}}`)
		serving.interrupt()
	}
	if status := watch.interrupt(); status != 0 {
		t.Errorf("Ctrl-C gave status %d", status)
	}
}
