package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/protogen/protogen/examples/builder/build"
	"github.com/protogen/protogen/runtime/rpc"
)

func Example_declaredError() {
	near, far := rpc.Pipe()
	rpc.NewConn(far, build.ServeWorker(worker{}))
	conn := rpc.NewConn(near, build.ServeEditor(editor{}))
	defer conn.Close()

	_, err := build.NewWorkerCaller(conn).Build(context.Background(), build.Job{Target: "app", Sources: []string{"main.c"}})
	if missing, ok := errors.AsType[*build.NoFileError](err); ok {
		fmt.Println("create", missing.Data.Path)
	}
	// Output: create main.c
}

func TestADeclaredErrorIsAnRPCErrorToo(t *testing.T) {
	failure, ok := errors.AsType[*rpc.Error](&build.NoFileError{Data: build.File{Path: "a"}})
	if !ok || failure.Code != 1 || failure.Message != "NoFile" || failure.Data.String() != `{"path":"a"}` {
		t.Errorf("got %#v", failure)
	}
}

func TestACallBackWithoutAPeerIsAnError(t *testing.T) {
	if _, err := (worker{}).Build(t.Context(), build.Job{Sources: []string{"a"}}); err == nil || !strings.Contains(err.Error(), "no peer") {
		t.Errorf("got %v", err)
	}
}
