package stubs

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// resolveRPC finds or makes a codec for all parameters and results.
func (p *resolver) resolveRPC() {
	table := p.Doc.RPC
	if table == nil {
		return
	}
	codecFor := p.stubDecls()
	p.Plan.RPC = &plan.RPC{Table: table}
	for _, source := range table.Methods {
		m := &plan.RPCMethod{
			Key: source.Name, Doc: labelDoc(source.Label), Notification: source.Notification,
			Params: codecFor(source.Params), Result: codecFor(source.Result), ByName: source.ByName, Source: source,
		}
		resolveErrors(p.Plan.RPC, m, codecFor)
		p.Plan.RPC.Methods = append(p.Plan.RPC.Methods, m)
	}
}

// stubDecls returns a function that finds or makes the Decl for a schema that stubs use. It returns nil for nil.
func (p *resolver) stubDecls() func(*model.Schema) *plan.Decl {
	defined := map[*model.Schema]*plan.Decl{}
	for _, d := range p.Plan.Decls {
		if d.Role != plan.Uses {
			defined[d.Schema] = d
		}
	}
	return func(s *model.Schema) *plan.Decl {
		if s == nil {
			return nil
		}
		d := cmp.Or(defined[s], defined[s.BareRef()])
		if d == nil {
			d = p.AddUse(s, "") // the stage that names the stubs gives the hint
			d.Guest = true
		}
		d.InStubs = true
		return d
	}
}

// nameMethods names the methods, after which the types that only they use are named.
func (p *builder) nameMethods() {
	if p.Plan.RPC == nil {
		return
	}
	scope, methods := naming.Scope{}, p.Plan.RPC.Methods
	for _, name := range vetMethods {
		scope[name] = true
	}
	var claims []naming.Claim
	for _, m := range methods {
		suffix := "Request"
		if m.Notification {
			suffix = "Notification"
		}
		c := labelClaim(m.Source.Label, suffix, &m.Name)
		if c.Source += " " + suffix + " " + m.Source.From; m.Source.Stem != "" {
			c.Choices = slices.Insert(c.Choices, 0, naming.Exported(naming.Part(m.Source.Stem)))
		}
		claims = append(claims, p.Overridable(c, methodPrefix, m.Source.GoName, m.Source.Pos))
	}
	scope.Settle(claims)
	slices.SortFunc(methods, func(a, b *plan.RPCMethod) int { return cmp.Compare(a.Name, b.Name) })
	uses := map[*plan.Type]int{}
	for _, m := range methods {
		if m.Result != nil {
			t := m.Result.Ref.Type
			if uses[t]++; uses[t] > 1 {
				p.NameAfter(t, "")
			} else {
				p.NameAfter(t, m.Name)
			}
		}
		suggest(m.Params, hintFor(m.Source.Params, m.Name+"Params"))
		suggest(m.Result, hintFor(m.Source.Result, m.Name+"Result"))
	}
	p.nameErrors()
}

// hintFor names a schema inside a definition after its place there, as it would be
// if that were selected too. Any other, or nil, has the name that its method gives it.
func hintFor(s *model.Schema, byMethod string) string {
	if s == nil || len(s.Scope) == 0 {
		return byMethod
	}
	return naming.Exported(naming.Part(s.Scope[len(s.Scope)-1]) + naming.Part(path.Base(s.Pointer)))
}

// methodPrefix stands before a method's name in a key of Rename, as in Method.Build.
const methodPrefix = "Method."

// layOutRPC gives each side its methods. The stubs take their names last, so that a table renames no type.
func (p *builder) layOutRPC() {
	table, stubs := p.Doc.RPC, p.Plan.RPC
	if stubs == nil {
		return
	}
	for _, m := range stubs.Methods {
		m.Constant = p.FirstFree("Method"+m.Name, "Name", func(name string) []string { return []string{name} })
		m.Descriptor, m.Positions = p.Scope.Fresh("method"+m.Name), p.positionsOf(m)
		m.Scalar = m.Params != nil && m.Params.Ref.Type.Kinds&^(plan.Containers|impl.Null) != 0
		p.planRules(m)
	}
	p.warnOfCancel(table.Cancel)
	for i, key := range table.Sides {
		side := &plan.Side{Key: key, Cancel: cancelOf(table, key)}
		side.Name = p.FirstFree(naming.Exported(naming.Part(key)), "Side", func(name string) []string {
			s := plan.Side{Name: name}
			return []string{s.Handler(), s.Unimplemented(), s.Serve(), s.Caller(), s.NewCaller()}
		})
		for _, m := range stubs.Methods {
			if m.Source.SentBy(table.Other(key)) {
				side.Methods = append(side.Methods, m)
			}
		}
		stubs.Sides[i] = side
	}
}

