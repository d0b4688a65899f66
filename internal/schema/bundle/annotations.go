package bundle

import (
	"net/url"
	"path/filepath"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// A place is a file and a JSON Pointer into it.
type place struct{ file, pointer string }

func placeOf(p *model.Schema) place { return place{filepath.Clean(p.File), p.Pointer} }

// annotations adds the keywords that the model keeps as they were written. Our own two tables are
// not among them: the methods are written from the model, and a service's members as definitions.
func (w writer) annotations(o *doc.Node, p *model.Schema) {
	for _, m := range p.Annotations {
		if m.Key != "x-rpc" && m.Key != "x-services" && o.Get(m.Key) == nil {
			set(o, m.Key, w.relinked(m.Value, m.Key == "discriminator", false))
		}
	}
}

// relinked returns a copy of an annotation in which each $ref to a named schema, and each value
// of a discriminator's mapping, leads to where that schema now stands. isLink says that n is one.
func (w writer) relinked(n *doc.Node, discriminator, isLink bool) *doc.Node {
	if isLink {
		if target := w.linked(n); target != nil {
			return text(w.reference(target))
		}
	}
	changed := &doc.Node{Kind: n.Kind, Text: n.Text}
	for _, item := range n.Items {
		changed.Items = append(changed.Items, w.relinked(item, false, false))
	}
	for _, m := range n.Members {
		set(changed, m.Key, w.relinked(m.Value, false, isLink || m.Key == "$ref" || (discriminator && m.Key == "mapping")))
	}
	return changed
}

// linked returns the root or the named schema that n is a relative reference to, or nil.
func (w writer) linked(n *doc.Node) *model.Schema {
	link, err := url.Parse(n.Text)
	if n.Kind != doc.String || n.Text == "" || err != nil || link.IsAbs() {
		return nil
	}
	file := n.Pos.File
	if link.Path != "" {
		file = filepath.Join(filepath.Dir(file), link.Path)
	}
	return w.places[place{filepath.Clean(file), link.Fragment}]
}
