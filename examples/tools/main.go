// Tools answers MCP-style tool calls: one JSON request a line on standard input, and one response a line out.
// The package rpc is generated from tools.yaml.
//
//	echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' | go run ./examples/tools
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/protogen/protogen/examples/tools/rpc"
)

//go:generate go run github.com/protogen/protogen/cmd/protogen

func main() {
	if err := serve(os.Stdin, os.Stdout, os.Stderr); err != nil {
		log.Fatal(err)
	}
}

func serve(in io.Reader, out, refusals io.Writer) error {
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		request, err := rpc.RequestCodec.DecodeJSON(lines.Bytes())
		if err != nil {
			fmt.Fprintln(refusals, "refused:", err)
			continue
		}
		line, err := rpc.ResponseCodec.AppendJSON(nil, answer(request))
		if err != nil {
			return err
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return lines.Err()
}

// answer handles the methods with the union's Match function, which stops compiling when the schema gains one.
func answer(request rpc.Request) rpc.Response {
	return rpc.MatchRequest(request,
		func(r *rpc.CallTool) rpc.Response {
			return rpc.Response{ID: r.ID, Result: &rpc.ToolOutput{Content: run(r.Params)}}
		},
		func(r *rpc.ListTools) rpc.Response {
			return rpc.Response{ID: r.ID, Result: &rpc.ToolList{Tools: []string{"link", "sum"}}}
		},
	)
}

// run handles the tools with a type switch. The decoder has checked their arguments.
func run(call rpc.Call) (content []rpc.Content) {
	switch c := call.(type) {
	case *rpc.CallSum:
		total := 0.0
		for _, n := range c.Arguments.Numbers {
			total += n
		}
		content = append(content, &rpc.ContentText{Text: fmt.Sprint(total)})
	case *rpc.CallLink:
		content = append(content, &rpc.ContentResourceLink{URI: "file:///" + c.Arguments.Path})
	}
	return content
}
