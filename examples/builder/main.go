// Builder is a small protocol with both of its sides: an editor has a worker build a target, and the worker
// calls back for the editor's files. The package build is generated from builder.yaml.
//
// Here the two are joined in memory. With -worker it is the worker alone, on its standard streams:
//
//	echo '{"jsonrpc":"2.0","id":1,"method":"build","params":{"target":"App"}}' | go run . -worker
//
// With -listen it is the worker behind a WebSocket, and the page in the folder web is the editor.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/protogen/protogen/examples/builder/build"
	"github.com/protogen/protogen/runtime/rpc"
)

//go:generate go run github.com/protogen/protogen/cmd/protogen

var (
	onlyWorker = flag.Bool("worker", false, "be the worker, on standard input and output")
	address    = flag.String("listen", "", "be the worker at /rpc, and serve the folder web, on this `ADDRESS`")
)

func main() {
	run := both
	if flag.Parse(); *onlyWorker {
		run = rpc.NewConn(rpc.Lines(os.Stdin, os.Stdout), build.ServeWorker(worker{})).Wait
	} else if *address != "" {
		run = serve
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func both() error {
	near, far := rpc.Pipe()
	rpc.NewConn(far, build.ServeWorker(worker{}))
	conn := rpc.NewConn(near, build.ServeEditor(editor{files: map[string]string{
		"main.c": "int main() {\n\treturn f();\n}\n",
		"f.c":    "int f() { return 0; }\n",
	}}))
	for _, job := range []build.Job{
		{Target: "app", Sources: []string{"main.c", "f.c"}},
		{Target: "lib", Sources: []string{"g.c"}},
		{Target: "App", Sources: []string{"main.c"}},
	} {
		if report, err := build.NewWorkerCaller(conn).Build(context.Background(), job); err != nil {
			fmt.Printf("%s failed: %v\n", job.Target, err)
		} else {
			fmt.Printf("%s has %d lines\n", job.Target, report.Lines)
		}
	}
	return conn.Close()
}
