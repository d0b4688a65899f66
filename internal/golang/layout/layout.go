// Package layout decides what a package has besides its types and stubs: codecs, tables, inlined code, tags and methods.
package layout

import (
	"github.com/protogen/protogen/internal/golang/names"
	"github.com/protogen/protogen/internal/golang/shapes"
)

// A typeStep comes before the types have names, and a step after that.
type (
	typeStep struct{ *shapes.Graph }
	step     struct{ *names.Namer }
)

// Types settles what changes a struct's fields: room for unknown keys, secrets, and pointers where it would contain itself.
func Types(g *shapes.Graph) error {
	p := &typeStep{g}
	return g.Run(p.tolerateRest, p.markSecrets, p.collectImports, p.breakCycles)
}

// Declarations decides all that is declared for each type.
func Declarations(n *names.Namer) error {
	p := &step{n}
	return n.Run(p.chooseCodecs, p.tagFields, p.addGetters, p.findReused, p.addExtras, p.linkDocs, p.nameTables, p.chooseInlined, p.collectRules, p.outlineStates)
}

// Warn adds the warnings about single schemas, and then keeps only those that the stubs and the chosen codecs reach.
func Warn(n *names.Namer) error {
	p := &step{n}
	return n.Run(p.warnOfEmpty, p.warnOfDefaults, p.keepRelevantWarnings)
}
