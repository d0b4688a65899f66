package main

import (
	"context"
	"fmt"
	"net/http/httptest"
)

func Example() {
	handler, err := newHandler("secret")
	if err != nil {
		panic(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	fmt.Println(sendParcels(context.Background(), server.URL, "secret"))
	fmt.Println(sendParcels(context.Background(), server.URL, "wrong"))
	// Output:
	// parcel 1 costs 590
	// parcel 2 costs 300
	// parcel 3 costs 590
	// 1 Door{Address: "1 Quay St"}
	// 2 Locker{Address: "Station", Number: 7}
	// 3 Door{Address: "2 Hill Rd"}
	// seen at the depot
	// seen at the van
	// 404 there is no such parcel
	// <nil>
	// POST /parcels: 401 Unauthorized: the credentials are not accepted
}
