// Parcels serves the OpenAPI document parcels.yaml with net/http. The package api is generated from it.
//
//	go run ./examples/parcels &
//	curl localhost:8080/parcels -d '{"grams":900,"to":{"kind":"door","address":"1 Quay St"}}'
package main

import (
	"errors"
	"flag"
	"io"
	"log"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/protogen/protogen/examples/parcels/api"
	"github.com/protogen/protogen/runtime/wire"
)

//go:generate go run github.com/protogen/protogen/cmd/protogen

func main() {
	address := flag.String("listen", "localhost:8080", "the `ADDRESS` to serve on")
	flag.Parse()
	server := &http.Server{Addr: *address, Handler: newHandler(), ReadTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

type service struct {
	mu      sync.Mutex
	parcels map[string]api.Parcel
}

func newHandler() http.Handler {
	s := &service{parcels: map[string]api.Parcel{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /parcels", s.send)
	mux.HandleFunc("GET /parcels/{id}", s.get)
	return http.MaxBytesHandler(mux, 64<<10)
}

func (s *service) send(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	parcel, err := api.ParcelCodec.DecodeJSON(body)
	if err != nil {
		refuse(w, http.StatusUnprocessableEntity, err)
		return
	}
	cents := api.MatchDestination(parcel.To,
		func(*api.Door) int64 { return 500 + parcel.Grams/10 },
		func(*api.Locker) int64 { return 300 },
	)
	reply(w, http.StatusCreated, api.SendParcelResponseCodec, api.SendParcelResponse{Parcel: s.store(parcel), Cents: cents})
}

func (s *service) store(parcel api.Parcel) api.Parcel {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := strconv.Itoa(len(s.parcels) + 1)
	parcel.ID = wire.Some(id)
	s.parcels[id] = parcel
	return parcel
}

func (s *service) get(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	parcel, ok := s.parcels[r.PathValue("id")]
	s.mu.Unlock()
	if !ok {
		refuse(w, http.StatusNotFound, errors.New("there is no such parcel"))
		return
	}
	reply(w, http.StatusOK, api.ParcelCodec, parcel)
}

func refuse(w http.ResponseWriter, status int, reason error) {
	reply(w, status, api.RefusedResponseCodec, api.RefusedResponse{Reason: reason.Error()})
}

// reply encodes before it writes, so a body that breaks the document is never sent.
func reply[T any](w http.ResponseWriter, status int, codec *wire.Codec[T], value T) {
	body, err := codec.AppendJSON(nil, value)
	if err != nil {
		log.Print(err)
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if _, err := w.Write(append(body, '\n')); err != nil {
		log.Print(err)
	}
}
