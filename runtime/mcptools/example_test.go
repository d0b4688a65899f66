package mcptools_test

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/examples/mcpserver/kitchen"
	"github.com/protogen/protogen/internal/test/mcptest"
	"github.com/protogen/protogen/runtime/mcptools"
)

type helper struct{ kitchen.UnimplementedHelper }

// Timer reports its progress.
func (helper) Timer(ctx context.Context, seconds int64) error {
	request := mcptools.RequestFrom(ctx)
	return request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken(), Total: float64(seconds)})
}

// RecipeFind asks the user a question, and is called again with the answer.
func (helper) RecipeFind(ctx context.Context, name string) (kitchen.Recipe, error) {
	answer, answered := mcptools.RequestFrom(ctx).Params.InputResponses["vegan"].(*mcp.ElicitResult)
	if !answered {
		return kitchen.Recipe{}, mcptools.Answer(&mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"vegan": &mcp.ElicitParams{Message: "Make " + name + " vegan?"}}})
	}
	return kitchen.Recipe{Ingredients: []string{"flour", map[string]string{"accept": "oat milk", "decline": "milk"}[answer.Action]}}, nil
}

func Example() {
	server := mcp.NewServer(&mcp.Implementation{Name: "kitchen", Version: "1"}, nil)
	kitchen.AddHelperTools(server, helper{})

	ctx := context.Background()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	go server.Run(ctx, serverEnd) //nolint:errcheck // it ends with the session
	session, err := mcp.NewClient(&mcp.Implementation{Name: "cook", Version: "1"}, nil).Connect(ctx, clientEnd, nil)
	if err != nil {
		panic(err)
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "timer", Arguments: map[string]int{"value": -1}})
	if refusal, ok := result.Content[0].(*mcp.TextContent); ok {
		fmt.Println(refusal.Text, err)
	}
	// Output: invalid arguments: /value: must be at least 0 <nil>
}

func TestProgressAndElicitation(t *testing.T) {
	totals := make(chan float64, 1)
	c := mcptest.Connect(t, func(server *mcp.Server) { kitchen.AddHelperTools(server, helper{}) }, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { totals <- r.Params.Total },
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	if got := c.Call("recipe_find", `{"value":"pancakes"}`); got != `{"ingredients":["flour","oat milk"]}` {
		t.Errorf("got %s", got)
	}
	if _, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "timer", Arguments: map[string]int{"value": 5}, Meta: mcp.Meta{"progressToken": "p"}}); err != nil || <-totals != 5 {
		t.Errorf("got %v", err)
	}
}

func TestAProgramWithoutToolsLinksNoSDK(t *testing.T) {
	const module = "github.com/protogen/protogen/"
	for pkg, unwanted := range map[string]string{"internal/test/httpapi/books": "modelcontextprotocol", "cmd/protogen": "modelcontextprotocol", "examples/builder/build": "net/http\n"} {
		if deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", module+pkg).Output(); err != nil || strings.Contains(string(deps), unwanted) {
			t.Errorf("%s links %s: %v", pkg, unwanted, err)
		}
	}
}
