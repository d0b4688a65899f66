package load

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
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

// resourceAt finds the document or the $id that a reference written at from names. So that the
// answer does not depend on what was loaded before, it is the first of these:
//
//  1. an $id in the same file, or in the main one;
//  2. the file that Options.Refs gives;
//  3. the file at that path;
//  4. an $id in any other file that is loaded;
//  5. with search, a built-in meta-schema, or an $id among the files beside the schema.
func (l *loader) resourceAt(address string, from *place, search bool) (*resource, error) {
	written, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("it is not a URI")
	}
	uri := resolveURI(from.resource.uri, written)
	for _, f := range []*file{from.file, l.main} {
		if own := l.own[ownID{f.root, uri.String()}]; own != nil {
			return own, own.ambiguity(own.rival)
		}
	}
	f, missing := l.fileAt(written, uri, from)
	if _, malformed := errors.AsType[diag.Problem](missing); malformed {
		return nil, missing
	}
	if known := l.resources[uri.String()]; f == nil && known != nil {
		return known, known.ambiguity(known.distantRival)
	}
	if f == nil && search {
		if f, err = l.search(uri, from); err != nil {
			return nil, err
		}
	}
	if f == nil {
		return nil, missing
	}
	return l.resourceIn(f, uri), nil
}

func (r *resource) ambiguity(rival *doc.Node) error {
	if rival == nil {
		return nil
	}
	places := []diag.Pos{r.root.Pos, rival.Pos}
	slices.SortFunc(places, diag.Pos.Compare)
	return fmt.Errorf("different schemas have that $id, at %s and %s", places[0], places[1])
}

// resourceIn returns what has an $id in f, and otherwise f's root.
func (l *loader) resourceIn(f *file, uri *url.URL) *resource {
	root := l.places[f.root].resource
	if uri.Scheme == "file" { // a relative $id
		uri = &url.URL{Scheme: uri.Scheme, Host: root.uri.Host, Path: uri.Path}
	}
	if own := l.own[ownID{f.root, uri.String()}]; own != nil && own.root != f.root {
		return own
	}
	return root
}

// fileAt opens the file that a reference is mapped to, or is the path of.
func (l *loader) fileAt(written, uri *url.URL, from *place) (*file, error) {
	if mapped, _, ok := l.mapped(uri.String(), written.String()); ok {
		return l.open(mapped, uri)
	}
	fileURI := from.resource.uri
	if root := l.places[from.file.root]; root != nil {
		fileURI = root.resource.uri
	}
	local, ok := localPath(written, uri, from.resource.uri, fileURI)
	flag := "-ref " + uri.String() + "=PATH"
	if uri.Scheme == "file" {
		flag = "-ref " + written.String() + "=PATH"
	}
	if !ok || from.file.builtIn {
		return nil, fmt.Errorf("remote references are not fetched, and no file beside the schema has that $id; save the document and add %s", flag)
	}
	if !filepath.IsAbs(local) {
		local = filepath.Join(filepath.Dir(from.file.path), local)
	}
	f, err := l.open(local, nil)
	if _, malformed := errors.AsType[diag.Problem](err); err != nil && !malformed {
		err = fmt.Errorf("%w; if it is elsewhere, add %s", err, flag)
	}
	return f, err
}

// mapped returns the file that the longest fitting entry of Options.Refs gives for one of
// addresses, and the entry's folder where it is a prefix.
func (l *loader) mapped(addresses ...string) (file, folder string, ok bool) {
	prefixes := slices.Sorted(maps.Keys(l.Refs))
	for _, address := range addresses {
		for _, prefix := range slices.Backward(prefixes) {
			rest, fits := strings.CutPrefix(address, strings.TrimSuffix(prefix, "#"))
			if fits && rest == "" {
				return l.Refs[prefix], "", true
			}
			if !fits || (rest[0] != '/' && !strings.HasSuffix(prefix, "/") && !strings.HasSuffix(prefix, ":")) {
				continue
			}
			if rest, err := url.PathUnescape(strings.TrimPrefix(rest, "/")); err == nil && filepath.IsLocal(rest) {
				return filepath.Join(l.Refs[prefix], rest), l.Refs[prefix], true
			}
		}
	}
	return "", "", false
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

var extensions = []string{".json", ".yaml", ".yml"}

// search opens the meta-schema that has a URI, or the file with that $id beside the one that
// refers to it, beside the main one or in a mapped folder. It returns nil where there is none.
func (l *loader) search(uri *url.URL, from *place) (*file, error) {
	if f := l.openBuiltIn(uri); f != nil {
		return f, nil
	}
	folders := []string{filepath.Dir(from.file.path), filepath.Dir(l.main.path)}
	if mapped, folder, _ := l.mapped(uri.String()); folder != "" {
		folders = append([]string{filepath.Dir(mapped)}, folders...)
	}
	// Files that are named like the end of the URI come first, which spares reading the others.
	last := path.Base(uri.Path + uri.Opaque[strings.LastIndexByte(uri.Opaque, ':')+1:])
	likely := func(string) []string {
		return []string{last, last + ".json", last + ".schema.json", last + ".yaml", last + ".yml"}
	}
	for _, list := range []func(folder string) []string{likely, l.schemaFiles} {
		for _, folder := range folders {
			var found []string
			for _, name := range list(folder) {
				if candidate := filepath.Join(folder, name); filepath.IsLocal(name) && l.idsIn(candidate)[idOf(uri)] {
					found = append(found, candidate)
				}
			}
			if found != nil {
				return l.openAlike(found, uri)
			}
		}
	}
	return nil, nil
}

// openAlike opens the first of some files that have an $id, provided that they mean one schema by it.
func (l *loader) openAlike(paths []string, uri *url.URL) (*file, error) {
	var first *resource
	for i := 0; i < len(paths) && len(paths) > 1; i++ {
		scout := l.scout(maxMetaSchemas)
		f, err := scout.open(paths[i], nil)
		if err != nil {
			return nil, err
		}
		if found := scout.resourceIn(f, uri); first == nil {
			first = found
		} else if !sameJSON(first.root, found.root) {
			return nil, fmt.Errorf("%w; choose one with -ref", first.ambiguity(found.root))
		}
	}
	return l.open(paths[0], nil)
}

func (l *loader) schemaFiles(folder string) []string {
	if _, listed := l.listings[folder]; !listed && l.ReadDir != nil {
		names, _ := l.ReadDir(folder) // a folder that cannot be listed has no match, which is reported
		l.listings[folder] = slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool {
			return !slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
		})
	}
	return l.listings[folder]
}

// idsIn returns the $ids in a file, without loading it. One that cannot be read has none.
func (l *loader) idsIn(path string) map[string]bool {
	if l.ids[path] == nil {
		l.ids[path] = map[string]bool{}
		scout := l.scout(maxMetaSchemas)
		if _, err := scout.open(path, nil); err == nil {
			for _, r := range scout.resources {
				l.ids[path][idOf(r.uri)] = true
			}
		}
	}
	return l.ids[path]
}

// idOf spells an $id so that a relative one is the same in every file.
func idOf(uri *url.URL) string {
	if uri.Scheme == "file" {
		return uri.Path
	}
	return uri.String()
}

// scout returns a loader for looking into files that may turn out to be no part of the document.
// depth is the number of meta-schemas on the way to it.
func (l *loader) scout(depth int) *loader {
	scout := newLoader(l.Options)
	scout.main, scout.ids, scout.listings, scout.depth = l.main, l.ids, l.listings, depth
	return scout
}
