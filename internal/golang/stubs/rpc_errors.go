package stubs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
)

// resolveErrors gives m its errors.
func resolveErrors(r *plan.RPC, m *plan.RPCMethod, declFor func(*model.Schema) *plan.Decl) {
	for _, source := range m.Source.Errors {
		e := &plan.RPCError{Data: declFor(source.Data), Source: source}
		if i := slices.IndexFunc(r.Errors, func(other *plan.RPCError) bool { return isSameError(e, other) }); i >= 0 {
			if e.Data != nil && e.Data.Role == plan.Uses {
				e.Data.InStubs = false
			}
			e = r.Errors[i]
		} else {
			r.Errors = append(r.Errors, e)
		}
		m.Errors = append(m.Errors, e)
	}
}

func isSameError(e *plan.RPCError, other *plan.RPCError) bool {
	return e.Source.Name == other.Source.Name && e.Source.Code == other.Source.Code &&
		(e.Data == other.Data || e.Data != nil && other.Data != nil && e.Data.Ref == other.Data.Ref)
}

// nameErrors names each error after its key, and after its first method too where several have that key.
func (p *builder) nameErrors() {
	r := p.Plan.RPC
	r.Secrets = len(p.NearSecret) > 0
	for _, m := range r.Methods {
		for _, e := range m.Errors {
			if e.Name != "" {
				continue
			}
			stem := strings.TrimSuffix(naming.Exported(naming.Part(e.Source.Name)), "Error")
			if slices.ContainsFunc(r.Errors, func(other *plan.RPCError) bool { return other != e && other.Source.Name == e.Source.Name }) {
				stem = m.Name + stem
			}
			e.Name = p.FirstFree(stem, "RPC", func(stem string) []string { return []string{stem + "Error"} }) + "Error"
			e.Descriptor = p.Scope.Fresh("error" + cmp.Or(stem, "Unnamed"))
			suggest(e.Data, stem+"Data")
		}
	}
}
