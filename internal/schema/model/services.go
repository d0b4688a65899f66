package model

import (
	"github.com/protogen/protogen/internal/diag"
)

// A Service is an entry of x-services.
type Service struct {
	Label
	Keyed   bool
	Methods []*Method
	States  []*Slot
}

// A Label is what a service, method, argument or state says of itself.
type Label struct {
	Pos diag.Pos
	// Name is a service's id, or the name of a member or argument.
	Name string
	// GoName is x-go-name.
	GoName      string
	Description string
	Deprecated  bool
}

// A Method is a member that can be called.
type Method struct {
	Label
	Args []*Slot
	// Result is nil where the method answers with nothing.
	Result *Schema
}

// A Slot is a state or an argument.
type Slot struct {
	Label
	Schema *Schema
}
