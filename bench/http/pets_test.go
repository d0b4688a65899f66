package http_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	middleware "github.com/oapi-codegen/nethttp-middleware"

	"github.com/protogen/protogen/bench/duel"
	"github.com/protogen/protogen/bench/http/apis/oapi"
	"github.com/protogen/protogen/bench/http/apis/ogen"
	"github.com/protogen/protogen/bench/http/apis/ours"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

// Each end is measured alone and without a socket, which would cost all the same. A round is the three operations in turn.

const (
	petJSON  = `{"id":7,"name":"Bella the Second","status":"available","tags":["dog","small","house-trained"],"weight":4.25,"owner":{"name":"Ann Example","city":"Bergen"}}`
	pageSize = 10
	requests = 6000
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func pet[T any]() (v T) { return *must(&v, json.Unmarshal([]byte(petJSON), &v)) }

type ourPets struct{ page []ours.Pet }

func (h ourPets) ListPets(_ context.Context, p ours.ListPetsParams) ([]ours.Pet, error) {
	return h.page[:p.Limit.Value], nil
}
func (ourPets) AddPet(_ context.Context, pet ours.Pet) (ours.Pet, error)      { return pet, nil }
func (h ourPets) GetPet(context.Context, ours.GetPetParams) (ours.Pet, error) { return h.page[0], nil }

type ogenPets struct{ page []ogen.Pet }

func (h ogenPets) ListPets(_ context.Context, p ogen.ListPetsParams) ([]ogen.Pet, error) {
	return h.page[:p.Limit.Value], nil
}
func (ogenPets) AddPet(_ context.Context, pet *ogen.Pet) (*ogen.Pet, error) { return pet, nil }
func (h ogenPets) GetPet(context.Context, ogen.GetPetParams) (*ogen.Pet, error) {
	return &h.page[0], nil
}

type oapiPets struct{ page []oapi.Pet }

func (h oapiPets) ListPets(_ context.Context, r oapi.ListPetsRequestObject) (oapi.ListPetsResponseObject, error) {
	return oapi.ListPets200JSONResponse(h.page[:*r.Params.Limit]), nil
}

func (oapiPets) AddPet(_ context.Context, r oapi.AddPetRequestObject) (oapi.AddPetResponseObject, error) {
	return oapi.AddPet200JSONResponse(*r.Body), nil
}

func (h oapiPets) GetPet(context.Context, oapi.GetPetRequestObject) (oapi.GetPetResponseObject, error) {
	return oapi.GetPet200JSONResponse(h.page[0]), nil
}

// A counter is a response that keeps only its status and its length.
type counter struct {
	header       http.Header
	status, size int
}

func (w *counter) Header() http.Header    { return w.header }
func (w *counter) WriteHeader(status int) { w.status = status }
func (w *counter) Write(p []byte) (int, error) {
	w.size += len(p)
	return len(p), nil
}

func serving(h http.Handler) duel.Round {
	var all []*http.Request
	for _, line := range []string{"GET /pets?limit=10&status=available", "POST /pets", "GET /pets/7"} {
		method, target, _ := strings.Cut(line, " ")
		all = append(all, httptest.NewRequestWithContext(context.Background(), method, target, nil))
	}
	all[1].Header.Set("Content-Type", "application/json")
	all[1].ContentLength = int64(len(petJSON))
	return func(count int) error {
		w := &counter{header: http.Header{}}
		for i := range count {
			r := *all[i%3]
			if clear(w.header); r.Method == http.MethodPost {
				r.Body = io.NopCloser(strings.NewReader(petJSON))
			}
			w.status, w.size = 0, 0
			if h.ServeHTTP(w, &r); w.status != http.StatusOK || w.size < len(petJSON) {
				return fmt.Errorf("%s gets %d with %d bytes", r.URL, w.status, w.size)
			}
		}
		return nil
	}
}

func BenchmarkServer(b *testing.B) {
	our := serving(must(ours.NewServer(ourPets{slices.Repeat([]ours.Pet{pet[ours.Pet]()}, pageSize)})))
	b.Run("ogen", func(b *testing.B) {
		duel.Run(b, "requests", requests, our, serving(must(ogen.NewServer(ogenPets{slices.Repeat([]ogen.Pet{pet[ogen.Pet]()}, pageSize)}))))
	})
	b.Run("oapi-codegen", func(b *testing.B) {
		h := oapi.Handler(oapi.NewStrictHandler(oapiPets{slices.Repeat([]oapi.Pet{pet[oapi.Pet]()}, pageSize)}, nil))
		duel.Run(b, "requests", requests, our, serving(middleware.OapiRequestValidator(must(oapi.GetSpec()))(h)))
	})
}

// canned answers each request at once.
type canned struct {
	contentType string
	one, page   []byte
}

func (c canned) RoundTrip(r *http.Request) (*http.Response, error) {
	body := c.one
	if r.URL.RawQuery != "" {
		body = c.page
	}
	if r.Body != nil {
		_, _ = io.Copy(io.Discard, r.Body)
	}
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {c.contentType}}, Request: r, ContentLength: int64(len(body)), Body: io.NopCloser(bytes.NewReader(body)),
	}, nil
}

