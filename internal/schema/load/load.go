// Package load reads a schema document of any supported dialect, and the files it refers to, into the model.
package load

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// Options says how to load a document.
type Options struct {
	// ReadFile reads the file given to File, and the local files it refers to.
	ReadFile func(path string) ([]byte, error)
	// ReadDir lists the names of the files in a folder, where a reference is looked up by $id.
	// Without it, only files that are named like the end of the reference are tried.
	ReadDir func(dir string) ([]string, error)
	// Pointer is the JSON Pointer of the root, such as /$defs/Message. Only what that needs is loaded.
	Pointer string
	// Select names the definitions to load, by key or by #/pointer, with what they need.
	Select        []string
	AssertFormats bool
	// Refs maps a URL, or the prefix of one, to a file or folder.
	Refs map[string]string
	// Patches holds the paths of JSON Patch files for the file given to File.
	Patches []string
	// RPC is the path of a method table, or the name of the conventions that give one.
	RPC string
}

// MaxFiles is the most files that one document may span.
const MaxFiles = 5000

type loader struct {
	Options
	problems diag.Problems
	warnings diag.Warnings

	files     map[string]*file
	places    map[*doc.Node]*place
	resources map[string]*resource
	patterns  map[string]*ecma.Pattern

	schemas map[*doc.Node]*model.Schema
	all     []*model.Schema
	unread  []*doc.Node // the schemas whose keywords are still to be read
}

// File reads the schema file at path. An error is a diag.Problems with everything that is
// wrong, or says that the file or the pointer cannot be found.
func File(path string, options Options) (*model.Document, error) {
	l := &loader{
		Options: options, files: map[string]*file{}, places: map[*doc.Node]*place{}, resources: map[string]*resource{},
		patterns: map[string]*ecma.Pattern{}, schemas: map[*doc.Node]*model.Schema{},
	}
	f, err := l.open(path)
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		return nil, diag.Problems{problem}
	} else if err != nil {
		return nil, err
	}
	d := &model.Document{File: path, RPC: l.rpc(f)}
	switch {
	case len(options.Select) > 0:
		if d.Defs = l.selected(f); slices.Contains(options.Select, "#") {
			d.Root = l.schema(f.root)
		}
	case options.Pointer != "":
		node, err := l.follow(f.root, options.Pointer)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		d.Root = l.schema(node)
	default:
		d.Root = l.schema(f.root)
		for _, node := range f.defs {
			d.Defs = append(d.Defs, l.schema(node))
		}
		d.Services = l.services(f)
	}
	for i := 0; i < len(l.unread); i++ {
		l.read(l.schemas[l.unread[i]], l.unread[i])
	}
	l.checkLoops()
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	d.All, d.Warnings = l.all, l.warnings.Sorted()
	return d, nil
}

func (l *loader) selected(f *file) []*model.Schema {
	var (
		defs  []*model.Schema
		names []string
	)
	for _, node := range f.defs {
		names = append(names, l.places[node].name)
	}
	for _, want := range l.Select {
		var node *doc.Node
		if i := slices.Index(names, want); i >= 0 {
			node = f.defs[i]
		} else if want != "" && want[0] == '#' {
			node, _ = l.follow(f.root, want[1:])
		}
		if node == nil {
			l.problems.Addf(f.root.Pos, "no definition is named %q%s", want, diag.Suggest(want, names))
		} else {
			defs = append(defs, l.schema(node))
		}
	}
	return defs
}

// schema returns the Schema for an indexed node. Its keywords are read later, so that
// a long chain of references does not become deep recursion.
func (l *loader) schema(node *doc.Node) *model.Schema {
	p := l.places[node]
	if p.sameAs != nil {
		return l.schema(p.sameAs)
	}
	s := l.schemas[node]
	if s == nil {
		s = l.newSchema(node.Pos, p.pointer)
		s.File, s.Name, s.Scope = p.file.path, p.name, p.scope
		l.schemas[node], l.unread = s, append(l.unread, node)
	}
	return s
}

func (l *loader) newSchema(pos diag.Pos, pointer string) *model.Schema {
	s := &model.Schema{Pos: pos, Pointer: pointer, Kinds: impl.AnyKind}
	l.all = append(l.all, s)
	return s
}

// MaxInPlace is the longest chain of $ref, allOf and the like that may apply to one value.
const MaxInPlace = 256

// checkLoops refuses a schema that applies to a value by way of itself, which has no meaning.
func (l *loader) checkLoops() {
	const open = -1
	heights := map[*model.Schema]int{}
	var visit func(s *model.Schema, depth int) bool
	visit = func(s *model.Schema, depth int) bool {
		switch height := heights[s]; {
		case height == open:
			l.problems.Addf(s.Pos, "schema refers to itself without passing through a property or an element")
			return false
		case depth+height > MaxInPlace:
			l.problems.Addf(s.Pos, "more than the limit of %d schemas apply one through another here", MaxInPlace)
			return false
		case height > 0:
			return true
		}
		heights[s] = open
		height := 1
		for next := range s.InPlace() {
			if !visit(next, depth+1) {
				return false
			}
			height = max(height, 1+heights[next])
		}
		heights[s] = height
		return true
	}
	for _, s := range l.all {
		if !visit(s, 0) {
			return
		}
	}
}

// withoutPath drops the operation and path that a file error repeats.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