// planRules finds the keys by which m cancels, and holds the results that the table spells out to their schemas.
func (p *builder) planRules(m *plan.RPCMethod) {
	table, source := p.Doc.RPC, m.Source
	checkResult := func(of *model.RPCMethod, result *doc.Node) {
		if result == nil || of.Result == nil {
			return
		}
		v, err := model.ParseValue(result.AppendJSON(nil))
		if err = cmp.Or(err, check.Value(of.Result, v)); err != nil {
			p.Problems.Addf(result.Pos, "this is no valid result of %q: %v", of.Name, err)
		}
	}
	checkResult(source, source.DefaultResult)
	for _, target := range table.Methods {
		if c := source.Cancels; c != nil && target.Name == c.Method && !target.Notification {
			m.CancelKey, m.TargetKey = source.KeyPointers(c.Key), target.KeyPointers(c.Key)
			checkResult(target, c.Result)
		}
	}
	key, nested := table.Envelope.Method, table.Envelope.Params != ""
	if m.Notification {
		key, nested = table.Envelope.NotificationMethod, table.Envelope.NotificationParams != ""
	}
	if !nested && source.Params != nil {
		if m.Params.Ref.Type.Kinds != impl.Object || source.Positional != nil {
			p.Problems.Addf(source.Pos, `the "params" of %q must be an object, since the envelope has no key for them`, m.Key)
		}
		if keys, _, _ := p.ConditionalKeys(p.ShapeOf(source.Params)); slices.Contains(keys, key) {
			m.MethodKey = key
		}
	}
}

// positionsOf matches a method's positions with the properties of its parameters.
// It asks the schema, since the Go type may be a user's or another package's.
func (p *builder) positionsOf(m *plan.RPCMethod) []plan.Position {
	keys := m.Source.Positional
	if len(keys) == 0 {
		return nil
	}
	nullable, required := map[string]bool{}, map[string]bool{}
	for _, part := range p.ShapeOf(m.Source.Params).Atoms {
		for _, property := range part.Properties {
			was, seen := nullable[property.Key]
			nullable[property.Key] = (was || !seen) && p.Admits(p.ShapeOf(property.Schema), wire.Value{})
		}
		for _, key := range part.Required {
			required[key] = true
		}
	}
	var positions []plan.Position
	for _, key := range keys {
		if _, declared := nullable[key]; !declared {
			p.Problems.Addf(m.Source.Pos, `the "params" of %q has no property %q for "positional"`, m.Key, key)
		}
		positions = append(positions, plan.Position{Key: key, NullIsAbsent: !required[key] && !nullable[key]})
		delete(nullable, key)
	}
	if len(nullable) > 0 && !m.ByName {
		p.Problems.Addf(m.Source.Pos, `the "positional" of %q leaves out the parameter %q`, m.Key, slices.Min(slices.Collect(maps.Keys(nullable))))
	}
	return positions
}

// cancelOf returns nil where the table has no cancel.
func cancelOf(table *model.RPC, side string) *plan.Cancel {
	if table.Cancel == nil {
		return nil
	}
	c := &plan.Cancel{Cancel: *table.Cancel}
	m := c.Declared
	if m == nil {
		return c
	}
	c.Request, c.ReceiveOnly = !m.Notification, !m.SentBy(side)
	pointers := append(m.KeyPointers(c.ID), "")
	c.ID, c.OtherID = pointers[0], pointers[1]
	return c
}

// warnOfCancel reports a cancel that its own method would refuse. A connection sends only the id.
func (p *builder) warnOfCancel(c *model.Cancel) {
	if c == nil || c.Declared == nil || c.Declared.Params == nil {
		return
	}
	tokens, _ := doc.Tokens(c.ID) // the loader has checked it
	text := "1"
	for _, token := range slices.Backward(tokens) {
		if len(token) == 1 && token[0]-'0' <= 9 {
			text = "[" + strings.Repeat("null,", int(token[0]-'0')) + text + "]"
		} else {
			text = "{" + string(doc.AppendQuote(nil, token)) + ":" + text + "}"
		}
	}
	if sent, err := model.ParseValue([]byte(text)); err == nil && !p.Admits(p.ShapeOf(c.Declared.Params), sent) {
		p.Plan.Warnings.Addf(c.Declared.Pos, `a call is cancelled with %s, which the "params" of %q refuse; check the "id" of "cancel"`, sent, c.Method)
	}
}
