package load

import (
	"bytes"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

type file struct {
	path string
	root *doc.Node
	defs []*doc.Node
}

// A resource is a file or a schema with an $id: what a reference's fragment is relative to.
type resource struct {
	uri     *url.URL
	root    *doc.Node
	anchors map[string]*doc.Node
	// rival is a different schema with the same $id.
	rival *doc.Node
}

// A place is what is known of a schema from where it stands.
type place struct {
	file     *file
	resource *resource
	draft    draft
	pointer  string
	name     string
	scope    []string
	// sameAs is the first of several identical schemas with one $id, and repeated is
	// set on everything inside the others.
	sameAs   *doc.Node
	repeated bool
}

type draft uint8

const (
	draft2020 draft = iota
	draft7          // $ref hides the keywords beside it
	draft4          // and "id" is $id
)

var drafts = map[string]draft{
	"json-schema.org/schema":                 draft2020,
	"json-schema.org/draft/2020-12/schema":   draft2020,
	"json-schema.org/draft/2019-09/schema":   draft2020,
	"spec.openapis.org/oas/3.1/dialect/base": draft2020,
	"json-schema.org/draft-07/schema":        draft7,
	"json-schema.org/draft-06/schema":        draft7,
	"json-schema.org/draft-04/schema":        draft4,
}

func draftOf(uri string) (draft, bool) {
	_, rest, _ := strings.Cut(strings.TrimSuffix(uri, "#"), "://")
	d, ok := drafts[rest]
	return d, ok
}

func (l *loader) open(path string) (*file, error) {
	if f := l.files[filepath.Clean(path)]; f != nil {
		return f, nil
	}
	if len(l.files) == MaxFiles {
		return nil, fmt.Errorf("the schema spans more than the limit of %d files", MaxFiles)
	}
	data, err := l.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, withoutPath(err))
	}
	root, err := doc.Parse(path, data)
	if err != nil {
		return nil, err
	}
	f := &file{path: path, root: root}
	// Each file has a host of its own, so relative $ids in different files cannot meet.
	uri := &url.URL{Scheme: "file", Host: "f" + strconv.Itoa(len(l.files)), Path: "/" + filepath.Base(path)}
	p := place{file: f, resource: &resource{uri: uri, root: root}}
	if len(l.files) > 0 {
		p.name = model.Stem(path)
	}
	l.files[filepath.Clean(path)], l.resources[uri.String()] = f, p.resource
	l.index(root, p)
	return f, nil
}

// child returns the place of what stands under token.
func (p place) child(token string) place {
	if p.name != "" {
		p.scope = append(slices.Clip(p.scope), p.name)
	}
	p.pointer += "/" + model.Token(token)
	p.name, p.sameAs = "", nil
	return p
}

// index records the place of the schema node and of each schema inside it.
func (l *loader) index(node *doc.Node, p place) {
	if l.places[node] != nil {
		return
	}
	if uri := node.Get("$schema"); uri != nil {
		p.draft, _ = draftOf(uri.Text)
	}
	l.identify(node, &p)
	l.places[node] = &p
	for _, m := range node.Members {
		holds := keywords[m.Key].holds
		switch {
		case holds == definitions:
			l.indexDefinitions(m.Value, p.child(m.Key))
		case holds == schemaMap:
			for _, entry := range m.Value.Members {
				l.index(entry.Value, p.child(m.Key).child(entry.Key))
			}
		case holds == schemas && m.Value.Kind == doc.Array:
			l.places[m.Value] = new(p.child(m.Key))
			for i, item := range m.Value.Items {
				l.index(item, p.child(m.Key).child(strconv.Itoa(i)))
			}
		case holds == schemas:
			l.index(m.Value, p.child(m.Key))
		}
	}
}

func (l *loader) indexDefinitions(table *doc.Node, p place) {
	for _, m := range table.Members {
		def := p.child(m.Key)
		if def.name = m.Key; isNamespace(m.Value) {
			l.indexDefinitions(m.Value, def)
			continue
		}
		at := len(p.file.defs)
		if l.index(m.Value, def); !l.places[m.Value].repeated {
			p.file.defs = slices.Insert(p.file.defs, at, m.Value)
		}
	}
}

// isNamespace recognises a group of definitions under one key, as in "definitions/v2/Thread".
func isNamespace(node *doc.Node) bool {
	return len(node.Members) > 0 && !slices.ContainsFunc(node.Members, func(m doc.Member) bool {
		_, known := keywords[m.Key]
		return known || m.Value.Kind != doc.Object || strings.HasPrefix(m.Key, "x-") || suggestKeyword(m.Key) != ""
	})
}

var plainName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

// identify registers node's $id and anchors.
func (l *loader) identify(node *doc.Node, p *place) {
	id := node.Get("$id")
	if p.draft == draft4 && id == nil {
		id = node.Get("id")
	}
	anchors := []*doc.Node{node.Get("$anchor"), node.Get("$dynamicAnchor")}
	if id != nil && id.Kind == doc.String && (p.draft == draft2020 || node.Get("$ref") == nil || node == p.file.root) {
		address, fragment, _ := strings.Cut(id.Text, "#")
		if fragment != "" && fragment[0] != '/' {
			anchors = append(anchors, &doc.Node{Kind: doc.String, Text: fragment})
		}
		if uri, err := url.Parse(address); err != nil {
			l.problems.Addf(id.Pos, "$id %q is not a URI", id.Text)
		} else if address != "" {
			l.register(node, p, resolveURI(p.resource.uri, uri))
		}
		if p.name == "" && node != p.file.root && plainName.MatchString(address) {
			p.name = address
		}
	}
	for _, anchor := range anchors {
		if anchor == nil || anchor.Kind != doc.String {
			continue
		}
		if p.resource.anchors == nil {
			p.resource.anchors = map[string]*doc.Node{}
		}
		if first := p.resource.anchors[anchor.Text]; first == nil {
			p.resource.anchors[anchor.Text] = node
		} else if !sameJSON(first, node) {
			l.problems.Addf(node.Pos, "anchor %q is already used at %s", anchor.Text, first.Pos)
		}
	}
}

func (l *loader) register(node *doc.Node, p *place, uri *url.URL) {
	p.resource = &resource{uri: uri, root: node}
	switch first := l.resources[uri.String()]; {
	case first == nil || first.root == node:
		l.resources[uri.String()] = p.resource
	case sameJSON(first.root, node):
		p.sameAs, p.repeated = first.root, true
	default:
		first.rival = node
	}
}

func sameJSON(a, b *doc.Node) bool { return bytes.Equal(a.AppendJSON(nil), b.AppendJSON(nil)) }
