// Writeschema writes the schema of the package model. It imports no generated code, so it runs when there is none.
package main

import (
	"log"

	"github.com/protogen/protogen/examples/gofirst/model"
	"github.com/protogen/protogen/schema"
)

func main() {
	err := schema.WriteFile[model.Command]("../jobs.schema.json",
		schema.TaggedUnion("type", map[string]model.Command{"submit": model.Submit{}, "cancel": model.Cancel{}}),
		schema.Enum(model.Low, model.High),
		schema.DocComments(),
	)
	if err != nil {
		log.Fatal(err)
	}
}
