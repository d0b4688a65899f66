package load

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
)

// A dialect is how a draft, or a kind of document, differs from draft 2020-12.
type dialect struct {
	// refAlone is set where $ref hides the keywords beside it.
	refAlone bool
	// plainID is set where "id" is $id.
	plainID bool
	// ignoreContains is set where "contains" evaluates no element for unevaluatedItems.
	ignoreContains bool
	// api is set in API documents, where "discriminator" decides and "nullable" always lets null pass.
	api bool
	// without holds the vocabularies that a meta-schema leaves out.
	without       vocabulary
	assertFormats bool
}

var drafts = map[string]dialect{
	"json-schema.org/schema":               {},
	"json-schema.org/draft/2020-12/schema": {},
	"json-schema.org/draft/2019-09/schema": {ignoreContains: true},
	"json-schema.org/draft-07/schema":      {refAlone: true},
	"json-schema.org/draft-06/schema":      {refAlone: true},
	"json-schema.org/draft-04/schema":      {refAlone: true, plainID: true},
}

func withoutScheme(uri string) string {
	_, rest, _ := strings.Cut(strings.TrimSuffix(uri, "#"), "://")
	return rest
}

func draftOf(uri string) (dialect, bool) {
	address := withoutScheme(uri)
	d, ok := drafts[address]
	return d, ok || (strings.HasPrefix(address, "spec.openapis.org/oas/3.") && strings.Contains(address, "/dialect/"))
}

// A vocabulary is a set of the groups of keywords that constrain values and that a meta-schema may leave out.
type vocabulary uint8

const (
	applicator vocabulary = 1 << iota
	unevaluated
	validation
)

// vocabularies holds those that are understood, by the end of their URI.
var vocabularies = map[string]vocabulary{
	"applicator": applicator, "unevaluated": unevaluated, "validation": validation,
	"core": 0, "meta-data": 0, "content": 0, "format": 0, "format-annotation": 0, "format-assertion": 0, "base": 0,
}

func vocabularyOf(key string) vocabulary {
	switch k := keywords[key]; {
	case k.annotation || strings.HasPrefix(key, "$"):
		return 0
	case strings.HasPrefix(key, "unevaluated"):
		return unevaluated
	case k.holds != noSchema:
		return applicator
	}
	return validation
}

// A declared dialect is what a $schema stands for.
type declared struct {
	dialect
	err error
}

// maxMetaSchemas is the longest chain of meta-schemas on the way to a draft.
const maxMetaSchemas = 8

// dialectOf returns the dialect that a $schema names: a draft, or a meta-schema that is found as a reference is.
func (l *loader) dialectOf(uri string, from *place) declared {
	if d, ok := draftOf(uri); ok {
		return declared{dialect: d}
	}
	key := [2]string{filepath.Dir(from.file.path), uri}
	d, ok := l.dialects[key]
	if !ok {
		l.dialects[key] = declared{} // a meta-schema may be its own
		d.dialect, d.err = l.metaSchema(uri, from)
		l.dialects[key] = d
	}
	return d
}

func (l *loader) metaSchema(uri string, from *place) (dialect, error) {
	if l.depth >= maxMetaSchemas {
		return dialect{}, errors.New("it does not lead to a draft")
	}
	scout := l.scout(l.depth + 1)
	scout.dialects = l.dialects
	address, _, _ := strings.Cut(uri, "#")
	meta, err := scout.resourceAt(address, from, true)
	if err != nil {
		return dialect{}, fmt.Errorf("drafts 04, 06, 07, 2019-09 and 2020-12 are built in, and as a meta-schema it is not found: %w", err)
	}
	at := scout.places[meta.root]
	if own := meta.root.Get("$schema"); own != nil {
		if err := scout.dialectOf(own.Text, at).err; err != nil {
			return dialect{}, fmt.Errorf("its own $schema is not supported: %w", err)
		}
	}
	return at.using(meta.root.Get("$vocabulary"))
}

// using returns d with just the vocabularies of a $vocabulary, which may be nil.
func (d dialect) using(table *doc.Node) (dialect, error) {
	if table == nil {
		return d, nil
	}
	d.without, d.assertFormats = applicator|unevaluated|validation, false
	for _, m := range table.Members {
		family, name, _ := strings.Cut(withoutScheme(m.Key), "/vocab/")
		set, known := vocabularies[name]
		if _, isDraft := drafts[family+"/schema"]; !known || (!isDraft && !strings.HasPrefix(family, "spec.openapis.org/")) {
			if m.Value.IsTrue() {
				return d, fmt.Errorf("it requires the unknown vocabulary %q", m.Key)
			}
			continue
		}
		if set == applicator && strings.HasSuffix(family, "2019-09") {
			set |= unevaluated
		}
		d.without &^= set
		d.assertFormats = d.assertFormats || name == "format-assertion" || (name == "format" && m.Value.IsTrue())
	}
	return d, nil
}
