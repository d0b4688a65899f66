package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/model"
)

// A place is a use of a nameless type, from which it can take a name: the parent's and then a segment.
type place struct {
	parent *Type
	decl   *Decl // the parent where that is nil
	// segments holds the choices, best first.
	segments []string
	variant  bool
	key      string
	// chosen is a whole name that the schema asks for, and title one that it suggests.
	chosen, title string
	doc           Doc
	// Among the places that copy one atom's key, only those in the smallest shape count.
	origin *atom
	size   int
}

func (p *planner) collectPlaces() {
	for _, d := range p.plan.Decls {
		if d.Role != Defines {
			addPlace(d.Ref.Type, place{decl: d, segments: []string{""}, doc: docOf(d.schema)})
		}
	}
	for _, t := range p.types {
		if !t.declared {
			continue
		}
		for _, f := range t.Fields {
			if !f.Fixed && !f.Forbidden {
				addInherited(t, f.Ref.Type, place{segments: []string{f.Name}, key: f.Key, origin: f.origin, title: titleOf(f)})
			}
		}
		for _, g := range t.Groups {
			if !g.Forbidden {
				addInherited(t, g.Ref.Type, place{segments: []string{g.Name + "Value"}, origin: g.origin})
			}
		}
		if t.Elem.Type != nil {
			addPlace(t.Elem.Type, place{parent: t, segments: []string{"Item", "Element"}})
		}
		if t.Form == Union {
			p.placeVariants(t)
		}
	}
	for _, t := range p.types {
		t.places = dropCopies(dropGuests(t.places))
	}
}

func (p *planner) placeVariants(union *Type) {
	shared := p.sharedByVariants(union)
	for _, b := range union.branches {
		at := place{parent: union, variant: true}
		if at.segments, at.key = p.variantSegments(union, shared, b); b.schema != nil {
			at.chosen, at.doc = b.schema.GoName, variantDoc(b.schema)
		}
		addPlace(b.typ, at)
	}
}

// addInherited also credits a key that stands beside a union to that union.
func addInherited(parent, t *Type, at place) {
	at.parent, at.size = parent, len(parent.shape.atoms)
	addPlace(t, at)
	for _, union := range parent.Unions {
		if at.origin != nil && slices.Contains(union.shape.atoms, at.origin) {
			at.parent, at.size = union, len(union.shape.atoms)-len(parent.Unions)-1
			addPlace(t, at)
		}
	}
}

// addPlace records at on the declared type that t is or spells out a container of.
func addPlace(t *Type, at place) {
	for !t.declared && (t.Form == Slice || t.Form == Map) {
		segment := at.segments[len(at.segments)-1]
		if at.title = ""; t.Form == Slice {
			at.segments = []string{naming.Singular(at.segments[0]), segment + "Item"}
		} else {
			at.segments = []string{at.segments[0] + "Value", segment + "Entry"}
		}
		t = t.refs()[0].Type
		if source := t.source(); source != nil {
			at.chosen, at.doc = source.GoName, docOf(source)
		}
	}
	if t.declared && !t.defined {
		t.places = append(t.places, at)
	}
}

func dropCopies(places []place) []place {
	type source struct {
		origin *atom
		key    string
	}
	type use struct {
		parent  *Type
		decl    *Decl
		segment string
	}
	smallest := map[source]int{}
	for _, at := range places {
		if size, ok := smallest[source{at.origin, at.key}]; !ok || at.size < size {
			smallest[source{at.origin, at.key}] = at.size
		}
	}
	seen := map[use]bool{}
	return slices.DeleteFunc(places, func(at place) bool {
		u := use{at.parent, at.decl, at.segments[0]}
		if seen[u] || (at.origin != nil && at.size > smallest[source{at.origin, at.key}]) {
			return true
		}
		seen[u] = true
		return false
	})
}

// usableTitle turns a short title into a part of a name. Longer ones are sentences.
func usableTitle(title string) string {
	if n := len(naming.Words(title)); n == 0 || n > 5 {
		return ""
	}
	return naming.Part(title)
}

// titleOf is the title of a field's object, unless an exporter made that from the key.
func titleOf(f *Field) string {
	for _, source := range f.sources {
		if title := usableTitle(source.Title); title != "" && source.Properties != nil && !strings.EqualFold(title, f.Name) {
			return naming.Exported(title)
		}
	}
	return ""
}

// referent returns the definition that s merges in, if there is just one.
func referent(s *model.Schema) *model.Schema {
	if s.Name != "" {
		return s
	}
	var found *model.Schema
	for _, part := range s.Conjuncts() {
		if def := referent(part); def != nil && found != nil {
			return nil
		} else if def != nil {
			found = def
		}
	}
	return found
}

func variantDoc(s *model.Schema) Doc {
	d := docOf(s)
	if def := referent(s); def != nil {
		d.Description = cmp.Or(d.Description, def.Description)
	}
	return d
}
