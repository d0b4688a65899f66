// Parcels is both sides of the OpenAPI document parcels.yaml, from which the package api is generated.
//
//	export PARCELS_TOKEN=secret
//	go run ./examples/parcels -listen localhost:8080 &
//	go run ./examples/parcels -url http://localhost:8080
package main

import (
	"context"
	"flag"
	"log"
	"net/http"
	"os"
	"time"
)

//go:generate go run github.com/protogen/protogen/cmd/protogen

func main() {
	address := flag.String("listen", "localhost:8080", "be the server, on this `ADDRESS`")
	url := flag.String("url", "", "be a client of the server at this `URL`")
	flag.Parse()
	token := os.Getenv("PARCELS_TOKEN")
	if *url != "" {
		if err := sendParcels(context.Background(), *url, token); err != nil {
			log.Fatal(err)
		}
		return
	}
	handler, err := newHandler(token)
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal((&http.Server{Addr: *address, Handler: handler, ReadHeaderTimeout: 10 * time.Second}).ListenAndServe())
}
