package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/protogen/protogen/examples/parcels/api"
	"github.com/protogen/protogen/runtime/rest"
)

func sendParcels(ctx context.Context, url, token string) error {
	client, err := api.NewClient(url, rest.WithBearer(token))
	if err != nil {
		return err
	}
	for _, to := range []api.Destination{&api.Door{Address: "1 Quay St"}, &api.Locker{Address: "Station", Number: 7}, &api.Door{Address: "2 Hill Rd"}} {
		sent, err := client.SendParcel(ctx, api.Parcel{Grams: 900, To: to})
		if err != nil {
			return err
		}
		fmt.Println("parcel", sent.Parcel.ID.Value, "costs", sent.Cents)
	}
	for parcel, err := range client.ListParcelsAll(ctx, api.ListParcelsParams{}) {
		if err != nil {
			return err
		}
		fmt.Println(parcel.ID.Value, parcel.To)
	}
	for scan, err := range client.TrackParcel(ctx, api.TrackParcelParams{ID: "1"}) {
		if err != nil {
			return err
		}
		fmt.Println("seen at the", scan.Place)
	}
	_, err = client.GetParcel(ctx, api.GetParcelParams{ID: "0"})
	if failure, ok := errors.AsType[*rest.Error](err); ok {
		refusal, _ := failure.Value.(api.RefusedResponse)
		fmt.Println(failure.Status, refusal.Reason)
		return nil
	}
	return err
}
