package plan

import (
	"go/token"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/bundle"
	"github.com/protogen/protogen/internal/schema/model"
)

// addExtras adds what takes only names that nothing else wants: a holder for each union, the
// methods that print, and the schemas that were asked for. The first two give way to the user's own.
func (p *planner) addExtras() {
	declared := map[string]bool{}
	for _, name := range p.Declared {
		declared[name] = true
	}
	for _, d := range p.plan.Decls {
		t := d.Ref.Type
		if d.Match != "" && token.IsExported(d.Codec) {
			for _, suffix := range []string{"Field", "Holder"} {
				if d.Holder == "" && !declared[d.Name+suffix] && p.takeSpare(d.Name+suffix, nil) {
					d.Holder = d.Name + suffix
				}
			}
		}
		if d.Role != Defines {
			continue
		}
		if t.HasMarshalers() || (t.Secret && t.Form != Union) {
			// Where compiling is to be cheap, only a variant prints itself, since fmt would show its address.
			d.Stringer = !t.hasField("String") && !declared[d.Name+".String"] && (d.Codec != "" || t.Unions != nil || t.HoldsSecret)
			d.LogValuer = !t.hasField("LogValue") && !declared[d.Name+".LogValue"] && (d.Codec != "" || t.HoldsSecret)
			d.GoStringer = !declared[d.Name+".GoString"] && t.ShowsSecret()
		}
		d.Known = p.tolerates(t) && len(d.Constants) > 0
	}
	p.addSchemas()
}

// addSchemas gives the types that Options.Schemas names a constant with their JSON Schema.
func (p *planner) addSchemas() {
	if len(p.Schemas) == 0 {
		return
	}
	decls := slices.DeleteFunc(slices.Clone(p.plan.Decls), func(d *Decl) bool { return d.Role == Uses })
	all := slices.Contains(p.Schemas, "all")
	chosen := p.chosenDecls(decls, slices.DeleteFunc(slices.Clone(p.Schemas), func(name string) bool { return name == "all" }), "give the schema of")
	for _, d := range decls {
		if !chosen[d] && (!all || d.schema == nil) {
			continue
		}
		s := d.schema
		if s == nil {
			s = wholeCheck(d.Ref.Type.shape)
			s.Description = d.Doc.Description
		}
		for _, suffix := range []string{"Schema", "JSONSchema"} {
			if d.SchemaName == "" && p.takeSpare(d.Name+suffix, nil) {
				d.SchemaName, d.SchemaJSON = d.Name+suffix, string(bundle.Schema(s, model.AllKeywords))
			}
		}
		if d.SchemaName == "" {
			p.problems.Addf(diag.Pos{File: p.doc.File, Line: 1, Col: 1}, "the names %sSchema and %[1]sJSONSchema are both taken; rename one", d.Name)
		}
	}
}
