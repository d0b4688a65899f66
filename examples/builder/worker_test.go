package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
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

type careless struct{ build.UnimplementedWorker }

func (careless) Build(context.Context, build.Job) (build.Report, error) {
	return build.Report{}, (*build.NoFileError)(nil)
}

func TestANilDeclaredErrorIsAnInternalError(t *testing.T) {
	near, far := rpc.Pipe()
	rpc.NewConn(far, build.ServeWorker(careless{}), rpc.WithLogger(slog.New(slog.DiscardHandler)))
	conn := rpc.NewConn(near, build.ServeEditor(nil))
	defer conn.Close()
	_, err := build.NewWorkerCaller(conn).Build(t.Context(), build.Job{Target: "app", Sources: []string{"main.c"}})
	if failure, ok := errors.AsType[*rpc.Error](err); !ok || failure.Code != rpc.CodeInternal {
		t.Errorf("got %v", err)
	}
}

func TestACallBackWithoutAPeerIsAnError(t *testing.T) {
	if _, err := (worker{}).Build(t.Context(), build.Job{Sources: []string{"a"}}); err == nil || !strings.Contains(err.Error(), "no peer") {
		t.Errorf("got %v", err)
	}
}
