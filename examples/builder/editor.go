package main

import (
	"context"
	"fmt"

	"github.com/protogen/protogen/examples/builder/build"
)

type editor struct {
	build.UnimplementedEditor
	files map[string]string
}

func (e editor) ReadFile(_ context.Context, file build.File) (string, error) {
	text, ok := e.files[file.Path]
	if !ok {
		return "", &build.NoFileError{Message: "no file " + file.Path, Data: file}
	}
	return text, nil
}

// Progress is called in the order of the steps, and before their Build returns.
func (editor) Progress(_ context.Context, step build.Step) error {
	fmt.Printf("%3d%% %s\n", step.Percent, step.Path)
	return nil
}
