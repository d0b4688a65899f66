// Package diff compares two schemas: which messages each accepts, and the Go API that each generates.
package diff

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/model"
)

// Breaks says whom a change breaks.
type Breaks string

// The kinds of finding.
const (
	// NewReaders is for a message that OLD accepts and NEW rejects.
	NewReaders Breaks = "new-readers"
	// OldReaders is for a message that NEW accepts and OLD rejects.
	OldReaders Breaks = "old-readers"
	// GoAPI is for a generated name or type that changes.
	GoAPI Breaks = "go-api"
	// Unknown is for a change that is neither proved safe nor shown to break.
	Unknown Breaks = "unknown"
	// Nobody is for a change that a tolerant reader survives, or that the order of upgrading makes safe.
	Nobody Breaks = "nobody"
)

// Kinds holds every kind of finding but Nobody, in the order of a report.
var Kinds = []Breaks{NewReaders, OldReaders, Unknown, GoAPI}

// A Finding is one change and whom it breaks.
type Finding struct {
	Rule string `json:"rule"`
	// Path is the JSON Pointer, in the witness, of the value or missing key that the change is about.
	Path   string `json:"path"`
	Breaks Breaks `json:"breaks"`
	// Witness is a whole message that one side accepts and the other rejects, for the cause in Reason.
	Witness jsontext.Value `json:"witness,omitzero"`
	Reason  string         `json:"reason,omitempty"`
	Message string         `json:"message"`
	// Definition names the whole message, where that is not the document's root: a definition, or
	// a method or an operation and the message's role in it.
	Definition string `json:"definition,omitempty"`
	// Variant holds the tags of the variants on the way to Path, such as {type: "request"}.
	Variant string `json:"variant,omitempty"`
	// Writer and Reader are the sides between which the message travels, where the document says.
	Writer string `json:"writer,omitempty"`
	Reader string `json:"reader,omitempty"`
	// Symbol is the Go name that changes.
	Symbol string `json:"symbol,omitempty"`
	Old    Place  `json:"old"`
	New    Place  `json:"new"`
}

// harmless returns f as a change that breaks nobody, for the given reason.
func (f Finding) harmless(reason string) Finding {
	f.Breaks, f.Witness, f.Reason = Nobody, nil, reason
	return f
}

// A Place is where a schema stands in its file.
type Place struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Pointer string `json:"pointer"`
}

// PlaceOf returns the place of a schema.
func PlaceOf(p *model.Schema) Place { return placeAt(p.Pos, p.Pointer) }

func placeAt(pos diag.Pos, pointer string) Place { return Place{pos.File, pos.Line, pos.Col, pointer} }

// String returns "file:line:col".
func (p Place) String() string { return diag.Pos{File: p.File, Line: p.Line, Col: p.Column}.String() }
