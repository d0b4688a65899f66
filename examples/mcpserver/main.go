// Mcpserver serves the methods of kitchen.yaml as MCP tools: on its standard streams, or over HTTP at the address given.
package main

import (
	"context"
	"log"
	"math"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/examples/mcpserver/kitchen"
	"github.com/protogen/protogen/runtime/mcptools"
)

//go:generate go run github.com/protogen/protogen/cmd/protogen

type helper struct{ kitchen.UnimplementedHelper }

func (helper) Convert(_ context.Context, p kitchen.ConvertParams) (float64, error) {
	if p.Scale == kitchen.ConvertParamsScaleKelvin {
		return p.Degrees - 273.15, nil
	}
	return (p.Degrees - 32) * 5 / 9, nil
}

func (helper) PanArea(_ context.Context, p kitchen.PanAreaParams) (float64, error) {
	return kitchen.MatchPan(p.Pan,
		func(pan *kitchen.PanRound) float64 { return math.Pi * pan.Diameter * pan.Diameter / 4 },
		func(pan *kitchen.PanSquare) float64 { return pan.Side * pan.Side }), nil
}

func (helper) RecipeFind(_ context.Context, name string) (kitchen.Recipe, error) {
	if name != "pancakes" {
		return kitchen.Recipe{}, &kitchen.NotFoundError{}
	}
	return kitchen.Recipe{Ingredients: []string{"flour", "milk", "eggs"}}, nil
}

func (helper) Timer(ctx context.Context, seconds int64) error {
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-ctx.Done():
		log.Print("the timer is cancelled")
	}
	return ctx.Err()
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "kitchen", Version: "1"}, nil)
	kitchen.AddHelperTools(server, helper{})
	if len(os.Args) > 1 {
		log.Fatal((&http.Server{Addr: os.Args[1], Handler: mcptools.HTTPHandler(server), ReadHeaderTimeout: time.Minute}).ListenAndServe())
	} else if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
