package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
)

// A Package is what a generated package exports.
type Package struct {
	Symbols []plan.Symbol
	// Root is where a finding points that has no better place.
	Root Place
}

// Go compares two generated packages. What is only added breaks nothing, unless the user must
// implement it, and nor does a renamed type that keeps its old name as an alias.
func Go(before, after Package) []Finding {
	older, newer := newAPI(before), newAPI(after)
	var findings []Finding
	// A finding about a type stands for all that the type owns.
	reported := map[string]bool{}
	for _, was := range before.Symbols {
		if reported[was.Owner] {
			continue
		}
		now, exists := newer.successor(was)
		f := Finding{Breaks: GoAPI, Symbol: was.Path(), Old: older.place(was), New: newer.place(now, was)}
		switch {
		case exists:
			f.Rule, f.Message = symbolChange(older, newer, was, now)
		case was.Kind != plan.VariantSymbol:
			f.Rule, f.Message = "go-name-removed", string(was.Kind)+" is removed or renamed"
		case newer.symbols[was.Name].Kind != "":
			f.Rule, f.Symbol, f.Message = "go-variant-removed", was.Owner, "*"+was.Name+" is no longer a variant"
		}
		if was.Key != "" {
			f.Path = "/" + model.Token(was.Key)
		}
		if f.Rule != "" {
			findings, reported[was.Path()] = append(findings, f), true
		}
	}
	for _, now := range after.Symbols {
		if _, existed := older.symbols[now.Path()]; now.Demanded && !existed && older.symbols[now.Owner].Type == "interface" {
			findings = append(findings, Finding{
				Rule: "go-method-added", Breaks: GoAPI, Symbol: now.Path(), Message: "method is new, and each implementation needs it",
				Old: older.place(now), New: newer.place(now),
			})
		}
	}
	return findings
}

// symbolChange words what has become of a symbol. The rule is empty where no user can tell.
func symbolChange(older, newer api, was, now plan.Symbol) (rule, message string) {
	// Both are written in NEW's names.
	from, to := newer.resolve(was.Type), now.Type
	if was.Kind == plan.TypeSymbol {
		from, to = newer.resolve(older.underlying(was)), newer.underlying(now)
	}
	cases := make([]string, len(was.Cases))
	for i, name := range was.Cases {
		cases[i] = newer.resolve(name)
	}
	switch {
	case was.Kind != now.Kind:
		return "go-type-changed", fmt.Sprintf("%s becomes a %s", was.Kind, now.Kind)
	case !slices.Equal(cases, now.Cases):
		return "go-match-changed", "its callers must change: " + matchChange(cases, now.Cases)
	case from != to:
		return "go-type-changed", fmt.Sprintf("%s changes from %s to %s", was.Kind, cmp.Or(from, "untyped"), cmp.Or(to, "untyped"))
	case was.Value != now.Value && was.Type != "":
		return "go-name-reassigned", fmt.Sprintf("const now stands for %s, not %s", now.Value, was.Value)
	case was.Key != now.Key:
		return "go-name-reassigned", fmt.Sprintf("field now stands for the key %q, not %q", now.Key, was.Key)
	}
	return "", ""
}

// matchChange words the difference between two lists of the variants that a Match function takes.
func matchChange(from, to []string) string {
	var phrases []string
	missing := func(verb string, names, among []string) {
		for _, name := range names {
			if !slices.Contains(among, name) {
				phrases = append(phrases, verb+" a function for *"+name)
			}
		}
	}
	missing("it no longer takes", from, to)
	missing("it now takes", to, from)
	return cmp.Or(strings.Join(phrases, ", and "), "its parameters are in another order")
}

// An api is a package with its symbols by path.
type api struct {
	root    Place
	symbols map[string]plan.Symbol
}

func newAPI(p Package) api {
	a := api{p.Root, make(map[string]plan.Symbol, len(p.Symbols))}
	for _, s := range p.Symbols {
		a.symbols[s.Path()] = s
	}
	return a
}

// successor returns what code that was written for s, of another package, gets here.
func (a api) successor(s plan.Symbol) (_ plan.Symbol, exists bool) {
	if s.Owner = a.resolve(s.Owner); s.Kind == plan.VariantSymbol {
		s.Name = a.resolve(s.Name)
	}
	now, exists := a.symbols[s.Path()]
	return now, exists
}

// place returns that of the first of symbols, or of its owner, that this package has.
func (a api) place(symbols ...plan.Symbol) Place {
	for _, s := range symbols {
		for _, path := range []string{s.Path(), s.Owner} {
			if here := a.symbols[path]; here.Pos.File != "" {
				return placeAt(here.Pos, here.Pointer)
			}
		}
	}
	return a.root
}

var goName = regexp.MustCompile(`[\pL\d_.]+`)

// resolve replaces each alias in a type by what it stands for.
func (a api) resolve(goType string) string {
	return goName.ReplaceAllStringFunc(goType, func(name string) string {
		if s := a.symbols[name]; s.Alias {
			return s.Type
		}
		return name
	})
}

// underlying returns what a type is declared as, through an alias.
func (a api) underlying(s plan.Symbol) string {
	if target, declared := a.symbols[s.Type]; s.Alias && declared {
		return target.Type
	}
	return s.Type
}
