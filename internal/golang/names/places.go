package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/model"
)

// A place is a use of a nameless type, from which it can take a name: the parent's and then a segment.
type place struct {
	parent *plan.Type
	decl   *plan.Decl // the parent where that is nil
	// segments holds the choices, best first.
	segments []string
	variant  bool
	key      string
	// chosen is a whole name that the schema asks for, and title one that it suggests.
	chosen, title string
	doc           plan.Doc
	// Among the places that copy one atom's key, only those in the smallest shape count.
	origin *plan.Atom
	size   int
}

// A draft is what is known of a type while names are chosen.
type draft struct {
	places []place
	// stems holds what the names of the type's children start with, for its name and then each alias.
	stems []string
	// segment is the end of its name, which says what the type is to its parent.
	segment string
	doc     plan.Doc
	home    home
	// method is the one whose result the type is, if there is just one.
	method string
}

func (p *Namer) draftOf(t *plan.Type) *draft {
	if p.drafts[t] == nil {
		p.drafts[t] = new(draft)
	}
	return p.drafts[t]
}

// NameAfter lets t, which is the result of only one method, be named after that.
func (p *Namer) NameAfter(t *plan.Type, method string) { p.draftOf(t).method = method }

func (p *Namer) collectPlaces() {
	for _, d := range p.Plan.Decls {
		if d.Role != plan.Defines {
			p.addPlace(d.Ref.Type, place{decl: d, segments: []string{""}, doc: plan.DocOf(d.Schema)})
		}
	}
	for _, t := range p.Used {
		if !t.Declared {
			continue
		}
		for _, f := range t.Fields {
			if !f.Fixed && !f.Forbidden {
				p.addInherited(t, f.Ref.Type, place{segments: []string{f.Name}, key: f.Key, origin: f.Origin, title: titleOf(f)})
			}
		}
		for _, g := range t.Groups {
			if !g.Forbidden {
				p.addInherited(t, g.Ref.Type, place{segments: []string{g.Name + "Value"}, origin: g.Origin})
			}
		}
		if t.Elem.Type != nil {
			p.addPlace(t.Elem.Type, place{parent: t, segments: []string{"Item", "Element"}})
		}
		if t.Form == plan.Union {
			p.placeVariants(t)
		}
	}
	for _, t := range p.Used {
		p.draftOf(t).places = dropCopies(dropGuests(p.draftOf(t).places))
	}
}

func (p *Namer) placeVariants(union *plan.Type) {
	shared := p.sharedByVariants(union)
	for _, b := range union.Branches {
		at := place{parent: union, variant: true}
		if at.segments, at.key = p.variantSegments(union, shared, b); b.Schema != nil {
			at.chosen, at.doc = b.Schema.GoName, variantDoc(b.Schema)
		}
		p.addPlace(b.Type, at)
	}
}

// addInherited also credits a key that stands beside a union to that union.
func (p *Namer) addInherited(parent, t *plan.Type, at place) {
	at.parent, at.size = parent, len(parent.Shape.Atoms)
	p.addPlace(t, at)
	for _, union := range parent.Unions {
		if at.origin != nil && slices.Contains(union.Shape.Atoms, at.origin) {
			at.parent, at.size = union, len(union.Shape.Atoms)-len(parent.Unions)-1
			p.addPlace(t, at)
		}
	}
}

// addPlace records at on the declared type that t is or spells out a container of.
func (p *Namer) addPlace(t *plan.Type, at place) {
	for !t.Declared && (t.Form == plan.Slice || t.Form == plan.Map) {
		segment := at.segments[len(at.segments)-1]
		if at.title = ""; t.Form == plan.Slice {
			at.segments = []string{naming.Singular(at.segments[0]), segment + "Item"}
		} else {
			at.segments = []string{at.segments[0] + "Value", segment + "Entry"}
		}
		t = t.Refs()[0].Type
		if source := t.Source(); source != nil {
			at.chosen, at.doc = source.GoName, plan.DocOf(source)
		}
	}
	if t.Declared && !t.Defined {
		p.draftOf(t).places = append(p.draftOf(t).places, at)
	}
}

func dropCopies(places []place) []place {
	type source struct {
		origin *plan.Atom
		key    string
	}
	type use struct {
		parent  *plan.Type
		decl    *plan.Decl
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

// titleOf is the title of a field's object, unless an exporter made that from the key.
func titleOf(f *plan.Field) string {
	for _, source := range f.Sources {
		if title := shapes.UsableTitle(source.Title); title != "" && source.Properties != nil && !strings.EqualFold(title, f.Name) {
			return naming.Exported(title)
		}
	}
	return ""
}

// Referent returns the definition that s merges in, if there is just one.
func Referent(s *model.Schema) *model.Schema {
	if s.Name != "" {
		return s
	}
	var found *model.Schema
	for _, part := range s.Conjuncts() {
		if def := Referent(part); def != nil && found != nil {
			return nil
		} else if def != nil {
			found = def
		}
	}
	return found
}

func variantDoc(s *model.Schema) plan.Doc {
	d := plan.DocOf(s)
	if def := Referent(s); def != nil {
		d.Description = cmp.Or(d.Description, def.Description)
	}
	return d
}

// dropGuests leaves out the places that only a method gives a type, unless it has no other.
func dropGuests(places []place) []place {
	isGuest := func(at place) bool { return at.decl != nil && at.decl.Guest }
	if hosts := slices.DeleteFunc(slices.Clone(places), isGuest); len(hosts) > 0 {
		return hosts
	}
	return places
}
