package diff

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
)

// A Package is generated code and the document it came from.
type Package struct {
	*catalog.Catalog
	Files map[string][]byte
	// RootName is the name that the root was generated under, if one was given.
	RootName string
}

// Go compares the exported declarations of two generated packages. What is only added breaks
// nothing, and nor does a renamed type that keeps its old name as an alias.
func Go(before, after Package) ([]Finding, error) {
	older, err := readAPI(before.Files)
	if err != nil {
		return nil, err
	}
	newer, err := readAPI(after.Files)
	if err != nil {
		return nil, err
	}
	oldPlaces, newPlaces := newLocator(before), newLocator(after)
	var findings []Finding
	gone := func(name string) bool { return older.symbols[name].kind == "type" && newer.symbols[name].kind == "" }
	for _, name := range slices.Sorted(maps.Keys(older.symbols)) {
		was := older.symbols[name]
		if gone(was.owner) || (was.kind == "var" && gone(strings.TrimSuffix(name, "Codec"))) {
			continue
		}
		now, ok := newer.symbols[name]
		if was.member != "" {
			now, ok = newer.symbols[newer.resolve(was.owner)+"."+was.member]
		}
		f := Finding{Breaks: GoAPI, Symbol: name}
		// Both are written in NEW's names.
		from, to := newer.resolve(older.resolve(was.signature)), newer.resolve(now.signature)
		if was.kind == "type" && ok {
			from, to = newer.resolve(older.underlying(name)), newer.underlying(name)
		}
		switch {
		case was.kind == "variant" && (ok || gone(was.member) || newer.implements(was.member, was.owner)):
			continue
		case was.kind == "variant":
			f.Rule, f.Symbol, f.Message = "go-variant-removed", was.owner, "*"+was.member+" is no longer a variant"
		case !ok && was.kind == "func" && (gone(strings.TrimPrefix(name, "Match")) || gone(strings.TrimPrefix(name, "Is"))):
			continue
		case !ok && was.kind == "method" && newer.underlying(was.owner) != older.underlying(was.owner):
			continue
		case !ok:
			f.Rule, f.Message = "go-name-removed", was.kind+" is removed or renamed"
		case was.kind != now.kind:
			f.Rule, f.Message = "go-type-changed", was.kind+" becomes a "+now.kind
		case from != to && was.kind == "func" && strings.HasPrefix(name, "Match"):
			f.Rule, f.Message = "go-match-changed", "its callers must change: "+matchChange(from, to)
		case from != to:
			f.Rule, f.Message = "go-type-changed", fmt.Sprintf("%s changes from %s to %s", was.kind, cmp.Or(from, "untyped"), cmp.Or(to, "untyped"))
		case was.value != now.value && was.owner != "":
			f.Rule, f.Message = "go-name-reassigned", fmt.Sprintf("const now stands for %s, not %s", now.value, was.value)
		case was.key != now.key && was.kind == "field":
			f.Rule, f.Message = "go-name-reassigned", fmt.Sprintf("field now stands for the key %q, not %q", now.key, was.key)
		default:
			continue
		}
		if was.key != "" {
			f.Path = "/" + model.Token(was.key)
		}
		typeName := cmp.Or(was.owner, strings.TrimPrefix(name, "Match"))
		f.Old, f.New = oldPlaces.find(typeName, was.key), newPlaces.find(typeName, was.key)
		findings = append(findings, f)
	}
	return findings, nil
}

var matchCase = regexp.MustCompile(`func\((\*?[^()]*)\) result`)

// matchChange words the difference between two signatures of a union's Match function.
func matchChange(from, to string) string {
	var phrases []string
	for verb, pair := range [][2]string{{from, to}, {to, from}} {
		for _, each := range matchCase.FindAllStringSubmatch(pair[0], -1) {
			if !strings.Contains(pair[1], each[0]) {
				phrases = append(phrases, []string{"it no longer takes", "it now takes"}[verb]+" a function for "+each[1])
			}
		}
	}
	return cmp.Or(strings.Join(phrases, ", and "), "its parameters are in another order")
}

// A locator finds the schema that a Go name most likely came from: the one whose name is its longest prefix.
type locator struct {
	root  *model.Schema
	named map[string]*model.Schema
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func newLocator(p Package) locator {
	l := locator{p.Root, map[string]*model.Schema{}}
	for _, each := range slices.Backward(p.All) {
		l.named[fold(each.Title)] = each
	}
	for _, each := range slices.Backward(p.All) {
		l.named[fold(cmp.Or(each.GoName, each.Name))] = each
	}
	l.named[fold(p.RootName)] = p.Root
	return l
}

func (l locator) find(goName, key string) Place {
	name := fold(goName)
	for n := len(name); n > 0; n-- {
		if p := l.named[name[:n]]; p != nil {
			return placeOf(cmp.Or(solve.Shape{Parts: append([]*model.Schema{p}, p.Conjuncts()...)}.Declared(key), p))
		}
	}
	return placeOf(l.root)
}

// Lost returns the finding for a package that can no longer be generated.
func Lost(before, after *catalog.Catalog, message string) Finding {
	return Finding{Rule: "go-package-removed", Breaks: GoAPI, Message: message, Old: placeOf(before.Root), New: placeOf(after.Root)}
}
