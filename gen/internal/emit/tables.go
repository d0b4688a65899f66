package emit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/graph"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
)

// A tableSet is all the tables of a package.
type tableSet struct {
	byName map[string]*table
	// cycle numbers the sets of tables that lead to each other.
	cycle map[string]int
	// deferred holds the tables that some other reaches through a type of their own.
	deferred map[string]bool
	// shortcuts holds a Decl for each table that has inlined code.
	shortcuts map[string]*plan.Decl
}

func (e *emitter) makeTables() {
	e.tables = tableSet{byName: map[string]*table{}, deferred: map[string]bool{}, shortcuts: map[string]*plan.Decl{}}
	add := func(tb *table) {
		slices.Sort(tb.uses)
		tb.uses = slices.DeleteFunc(slices.Compact(tb.uses), func(name string) bool { return name == tb.name })
		e.tables.byName[tb.name] = tb
	}
	for _, d := range e.plan.Decls {
		if d.Role == plan.Defines {
			add(e.typeTable(d.Ref.Type))
		}
		if d.OwnTable {
			add(e.refTable(d.Table, d.Ref))
		}
		if d.Direction != 0 && d.Table != "" {
			e.tables.byName[d.Table].direction = d.Direction
		}
		if d.Shortcut {
			e.tables.shortcuts[d.Table] = d
		}
	}
	for _, union := range e.plan.Unknowns {
		add(e.typeTable(union.Unknown))
	}
	for _, r := range e.plan.Rules {
		add(e.ruleTable(r.Name, r.Value))
	}
	e.tables.cycle = graph.Components(slices.Collect(maps.Keys(e.tables.byName)), func(name string) []string { return e.tables.byName[name].uses })
	for name, tb := range e.tables.byName {
		for _, used := range tb.uses {
			e.tables.deferred[used] = e.tables.deferred[used] || e.tables.defers(name, used)
		}
	}
}

// defers reports whether one table reaches another through a method, since Go refuses variables that refer to each
// other. Every cycle has a step back in the alphabet, and choosing those keeps the choice the same as the schema grows.
func (s *tableSet) defers(from, to string) bool { return s.cycle[from] == s.cycle[to] && to < from }

func upperFirst(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func deferredName(table string) string { return "deferred" + upperFirst(table) }

// tableDecls declares the table with the given name.
func (e *emitter) tableDecls(name string) []jen.Code {
	tb := e.tables.byName[name]
	fields := []jen.Code{keyed("Name", jen.Lit(name))}
	if tb.goType != nil {
		fields[0] = keyed("Type", jen.Parens(jen.Op("*").Add(tb.goType)).Call(jen.Nil()))
		if profile := e.profile(tb.direction); profile != nil {
			fields = append(fields, keyed("Profile", profile))
		}
	}
	if d := e.tables.shortcuts[name]; d != nil {
		fields = append(fields, keyed("Inline", jen.Id(shortcutName(d)).Values()))
	}
	if tb.formats {
		fields = append(fields, keyed("Formats", jen.Qual(formatsPath, "Named")))
	}
	if tb.marshalers {
		fields = append(fields, keyed("Marshalers", jen.Op("&").Qual(bindPath, "Marshalers")))
	}
	if tb.patterns != nil {
		fields = append(fields, keyed("Patterns", jen.Index().Op("*").Qual(implPath, "Pattern").Add(compose(tb.patterns, address))))
	}
	if uses := tb.refs(); uses != nil {
		fields = append(fields, keyed("Uses", jen.Index().Qual(implPath, "Ref").Add(uses.code())))
	}
	decls := []jen.Code{jen.Var().Id(name).Op("=").Qual(implPath, "Table").Values(append(fields, keyed("Text", jen.Op("`"+tb.text+"`")))...)}
	if e.tables.deferred[name] {
		decls = append(decls, jen.Type().Id(deferredName(name)).Struct(),
			jen.Func().Params(jen.Id(deferredName(name))).Id("Table").Params().Op("*").Qual(implPath, "Table").Add(oneLine(jen.Return(address(name)))))
	}
	return decls
}

func address(name string) jen.Code { return jen.Op("&").Id(name) }

// oneLine is a function's body that stays on the line of its signature.
func oneLine(statement jen.Code) jen.Code { return jen.Op("{").Add(statement).Op("}") }

func (tb *table) refs() (refs composite) {
	for _, used := range tb.uses {
		if tb.tables.defers(tb.name, used) {
			refs = append(refs, jen.Id(deferredName(used)).Values())
		} else {
			refs = append(refs, address(used))
		}
	}
	for _, b := range tb.imports {
		refs = append(refs, jen.Qual(implPath, "Imported").Call(jen.Func().Params().Op("*").Qual(implPath, "Table").Add(oneLine(jen.Return(jen.Qual(b.Path, b.Codec).Dot("Table"))))))
	}
	return refs
}

func (e *emitter) profile(direction model.Direction) jen.Code {
	var parts []jen.Code
	if name := map[model.Direction]string{model.Received: "Request", model.Sent: "Response"}[direction]; name != "" {
		parts = append(parts, jen.Qual(implPath, name))
	}
	if e.Pi {
		parts = append(parts, jen.Qual(implPath, "Narrow"))
	}
	if e.plan.Tolerant {
		parts = append(parts, jen.Qual(implPath, "Tolerant"))
	}
	if parts == nil {
		return nil
	}
	return jen.Custom(jen.Options{Separator: "|"}, parts...)
}

// sharedTables declares the patterns, and the rules that several checks reach.
func (e *emitter) sharedTables() (decls []jen.Code) {
	for _, p := range e.plan.Patterns {
		decls = append(decls, jen.Var().Id(p.Name).Op("=").Qual(implPath, "Pattern").Add(pattern(p.Value).code()))
	}
	for _, r := range slices.SortedFunc(slices.Values(e.plan.Rules), func(a, b plan.Named[*model.Schema]) int { return cmp.Compare(a.Name, b.Name) }) {
		decls = append(decls, e.tableDecls(r.Name)...)
	}
	return decls
}

func pattern(p *ecma.Pattern) composite {
	fields := composite{keyed("Source", message(p.Source))}
	switch {
	case p.Extended:
		return append(fields, keyed("Expr", message(p.Expr)), keyed("Compile", jen.Qual(implPath, "Extended")))
	case p.Layout == "":
		return append(fields, keyed("Expr", message(p.Expr)), keyed("Compile", jen.Qual(implPath, "Linear")))
	}
	return append(fields, keyed("Layout", jen.Lit(p.Layout)), keyed("Classes", stringList(p.Classes)))
}

// A composite is the items of a composite literal.
type composite []jen.Code

// code puts several items on a line each, so that a change to one is a change to one line.
func (c composite) code() jen.Code {
	if len(c) > 2 {
		return jen.Custom(lines("{", "}"), c...)
	}
	return jen.Values(c...)
}

func compose[T any](items []T, code func(T) jen.Code) jen.Code {
	c := make(composite, len(items))
	for i, item := range items {
		c[i] = code(item)
	}
	return c.code()
}
