package load

import (
	"bytes"
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/lower"
	"github.com/protogen/protogen/internal/schema/model"
)

// A resource is a file or a schema with an $id: what a reference's fragment is relative to.
type resource struct {
	uri  *url.URL
	root *doc.Node
	// anchors holds the schema of each anchor, and after it one that differs and has the same.
	anchors map[string][]*doc.Node
	// dynamic holds the dynamic anchors, and bound the schemas of those that a reference may need.
	dynamic map[string]*doc.Node
	bound   lower.Anchors
	inUse   bool
	// rival is a different schema with the same $id in the same file, and distantRival one in any.
	rival, distantRival *doc.Node
}

// A place is what is known of a schema from where it stands.
type place struct {
	dialect
	file     *file
	resource *resource
	pointer  string
	name     string
	scope    []string
	// outermost is what "#" means to $recursiveRef in an API document: the nearest schema with a $recursiveAnchor, or else the whole component.
	outermost *doc.Node
	// sameAs is the first of several identical schemas with one $id, and repeated is
	// set on everything inside the others.
	sameAs   *doc.Node
	repeated bool
}

// An ownID is an $id as one file has it.
type ownID struct {
	root *doc.Node
	uri  string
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
	if uri := declaration(node, &p); uri.Content() != "" {
		inAPI := p.api
		p.dialect = l.dialectOf(uri.Text, &p).dialect
		p.api = inAPI
	}
	if l.identify(node, &p); p.api && node != p.file.root && (p.outermost == nil || node.Get("$recursiveAnchor").IsTrue()) {
		p.outermost = node
	}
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

// declaration returns the URI by which a node names its dialect, or nil.
func declaration(node *doc.Node, p *place) *doc.Node {
	if node == p.file.root && p.file.format != nil {
		return node.Get("jsonSchemaDialect")
	}
	return node.Get("$schema")
}

func (l *loader) indexDefinitions(table *doc.Node, p place) {
	for _, m := range table.Members {
		def := p.child(m.Key)
		if def.name = m.Key; isNamespace(m.Value) {
			l.indexDefinitions(m.Value, def)
			continue
		}
		if !isSchema(m.Value) {
			if p.file == l.main && len(l.Select) == 0 && l.Pointer == "" {
				l.Warnings.Addf(m.Value.Pos, "%q is %s and no schema, so it is skipped", m.Key, m.Value.Kind)
			}
			continue
		}
		at := len(p.file.defs)
		if l.index(m.Value, def); !l.places[m.Value].repeated {
			p.file.defs = slices.Insert(p.file.defs, at, m.Value)
		}
	}
}

func isSchema(node *doc.Node) bool { return node.Kind == doc.Object || node.Kind == doc.Bool }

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
	if node == p.file.root && p.file.format != nil {
		id = cmp.Or(node.Get("$self"), id)
	}
	if p.plainID && id == nil {
		id = node.Get("id")
	}
	anchors := []*doc.Node{node.Get("$anchor"), node.Get("$dynamicAnchor")}
	if id != nil && id.Kind == doc.String && (!p.refAlone || node.Get("$ref") == nil || node == p.file.root) {
		address, fragment, _ := strings.Cut(id.Text, "#")
		if fragment != "" && fragment[0] != '/' {
			anchors = append(anchors, &doc.Node{Kind: doc.String, Text: fragment})
		}
		if uri, err := url.Parse(address); err != nil {
			l.Problems.Addf(id.Pos, "$id %q is not a URI", id.Text)
		} else if address != "" {
			l.register(node, p, resolveURI(p.resource.uri, uri))
		}
		if p.name == "" && node != p.file.root && plainName.MatchString(address) {
			p.name = address
		}
	}
	if name := node.Get("$dynamicAnchor").Content(); name != "" {
		p.resource.addDynamic(name, node)
	}
	if node.Get("$recursiveAnchor").IsTrue() && node == p.resource.root {
		p.resource.addDynamic(recursiveAnchor, node)
	}
	for _, anchor := range anchors {
		if anchor != nil && anchor.Kind == doc.String {
			p.resource.addAnchor(anchor.Text, node)
		}
	}
}

func (r *resource) addAnchor(name string, node *doc.Node) {
	if r.anchors == nil {
		r.anchors = map[string][]*doc.Node{}
	}
	if known := r.anchors[name]; known == nil || (len(known) == 1 && !sameJSON(known[0], node)) {
		r.anchors[name] = append(known, node)
	}
}

// recursiveAnchor is the name under which $recursiveAnchor counts as a dynamic one. No other can have it.
const recursiveAnchor = "#"

func (r *resource) addDynamic(name string, node *doc.Node) {
	if r.dynamic == nil {
		r.dynamic, r.bound = map[string]*doc.Node{}, lower.Anchors{}
	}
	r.dynamic[name] = cmp.Or(r.dynamic[name], node)
}

func (l *loader) register(node *doc.Node, p *place, uri *url.URL) {
	p.resource = &resource{uri: uri, root: node}
	id := ownID{p.file.root, uri.String()}
	own := l.own[id]
	if own != nil && own.root == node {
		own = nil // the file was known by this URI before its $id was seen
	}
	switch first := cmp.Or(own, l.resources[id.uri]); {
	case first == nil:
		l.resources[id.uri], l.own[id] = p.resource, p.resource
	case sameJSON(first.root, node):
		p.sameAs, p.repeated, l.own[id] = first.root, true, first
	case own != nil:
		own.rival = node
		cmp.Or(l.resources[id.uri], own).distantRival = node
	default:
		first.distantRival, l.own[id] = node, p.resource
	}
}

func sameJSON(a, b *doc.Node) bool { return bytes.Equal(a.AppendJSON(nil), b.AppendJSON(nil)) }
