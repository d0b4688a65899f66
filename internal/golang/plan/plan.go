// Package plan holds all that has been decided about a generated package: its Go types, their names, which checks go
// where, and how each union tells its variants apart. Package planner makes a plan, and the emitter writes it out.
package plan

import (
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// A Plan is a package ready to be written out.
type Plan struct {
	// Decls is sorted by name.
	Decls []*Decl
	// Rules holds the schemas that checks reach by more than one route, and Patterns the patterns of checks and tests.
	Rules    []Named[*model.Schema]
	Patterns []Named[*ecma.Pattern]
	Services []*Service
	// RPC is nil without a method table.
	RPC *RPC
	// HTTP is nil unless the options ask for a client or a server.
	HTTP     *HTTP
	Toolsets []*Toolset
	// Outlines holds the named outlines of the services' states, sorted by name.
	Outlines []*Outline
	// Warnings holds the document's own too, but none for a schema that the stubs and the chosen codecs never reach.
	Warnings diag.Warnings
	// SomeCodecs is set where only chosen types have an exported codec.
	SomeCodecs bool
	// Notes are advice on flags.
	Notes []string
	// Unknowns holds the unions that have a variant for unknown tags.
	Unknowns []*Type
	// Imports holds the paths of the packages that bound types come from.
	Imports []string
	// YAML is set where the types have methods for YAML libraries.
	YAML bool
	// Tolerant is set where the codecs accept what a newer peer sends.
	Tolerant bool

	// Foreign holds the definitions that other packages have. One whose type is spelled out again is nil.
	Foreign map[Location]*Binding
}

// Named is something with an unexported Go name.
type Named[T any] struct {
	Name  string
	Value T
}

// A Decl is a name that the package declares, with its codec.
type Decl struct {
	Role Role
	Name string
	Doc  Doc
	Ref  Ref
	// Codec names the codec for Ref. It is empty where there is none.
	Codec string
	// Table names the table for Ref, where anything needs one. OwnTable is set where that is not the table of a declared type.
	Table    string
	OwnTable bool
	// Direction is that of a body of an HTTP operation, which its table then has: Received for a request. It is 0 for any other type.
	Direction model.Direction
	// Shortcut is set where inlined code is tried before the engine. It is then so for every Decl with that Table.
	Shortcut bool
	// Predicate names the function that checks a scalar, and Match the one that visits a union.
	Predicate, Match string
	// Constants holds an enum's values.
	Constants []Constant
	// Holder names the struct in which a union can be a field under encoding/json.
	Holder string
	// These say which of the methods String, GoString, LogValue and Known the type has.
	Stringer, GoStringer, LogValuer, Known bool
	// SchemaName names the constant that holds SchemaJSON.
	SchemaName, SchemaJSON string

	Schema  *model.Schema // of a definition or a use
	InStubs bool          // stubs use its table
	InCalls bool          // the stubs of a service call its codec
	Hint    string        // names the nameless type of a use
	Guest   bool          // the hint counts only where the type has no other place
}

// Role is what a Decl declares.
type Role uint8

// The roles.
const (
	Defines  Role = iota // Ref.Type itself
	Aliases              // another name for Ref
	Declares             // a constant, the one value of Ref.Type
	Uses                 // only an unexported codec
)

// A Constant is a named value of an enum.
type Constant struct {
	Name  string
	Value wire.Value
	Doc   Doc
}

// Doc is what a schema says about something.
type Doc struct {
	// Summary ends the sentence "Name is ...". It is empty for a definition that is named by its own key.
	Summary     string
	Description string
	// Default is JSON.
	Default string
	// Getter names the method that applies the default.
	Getter     string
	Deprecated bool
}

// Options are the choices that a user has.
type Options struct {
	// Name is the root's name.
	Name string
	// Rename maps generated names and #/pointers to other names.
	Rename map[string]string
	// Codecs names the types that get an exported codec. Empty means all, or none beside HTTP stubs.
	Codecs []string
	// HTTPClient and HTTPServer ask for those stubs, and Tools for MCP tools.
	HTTPClient, HTTPServer, Tools bool
	// Inline is "all", "none", or the names of the types that get inlined code. Empty leaves that to the package's size.
	Inline []string
	// Tolerant plans for what a peer with a newer schema sends.
	Tolerant bool
	// TypedFormats gives Go's own types to the formats that have one.
	TypedFormats bool
	// Types maps format:NAME, a definition's name or a #/pointer to import/path.Type.
	Types   map[string]string
	Imports []Import
	// Tags holds struct tags: KEY for every field, or Type.Field=KEY:VALUE.
	Tags []string
	// Schemas names the types that get a constant with their JSON Schema, or is "all".
	Schemas []string
	// Declared holds the names, and each Type.Method, that the package's own files declare.
	Declared []string
}

// DocOf returns what s says of itself.
func DocOf(s *model.Schema) Doc {
	d := Doc{Description: s.Description, Deprecated: s.Deprecated}
	if s.Default != nil && s.Default.Kind != doc.Null {
		d.Default = string(s.Default.AppendJSON(nil))
	}
	return d
}

// IsDefinition reports whether the document itself names d's type.
func (d *Decl) IsDefinition() bool { return d.Schema != nil && d.Role != Uses }
