package plan

import "github.com/protogen/protogen/runtime/impl/outline"

// An Outline is what a state's decoder may take for granted of a type: see [outline.Node].
// A type that promises none of the kinds there has no Outline, and is always decoded whole.
type Outline struct {
	// Name is that of its variable, and empty for one that is spelled out where it is used.
	Name     string
	Kind     outline.Kind
	Min, Max int64
	Item     *Outline
	Parts    []OutlinePart
	// Recursive is set where it leads back to itself.
	Recursive bool
}

// An OutlinePart is a field of a struct, or with an empty Key a variant.
type OutlinePart struct {
	Key, Name string
	Outline   *Outline
}
