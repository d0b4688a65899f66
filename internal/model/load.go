package model

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/protogen/protogen/internal/doc"
	"github.com/protogen/protogen/internal/ecma"
	"github.com/protogen/protogen/runtime/impl"
)

// Options says how to load a document.
type Options struct {
	// ReadFile reads the file given to Load, and the local files it refers to.
	ReadFile func(path string) ([]byte, error)
	// Pointer is the JSON Pointer of the root, such as /$defs/Message. Only what that needs is loaded.
	Pointer string
	// Select names the definitions to load, by key or by #/pointer, with what they need.
	Select []string
	// Strict makes errors of warnings.
	Strict        bool
	AssertFormats bool
}

// MaxFiles is the most files that one document may span.
const MaxFiles = 5000

type loader struct {
	Options
	problems, warnings doc.Problems

	files     map[string]*file
	places    map[*doc.Node]*place
	resources map[string]*resource
	patterns  map[string]*ecma.Pattern

	schemas map[*doc.Node]*Schema
	all     []*Schema
	unread  []*doc.Node // the schemas whose keywords are still to be read
}

// Load reads the schema file at path. An error is a doc.Problems with everything that is
// wrong, or says that the file or the pointer cannot be found.
func Load(path string, options Options) (*Document, error) {
	l := &loader{
		Options: options, files: map[string]*file{}, places: map[*doc.Node]*place{}, resources: map[string]*resource{},
		patterns: map[string]*ecma.Pattern{}, schemas: map[*doc.Node]*Schema{},
	}
	f, err := l.open(path)
	if problem, ok := errors.AsType[doc.Problem](err); ok {
		return nil, doc.Problems{problem}
	} else if err != nil {
		return nil, err
	}
	d := &Document{File: path}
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
	if options.Strict {
		l.problems = append(l.problems, l.warnings...)
	}
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	d.All, d.Warnings = l.all, l.warnings.Sorted()
	return d, nil
}

func (l *loader) selected(f *file) []*Schema {
	var (
		defs  []*Schema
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
			l.problems.Addf(f.root.Pos, "no definition is named %q%s", want, doc.Suggest(want, names))
		} else {
			defs = append(defs, l.schema(node))
		}
	}
	return defs
}

// schema returns the Schema for an indexed node. Its keywords are read later, so that
// a long chain of references does not become deep recursion.
func (l *loader) schema(node *doc.Node) *Schema {
	p := l.places[node]
	if p.sameAs != nil {
		return l.schema(p.sameAs)
	}
	s := l.schemas[node]
	if s == nil {
		s = l.newSchema(node.Pos, p.pointer)
		s.Name, s.Scope = p.name, p.scope
		l.schemas[node], l.unread = s, append(l.unread, node)
	}
	return s
}

func (l *loader) newSchema(pos doc.Pos, pointer string) *Schema {
	s := &Schema{Pos: pos, Pointer: pointer, Kinds: impl.AnyKind}
	l.all = append(l.all, s)
	return s
}

// MaxInPlace is the longest chain of $ref, allOf and the like that may apply to one value.
const MaxInPlace = 256

// checkLoops refuses a schema that applies to a value by way of itself, which has no meaning.
func (l *loader) checkLoops() {
	const open = -1
	heights := map[*Schema]int{}
	var visit func(s *Schema, depth int) bool
	visit = func(s *Schema, depth int) bool {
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
