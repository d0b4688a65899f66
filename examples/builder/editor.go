package main

import (
	"context"
	"fmt"

	"github.com/protogen/protogen/examples/builder/build"
	"github.com/protogen/protogen/runtime/rpc"
)

// codeNoFile is this protocol's own. JSON-RPC keeps only -32768 to -32000 for itself.
const codeNoFile = 1

type editor struct {
	build.UnimplementedEditor
	files map[string]string
}

func (e editor) ReadFile(_ context.Context, file build.File) (string, error) {
	text, ok := e.files[file.Path]
	if !ok {
		return "", &rpc.Error{Code: codeNoFile, Message: "no file " + file.Path}
	}
	return text, nil
}

// Progress is called in the order of the steps, and before their Build returns.
func (editor) Progress(_ context.Context, step build.Step) error {
	fmt.Printf("%3d%% %s\n", step.Percent, step.Path)
	return nil
}
