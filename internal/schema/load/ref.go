package load

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
)

// resolveURI is ResolveReference that also keeps an opaque base, such as a URN, for an empty reference.
func resolveURI(base, ref *url.URL) *url.URL {
	if ref.String() == "" {
		return base
	}
	return base.ResolveReference(ref)
}

// resolve finds the node that a reference written at from names.
func (l *loader) resolve(ref string, from *place) (*doc.Node, error) {
	address, fragment, _ := strings.Cut(ref, "#")
	// Exporters write keys such as "100%" into references unescaped.
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	target := from.resource
	if address != "" {
		var err error
		if target, err = l.resourceAt(address, from); err != nil {
			return nil, err
		}
	}
	if fragment == "" || fragment[0] == '/' {
		return l.follow(target.root, fragment)
	}
	if node := target.anchors[fragment]; node != nil {
		return node, nil
	}
	return nil, fmt.Errorf("there is no anchor %q", fragment)
}

func (l *loader) resourceAt(address string, from *place) (*resource, error) {
	written, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("it is not a URI")
	}
	uri := resolveURI(from.resource.uri, written)
	if known := l.resources[uri.String()]; known != nil {
		if known.rival != nil {
			return nil, fmt.Errorf("different schemas have that $id, at %s and %s", known.root.Pos, known.rival.Pos)
		}
		return known, nil
	}
	path, ok := localPath(written, uri, from.resource.uri, l.places[from.file.root].resource.uri)
	if !ok {
		return nil, errors.New("remote references are not fetched; save the file beside this one and refer to it by a relative path")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(from.file.path), path)
	}
	f, err := l.open(path)
	if err != nil {
		return nil, err
	}
	return l.places[f.root].resource, nil
}

// localPath gives the file that a reference means, relative to the file that holds it:
// a relative path, or a URI under the folder of that file's own $id.
func localPath(written, resolved, base, fileURI *url.URL) (string, bool) {
	here := &url.URL{Path: "./"}
	folder := fileURI.ResolveReference(here).String()
	switch {
	case written.Scheme == "file" && written.Host == "":
		return filepath.FromSlash(written.Path), true
	case written.Scheme == "" && written.Host == "" && !strings.HasPrefix(written.Path, "/") &&
		base.ResolveReference(here).String() == folder:
		return filepath.FromSlash(written.Path), true
	}
	rest, ok := strings.CutPrefix(resolved.String(), folder)
	path, err := url.PathUnescape(rest)
	return filepath.FromSlash(path), ok && err == nil && fileURI.Opaque == ""
}

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// follow finds the schema at pointer below root. One that stands where no keyword
// expects a schema, as under OpenAPI's components, is indexed now and named by its key.
func (l *loader) follow(root *doc.Node, pointer string) (*doc.Node, error) {
	if pointer == "" {
		return root, nil
	}
	if pointer[0] != '/' {
		return nil, fmt.Errorf("%q is not a JSON Pointer", pointer)
	}
	node, p, token := root, *l.places[root], ""
	for escaped := range strings.SplitSeq(pointer[1:], "/") {
		token = pointerUnescaper.Replace(escaped)
		next := node.Child(token)
		if next == nil {
			var keys []string
			for _, m := range node.Members {
				keys = append(keys, m.Key)
			}
			return nil, fmt.Errorf("#%s has no %q%s", p.pointer, token, diag.Suggest(token, keys))
		}
		if node, p = next, p.child(token); l.places[node] != nil {
			p = *l.places[node]
		}
	}
	p.name = token
	l.index(node, p)
	return node, nil
}
