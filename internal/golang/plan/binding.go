package plan

import (
	"path"

	"github.com/protogen/protogen/internal/schema/model"
)

// A Binding is a Go type that the package does not declare, and the way between it and the wire.
type Binding struct {
	Via Via
	// Prefix is what stands before the name, such as "[]" or "*".
	Prefix string
	// Path is empty for a type of the language or of the generated package.
	Path, Name string
	// Codec names the type's codec in Path, for ViaCodec. Nullable is set where that also takes null.
	Codec    string
	Nullable bool
}

// Via is a way between a Go type and the wire.
type Via uint8

// The ways.
const (
	ViaMarshalers Via = iota // as encoding/json carries the type
	ViaTime
	ViaBase64
	ViaBase64URL
	ViaDigits         // an integer that travels as a string
	ViaNumberOrDigits // a number that may come as a string too
	ViaCodec          // of another generated package
)

// String spells the type as Go does.
func (b *Binding) String() string {
	if b.Path == "" {
		return b.Prefix + b.Name
	}
	return b.Prefix + path.Base(b.Path) + "." + b.Name
}

// SizedForms holds the form in which each of Go's numbers travels.
var SizedForms = map[string]Form{
	"int": Int, "int8": Int, "int16": Int, "int32": Int, "int64": Int, "uint8": Int, "uint16": Int, "uint32": Int,
	"uint": Uint, "uint64": Uint, "float32": Float, "float64": Float,
}

// FileBinding is the type of a file in a multipart form.
var FileBinding = Binding{Path: "github.com/protogen/protogen/runtime/rest", Name: "File"}

// An Import is a schema file whose types another generated package has.
type Import struct {
	// Path is that package's import path, and Document and Options are what it is generated from.
	Path     string
	Document *model.Document
	Options  Options
}

// A Location is a schema of any document.
type Location struct{ File, Pointer string }