// calling makes a round of three calls, each of which returns the id of a pet.
func calling(calls ...func() int64) duel.Round {
	return func(count int) error {
		for i := range count {
			if id := calls[i%3](); id != 7 {
				return fmt.Errorf("call %d gives the id %d", i, id)
			}
		}
		return nil
	}
}

func BenchmarkClient(b *testing.B) {
	const url = "http://127.0.0.1"
	ctx := b.Context()
	transport := &http.Client{Transport: canned{"application/json", []byte(petJSON), []byte("[" + strings.Repeat(petJSON+",", pageSize-1) + petJSON + "]")}}
	c, sent := must(ours.NewClient(url, rest.WithHTTPClient(transport))), pet[ours.Pet]()
	our := calling(
		func() int64 {
			return must(c.ListPets(ctx, ours.ListPetsParams{Limit: wire.Some[int64](pageSize), Status: wire.Some(ours.StatusAvailable)}))[pageSize-1].ID
		},
		func() int64 { return must(c.AddPet(ctx, sent)).ID },
		func() int64 { return must(c.GetPet(ctx, ours.GetPetParams{ID: 7})).ID })
	b.Run("ogen", func(b *testing.B) {
		c, sent := must(ogen.NewClient(url, ogen.WithClient(transport))), pet[ogen.Pet]()
		duel.Run(b, "requests", requests, our, calling(
			func() int64 {
				return must(c.ListPets(ctx, ogen.ListPetsParams{Limit: ogen.NewOptInt64(pageSize), Status: ogen.NewOptStatus(ogen.StatusAvailable)}))[pageSize-1].ID
			},
			func() int64 { return must(c.AddPet(ctx, &sent)).ID },
			func() int64 { return must(c.GetPet(ctx, ogen.GetPetParams{ID: 7})).ID }))
	})
	b.Run("oapi-codegen", func(b *testing.B) { // whose client checks nothing, since its middleware is for servers
		c, sent := must(oapi.NewClientWithResponses(url, oapi.WithHTTPClient(transport))), pet[oapi.Pet]()
		duel.Run(b, "requests", requests, our, calling(
			func() int64 {
				return (*must(c.ListPetsWithResponse(ctx, &oapi.ListPetsParams{Limit: new(int64(pageSize)), Status: new(oapi.Available)})).JSON200)[pageSize-1].Id
			},
			func() int64 { return must(c.AddPetWithResponse(ctx, sent)).JSON200.Id },
			func() int64 { return must(c.GetPetWithResponse(ctx, 7)).JSON200.Id }))
	})
}
