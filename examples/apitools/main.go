// Apitools is an MCP server, on its standard streams, whose tools call the parcel service at $PARCELS_URL.
package main

import (
	"context"
	"log"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/examples/parcels/api"
	"github.com/protogen/protogen/runtime/rest"
)

func main() {
	client, err := api.NewClient(os.Getenv("PARCELS_URL"), rest.WithBearer(os.Getenv("PARCELS_TOKEN")))
	if err != nil {
		log.Fatal(err)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "parcels", Version: "1"}, nil)
	api.AddTools(server, client)
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
