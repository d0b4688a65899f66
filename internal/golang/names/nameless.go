package names

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
)

// MostAdded is the most characters that a name adds to that of its component or operation, unless its last segment alone needs more.
const MostAdded = 30

// valueRoom is how many of those the name of an enum leaves for its constants.
const valueRoom = 10

// A home is the definition that a type is in.
type home struct {
	name string
	// room is how many characters a name may add.
	room int
	// path holds the segments that lead from there to the type.
	path []string
}

// shortened returns the names that leave out segments of the path, those that fit first, and then the longest.
func (h home) shortened() (names []string) {
	last := len(h.path) - 1
	if last < 0 {
		return nil
	}
	name := func(segments ...string) string {
		joined := h.name
		for _, segment := range segments {
			if longer := naming.Join(joined, segment); longer != joined {
				joined = longer
			} else {
				joined += "Value"
			}
		}
		return joined
	}
	for first := 1; first <= last; first++ {
		names = append(names, name(h.path[first:]...))
	}
	for _, segment := range slices.Backward(h.path[:last]) {
		names = append(names, name(segment, h.path[last]))
		for _, word := range slices.Backward(naming.Words(segment)) {
			names = append(names, name(word, h.path[last]))
		}
	}
	excess := func(name string) int { return max(len(name)-len(h.name)-h.room, 0) }
	slices.SortStableFunc(names, func(a, b string) int { return excess(a) - excess(b) })
	return names
}

// homeAt returns the home of a type in a place.
func (at namedPlace) home() home {
	if at.parent == nil {
		return home{name: at.prefixes[0], room: MostAdded}
	}
	h := at.above.home
	if last := len(h.path) - 1; at.variant && last >= 0 { // a variant's segment says nothing without that of its union
		h.path = append(slices.Clip(h.path[:last]), naming.Join(h.path[last], at.segments[0]))
	} else if at.segments[0] != "" {
		h.path = append(slices.Clip(h.path), at.segments[0])
	}
	if at.isEnum {
		h.room -= valueRoom
	}
	return h
}

func (at namedPlace) fits(name string) bool {
	h := at.home()
	return len(name) <= len(h.name)+h.room || len(h.path) < 2
}

// MaxName is the length from which a parent's name is no longer repeated whole.
const MaxName = 200

