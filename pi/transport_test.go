package pi_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
)

// exercise sends what a socket takes at once and what it does not, alone and together.
func exercise(t *testing.T, client *pi.Client) {
	defer client.Close()
	echo := func(size int) {
		c := call("echo", strings.Repeat("x", size))
		if result, err := client.Server().Call(t.Context(), c); err != nil || result.Value != c.Args[0] {
			t.Errorf("an echo of %d bytes failed: %v", size, err)
		}
	}
	echo(1)
	echo(8 << 20)
	var calls sync.WaitGroup
	for i := range 64 {
		calls.Go(func() { echo(i * i * 50) })
	}
	calls.Wait()
}

func TestTCP(t *testing.T) {
	a, l := newApp(t), must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = a.Serve(l) }()
	exercise(t, must(pi.Dial(t.Context(), "tcp", l.Addr().String(), pi.ClientConfig{ServerID: serverID})))

	// A refusal reaches a client that is still writing, where a plain close would reset the connection.
	conn := must(net.Dial("tcp", l.Addr().String()))
	defer conn.Close()
	must(conn.Write(append(frames(&piv8.ClientHello{Version: 7}), make([]byte, 1<<20)...)))
	p := &peer{t: t, conn: conn}
	p.listen()
	equal(t, strings.Join(p.entries, ", "), "hello_error version, end")
}

func TestTLS(t *testing.T) {
	issuer := httptest.NewTLSServer(nil) // for its certificate
	issuer.Close()
	roots := x509.NewCertPool()
	roots.AddCert(issuer.Certificate())
	a := newApp(t, authenticate(func(_ context.Context, conn *pi.Conn) (any, error) {
		if certificates := conn.TLS().PeerCertificates; len(certificates) > 0 {
			return certificates[0].DNSNames[0], nil
		}
		return nil, errors.New("no certificate")
	}))
	l := must(tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: issuer.TLS.Certificates, ClientAuth: tls.RequestClientCert}))
	go func() { _ = a.Serve(l) }()
	dial := func(certificates []tls.Certificate) (*pi.Client, error) {
		conn := must(tls.Dial("tcp", l.Addr().String(), &tls.Config{RootCAs: roots, Certificates: certificates}))
		return pi.NewClient(t.Context(), conn, pi.ClientConfig{ServerID: serverID})
	}
	_, err := dial(nil)
	is(t, err, pi.CodeUnauthenticated)
	client := must(dial(issuer.TLS.Certificates))
	equal(t, must(client.Server().Call(t.Context(), call("who"))).Value, value(issuer.Certificate().DNSNames[0]))
	exercise(t, client)
}
