// Package emit writes a plan out as Go source. It decides nothing.
package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
)

const (
	runtimePath = "github.com/protogen/protogen/runtime/"
	wirePath    = runtimePath + "wire"
	implPath    = runtimePath + "impl"
	formatsPath = implPath + "/formats"
	bindPath    = implPath + "/bind"
)

// Options is what the files say besides the plan.
type Options struct {
	Package string
	// Source is the schema file's name, without a folder.
	Source string
	// Title and Description document the package.
	Title, Description string
	Pi                 bool
}

type emitter struct {
	Options
	plan         *plan.Plan
	definers     map[*plan.Type]*plan.Decl
	ruleNames    map[*model.Schema]string
	patternNames map[*ecma.Pattern]string
	tables       tableSet
	topics       map[string]bool
	files        map[string]*jen.File
}

// Files returns the package's files by name.
func Files(p *plan.Plan, options Options) (map[string][]byte, error) {
	e := &emitter{
		Options: options, plan: p, topics: topics(p.Decls), files: map[string]*jen.File{},
		definers: map[*plan.Type]*plan.Decl{}, ruleNames: map[*model.Schema]string{}, patternNames: map[*ecma.Pattern]string{},
	}
	for _, d := range p.Decls {
		if d.Role == plan.Defines {
			e.definers[d.Ref.Type] = d
		}
	}
	for _, r := range p.Rules {
		e.ruleNames[r.Value] = r.Name
	}
	for _, r := range p.Patterns {
		e.patternNames[r.Value] = r.Name
	}
	e.makeTables()
	e.documentPackage(e.file("types"))
	e.add("codecs", "", guard())
	for _, d := range p.Decls {
		e.addDecl(d)
	}
	for _, union := range p.Unknowns {
		t := union.Unknown
		e.add("types", t.Name, unknownVariant(union)...)
		e.add("methods", t.Name, append(marshalers(t.Name, t.Table(), false, local("v"), nil), stringMethod(t), logMethod(t))...)
		e.add("tables", t.Name, e.tableDecls(t.Table())...)
	}
	e.add("rules", "", e.sharedTables()...)
	e.add("services", "", e.services()...)
	e.add("rpc", "", e.rpc()...)
	e.http()
	e.add("tools", "", e.toolsets()...)
	return render(e.files)
}

func (e *emitter) addDecl(d *plan.Decl) {
	t := d.Ref.Type
	e.add("types", d.Name, e.declaration(d)...)
	e.add("methods", d.Name, e.methods(d)...)
	if d.Codec != "" {
		e.add("codecs", "", codec(d))
	}
	if d.Role == plan.Defines {
		e.add("tables", d.Name, e.tableDecls(t.Table())...)
	}
	if d.OwnTable {
		e.add("tables", d.Name, e.tableDecls(d.Table)...)
	}
	if d.Role == plan.Defines && t.Inlined {
		e.add("inline", d.Name, e.inlined(t)...)
	}
	if d.Shortcut && e.tables.shortcuts[d.Table] == d {
		e.add("inline", d.Name, e.shortcut(d)...)
	}
}

func guard() jen.Code {
	return comment("If this line does not compile, run go generate: this code is for another version of the protogen runtime.").
		Const().Id("_").Op("=").Qual(implPath, "GeneratedCodeVersion3")
}

// codec declares a codec as a literal, which the linker drops where nothing uses it.
func codec(d *plan.Decl) jen.Code {
	fields := []jen.Code{keyed("Table", address(d.Table))}
	if d.Shortcut {
		fields = append(fields, keyed("Inline", address(directName(d))))
	}
	return comment(d.Codec+" encodes, decodes and checks "+d.Name+".").Var().Id(d.Codec).Op("=").Op("&").Qual(wirePath, "Codec").Types(goType(d.Ref)).Values(fields...)
}
