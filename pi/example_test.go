package pi_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
	"github.com/protogen/protogen/runtime/wire"
)

func Example() {
	ctx := context.Background()
	server, err := pi.NewServer(pi.ServerConfig{
		ID:      pi.NewServerID(),
		Handler: pi.ManageSessions(nil),
		OpenSession: func(_ context.Context, id string) (pi.Session, error) {
			if id != "notes" {
				return pi.Session{}, pi.Errorf(pi.CodeSessionNotFound, "no session %q", id)
			}
			return pi.Session{Handler: pi.HandlerFunc(func(_ context.Context, req *pi.Request) (pi.Result, error) {
				answer, err := wire.ValueOf(id + " got " + req.Call.Member)
				return wire.Some(answer), err
			})}, nil
		},
	})
	if err != nil {
		panic(err)
	}
	defer server.Close()

	client, err := server.Pipe(ctx) // or pi.Dial(ctx, "unix", path, pi.ClientConfig{ServerID: id})
	if err != nil {
		panic(err)
	}
	defer client.Close()

	_, err = client.Attach(ctx, "drafts")
	fmt.Println(errors.Is(err, pi.CodeSessionNotFound))

	session, err := client.Attach(ctx, "notes")
	if err != nil {
		panic(err)
	}
	result, err := session.Call(ctx, chord.Call{ServiceID: "demo.notes", Member: "read"})
	fmt.Println(result.Value, err)
	// Output:
	// true
	// "notes got read" <nil>
}

// One server can listen on any number of transports.
func ExampleServer_Serve() {
	server, err := pi.NewServer(pi.ServerConfig{ID: pi.NewServerID()})
	if err != nil {
		panic(err)
	}
	listener, err := pi.ListenUnix(pi.SocketPath("servers", server.ID()))
	if err != nil {
		panic(err)
	}
	go func() { log.Print(server.Serve(listener)) }()

	http.Handle("/pi", &piws.Handler{Serve: server.ServeConn})
	log.Print(http.ListenAndServe("127.0.0.1:8080", nil))

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		log.Print(err)
	}
}
