package plan

import (
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

type planner struct {
	Options
	doc      *model.Document
	plan     Plan
	problems diag.Problems

	facts
	named map[*model.Schema]bool // keeps its own identity, and gets a Decl
	// nonNull holds the other alternative of each definition that is that or null, which is not shared with a definition that looks the same.
	nonNull   map[*model.Schema]bool
	canonical map[*model.Schema]*model.Schema
	byContent map[string]*model.Schema
	serials   map[*model.Schema]int
	shapes    map[*model.Schema]shape
	atoms     int

	bound          map[*model.Schema]*Binding
	boundFormats   map[string]*Binding
	imported       map[string]*Binding // by the key of a shape
	discriminating map[*model.Schema]bool
	secrets        model.Secrets
	nearSecret     map[*model.Schema]bool // the schemas that are secret or hold one that is

	cores    map[string]*Type
	unfilled []*Type
	opaque   *Type
	null     *Type
	never    *Type

	types       []*Type // those reachable from a Decl
	guarantees  map[*Type]guarantees
	scope       naming.Scope
	final       naming.Scope    // the names after renaming
	definitions naming.Scope    // the names of those
	renamed     map[string]bool // the keys of Rename that were used

	work    int
	working diag.Pos
}

// Planning may take baseWork steps and make baseTypes types, and so many more for each schema.
const (
	baseWork       = 20_000_000
	workPerSchema  = 200
	baseTypes      = 10_000
	typesPerSchema = 3
)

func newPlanner(d *model.Document, options Options) *planner {
	return &planner{
		Options: options, doc: d, facts: newFacts(d.All), plan: Plan{Tolerant: options.Tolerant, foreign: map[location]*Binding{}},
		bound: map[*model.Schema]*Binding{}, boundFormats: map[string]*Binding{}, imported: map[string]*Binding{}, discriminating: map[*model.Schema]bool{},
		named: map[*model.Schema]bool{}, nonNull: map[*model.Schema]bool{}, canonical: map[*model.Schema]*model.Schema{}, byContent: map[string]*model.Schema{},
		serials: map[*model.Schema]int{}, shapes: map[*model.Schema]shape{}, cores: map[string]*Type{},
		opaque:     &Type{Form: Opaque, Kinds: impl.AnyKind},
		null:       &Type{Form: Null, Kinds: impl.Null},
		never:      &Type{Form: Opaque, Check: &model.Schema{}},
		guarantees: map[*Type]guarantees{}, scope: naming.Scope{}, final: naming.Scope{}, definitions: naming.Scope{}, renamed: map[string]bool{},
		secrets: model.Secrets{}, nearSecret: model.Reaching(d.All, (*model.Schema).IsMarkedSecret),
		working: diag.Pos{File: d.File, Line: 1, Col: 1},
	}
}

// spend counts work, and reports whether planning may go on.
func (p *planner) spend(steps int) bool {
	p.work += steps
	size := len(p.doc.All)
	if len(p.problems) == 0 && (p.work > baseWork+workPerSchema*size || len(p.cores) > baseTypes+typesPerSchema*size) {
		p.problems.Addf(p.working, "the allOf, anyOf and oneOf around here multiply out past the limit on generated types and work")
	}
	return len(p.problems) == 0
}

// resolveDefinitions makes a Decl for the root and for each schema with a name.
func (p *planner) resolveDefinitions() {
	root := p.doc.Root
	var schemas []*model.Schema
	for _, s := range p.doc.All {
		if s != root && s.Name != "" {
			schemas = append(schemas, s)
		}
	}
	if root != nil && p.wantsRoot(schemas) {
		schemas = append(schemas, root)
	}
	schemas = append(schemas, p.doc.Defs...)
	for _, s := range schemas {
		if !p.named[s] {
			p.named[s] = true
			p.plan.Decls = append(p.plan.Decls, &Decl{schema: s, Doc: docOf(s)})
		}
	}
	for s := range p.named {
		if both := s.Under(model.KeyAnyOf | model.KeyOneOf); len(both) == 2 && (both[0].Kinds == impl.Null) != (both[1].Kinds == impl.Null) {
			other := both[impl.One(both[0].Kinds == impl.Null)]
			p.nonNull[other] = other.Has(model.KeyProperties|model.KeyEnum) != 0
		}
	}
	p.dropImported()
	for _, d := range p.plan.Decls {
		p.working = d.schema.Pos
		d.Ref = p.refOf(p.shapeOf(d.schema))
	}
}

// wantsRoot is false for a document of definitions alone, and for a root that only refers to
// a definition, unless the user gives it a name that no definition has.
func (p *planner) wantsRoot(defs []*model.Schema) bool {
	root := p.doc.Root
	onlyRef := root.BareRef() != nil && root.Ref.Name != ""
	switch name := p.chosenFor(root); {
	case root.Constrains() && !onlyRef:
		return true
	case name == "":
		return len(defs) == 0 && len(p.doc.Services) == 0 && p.doc.RPC == nil
	default:
		return !slices.ContainsFunc(defs, func(def *model.Schema) bool {
			return p.definitionName(def) == name && (def == root.Ref || !onlyRef)
		})
	}
}

// use gives s an unexported codec. A nameless type that it needs is named after hint.
// The Decl is complete once Make returns.
func (p *planner) use(s *model.Schema, hint string) *Decl {
	p.working = s.Pos
	d := &Decl{Role: Uses, schema: s, hint: hint, Ref: p.refOf(p.shapeOf(s))}
	p.plan.Decls = append(p.plan.Decls, d)
	return d
}

// refOf gives the Go type for a shape. Null is settled here, so no other step sees it.
func (p *planner) refOf(s shape) Ref {
	nullable := p.admits(s, wire.Value{})
	s.kinds &^= impl.Null
	switch core := p.core(s); {
	case !nullable:
		return Ref{Type: core}
	case core == p.never:
		return Ref{Type: p.null}
	case len(s.atoms) == 0 && s.kinds == nonNull:
		return Ref{Type: p.opaque}
	default:
		return Ref{Type: core, Nullable: true}
	}
}

// core gives the type for a shape without null. What lies inside an object or array is
// filled in later, which lets types refer to each other.
func (p *planner) core(s shape) *Type {
	key := s.key()
	t := p.cores[key]
	if t == nil {
		if !p.spend(len(s.atoms)+1) || p.empty(s) {
			t = p.never
		} else {
			t = p.newCore(s)
		}
		p.cores[key] = t
	}
	return t
}

func (p *planner) newCore(s shape) *Type {
	if b := p.bindingOf(s); b != nil {
		return p.boundType(s, b)
	}
	return p.unboundCore(s)
}

func (p *planner) unboundCore(s shape) *Type {
	if only, ok := p.soleBranch(s); ok {
		return p.core(only)
	}
	_, finite := p.listing(s)
	switch {
	case len(kindGroups(s.kinds)) == 1 && s.kinds&containers == 0:
		return p.scalar(s)
	case finite && s.kinds&containers == 0:
		return p.splitByKind(s)
	}
	if union := p.distribute(s); union != nil {
		return union
	}
	if s.kinds != impl.Object && s.kinds != impl.Array {
		return p.splitByKind(s)
	}
	if s.kinds == impl.Object {
		if union := p.splitByCondition(s); union != nil {
			return union
		}
	}
	t := &Type{Kinds: s.kinds, shape: s}
	p.unfilled = append(p.unfilled, t)
	return t
}

func (p *planner) fillShapes() {
	for i := 0; i < len(p.unfilled) && p.spend(1); i++ {
		t := p.unfilled[i]
		if source := t.source(); source != nil {
			p.working = source.Pos
		}
		if t.Kinds == impl.Object {
			p.fillObject(t)
		} else {
			p.fillArray(t)
		}
	}
}
