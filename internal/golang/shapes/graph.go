// Package shapes finds the Go type of each schema: its form, its fields, its variants and the checks that
// are left over. The types have no names yet, and unions do not know how to tell their variants apart.
package shapes

import (
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A Graph is the types of one document, and the schemas that they come from. The later steps ask it what a schema admits.
type Graph struct {
	plan.Options
	Doc  *model.Document
	Plan plan.Plan
	// Problems ends the planning after the stage that finds any.
	Problems diag.Problems

	facts
	named map[*model.Schema]bool // keeps its own identity, and gets a Decl
	// nonNull holds the other alternative of each definition that is that or null, which is not shared with a definition that looks the same.
	nonNull   map[*model.Schema]bool
	canonical map[*model.Schema]*model.Schema
	byContent map[string]*model.Schema
	serials   map[*model.Schema]int
	Planned   map[*model.Schema]plan.Shape
	atoms     int

	bound          map[*model.Schema]*plan.Binding
	boundFormats   map[string]*plan.Binding
	imported       map[string]*plan.Binding // by the key of a shape
	discriminating map[*model.Schema]bool
	Secrets        model.Secrets
	NearSecret     map[*model.Schema]bool // the schemas that are secret or hold one that is

	cores    map[string]*plan.Type
	unfilled []*plan.Type
	Opaque   *plan.Type
	null     *plan.Type
	never    *plan.Type

	// Used holds the types that a Decl reaches.
	Used []*plan.Type

	work int
	// Working is the place of the schema that is being planned, for an error about the limits.
	Working diag.Pos
}

// Planning may take baseWork steps and make baseTypes types, and so many more for each schema.
const (
	baseWork       = 20_000_000
	workPerSchema  = 200
	baseTypes      = 10_000
	typesPerSchema = 3
)

func newGraph(d *model.Document, options plan.Options) *Graph {
	return &Graph{
		Options: options, Doc: d, facts: newFacts(d.All), Plan: plan.Plan{Tolerant: options.Tolerant, Foreign: map[plan.Location]*plan.Binding{}},
		bound: map[*model.Schema]*plan.Binding{}, boundFormats: map[string]*plan.Binding{}, imported: map[string]*plan.Binding{}, discriminating: map[*model.Schema]bool{},
		named: map[*model.Schema]bool{}, nonNull: map[*model.Schema]bool{}, canonical: map[*model.Schema]*model.Schema{}, byContent: map[string]*model.Schema{},
		serials: map[*model.Schema]int{}, Planned: map[*model.Schema]plan.Shape{}, cores: map[string]*plan.Type{},
		Opaque:  &plan.Type{Form: plan.Opaque, Kinds: impl.AnyKind},
		null:    &plan.Type{Form: plan.Null, Kinds: impl.Null},
		never:   &plan.Type{Form: plan.Opaque, Check: &model.Schema{}},
		Secrets: model.Secrets{}, NearSecret: model.Reaching(d.All, (*model.Schema).IsMarkedSecret),
		Working: diag.Pos{File: d.File, Line: 1, Col: 1},
	}
}

// New returns the graph of d with its bindings, and no type yet. makePlan plans each package that d imports.
func New(d *model.Document, options plan.Options, makePlan func(*model.Document, plan.Options) (*plan.Plan, error)) (*Graph, error) {
	p := newGraph(d, options)
	return p, p.Run(p.bindTypes, func() { p.planImports(makePlan) }, p.findDiscriminators)
}

// Define gives each definition a Decl, and a type whose inside is still empty.
func (p *Graph) Define() error { return p.Run(p.resolveDefinitions) }

// Complete fills in the types, once all that the package uses have been added, and decides which are declared.
func (p *Graph) Complete() error {
	return p.Run(p.fillShapes, p.markResponses, p.keepLoneEnums, p.declareTypes)
}

// Run runs stages until one finds problems, and returns those as a [diag.Problems].
func (p *Graph) Run(stages ...func()) error {
	for _, stage := range stages {
		if stage(); len(p.Problems) > 0 {
			return p.Problems.Err()
		}
	}
	return nil
}

// Spend counts work, and reports whether planning may go on.
func (p *Graph) Spend(steps int) bool {
	p.work += steps
	size := len(p.Doc.All)
	if len(p.Problems) == 0 && (p.work > baseWork+workPerSchema*size || len(p.cores) > baseTypes+typesPerSchema*size) {
		p.Problems.Addf(p.Working, "the allOf, anyOf and oneOf around here multiply out past the limit on generated types and work")
	}
	return len(p.Problems) == 0
}

// resolveDefinitions makes a Decl for the root and for each schema with a name.
func (p *Graph) resolveDefinitions() {
	root := p.Doc.Root
	var schemas []*model.Schema
	for _, s := range p.Doc.All {
		if s != root && s.Name != "" {
			schemas = append(schemas, s)
		}
	}
	if root != nil && p.wantsRoot(schemas) {
		schemas = append(schemas, root)
	}
	schemas = append(schemas, p.Doc.Defs...)
	for _, s := range schemas {
		if !p.named[s] {
			p.named[s] = true
			p.Plan.Decls = append(p.Plan.Decls, &plan.Decl{Schema: s, Doc: plan.DocOf(s)})
		}
	}
	for s := range p.named {
		if both := s.Under(model.KeyAnyOf | model.KeyOneOf); len(both) == 2 && (both[0].Kinds == impl.Null) != (both[1].Kinds == impl.Null) {
			other := both[impl.One(both[0].Kinds == impl.Null)]
			p.nonNull[other] = other.Has(model.KeyProperties|model.KeyEnum) != 0
		}
	}
	p.dropImported()
	for _, d := range p.Plan.Decls {
		p.Working = d.Schema.Pos
		d.Ref = p.refOf(p.ShapeOf(d.Schema))
	}
}

// wantsRoot is false for a document of definitions alone, and for a root that only refers to
// a definition, unless the user gives it a name that no definition has.
func (p *Graph) wantsRoot(defs []*model.Schema) bool {
	root := p.Doc.Root
	onlyRef := root.BareRef() != nil && root.Ref.Name != ""
	switch name := p.ChosenFor(root); {
	case root.Constrains() && !onlyRef:
		return true
	case name == "":
		return len(defs) == 0 && len(p.Doc.Services) == 0 && p.Doc.RPC == nil
	default:
		return !slices.ContainsFunc(defs, func(def *model.Schema) bool {
			return p.DefinitionName(def) == name && (def == root.Ref || !onlyRef)
		})
	}
}

// AddUse gives s an unexported codec. A nameless type that it needs is named after hint.
// The Decl is complete once Make returns.
func (p *Graph) AddUse(s *model.Schema, hint string) *plan.Decl {
	p.Working = s.Pos
	d := &plan.Decl{Role: plan.Uses, Schema: s, Hint: hint, Ref: p.refOf(p.ShapeOf(s))}
	p.Plan.Decls = append(p.Plan.Decls, d)
	return d
}

// refOf gives the Go type for a shape. Null is settled here, so no other step sees it.
func (p *Graph) refOf(s plan.Shape) plan.Ref {
	nullable := p.Admits(s, wire.Value{})
	s.Kinds &^= impl.Null
	switch core := p.core(s); {
	case !nullable:
		return plan.Ref{Type: core}
	case core == p.never:
		return plan.Ref{Type: p.null}
	case len(s.Atoms) == 0 && s.Kinds == plan.NonNull:
		return plan.Ref{Type: p.Opaque}
	default:
		return plan.Ref{Type: core, Nullable: true}
	}
}

// core gives the type for a shape without null. What lies inside an object or array is
// filled in later, which lets types refer to each other.
func (p *Graph) core(s plan.Shape) *plan.Type {
	key := s.Key()
	t := p.cores[key]
	if t == nil {
		if !p.Spend(len(s.Atoms)+1) || p.Empty(s) {
			t = p.never
		} else {
			t = p.newCore(s)
		}
		p.cores[key] = t
	}
	return t
}

func (p *Graph) newCore(s plan.Shape) *plan.Type {
	if b := p.bindingOf(s); b != nil {
		return p.boundType(s, b)
	}
	return p.unboundCore(s)
}

func (p *Graph) unboundCore(s plan.Shape) *plan.Type {
	if only, ok := p.soleBranch(s); ok {
		return p.core(only)
	}
	_, finite := p.Listing(s)
	switch {
	case len(kindGroups(s.Kinds)) == 1 && s.Kinds&plan.Containers == 0:
		return p.scalar(s)
	case finite && s.Kinds&plan.Containers == 0:
		return p.splitByKind(s)
	}
	if union := p.distribute(s); union != nil {
		return union
	}
	if s.Kinds != impl.Object && s.Kinds != impl.Array {
		return p.splitByKind(s)
	}
	if s.Kinds == impl.Object {
		if union := p.splitByCondition(s); union != nil {
			return union
		}
	}
	t := &plan.Type{Kinds: s.Kinds, Shape: s}
	p.unfilled = append(p.unfilled, t)
	return t
}

func (p *Graph) fillShapes() {
	for i := 0; i < len(p.unfilled) && p.Spend(1); i++ {
		t := p.unfilled[i]
		if source := t.Source(); source != nil {
			p.Working = source.Pos
		}
		if t.Kinds == impl.Object {
			p.fillObject(t)
		} else {
			p.fillArray(t)
		}
	}
}
