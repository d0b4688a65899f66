package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/protogen/protogen/examples/builder/build"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/rpc/rpcws"
)

func serve() error {
	http.Handle("/", http.FileServer(http.Dir("web")))
	http.Handle("/rpc", &rpcws.Handler{Serve: func(t rpc.Transport, _ *http.Request) {
		if err := rpc.NewConn(t, build.ServeWorker(worker{})).Wait(); err != nil {
			log.Print(err)
		}
	}})
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/\n", listener.Addr())
	return (&http.Server{ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}
