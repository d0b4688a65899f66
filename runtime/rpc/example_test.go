package rpc_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/protogen/protogen/examples/builder/build"
	"github.com/protogen/protogen/runtime/rpc"
)

func ExampleWithInterceptor() {
	trace := rpc.WithInterceptor(func(ctx context.Context, r *rpc.Request, next rpc.Handler) (json.RawMessage, error) {
		result, err := next(ctx, r)
		fmt.Printf("%s outgoing=%t: %v\n", r.Method, r.Outgoing, err)
		return result, err
	})
	near, far := rpc.Pipe()
	rpc.NewConn(far, build.ServeWorker(build.UnimplementedWorker{}), trace)
	conn := rpc.NewConn(near, build.ServeEditor(nil), trace)

	_, _ = build.NewWorkerCaller(conn).Build(context.Background(), build.Job{Target: "app", Sources: []string{"main.c"}})
	if err := conn.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// build outgoing=false: method not found: build (code -32601)
	// build outgoing=true: method not found: build (code -32601)
}

func ExampleWithFallback() {
	extensions := rpc.WithFallback(func(_ context.Context, r *rpc.Request) (json.RawMessage, error) {
		if r.Method != "_echo" {
			return nil, rpc.MethodNotFound(r.Method)
		}
		return r.Params, nil
	})
	near, far := rpc.Pipe()
	rpc.NewConn(far, build.ServeWorker(nil), extensions)
	conn := rpc.NewConn(near, build.ServeEditor(nil))

	result, err := conn.Call(context.Background(), "_echo", json.RawMessage(`{"a":1}`))
	fmt.Println(string(result), err, conn.Close())
	// Output: {"a":1} <nil> <nil>
}
