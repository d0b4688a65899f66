package wire_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/protogen/protogen/examples/builder/build"
	"github.com/protogen/protogen/runtime/wire"
)

func ExampleNewLineReader() {
	var file bytes.Buffer
	if err := wire.NewLineWriter(build.StepCodec, &file).Write(build.Step{Path: "main.c", Percent: 50}); err != nil {
		log.Fatal(err)
	}
	file.WriteString(`{"path": 7, "percent": 100}`)
	for step, err := range wire.NewLineReader(build.StepCodec, &file).All() {
		fmt.Println(step.Percent, err != nil)
	}
	// Output:
	// 50 false
	// 0 true
}
