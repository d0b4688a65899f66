package load

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/front/api"
	"github.com/protogen/protogen/internal/schema/model"
)

// A reference is the value of $ref, $dynamicRef or $recursiveRef.
type reference struct {
	doc.Member
	from *place
	// schema is the one whose Ref it fills.
	schema *model.Schema
}

func (r *reader) ref(v *doc.Node) { r.refer(r.s, v) }

// refer makes s refer to what the keyword being read names.
func (r *reader) refer(s *model.Schema, v *doc.Node) {
	if !r.is(v, doc.String) {
		return
	}
	ref := &reference{r.member, r.at, s}
	if r.link(ref, false) != nil {
		r.waiting = append(r.waiting, ref)
	}
	if !strings.HasPrefix(v.Text, "#") {
		r.distant = append(r.distant, ref)
	}
}

// dynamicRefs reads $dynamicRef and $recursiveRef, which go into allOf where Ref is taken,
// and notes the anchors that they may meet.
func (r *reader) dynamicRefs() {
	taken := r.get("$ref") != nil
	for _, key := range []string{"$dynamicRef", "$recursiveRef"} {
		if r.member = (doc.Member{Key: key, Value: r.get(key)}); r.member.Value == nil {
			continue
		}
		s := r.s
		if taken {
			s = r.New(r.member.Value.Pos, s.File, r.at.child(key).pointer)
			r.s.AllOf = append(r.s.AllOf, s)
		}
		r.refer(s, r.member.Value)
		taken = true
	}
	if resource := r.at.resource; resource.dynamic != nil {
		if r.Pending(r.s).Anchors = resource.bound; !resource.inUse {
			resource.inUse, r.anchored = true, append(r.anchored, resource)
		}
	}
}

// link fills a reference, or says why it cannot be. With search it looks beyond the files that are named.
func (l *loader) link(ref *reference, search bool) error {
	target, err := l.resolve(ref.Value.Text, ref.from, search)
	if err != nil || ref.schema.Ref != nil {
		return err
	}
	ref.schema.Ref = l.schema(target)
	// A reference is dynamic only where it first leads to a dynamic anchor of its name.
	_, anchor, _ := strings.Cut(ref.Value.Text, "#")
	if ref.Key == "$recursiveRef" {
		anchor = recursiveAnchor
	}
	if ref.Key != "$ref" && l.places[target].resource.dynamic[anchor] == target {
		l.Pending(ref.schema).DynamicAnchor, l.dynamicNames[anchor] = anchor, true
	}
	return nil
}

// readAll reads the schemas that were asked for, and all that they refer to. A reference that
// fails waits until the rest is read, since a file that is met later may have its $id.
func (l *loader) readAll() {
	retry := func(search bool) bool {
		before := len(l.waiting)
		l.waiting = slices.DeleteFunc(l.waiting, func(ref *reference) bool { return l.link(ref, search) == nil })
		return len(l.waiting) < before
	}
	for more := true; more; more = retry(false) || l.loadAnchors() || retry(true) {
		for ; len(l.unread) > 0; l.unread = l.unread[1:] {
			node := l.unread[0]
			l.blame(l.schemas[node], func() { l.read(l.schemas[node], node) })
		}
	}
	// Those that led to another file by its $id are tried again too, for a rival that came later.
	for _, ref := range slices.Concat(l.waiting, l.distant) {
		if err := l.link(ref, true); err != nil {
			l.blame(ref.schema, func() { l.Problems = append(l.Problems, api.Unresolved(ref.Key, ref.Value, err)) })
		}
	}
}

// loadAnchors loads the dynamic anchors that some reference may resolve to, and reports whether any was new.
func (l *loader) loadAnchors() bool {
	added := false
	for _, r := range l.anchored {
		for _, name := range slices.Sorted(maps.Keys(r.dynamic)) {
			if l.dynamicNames[name] && r.bound[name] == nil {
				r.bound[name], added = l.schema(r.dynamic[name]), true
			}
		}
	}
	return added
}

// resolve finds the schema that a reference written at from names. The authors of API documents
// write references from the top of the file even below an $id, so there that is tried next.
func (l *loader) resolve(ref string, from *place, search bool) (*doc.Node, error) {
	target, err := l.resolveInResource(ref, from, search)
	if ref == "#" && from.file.format != nil && target == from.file.root && from.outermost != nil { // the document is no schema
		return from.outermost, nil
	}
	if top := l.places[from.file.root].resource; err != nil && from.api && from.resource != top {
		outside := *from
		outside.resource = top
		if target, topErr := l.resolveInResource(ref, &outside, search); topErr == nil || strings.HasPrefix(ref, "#/components/") {
			return target, topErr
		}
	}
	return target, err
}

func (l *loader) resolveInResource(ref string, from *place, search bool) (*doc.Node, error) {
	target, fragment, err := l.split(ref, from, search)
	switch {
	case err != nil:
		return nil, err
	case fragment == "" || fragment[0] == '/':
		return l.follow(target.root, fragment)
	case target.anchors[fragment] == nil:
		return nil, fmt.Errorf("there is no anchor %q", fragment)
	case len(target.anchors[fragment]) > 1:
		return nil, fmt.Errorf("different schemas have that anchor, at %s and %s", target.anchors[fragment][0].Pos, target.anchors[fragment][1].Pos)
	}
	return target.anchors[fragment][0], nil
}

// split returns the resource that a reference names, and the fragment that is relative to it.
func (l *loader) split(ref string, from *place, search bool) (*resource, string, error) {
	address, fragment, _ := strings.Cut(ref, "#")
	// Exporters write keys such as "100%" into references unescaped.
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if address == "" {
		return from.resource, fragment, nil
	}
	target, err := l.resourceAt(address, from, search)
	return target, fragment, err
}

// follow finds the schema at pointer below root. One that stands where no keyword
// expects a schema is indexed now and named by its key.
func (l *loader) follow(root *doc.Node, pointer string) (*doc.Node, error) {
	node, p, err := l.locate(root, pointer)
	if err != nil || pointer == "" {
		return node, err
	}
	p.name = lastToken(pointer)
	l.index(node, p)
	return node, nil
}

func lastToken(pointer string) string {
	tokens, _ := doc.Tokens(pointer[max(0, strings.LastIndexByte(pointer, '/')):])
	return strings.Join(tokens, "")
}

// locate returns the node at pointer below root, which has a place, and the place that the node has or would have.
func (l *loader) locate(root *doc.Node, pointer string) (*doc.Node, place, error) {
	node, p := root, *l.places[root]
	tokens, err := doc.Tokens(pointer)
	if err != nil {
		return nil, p, err
	}
	for _, token := range tokens {
		// An API document in several files may have a whole table elsewhere.
		if table := l.tables[node]; table != nil && node.Child(token) == nil {
			node, p = table.node, table.place
		}
		next := node.Child(token)
		if next == nil {
			return nil, p, node.Lacks(p.pointer, token)
		}
		if node, p = next, p.child(token); l.places[node] != nil {
			p = *l.places[node]
		}
	}
	return node, p, nil
}
