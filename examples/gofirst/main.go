// Gofirst starts from Go structs. "go generate" reflects the package model into jobs.schema.json,
// which peers in other languages read, and generates the package jobs from that.
package main

import (
	"fmt"
	"log"

	"github.com/protogen/protogen/examples/gofirst/jobs"
)

func main() {
	text, err := jobs.CommandCodec.AppendJSON(nil, &jobs.Submit{Name: "backup", Priority: jobs.PriorityHigh})
	if err != nil {
		log.Fatal(err)
	}
	for _, message := range []string{
		string(text),
		`{"type":"submit","name":"backup","priority":"low","retries":9}`,
		`{"type":"submit","name":"backup","priority":"low","retries":null,"notify":"nobody"}`,
	} {
		fmt.Println(message)
		command, err := jobs.CommandCodec.DecodeJSON([]byte(message))
		switch c := command.(type) {
		case *jobs.Submit:
			fmt.Printf("  submit %s at %s priority\n", c.Name, c.Priority)
		case *jobs.Cancel:
			fmt.Println("  cancel", c.JobID)
		default:
			fmt.Println("  refused:", err)
		}
	}
}
