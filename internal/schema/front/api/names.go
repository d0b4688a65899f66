package api

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/model"
)

// names holds the schemas that are named after their use.
type names struct {
	wishes []wish
	wished map[*model.Schema]bool
}

// A wish is the names that a schema could have, the best first.
type wish struct {
	schema  *model.Schema
	choices []string
}

// wish asks for a name, unless s has asked before.
func (n *names) wish(s *model.Schema, choices ...string) {
	if n.wished == nil {
		n.wished = map[*model.Schema]bool{}
	}
	if !n.wished[s] {
		n.wished[s], n.wishes = true, append(n.wishes, wish{s, choices})
	}
}

// settle gives each schema its first choice that no component has and no other wants as much, or
// else its last. So no name depends on the order of the document. It returns the schemas.
func (n *names) settle(components []*model.Schema) []*model.Schema {
	taken, isComponent := map[string]bool{}, map[*model.Schema]bool{}
	for _, s := range components {
		taken[Fold(s.Name)], isComponent[s] = true, true
	}
	waiting := slices.DeleteFunc(n.wishes, func(w wish) bool { return isComponent[w.schema] })
	var named []*model.Schema
	for _, w := range waiting {
		named = append(named, w.schema)
	}
	for round := 0; len(waiting) > 0; round++ {
		wanted := map[string]int{}
		for _, w := range waiting {
			wanted[Fold(w.choices[round])]++
		}
		waiting = slices.DeleteFunc(waiting, func(w wish) bool {
			name := w.choices[round]
			if round < len(w.choices)-1 && (taken[Fold(name)] || wanted[Fold(name)] > 1) {
				return false
			}
			w.schema.Name, taken[Fold(name)] = name, true
			return true
		})
	}
	return named
}

// Fold returns a name without case and punctuation. Names that are then equal would clash in Go.
func Fold(name string) string { return strings.ToLower(naming.Part(name)) }

// join makes one name of some texts.
func join(texts ...string) string {
	var name strings.Builder
	for _, text := range texts {
		if naming.Words(text) != nil {
			name.WriteString(naming.Part(text))
		}
	}
	return name.String()
}

// suffixed returns a name that ends in a word, or its plural, once.
func suffixed(text, word string) string {
	if name := join(text); strings.HasSuffix(strings.TrimSuffix(name, "s"), word) {
		return name
	}
	return join(text, word)
}
