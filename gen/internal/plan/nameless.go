package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/gen/internal/naming"
)

// A nameless type is named after its place: the parent's name and then a segment. One that
// several places share is named by its segment alone, and keeps the name of each place as
// an alias, so that a shape's second use renames nothing. Past maxAliases it keeps none,
// since the places of a deep shape multiply.
const maxAliases = 4

// maxName is the length from which a parent's name is no longer repeated whole.
const maxName = 120

// nameNameless names types in waves, each type once all its parents have their names.
func (p *planner) nameNameless() {
	waiting := map[*Type]int{}
	children := map[*Type][]*Type{}
	var nameless, wave []*Type
	for _, t := range p.types {
		if !t.declared || t.defined {
			continue
		}
		for _, at := range t.places {
			if at.parent != nil && !at.parent.defined && at.parent != t {
				waiting[t]++
				children[at.parent] = append(children[at.parent], t)
			}
		}
		if nameless = append(nameless, t); waiting[t] == 0 {
			wave = append(wave, t)
		}
	}
	for left := len(nameless); left > 0; {
		if wave == nil { // the rest wait on each other
			wave = slices.DeleteFunc(slices.Clone(nameless), func(t *Type) bool { return t.Name != "" || p.namedPlaces(t) == nil })
		}
		if len(wave) == 0 {
			wave = slices.DeleteFunc(slices.Clone(nameless), func(t *Type) bool { return t.Name != "" })
		}
		p.nameWave(wave)
		left -= len(wave)
		var next []*Type
		for _, t := range wave {
			for _, child := range children[t] {
				if waiting[child]--; waiting[child] == 0 && child.Name == "" {
					next = append(next, child)
				}
			}
		}
		wave = next
	}
}

// A namedPlace is a place with the names of its parent.
type namedPlace struct {
	place
	prefixes []string
}

// namedPlaces returns the places of t whose parents have names, the best first.
func (p *planner) namedPlaces(t *Type) []namedPlace {
	var places []namedPlace
	for _, at := range t.places {
		switch {
		case at.decl != nil:
			places = append(places, namedPlace{at, []string{cmp.Or(at.decl.Name, at.decl.hint)}})
		case at.parent.Name != "":
			places = append(places, namedPlace{at, at.parent.names})
		}
	}
	slices.SortStableFunc(places, func(a, b namedPlace) int {
		x, y := a.name(0, 0), b.name(0, 0)
		return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
	})
	return places
}

func (at namedPlace) name(prefix, segment int) string {
	parent := at.prefixes[prefix]
	if len(parent) > maxName && at.parent != nil {
		parent = naming.Exported(at.parent.segment)
	}
	return parent + at.segments[segment]
}

// shortName is a name for a shared type that says nothing of its parents.
func (at place) shortName() string {
	if at.variant {
		return naming.Exported(at.segments[0] + at.parent.segment)
	}
	return naming.Exported(at.segments[0])
}

func (p *planner) nameWave(wave []*Type) {
	places := map[*Type][]namedPlace{}
	shorts := map[*Type]string{}
	wanted := map[string]int{}
	for _, t := range wave {
		places[t] = p.namedPlaces(t)
		for _, at := range places[t] {
			short := at.shortName()
			if len(places[t]) > 1 && at.segments[0] != "" && (shorts[t] == "" || cmp.Or(cmp.Compare(len(short), len(shorts[t])), cmp.Compare(short, shorts[t])) < 0) {
				shorts[t] = short
			}
		}
		wanted[shorts[t]]++
		if len(places[t]) > 0 {
			wanted[places[t][0].name(0, 0)]++
		}
	}
	var claims []naming.Claim
	for _, t := range wave {
		if wanted[shorts[t]] > 1 {
			shorts[t] = ""
		}
		claims = append(claims, p.claimNameless(t, places[t], shorts[t], wanted))
	}
	p.scope.Settle(claims)
	for _, t := range slices.SortedFunc(slices.Values(wave), func(a, b *Type) int { return cmp.Compare(a.Name, b.Name) }) {
		p.plan.Decls = append(p.plan.Decls, &Decl{Name: t.Name, Doc: t.doc, Ref: Ref{Type: t}})
		p.addAliases(t, places[t])
	}
}

