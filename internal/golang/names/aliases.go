package names

import (
	"cmp"
	"maps"
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
)

// A nameless type is named after its place: the parent's name and then a segment. One that several
// places share is named after one of them, or after what they have in common, and keeps the name of
// each place as an alias, so that a shape's second use renames nothing. Past maxAliases it keeps none,
// since the places of a deep shape multiply.
const maxAliases = 4

// A fieldPlace is the use of a type at a key of a struct, or of the schema from which structs inherit that key.
type fieldPlace struct {
	t      *plan.Type
	parent *plan.Type
	origin *plan.Atom
	key    string
}

func (p *Namer) addAliases(t *plan.Type, places []namedPlace) {
	if len(places) == 1 && places[0].name(0, 0) != t.Name && !slices.Contains(resultNames(p.draftOf(t).method, places[0].name(0, 0)), t.Name) {
		return // it has a name of the user's choice, or lost this one to a rival
	}
	stems := map[string]string{}
	for _, at := range places {
		for i := range at.prefixes {
			if name := at.name(i, 0); name != t.Name && !at.fits(name) {
				continue
			} else if name != t.Name {
				if stems[name] = at.stem(i); len(stems) > maxAliases {
					return
				}
			} else if at.stem(i) != p.draftOf(t).stems[0] {
				p.draftOf(t).stems = append(p.draftOf(t).stems, at.stem(i))
			}
		}
	}
	taken := map[string]bool{t.Name: true}
	for _, name := range slices.Sorted(maps.Keys(stems)) {
		if taken[name] = p.TakeSpare(name, companionsOf(t)); taken[name] {
			p.draftOf(t).stems = append(p.draftOf(t).stems, stems[name])
			p.Plan.Decls = append(p.Plan.Decls, &plan.Decl{
				Role: plan.Aliases, Name: name, Ref: plan.Ref{Type: t}, Doc: plan.Doc{Summary: "the name of [" + t.Name + "] in one of its places"},
			})
		}
	}
	if t.Name != places[0].name(0, 0) && (t.Name != p.familyName(places) || !places[0].parent.Defined) {
		return // its name suits every place, which a union's does not for variants that are also used alone
	}
	for _, at := range slices.Backward(places) {
		if name := at.name(0, 0); taken[name] && !at.variant && at.origin != nil {
			p.placeNames[fieldPlace{t: t, parent: at.parent, key: at.key}] = name
			p.placeNames[fieldPlace{t: t, origin: at.origin, key: at.key}] = name
		}
	}
}

// aliasFields lets each field of parent call its type by the name of its own place, and not by that of an unrelated one.
func (p *Namer) aliasFields(parent *plan.Type) {
	for _, f := range parent.Fields {
		t := f.Ref.Type.Innermost()
		own, inherited := fieldPlace{t: t, parent: parent, key: f.Key}, fieldPlace{t: t, origin: f.Origin, key: f.Key}
		if name := cmp.Or(p.placeNames[own], p.placeNames[inherited]); name != t.Name {
			f.TypeAlias = name
		}
	}
}
