package main

import (
	"fmt"
	"net/http/httptest"
	"strings"
)

func Example() {
	handler := newHandler()
	call := func(method, path, body string) {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(method, path, strings.NewReader(body)))
		fmt.Print(w.Code, " ", w.Body)
	}
	call("POST", "/parcels", `{"grams":900,"to":{"kind":"door","address":"1 Quay St"}}`)
	call("POST", "/parcels", `{"grams":900,"to":{"kind":"locker","address":"Station","number":7}}`)
	call("POST", "/parcels", `{"grams":900,"to":{"kind":"locker","address":"Station"}}`)
	call("GET", "/parcels/2", "")
	call("GET", "/parcels/3", "")
	// Output:
	// 201 {"parcel":{"id":"1","grams":900,"to":{"kind":"door","address":"1 Quay St"}},"cents":590}
	// 201 {"parcel":{"id":"2","grams":900,"to":{"kind":"locker","address":"Station","number":7}},"cents":300}
	// 422 {"reason":"/to: missing key \"number\""}
	// 200 {"id":"2","grams":900,"to":{"kind":"locker","address":"Station","number":7}}
	// 404 {"reason":"there is no such parcel"}
}
