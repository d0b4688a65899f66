package layout

import (
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
)

// collectRules names the patterns, and the schemas that checks reach by more
// than one route. Every other schema is written inside the one that holds it.
func (p *step) collectRules() {
	var (
		reached  = map[*model.Schema]bool{}
		named    = map[*model.Schema]bool{}
		patterns = map[*ecma.Pattern]bool{}
		visited  = map[*plan.Type]bool{}
		owner    string
	)
	addPattern := func(pattern *ecma.Pattern) {
		if pattern != nil && !patterns[pattern] {
			patterns[pattern] = true
			p.Plan.Patterns = append(p.Plan.Patterns, plan.Named[*ecma.Pattern]{Name: p.Scope.Fresh("pattern" + owner), Value: pattern})
		}
	}
	addRule := func(s *model.Schema) {
		if named[s] {
			return
		}
		name := "ruleOf" + owner
		if s.Name != "" {
			name = "ruleOf" + naming.Part(s.Name)
		}
		named[s], p.Plan.Rules = true, append(p.Plan.Rules, plan.Named[*model.Schema]{Name: p.Scope.Fresh(name), Value: s})
	}
	addCheck := func(check *model.Schema) {
		for queue := []*model.Schema{check}; len(queue) > 0; queue = queue[1:] {
			s := queue[0]
			if reached[s] {
				addRule(s)
				continue
			}
			if reached[s] = true; s.Ref != nil {
				addRule(s.Ref)
			}
			addPattern(s.Pattern)
			for _, each := range s.PatternProperties {
				addPattern(each.Pattern)
			}
			queue = append(queue, s.Subschemas()...)
		}
	}
	var visit func(t *plan.Type)
	visit = func(t *plan.Type) {
		if visited[t] {
			return
		}
		if visited[t] = true; t.Check != nil {
			addCheck(t.Check)
		}
		if t.Loosens && t.FirmCheck != nil {
			addCheck(t.FirmCheck)
		}
		if t.Wire != nil {
			visit(t.Wire)
		}
		for _, test := range t.Tests {
			addPattern(test.Pattern)
		}
		for _, f := range t.Fields {
			if f.When != nil {
				addCheck(f.When)
			}
		}
		if t.Form == plan.Box {
			visit(t.Boxed().Type)
		}
		for _, g := range t.Groups {
			addPattern(g.Pattern)
		}
		for _, ref := range t.Refs() {
			if ref.Type.Name == "" {
				visit(ref.Type)
			}
		}
	}
	for _, d := range p.Plan.Decls {
		if owner = d.Name; d.Role == plan.Defines || d.Ref.Type.Name == "" {
			visit(d.Ref.Type)
		}
	}
}
