package plan

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/model"
)

// An RPCError is a failure that methods declare. Those with the same name, code and data share one.
type RPCError struct {
	// Name names the Go type, and Descriptor the variable that describes it to the runtime.
	Name, Descriptor string
	// Data is nil where the error has none.
	Data   *Decl
	Source *model.RPCError
}

// resolveErrors gives m its errors.
func (r *RPC) resolveErrors(m *RPCMethod, declFor func(*model.Schema) *Decl) {
	for _, source := range m.Source.Errors {
		e := &RPCError{Data: declFor(source.Data), Source: source}
		if i := slices.IndexFunc(r.Errors, e.isSame); i >= 0 {
			if e.Data != nil && e.Data.Role == Uses {
				e.Data.inStubs = false
			}
			e = r.Errors[i]
		} else {
			r.Errors = append(r.Errors, e)
		}
		m.Errors = append(m.Errors, e)
	}
}

func (e *RPCError) isSame(other *RPCError) bool {
	return e.Source.Name == other.Source.Name && e.Source.Code == other.Source.Code &&
		(e.Data == other.Data || e.Data != nil && other.Data != nil && e.Data.Ref == other.Data.Ref)
}

// nameErrors names each error after its key, and after its first method too where several have that key.
func (p *planner) nameErrors() {
	r := p.plan.RPC
	for _, m := range r.Methods {
		for _, e := range m.Errors {
			if e.Name != "" {
				continue
			}
			stem := strings.TrimSuffix(naming.Exported(naming.Part(e.Source.Name)), "Error")
			if slices.ContainsFunc(r.Errors, func(other *RPCError) bool { return other != e && other.Source.Name == e.Source.Name }) {
				stem = m.Name + stem
			}
			e.Name = p.firstFree(stem, "RPC", func(stem string) []string { return []string{stem + "Error"} }) + "Error"
			e.Descriptor = p.scope.Fresh("error" + stem)
			suggest(e.Data, stem+"Data")
		}
	}
}
