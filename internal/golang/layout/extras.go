package layout

import (
	"go/token"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/bundle"
	"github.com/protogen/protogen/internal/schema/model"
)

// addExtras adds what takes only names that nothing else wants: a holder for each union, the
// methods that print, and the schemas that were asked for. The first two give way to the user's own.
func (p *step) addExtras() {
	declared := map[string]bool{}
	for _, name := range p.Declared {
		declared[name] = true
	}
	for _, d := range p.Plan.Decls {
		t := d.Ref.Type
		if d.Match != "" && token.IsExported(d.Codec) {
			for _, suffix := range []string{"Field", "Holder"} {
				if d.Holder == "" && !declared[d.Name+suffix] && p.TakeSpare(d.Name+suffix, nil) {
					d.Holder = d.Name + suffix
				}
			}
		}
		if d.Role != plan.Defines {
			continue
		}
		if t.HasMarshalers() || (t.Secret && t.Form != plan.Union) {
			// Where compiling is to be cheap, only a variant prints itself, since fmt would show its address.
			d.Stringer = !t.HasField("String") && !declared[d.Name+".String"] && (d.Codec != "" || t.Unions != nil || t.HoldsSecret)
			d.LogValuer = !t.HasField("LogValue") && !declared[d.Name+".LogValue"] && (d.Codec != "" || t.HoldsSecret)
			d.GoStringer = !declared[d.Name+".GoString"] && t.ShowsSecret()
		}
		d.Known = p.Tolerates(t) && len(d.Constants) > 0
	}
	p.addSchemas()
}

// addSchemas gives the types that Options.Schemas names a constant with their JSON Schema.
func (p *step) addSchemas() {
	if len(p.Schemas) == 0 {
		return
	}
	decls := slices.DeleteFunc(slices.Clone(p.Plan.Decls), func(d *plan.Decl) bool { return d.Role == plan.Uses })
	all := slices.Contains(p.Schemas, "all")
	chosen := p.chosenDecls(decls, slices.DeleteFunc(slices.Clone(p.Schemas), func(name string) bool { return name == "all" }), "give the schema of")
	for _, d := range decls {
		if !chosen[d] && (!all || d.Schema == nil) {
			continue
		}
		s := d.Schema
		if s == nil {
			s = shapes.WholeCheck(d.Ref.Type.Shape)
			s.Description = d.Doc.Description
		}
		for _, suffix := range []string{"Schema", "JSONSchema"} {
			if d.SchemaName == "" && p.TakeSpare(d.Name+suffix, nil) {
				d.SchemaName, d.SchemaJSON = d.Name+suffix, string(bundle.Schema(s, model.AllKeywords))
			}
		}
		if d.SchemaName == "" {
			p.Problems.Addf(diag.Pos{File: p.Doc.File, Line: 1, Col: 1}, "the names %sSchema and %[1]sJSONSchema are both taken; rename one", d.Name)
		}
	}
}
