package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
)

// dialFlags are the flags of the commands that connect to a server.
type dialFlags struct {
	session, serverID         string
	ca, cert, key, serverName string
	token                     cli.Token
}

func newDialFlags(flags *flag.FlagSet) *dialFlags {
	f := new(dialFlags)
	flags.StringVar(&f.session, "session", "", "first attach to the session with this `id`, and use its services")
	flags.StringVar(&f.serverID, "server-id", "", "accept only the server with this `id`")
	flags.StringVar(&f.ca, "ca", "", "for tls:// and wss://, trust the certificates in this PEM `file` in place of the system's")
	flags.StringVar(&f.cert, "cert", "", "the PEM `file` of a client certificate")
	flags.StringVar(&f.key, "key", "", "the PEM `file` of its private key, if that is not in the same file")
	flags.StringVar(&f.serverName, "server-name", "", "the `name` in the server's certificate, if that is not the address's host")
	f.token.Declare(flags)
	return f
}

// connect returns the route to the server at address, or to its session. The caller closes the route's client.
func (f *dialFlags) connect(ctx context.Context, address string) (*pi.Route, error) {
	id, err := parseServerID(f.serverID, pi.AnyServer)
	if err != nil {
		return nil, err
	}
	conn, err := f.dial(ctx, address)
	if err != nil {
		return nil, err
	}
	client, err := pi.NewClient(ctx, conn, pi.ClientConfig{ServerID: id})
	if err != nil {
		return nil, err
	}
	if f.session == "" {
		return client.Server(), nil
	}
	route, err := client.Attach(ctx, f.session)
	if err != nil {
		_ = client.Close()
		return nil, refusal(f.attachFailed(err))
	}
	return route, nil
}

func (f *dialFlags) attachFailed(err error) error {
	return fmt.Errorf("attach to session %q: %w", f.session, err)
}

// dial opens the byte stream to address. It reads the credentials each time, since they may have been renewed.
func (f *dialFlags) dial(ctx context.Context, address string) (net.Conn, error) {
	e, err := f.endpoint(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	switch {
	case e.url == nil:
		return new(net.Dialer).DialContext(ctx, "unix", address)
	case e.url.Scheme == "tcp":
		return new(net.Dialer).DialContext(ctx, "tcp", e.url.Host)
	case e.url.Scheme == "tls":
		return (&tls.Dialer{Config: e.tls}).DialContext(ctx, "tcp", e.url.Host)
	}
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: e.tls}}
	defer client.CloseIdleConnections()
	return piws.Dialer{Header: e.header, HTTPClient: client}.DialConn(ctx, e.url.String())
}

// An endpoint is an address with the credentials for it.
type endpoint struct {
	url    *url.URL // nil for a socket's path
	tls    *tls.Config
	header http.Header
}

func (f *dialFlags) endpoint(address string) (e endpoint, err error) {
	if e.url, err = parseAddress(address); err != nil {
		return e, err
	}
	switch {
	case cmp.Or(f.ca, f.cert, f.key, f.serverName) != "" && !isSecure(e.url):
		return e, cli.Usagef("-ca, -cert, -key and -server-name need a tls:// or wss:// address")
	case f.key != "" && f.cert == "":
		return e, cli.Usagef("-key needs -cert")
	case f.token.IsGiven() && !isWebSocket(e.url):
		return e, cli.Usagef("a token travels in a header, so it needs a ws:// or wss:// address")
	}
	if e.tls, err = f.tlsConfig(); err == nil {
		e.header, err = f.token.HTTPHeader()
	}
	return e, err
}

func (f *dialFlags) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{ServerName: f.serverName}
	if f.ca != "" {
		text, err := readText(f.ca)
		if err != nil {
			return nil, fmt.Errorf("load -ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("load -ca: %s holds no certificate in PEM", f.ca)
		}
	}
	if f.cert != "" {
		pair, err := loadKeyPair(f.cert, cmp.Or(f.key, f.cert))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func loadKeyPair(certFile, keyFile string) (pair tls.Certificate, _ error) {
	cert, err := readText(certFile)
	var key []byte
	if err == nil {
		key, err = readText(keyFile)
	}
	if err == nil {
		pair, err = tls.X509KeyPair(cert, key)
	}
	if err != nil {
		return pair, fmt.Errorf("load -cert and -key: %w", err)
	}
	return pair, nil
}

// readText reads a file without the byte order mark that some editors put first.
func readText(name string) ([]byte, error) {
	text, err := os.ReadFile(name)
	return bytes.TrimPrefix(text, []byte("\uFEFF")), err
}
