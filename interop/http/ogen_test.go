package http_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	ogenhttp "github.com/ogen-go/ogen/http"

	"github.com/protogen/protogen/interop/http/apis/ogenshop"
	"github.com/protogen/protogen/interop/http/apis/shop"
	"github.com/protogen/protogen/runtime/rest"
)

type shopkeeper struct{}

func (shopkeeper) AddOrder(_ context.Context, p shop.AddOrderParams, order shop.Order) (shop.Order, error) {
	if order.Count > 9 {
		return order, &rest.Error{Status: http.StatusConflict, Value: shop.Refusal{Reason: "too many"}}
	}
	order.Item = fmt.Sprintln(order.Item, p.Shop, p.Tags.Value, p.Sizes.Value, p.Notes.Value, p.Range.Value.From.Value, p.XDue.Value.Unix(), p.Visit.Value)
	return order, nil
}

func (shopkeeper) AddReceipt(_ context.Context, body shop.AddReceiptRequest) (string, error) {
	scan, err := io.ReadAll(body.Scan.Body)
	return fmt.Sprintln(body.Order.Item, body.Scan.Name, string(scan)), err
}

type token struct{}

func (token) Token(context.Context, ogenshop.OperationName) (ogenshop.Token, error) {
	return ogenshop.Token{Token: "secret"}, nil
}

func TestOgensClientCallsOurServer(t *testing.T) {
	server := httptest.NewServer(must(shop.NewServer(shopkeeper{}, rest.WithAuthenticator(func(ctx context.Context, c rest.Credential) (context.Context, error) {
		equal(t, c.Secret, "secret")
		return ctx, nil
	}))))
	defer server.Close()
	c, ctx := must(ogenshop.NewClient(server.URL, token{})), t.Context()
	// ogen escapes the commas between values. For free text that is one value with a comma, by the specification.
	params := ogenshop.AddOrderParams{
		Sizes: []int{1, 2}, Notes: []string{"p", "q"},
		Shop: "a/b é", Tags: []string{"x y", "z&"}, Range: ogenshop.NewOptAddOrderRange(ogenshop.AddOrderRange{From: ogenshop.NewOptInt(3)}),
		XDue: ogenshop.NewOptDateTime(time.Unix(60, 0)), Visit: ogenshop.NewOptString("v 1;"),
	}
	equal[ogenshop.AddOrderRes](t, must(c.AddOrder(ctx, &ogenshop.Order{Item: "tea", Count: 2}, params)), &ogenshop.Order{Item: "tea a/b é [x y z&] [1 2] [p,q] 3 60 v 1;\n", Count: 2})
	equal[ogenshop.AddOrderRes](t, must(c.AddOrder(ctx, &ogenshop.Order{Count: 10}, params)), &ogenshop.Refusal{Reason: "too many"})
	receipt := must(c.AddReceipt(ctx, &ogenshop.AddReceiptReq{Order: ogenshop.Order{Item: "tea", Count: 1}, Scan: ogenhttp.MultipartFile{Name: "a.png", File: strings.NewReader("png")}}))
	equal(t, string(must(io.ReadAll(receipt))), "tea a.png png\n")
}
