package load

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/front/api"
	"github.com/protogen/protogen/internal/schema/front/methods"
	"github.com/protogen/protogen/internal/schema/model"
)

// MaxFiles is the most files that one document may span.
const MaxFiles = 5000

type file struct {
	path string
	root *doc.Node
	defs []*doc.Node
	// format is set for an API document.
	format *api.Format
	// builtIn is set for the meta-schemas, which are in no folder.
	builtIn bool
}

// parse reads a file as a tree.
func (l *loader) parse(path string) (*doc.Node, error) {
	data, err := l.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, withoutPath(err))
	}
	return doc.Parse(path, data)
}

// withoutPath drops the operation and path that a file error repeats.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (l *loader) parsePatched(path string, patches []string) (*doc.Node, error) {
	root, err := l.parse(path)
	for i := 0; i < len(patches) && err == nil; i++ {
		var patch *doc.Node
		if patch, err = l.parse(patches[i]); err == nil {
			root, err = doc.Patch(root, patch)
		}
	}
	return root, err
}

// openMain opens the file that is to be loaded.
func (l *loader) openMain(path string) error {
	root, err := l.parsePatched(path, l.Patches)
	if err == nil {
		if correct := methods.Corrections[l.RPC]; correct != nil {
			correct(root)
		}
		l.main = &file{path: path, root: root}
		l.add(l.main, nil, "")
	}
	return err
}

// open opens a file that is referred to. uri is the URL that it stands for, or nil where a path has led to it.
func (l *loader) open(path string, uri *url.URL) (*file, error) {
	key := filepath.Clean(path)
	if f, err := l.files[key], l.unreadable[key]; f != nil || err != nil {
		return f, err
	}
	if len(l.files) >= MaxFiles {
		return nil, fmt.Errorf("the schema spans more than the limit of %d files", MaxFiles)
	}
	root, err := l.parsePatched(path, l.OtherPatches[key])
	if err != nil {
		l.unreadable[key] = err
		return nil, err
	}
	f := &file{path: path, root: root}
	l.add(f, uri, model.Stem(path))
	return f, nil
}

//go:embed metaschemas/draft*
var metaSchemas embed.FS

// openBuiltIn opens the meta-schema at a URL, or returns nil where there is none.
func (l *loader) openBuiltIn(uri *url.URL) *file {
	if uri.Host != "json-schema.org" {
		return nil
	}
	path := uri.Host + uri.Path
	if uri.Path == "/schema" {
		path = uri.Host + "/draft/2020-12/schema"
	}
	if f := l.files[filepath.Clean(path)]; f != nil {
		return f
	}
	data, err := metaSchemas.ReadFile("metaschemas" + strings.TrimPrefix(path, uri.Host) + ".json")
	if err != nil {
		return nil
	}
	root, err := doc.Parse(path, data)
	if err != nil {
		return nil
	}
	f, name := &file{path: path, root: root, builtIn: true}, ""
	if strings.HasSuffix(path, "/schema") {
		name = "JSON Schema" // its vocabularies are merged into it, and need no types
	}
	l.add(f, uri, name)
	return f
}

// add indexes a file, whose root gets a name.
func (l *loader) add(f *file, uri *url.URL, name string) {
	p := place{file: f, name: name}
	// A file without $schema follows the main one where that is an API document, or has mapped it from a URL.
	if main := l.places[l.main.root]; main != nil && (main.api || uri != nil) {
		p.dialect = main.dialect
	}
	if format := api.Detect(f.root); format != nil {
		f.format, p.dialect, p.name = format, dialect{api: true, refAlone: format.Draft7}, ""
	}
	if uri == nil {
		// Each file has a host of its own, so relative $ids in different files cannot meet.
		uri = &url.URL{Scheme: "file", Host: "f" + strconv.Itoa(len(l.files)), Path: "/" + filepath.Base(f.path)}
	}
	p.resource = &resource{uri: uri, root: f.root}
	l.files[filepath.Clean(f.path)], l.own[ownID{f.root, uri.String()}] = f, p.resource
	l.index(f.root, p)
}
