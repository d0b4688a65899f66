package main

import (
	"context"
	"crypto/subtle"
	"errors"
	"iter"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/protogen/protogen/examples/parcels/api"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

type service struct {
	api.Unimplemented
	mu      sync.Mutex
	parcels []api.Parcel
}

func newHandler(token string) (http.Handler, error) {
	return api.NewServer(&service{}, rest.WithAuthenticator(func(ctx context.Context, c rest.Credential) (context.Context, error) {
		if subtle.ConstantTimeCompare([]byte(c.Secret), []byte(token)) != 1 {
			return nil, errors.New("unknown token")
		}
		return ctx, nil
	}))
}

func (s *service) SendParcel(_ context.Context, parcel api.Parcel) (api.SendParcelResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	parcel.ID = wire.Some(strconv.Itoa(len(s.parcels) + 1))
	s.parcels = append(s.parcels, parcel)
	if _, toDoor := parcel.To.(*api.Door); toDoor {
		return api.SendParcelResponse{Parcel: parcel, Cents: 500 + parcel.Grams/10}, nil
	}
	return api.SendParcelResponse{Parcel: parcel, Cents: 300}, nil
}

func (s *service) GetParcel(_ context.Context, params api.GetParcelParams) (api.Parcel, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.indexOf(params.ID); i >= 0 {
		return s.parcels[i], nil
	}
	return api.Parcel{}, &rest.Error{Status: http.StatusNotFound, Value: api.RefusedResponse{Reason: "there is no such parcel"}}
}

func (s *service) ListParcels(_ context.Context, params api.ListParcelsParams) (api.ListParcelsResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	later := s.parcels[s.indexOf(params.After.Value)+1:]
	return api.ListParcelsResponse{Data: later[:min(len(later), 2)], HasMore: len(later) > 2}, nil
}

func (s *service) TrackParcel(ctx context.Context, params api.TrackParcelParams) iter.Seq2[api.TrackParcelEvent, error] {
	return func(yield func(api.TrackParcelEvent, error) bool) {
		if _, err := s.GetParcel(ctx, api.GetParcelParams(params)); err != nil {
			yield(api.TrackParcelEvent{}, err)
			return
		}
		for _, place := range []string{"depot", "van"} {
			if !yield(api.TrackParcelEvent{Place: place}, nil) {
				return
			}
		}
	}
}

func (s *service) indexOf(id string) int {
	return slices.IndexFunc(s.parcels, func(p api.Parcel) bool { return p.ID.Value == id })
}
