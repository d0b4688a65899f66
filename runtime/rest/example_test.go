package rest_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/protogen/protogen/examples/parcels/api"
	"github.com/protogen/protogen/runtime/rest"
)

type depot struct{ api.Unimplemented }

func (depot) GetParcel(ctx context.Context, _ api.GetParcelParams) (api.Parcel, error) {
	rest.ResponseHeader(ctx).Set("Cache-Control", "no-store")
	return api.Parcel{}, &rest.Error{Status: http.StatusNotFound, Value: api.RefusedResponse{Reason: "it is lost"}}
}

func Example() {
	logCalls := rest.WithInterceptor(func(ctx context.Context, call *rest.Call, next func(context.Context) error) error {
		err := next(ctx)
		fmt.Println(call.OperationID, call.Status)
		return err
	})
	handler, err := api.NewServer(depot{}, rest.WithAuthenticator(func(ctx context.Context, _ rest.Credential) (context.Context, error) { return ctx, nil }))
	if err != nil {
		panic(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/v1/", http.StripPrefix("/v1", handler))
	server := httptest.NewServer(mux)
	defer server.Close()

	client, err := api.NewClient(server.URL+"/v1", rest.WithBearer("token"), logCalls)
	if err != nil {
		panic(err)
	}
	showHeader := rest.OnResponse(func(r *http.Response) { fmt.Println(r.Header.Get("Cache-Control")) })
	_, err = client.With(showHeader).GetParcel(context.Background(), api.GetParcelParams{ID: "7"})
	fmt.Println(err)
	// Output:
	// no-store
	// getParcel 404
	// GET /parcels/{id}: 404 Not Found
}