// nameNameless names types in waves, each type once all its parents have their names.
func (p *Namer) nameNameless() {
	waiting := map[*plan.Type]int{}
	children := map[*plan.Type][]*plan.Type{}
	var nameless, wave []*plan.Type
	for _, t := range p.Used {
		if !t.Declared || t.Defined {
			continue
		}
		for _, at := range p.draftOf(t).places {
			if at.parent != nil && !at.parent.Defined && at.parent != t {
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
			wave = slices.DeleteFunc(slices.Clone(nameless), func(t *plan.Type) bool { return t.Name != "" || p.namedPlaces(t) == nil })
		}
		if len(wave) == 0 {
			wave = slices.DeleteFunc(slices.Clone(nameless), func(t *plan.Type) bool { return t.Name != "" })
		}
		p.nameWave(wave)
		left -= len(wave)
		var next []*plan.Type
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
	isEnum   bool
	// above is the parent's draft, where there is a parent.
	above *draft
}

// namedPlaces returns the places of t whose parents have names, the best first.
func (p *Namer) namedPlaces(t *plan.Type) []namedPlace {
	var places []namedPlace
	for _, at := range p.draftOf(t).places {
		switch {
		case at.decl != nil:
			places = append(places, namedPlace{at, []string{cmp.Or(at.decl.Name, at.decl.Hint)}, false, nil})
		case at.parent.Name != "":
			places = append(places, namedPlace{at, p.draftOf(at.parent).stems, t.IsEnum(), p.draftOf(at.parent)})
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
	if len(parent) > MaxName && at.parent != nil {
		parent = naming.Exported(at.above.segment)
	}
	if at.wraps(parent) && segment == 0 {
		return parent + "Value"
	}
	return at.join(parent, at.segments[segment])
}

func (at namedPlace) join(parent, segment string) string {
	if parent == "" || segment == "" || (at.variant && at.parent.ByKind) {
		return parent + segment
	}
	for _, each := range []string{segment, "Value", "Data"} {
		if name := naming.Join(parent, each); name != parent {
			return name
		}
	}
	return parent + segment
}

// wraps reports whether the place is the only key of a variant that is named after it.
func (at namedPlace) wraps(parent string) bool {
	return at.parent != nil && at.parent.Unions != nil && len(at.parent.Fields) == 1 &&
		at.segments[0] == at.parent.Fields[0].Name && strings.HasSuffix(parent, at.segments[0])
}

// stem is what the children of a type named after at start with. It is shorter than the
// name by a segment that only repeats the one before, and by the name of the root.
func (at namedPlace) stem(prefix int) string {
	switch {
	case at.variant && at.parent.Root && at.key != "":
		return naming.Exported(at.segments[0])
	case !at.variant && at.segments[0] != "" && strings.HasSuffix(at.prefixes[prefix], at.segments[0]):
		return at.prefixes[prefix]
	}
	return at.name(prefix, 0)
}

// shortName is a name for a shared type that says little of its parents.
func shortName(t *plan.Type, places []namedPlace) string {
	if len(places) < 2 {
		return ""
	}
	if t.ByKind && len(t.Shape.Atoms) == 0 && len(t.Members) == 2 {
		var kinds []string
		for _, member := range t.Members {
			kinds = append(kinds, kindSegment(member))
		}
		return strings.Join(kinds, "Or")
	}
	votes := map[string]int{}
	for _, at := range places {
		if at.variant {
			votes[naming.Exported(at.join(at.above.segment, at.segments[0]))]++
		} else if at.segments[0] != "" {
			votes[naming.Exported(at.segments[0])]++
		}
	}
	names := slices.SortedFunc(maps.Keys(votes), func(a, b string) int {
		return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	if !places[0].variant && (len(names) != 1 || len(naming.Words(strings.TrimSuffix(strings.TrimSuffix(names[0], "Item"), "Value"))) < 2) { // one word, such as Data, says too little
		return ""
	}
	return cmp.Or(names...)
}

// sharedNames returns names for a type that has the same segment in several places: that,
// after the words that all the parents end or start with, where those are the name of a definition.
func (p *Namer) sharedNames(places []namedPlace) (names []string) {
	segment := places[0].segments[0]
	if len(places) < 2 || segment == "" || slices.ContainsFunc(places, func(at namedPlace) bool { return at.variant || at.segments[0] != segment }) {
		return nil
	}
	end, start := naming.Words(places[0].prefixes[0]), naming.Words(places[0].prefixes[0])
	for _, at := range places {
		words := naming.Words(at.prefixes[0])
		for len(end) > len(words) || !slices.Equal(end, words[len(words)-len(end):]) {
			end = end[1:]
		}
		for len(start) > len(words) || !slices.Equal(start, words[:len(start)]) {
			start = start[:len(start)-1]
		}
	}
	for _, words := range [][]string{end, start} {
		common := strings.Join(words, "")
		if name := naming.Exported(places[0].join(common, segment)); p.definitions[common] && (len(words) > 1 || len(end) == 0 || common == places[0].prefixes[0]) && places[0].fits(name) {
			names = append(names, name)
		}
	}
	return names
}

// familyName names a type whose places are one key of several variants of one union.
func (p *Namer) familyName(places []namedPlace) string {
	var best string
	for _, at := range places {
		if at.parent == nil || at.variant || len(places) < 2 || at.segments[0] != places[0].segments[0] {
			return ""
		}
	}
	for _, union := range places[0].parent.Unions {
		name := naming.Exported(places[0].join(p.draftOf(union).segment, places[0].segments[0]))
		if union.Name != "" && (best == "" || len(name) > len(best) || (len(name) == len(best) && name < best)) &&
			!slices.ContainsFunc(places, func(at namedPlace) bool { return !slices.Contains(at.parent.Unions, union) }) {
			best = name
		}
	}
	return best
}

func (p *Namer) nameWave(wave []*plan.Type) {
	places := map[*plan.Type][]namedPlace{}
	wanted := map[string]int{}
	for _, t := range wave {
		if places[t] = p.namedPlaces(t); places[t] == nil {
			places[t] = []namedPlace{{place{segments: []string{kindSegment(t)}}, []string{"Unnamed"}, false, nil}}
		}
		if places[t][0].variant {
			wanted[places[t][0].name(0, 0)]++
		}
	}
	var claims []naming.Claim
	for _, t := range wave {
		claims = append(claims, p.claimNameless(t, places[t], wanted[places[t][0].name(0, 0)] > 1))
	}
	p.Scope.Settle(claims)
	for _, t := range slices.SortedFunc(slices.Values(wave), func(a, b *plan.Type) int { return cmp.Compare(a.Name, b.Name) }) {
		p.Plan.Decls = append(p.Plan.Decls, &plan.Decl{Name: t.Name, Doc: p.draftOf(t).doc, Ref: plan.Ref{Type: t}})
		p.addAliases(t, places[t])
	}
}

// claimNameless lists the names for t. contested says that a sibling variant wants the same first one.
func (p *Namer) claimNameless(t *plan.Type, places []namedPlace, contested bool) naming.Claim {
	best := places[0]
	own := best.name(0, 0)
	drafted := p.draftOf(t)
	drafted.segment, drafted.doc, drafted.home = best.segments[0], best.doc, best.home()
	drafted.doc.Summary = summary(best, len(places))
	c := naming.Claim{
		Source: own + "/" + best.key + "/" + signature(t), Companions: companionsOf(t),
		Rank:    len(best.segments) + 1000/len(places), // the more places, the better the right to a short name
		Choices: slices.Concat(resultNames(drafted.method, own), []string{best.title, shortName(t, places), p.familyName(places)}, p.sharedNames(places)),
		Grant: func(name string) {
			if t.Name, drafted.stems = name, []string{name}; name == own {
				drafted.stems[0] = best.stem(0)
			}
		},
	}
	if segment := best.segments[0]; !best.variant && segment != "" && naming.Opens(best.prefixes[0], segment) {
		c.Choices = append(c.Choices, segment) // OptionsDefinition's key "options" would say it twice
	}
	if !best.fits(own) && !contested {
		c.Choices = append(c.Choices, drafted.home.shortened()...)
	}
	switch {
	case contested: // all pass over the name, for one that tells them apart
		for i := 1; i < len(best.segments); i++ {
			if at := best; !best.fits(best.name(0, i)) {
				at.segments = best.segments[i:]
				c.Choices = append(c.Choices, at.home().shortened()...)
			}
			c.Choices = append(c.Choices, best.name(0, i))
		}
		c.Choices = append(c.Choices, own, own+kindSegment(t))
	case best.variant:
		c.Choices = append(c.Choices, own, own+"Variant")
	default:
		c.Choices = append(c.Choices, own, best.name(0, len(best.segments)-1))
		if best.parent != nil {
			c.Choices = append(c.Choices, best.parent.Name+best.segments[0])
		}
		c.Choices = append(c.Choices, own+kindSegment(t))
	}
	c.Choices = append(c.Choices, best.prefixes[0]+best.segments[0])
	c.Choices = slices.Compact(slices.DeleteFunc(c.Choices, func(name string) bool { return name == "" }))
	chosen, at := t.ChosenName(), p.Working
	for _, each := range places {
		chosen = cmp.Or(chosen, each.chosen)
	}
	if source := t.Source(); source != nil {
		at = source.Pos
	}
	return p.Overridable(c, "", chosen, at)
}

// resultNames returns the names of a method's result, where that of its place would not do as well.
func resultNames(method, own string) []string {
	if method == "" || (naming.Opens(own, method) && !naming.Repeats(own) && own != method+"Result") {
		return nil
	}
	return []string{method + "Result", method + "Response", method + "Outcome"}
}

// signature tells t from a sibling that nothing in their names does.
func signature(t *plan.Type) string {
	text := kindSegment(t) + diag.List(plan.ValuesOf(t.Values))
	for _, test := range t.Tests {
		text += fmt.Sprint(test.Op, test.Number, test.Values)
	}
	var fields []string
	for _, f := range t.Fields {
		fields = append(fields, f.Key+kindSegment(f.Ref.Type)+f.Ref.Type.Value.String())
	}
	slices.Sort(fields)
	return text + strings.Join(fields, ",")
}

func summary(at namedPlace, places int) string {
	if at.parent == nil {
		return "a type that the schema gives no name"
	}
	parent := "[" + at.parent.Name + "]"
	var text string
	switch {
	case at.variant && at.key != "":
		text = "the " + parent + " whose " + at.key
	case at.variant:
		text = "a variant of " + parent
	case at.key != "":
		text = "used for " + plan.TextValue(at.key).String() + " in " + parent
	default:
		text = "used in " + parent
	}
	if places > 1 {
		text += ", and the same shape elsewhere"
	}
	return text
}
