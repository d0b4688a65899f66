// Package names chooses the Go name of every type, field and constant. No name depends on the order of a document.
package names

import (
	"maps"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/model"
)

// A Namer holds the names that a package has taken so far.
type Namer struct {
	*shapes.Graph
	Overrides
	// Scope holds the names before renaming, final those after it, and definitions those of the document's definitions.
	Scope, final, definitions naming.Scope

	drafts     map[*plan.Type]*draft
	guarantees map[*plan.Type]guarantees
	// placeNames holds the name or alias that a shared type has in a field.
	placeNames map[fieldPlace]string
}

// Overrides is the names that the user has chosen.
type Overrides struct {
	// renames maps generated names to others, and renamed holds the keys that have been used.
	renames map[string]string
	renamed map[string]bool
}

// Override applies the entries of rename that name a schema of d, as if that had an x-go-name, and returns them all.
// It also lets a field be renamed under its type's old name.
func Override(d *model.Document, rename map[string]string) Overrides {
	o, targets := Overrides{map[string]string{}, map[string]bool{}}, slices.Collect(maps.Values(rename))
	for old, name := range rename {
		if owner, field, ok := strings.Cut(old, "."); ok && old[0] != '#' && rename[owner] != "" && !slices.Contains(targets, owner) {
			old = rename[owner] + "." + field
		}
		o.renames[old] = name
	}
	for _, s := range d.All {
		if name, ok := o.renames["#"+s.Pointer]; ok && s.File == d.File {
			s.GoName, o.renamed["#"+s.Pointer] = name, true
		}
	}
	return o
}

// Definitions names the document's own definitions, before anything else can take their names.
func Definitions(g *shapes.Graph, overrides Overrides) (*Namer, error) {
	p := &Namer{
		Graph: g, Overrides: overrides, Scope: naming.Scope{}, final: naming.Scope{}, definitions: naming.Scope{},
		drafts: map[*plan.Type]*draft{}, guarantees: map[*plan.Type]guarantees{}, placeNames: map[fieldPlace]string{},
	}
	return p, g.Run(p.nameDefinitions)
}

// Rest names all other types, and what hangs on a type's name.
func (p *Namer) Rest() error { return p.Run(p.nameRest) }
