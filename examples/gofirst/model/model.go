// Package model holds the Go types that the schema is made from.
package model

//go:generate go run ./writeschema
//go:generate go run github.com/protogen/protogen/cmd/protogen

// A Command is what a client asks of the job queue.
type Command interface{ command() }

// Submit adds a job to the queue.
type Submit struct {
	// Name is shown in the list of jobs.
	Name     string   `json:"name" validate:"required,max=40"`
	Priority Priority `json:"priority"`
	Args     []string `json:"args,omitempty" validate:"max=16,dive,required"`
	// Notify is told when the job ends.
	Notify string `json:"notify,omitempty" validate:"omitempty,email"`
	// Retries is null for the queue's own number.
	Retries *int `json:"retries" validate:"omitnil,gte=0,lte=5"`
}

// Cancel takes a job off the queue.
type Cancel struct {
	JobID string `json:"jobId" validate:"uuid4"`
}

func (Submit) command() {}
func (Cancel) command() {}

// Priority orders the queue.
type Priority string

// The priorities.
const (
	Low  Priority = "low"
	High Priority = "high"
)