func (p *planner) claimNameless(t *Type, places []namedPlace, short string, wanted map[string]int) naming.Claim {
	c := naming.Claim{Companions: companionsOf(t), Grant: func(name string) { t.Name, t.names = name, []string{name} }}
	if len(places) == 0 {
		places = []namedPlace{{place{segments: []string{kindSegment(t)}}, []string{"Unnamed"}}}
	}
	best := places[0]
	t.segment, t.doc, c.Source = best.segments[0], best.doc, best.name(0, 0)+"/"+best.key+"/"+t.signature()
	t.doc.Summary = summary(best, len(places))
	if best.title != "" {
		c.Choices = append(c.Choices, best.title)
	}
	if short != "" {
		c.Choices = append(c.Choices, short)
	}
	// Variants that want one name all pass it over, if something else tells them apart.
	first := 0
	if best.variant && wanted[best.name(0, 0)] > 1 && len(best.segments) > 1 {
		first = 1
	}
	for i := first; i < len(best.segments); i++ {
		c.Choices = append(c.Choices, best.name(0, i))
	}
	c.Choices, c.Rank = append(c.Choices, best.name(0, 0)+kindSegment(t)), len(best.segments)
	chosen, at := t.chosenName(), p.working
	for _, each := range places {
		chosen = cmp.Or(chosen, each.chosen)
	}
	if n := len(t.shape.atoms); n > 0 {
		at = t.shape.atoms[n-1].source.Pos
	}
	if t.wraps != nil && t.wraps.chosenName() == "" {
		chosen = best.chosen
	}
	return p.overridable(c, p.scope, "", chosen, at)
}

// signature tells t from a sibling that nothing in their names does.
func (t *Type) signature() string {
	text := kindSegment(t) + someOf(valuesOf(t.values))
	for _, test := range t.Tests {
		text += test.Message
	}
	var fields []string
	for _, f := range t.Fields {
		fields = append(fields, f.Key+kindSegment(f.Ref.Type)+f.Ref.Type.Value.String())
	}
	slices.Sort(fields)
	return text + strings.Join(fields, ",")
}

func summary(at namedPlace, places int) string {
	parent := "[" + at.prefixes[0] + "]"
	var text string
	switch {
	case at.parent == nil:
		return "a type that the schema gives no name"
	case at.variant && at.key != "":
		text = "the " + parent + " whose " + at.key
	case at.variant:
		text = "a variant of " + parent
	case at.key != "":
		text = "used for " + TextValue(at.key).String() + " in " + parent
	default:
		text = "used in " + parent
	}
	if places > 1 {
		text += ", and the same shape elsewhere"
	}
	return text
}

func (p *planner) addAliases(t *Type, places []namedPlace) {
	var aliases []string
	for _, at := range places {
		for i := range at.prefixes {
			if name := at.name(i, 0); name != t.Name && !slices.Contains(aliases, name) {
				if aliases = append(aliases, name); len(aliases) > maxAliases {
					return
				}
			}
		}
	}
	if len(places) == 1 && len(places[0].prefixes) == 1 {
		return // its one place gave it another name, or lost the name to a rival
	}
	for _, name := range aliases {
		if (len(places) > 1 || places[0].name(0, 0) == t.Name) && p.scope.Take(name, companionsOf(t)) {
			t.names = append(t.names, name)
			p.plan.Decls = append(p.plan.Decls, &Decl{
				Role: Aliases, Name: name, Ref: Ref{Type: t}, Doc: Doc{Summary: "the name of [" + t.Name + "] in one of its places"},
			})
		}
	}
}
