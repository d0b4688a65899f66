// Gateway puts a Pi server that listens on a Unix socket behind WebSocket and a bearer token.
// It is a Pi server of its own, whose handlers forward each call with its arguments unread.
//
//	pictl serve /tmp/demo.sock &
//	GATEWAY_TOKEN=secret go run ./examples/gateway /tmp/demo.sock 127.0.0.1:8080 &
//	pictl call 'ws://127.0.0.1:8080/?token=secret' demo.echo echo 1
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"time"

	"github.com/protogen/protogen/pi/piws"
)

func main() {
	token := os.Getenv("GATEWAY_TOKEN")
	if len(os.Args) != 3 || token == "" {
		fmt.Fprintln(os.Stderr, "usage: GATEWAY_TOKEN=TOKEN gateway SOCKET HOST:PORT")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2], token); err != nil {
		log.Fatal(err)
	}
}

func run(socket, address, token string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	server, err := newGateway(socket, token)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Printf("server %s listens on ws://%s", server.ID(), listener.Addr())
	web := &http.Server{Handler: &piws.Handler{Serve: server.ServeConn}, ReadHeaderTimeout: 5 * time.Second}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	grace, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return server.Shutdown(grace)
}
