// Package load reads a schema document of any supported dialect, and the files it refers to, into the model.
package load

import (
	"errors"
	"fmt"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/lower"
	"github.com/protogen/protogen/internal/schema/model"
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
	// OtherPatches holds those for the files that it refers to, by their clean paths.
	OtherPatches map[string][]string
	// RPC is the path of a method table, or the name of the conventions that give one.
	RPC string
	// WholeOperations also loads the parameters and headers of HTTP operations, and their bodies that are not JSON.
	WholeOperations bool
	// AsTheyTravel keeps a readOnly property required in responses, and a writeOnly one in requests,
	// also where both use its schema. Each then has a copy, so it does not suit Go types.
	AsTheyTravel bool
}

type loader struct {
	Options
	lower.Graph
	// selecting is set where Options.Select had entries, before any that name methods were taken out.
	selecting bool
	// held holds the faults of each schema until it is known to be wanted. Where it is nil, all are.
	held map[diag.Pos]findings

	// offered holds the names that a selection can have, and sought those that it has and the main file lacks.
	offered, sought []string
	// owned holds the definitions that are named after each operation.
	owned map[*model.Operation][]*model.Schema

	main       *file
	files      map[string]*file
	unreadable map[string]error
	places     map[*doc.Node]*place
	// resources holds the first schema that was met with each $id, and own the first in each file.
	resources map[string]*resource
	own       map[ownID]*resource
	// tables holds what the references that a front end has followed lead to.
	tables   map[*doc.Node]*located
	patterns map[string]*ecma.Pattern

	// dialects holds each $schema that is no draft, by its folder and URI.
	dialects map[[2]string]declared
	listings map[string][]string
	ids      map[string]map[string]bool
	depth    int // see scout

	schemas map[*doc.Node]*model.Schema
	unread  []*doc.Node // the schemas whose keywords are still to be read
	// waiting holds the references that have failed so far, and distant those that leave their file.
	waiting, distant []*reference
	// anchored holds the resources in use that have dynamic anchors, and dynamicNames the anchors referred to.
	anchored     []*resource
	dynamicNames map[string]bool
}

func newLoader(options Options) *loader {
	return &loader{
		Options: options, Graph: lower.Graph{ByDirection: options.AsTheyTravel}, selecting: len(options.Select) > 0,
		files: map[string]*file{}, unreadable: map[string]error{}, places: map[*doc.Node]*place{},
		resources: map[string]*resource{}, own: map[ownID]*resource{}, tables: map[*doc.Node]*located{}, patterns: map[string]*ecma.Pattern{},
		dialects: map[[2]string]declared{}, listings: map[string][]string{}, ids: map[string]map[string]bool{},
		schemas: map[*doc.Node]*model.Schema{}, dynamicNames: map[string]bool{},
	}
}

// File reads the schema or the API document at path. An error is a diag.Problems with everything
// that is wrong, or says that a file or the pointer cannot be found.
func File(path string, options Options) (*model.Document, error) {
	l := newLoader(options)
	err := l.openMain(path)
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		return nil, diag.Problems{problem}
	} else if err != nil {
		return nil, err
	}
	d := &model.Document{File: path, RPC: l.rpc(l.main)}
	if l.main.format != nil {
		l.readAPI(d)
	}
	chosen, err := l.choose(d)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	l.readAll()
	l.selectFromOtherFiles(d)
	if err := l.refuseOtherFiles(chosen).Err(); err != nil {
		return nil, err
	}
	l.MainFile = l.main.path
	if rebound := l.Bind(); rebound || l.held != nil {
		l.Keep(d.Roots())
	}
	l.release()
	l.Close()
	if err := l.Problems.Err(); err != nil {
		return nil, err
	}
	d.All, d.Warnings = l.All, l.Warnings.Sorted()
	return d, nil
}

func (l *loader) partial() bool { return l.selecting || l.Pointer != "" }

// choose sets the root and the definitions of d that the options ask for. It returns the
// nodes that are taken for schemas on the user's word alone.
func (l *loader) choose(d *model.Document) ([]*doc.Node, error) {
	f := l.main
	switch {
	case l.selecting:
		return l.selectDefinitions(d), nil
	case l.Pointer != "":
		node, err := l.follow(f.root, l.Pointer)
		if err != nil {
			return nil, err
		}
		d.Root, d.Defs, d.API = l.schema(node), nil, nil
		return []*doc.Node{node}, nil
	case f.format != nil:
		return nil, nil
	}
	d.Root = l.schema(f.root)
	for _, node := range f.defs {
		d.Defs = append(d.Defs, l.schema(node))
	}
	d.Services = l.services(f)
	return []*doc.Node{f.root}, nil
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
		s = l.New(node.Pos, p.file.path, p.pointer)
		s.Name, s.Scope = p.name, p.scope
		l.schemas[node], l.unread = s, append(l.unread, node)
	}
	return s
}
