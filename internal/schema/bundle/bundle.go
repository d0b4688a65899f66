// Package bundle writes schemas as one document of draft 2020-12 that refers to nothing outside itself.
package bundle

import (
	"strings"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// Document returns the JSON of c's root and method table, with all its definitions under $defs.
// notice starts the root's $comment.
func Document(c *catalog.Catalog, notice string) []byte {
	if own := c.Root.Annotation("$comment"); own != nil {
		notice = strings.TrimSpace(notice + " " + strings.TrimSpace(strings.TrimPrefix(own.Text, notice)))
	}
	return newWriter(c, model.AllKeywords).document(doc.Member{Key: "$comment", Value: text(notice)})
}

// Schema returns the compact JSON of p, with only the definitions that it needs and only the kept keywords,
// which are usually model.AllKeywords. As MCP asks of a tool's schema, it is an object with p's own keywords
// at the top, not a reference to them, and it says "type": "object" where p accepts only objects.
func Schema(p *model.Schema, kept model.Keywords) []byte {
	p = p.Target()
	var implied []doc.Member
	if p.Kinds == impl.AnyKind && possibleKinds(p, map[*model.Schema]impl.Kind{}) == impl.Object {
		implied = append(implied, doc.Member{Key: "type", Value: text("object")})
	}
	return newWriter(catalog.New(&model.Document{File: p.Pos.File, Root: p}), kept).document(implied...)
}

// possibleKinds returns what the types of p and of the schemas that it joins allow.
func possibleKinds(p *model.Schema, known map[*model.Schema]impl.Kind) impl.Kind {
	kinds, ok := known[p]
	if ok {
		return kinds
	}
	kinds = p.Kinds
	for _, part := range p.Conjuncts() {
		kinds &= possibleKinds(part, known)
	}
	for _, union := range [][]*model.Schema{p.AnyOf, p.OneOf} {
		var some impl.Kind
		for _, alternative := range union {
			some |= possibleKinds(alternative, known)
		}
		if union != nil {
			kinds &= some
		}
	}
	known[p] = kinds
	return kinds
}

func newWriter(c *catalog.Catalog, kept model.Keywords) writer {
	w := writer{Catalog: c, kept: kept, places: map[place]*model.Schema{placeOf(c.Root): c.Root}}
	for _, p := range c.Named {
		if w.places[placeOf(p)] == nil {
			w.places[placeOf(p)] = p
		}
	}
	return w
}

func (w writer) document(first ...doc.Member) []byte {
	root := object(doc.Member{Key: "$schema", Value: text("https://json-schema.org/draft/2020-12/schema")})
	root.Members = append(root.Members, first...)
	w.keywords(root, w.Root)
	if w.RPC != nil {
		set(root, "x-rpc", w.methodTable(w.RPC))
	}
	defs := object()
	for _, p := range w.Named {
		set(defs, w.Name(p), w.body(p))
	}
	setFilled(root, "$defs", defs)
	return root.AppendJSON(nil)
}
