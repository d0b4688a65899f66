package rpc_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	markclient "github.com/mark3labs/mcp-go/client"
	markmcp "github.com/mark3labs/mcp-go/mcp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A toolsClient uses the server that target names, by its command or its URL, and returns what it has seen. The log of a
// command goes to log. The client stays connected until the cancelled call has been logged, which closes cancelled.
type toolsClient func(ctx context.Context, t *testing.T, target string, log io.Writer, cancelled <-chan struct{}) string

const (
	squarePan = `{"pan":{"shape":"square","side":20}}`
	badScale  = `{"degrees":1,"scale":"gas"}`
	anHour    = `{"value":3600}`
)

func npmClient(kind string) toolsClient {
	return func(ctx context.Context, _ *testing.T, target string, log io.Writer, cancelled <-chan struct{}) string {
		cmd := command(ctx, "node", "mcp-tools-client.mjs", kind, target)
		cmd.Stderr = log
		stdin := must(cmd.StdinPipe())
		go func() {
			<-cancelled
			_ = stdin.Close()
		}()
		return string(must(cmd.Output()))
	}
}

func officialGoClient(ctx context.Context, t *testing.T, target string, log io.Writer, cancelled <-chan struct{}) string {
	var transport sdk.Transport = &sdk.StreamableClientTransport{Endpoint: target}
	if cmd := exec.CommandContext(ctx, target); !strings.HasPrefix(target, "http") {
		cmd.Stderr, transport = log, &sdk.CommandTransport{Command: cmd}
	}
	session := must(sdk.NewClient(&sdk.Implementation{Name: "go", Version: "1"}, nil).Connect(ctx, transport, nil))
	defer session.Close()
	var names []string
	for _, tool := range must(session.ListTools(ctx, nil)).Tools {
		names = append(names, tool.Name)
	}
	area := must(session.CallTool(ctx, &sdk.CallToolParams{Name: "pan_area", Arguments: json.RawMessage(squarePan)}))
	refused := must(session.CallTool(ctx, &sdk.CallToolParams{Name: "convert", Arguments: json.RawMessage(badScale)}))
	soon, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	_, _ = session.CallTool(soon, &sdk.CallToolParams{Name: "timer", Arguments: json.RawMessage(anHour)})
	await(ctx, t, "the cancel", cancelled)
	return fmt.Sprintf("%s\n%s\n%t %s\n", strings.Join(names, " "), must(json.Marshal(area.StructuredContent)), refused.IsError, refused.Content[0].(*sdk.TextContent).Text) //nolint:errcheck // another kind fails the test
}

func mark3labsClient(ctx context.Context, t *testing.T, target string, log io.Writer, cancelled <-chan struct{}) string {
	var c *markclient.Client
	if strings.HasPrefix(target, "http") {
		c = must(markclient.NewStreamableHttpClient(target))
	} else {
		c = must(markclient.NewStdioMCPClient(target, nil))
		stderr, _ := markclient.GetStderr(c)
		go io.Copy(log, stderr) //nolint:errcheck // it ends with the server
	}
	defer c.Close()
	check(t, c.Start(ctx))
	must(c.Initialize(ctx, markmcp.InitializeRequest{}))
	var names []string
	for _, tool := range must(c.ListTools(ctx, markmcp.ListToolsRequest{})).Tools {
		names = append(names, tool.Name)
	}
	call := func(ctx context.Context, name, arguments string) (*markmcp.CallToolResult, error) {
		return c.CallTool(ctx, markmcp.CallToolRequest{Params: markmcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}})
	}
	area, refused := must(call(ctx, "pan_area", squarePan)), must(call(ctx, "convert", badScale))
	soon, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	_, _ = call(soon, "timer", anHour)
	await(ctx, t, "the cancel", cancelled)
	return fmt.Sprintf("%s\n%s\n%t %s\n", strings.Join(names, " "), must(json.Marshal(area.StructuredContent)), refused.IsError, refused.Content[0].(markmcp.TextContent).Text) //nolint:errcheck // another kind fails the test
}

// A cancelLog signals that the server has logged a cancel.
type cancelLog func()

func (signal cancelLog) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "the timer is cancelled") {
		signal()
	} else {
		fmt.Printf("%s", p)
	}
	return len(p), nil
}

func serveToolsOverHTTP(ctx context.Context, t *testing.T, server string, log io.Writer) string {
	listener := must(new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	check(t, listener.Close())
	cmd := exec.CommandContext(t.Context(), server, address)
	cmd.Stderr = log
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
			check(t, conn.Close())
			break
		}
	}
	return "http://" + address
}

func TestFourClientsOnTheirDefaultsUseGeneratedTools(t *testing.T) {
	const want = "convert pan_area recipe_find timer\n{\"result\":400}\ntrue invalid arguments: /scale: must be one of \"fahrenheit\", \"kelvin\", not \"gas\"\n"
	server := build(bounded(t), t, "github.com/protogen/protogen/examples/mcpserver")
	for name, client := range map[string]toolsClient{"npm sdk": npmClient("sdk"), "npm client": npmClient("client"), "go-sdk": officialGoClient, "mcp-go": mark3labsClient} {
		for _, transport := range []string{"stdio", "HTTP"} {
			t.Run(name+" over "+transport, func(t *testing.T) {
				ctx, stop := context.WithTimeout(t.Context(), 20*time.Second)
				defer stop()
				cancelled, signal := context.WithCancel(context.Background())
				defer signal()
				target := server
				if transport == "HTTP" {
					target = serveToolsOverHTTP(ctx, t, server, cancelLog(signal))
				}
				equal(t, "what the client sees", client(ctx, t, target, cancelLog(signal), cancelled.Done()), want)
			})
		}
	}
}
