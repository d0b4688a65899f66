package plan

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// An RPC is the stubs for a method table.
type RPC struct {
	// Table has what the stubs pass on as it is.
	Table *model.RPC
	Sides [2]*Side
	// Methods is sorted by name.
	Methods []*RPCMethod
	Errors  []*RPCError
}

// A Side is one end of a connection.
type Side struct {
	// Key is the table's word for the side, and Name the stem of the names that the methods of Side give.
	Key, Name string
	// Methods holds those that the side receives, by name.
	Methods []*RPCMethod
	// Cancel is nil where the table has none.
	Cancel *Cancel
}

// Handler names the interface that the side implements.
func (s Side) Handler() string { return s.Name + "Handler" }

// Unimplemented names the type that a handler embeds.
func (s Side) Unimplemented() string { return "Unimplemented" + s.Name }

// Serve names the function that turns a handler into a service.
func (s Side) Serve() string { return "Serve" + s.Name }

// Caller names the type through which the other side calls this one.
func (s Side) Caller() string { return s.Name + "Caller" }

// NewCaller names the caller's constructor.
func (s Side) NewCaller() string { return "New" + s.Caller() }

// Cancel is how one side cancels. Its ID points into the parameters as they travel.
type Cancel struct {
	model.Cancel
	// OtherID points into the array, where the parameters may travel both ways.
	OtherID              string
	Request, ReceiveOnly bool
}

// An RPCMethod is a request or a notification.
type RPCMethod struct {
	Key, Name string
	// Constant names the constant for Key, and Descriptor the variable that describes the method to the runtime.
	Constant, Descriptor string
	Doc                  Doc
	Notification         bool
	// Params and Result have the codecs. Either may be nil.
	Params, Result *Decl
	Errors         []*RPCError
	// Positions is set where the parameters travel as an array, and ByName where they need not.
	Positions []Position
	ByName    bool
	// Scalar is set where the parameters may be a string, a number or a boolean.
	Scalar bool
	// MethodKey is set where the parameters stand beside the envelope's keys, and their schema has the key of the method too.
	MethodKey string
	// CancelKey and TargetKey say where a method that cancels, and the one that it cancels, have their key.
	CancelKey, TargetKey []string

	Source *model.RPCMethod
}

// A Position is a place in an array of parameters.
type Position struct {
	Key string
	// NullIsAbsent is set on an optional parameter that cannot be null.
	NullIsAbsent bool
}

// resolveRPC finds or makes a codec for all parameters and results.
func (p *planner) resolveRPC() {
	table := p.doc.RPC
	if table == nil {
		return
	}
	codecFor := p.stubDecls()
	p.plan.RPC = &RPC{Table: table}
	for _, source := range table.Methods {
		m := &RPCMethod{
			Key: source.Name, Doc: labelDoc(source.Label), Notification: source.Notification,
			Params: codecFor(source.Params), Result: codecFor(source.Result), ByName: source.ByName, Source: source,
		}
		p.plan.RPC.resolveErrors(m, codecFor)
		p.plan.RPC.Methods = append(p.plan.RPC.Methods, m)
	}
}

// stubDecls returns a function that finds or makes the Decl for a schema that stubs use. It returns nil for nil.
func (p *planner) stubDecls() func(*model.Schema) *Decl {
	defined := map[*model.Schema]*Decl{}
	for _, d := range p.plan.Decls {
		if d.Role != Uses {
			defined[d.schema] = d
		}
	}
	return func(s *model.Schema) *Decl {
		if s == nil {
			return nil
		}
		d := cmp.Or(defined[s], defined[s.BareRef()])
		if d == nil {
			d = p.use(s, "") // the stage that names the stubs gives the hint
			d.guest = true
		}
		d.inStubs = true
		return d
	}
}

// nameMethods names the methods, after which the types that only they use are named.
func (p *planner) nameMethods() {
	if p.plan.RPC == nil {
		return
	}
	scope, methods := naming.Scope{}, p.plan.RPC.Methods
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
		claims = append(claims, p.overridable(c, methodPrefix, m.Source.GoName, m.Source.Pos))
	}
	scope.Settle(claims)
	slices.SortFunc(methods, func(a, b *RPCMethod) int { return cmp.Compare(a.Name, b.Name) })
	uses := map[*Type]int{}
	for _, m := range methods {
		if m.Result != nil {
			t := m.Result.Ref.Type
			if uses[t]++; uses[t] > 1 {
				t.method = ""
			} else {
				t.method = m.Name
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
func (p *planner) layOutRPC() {
	table, stubs := p.doc.RPC, p.plan.RPC
	if stubs == nil {
		return
	}
	for _, m := range stubs.Methods {
		m.Constant = p.firstFree("Method"+m.Name, "Name", func(name string) []string { return []string{name} })
		m.Descriptor, m.Positions = p.scope.Fresh("method"+m.Name), p.positionsOf(m)
		m.Scalar = m.Params != nil && m.Params.Ref.Type.Kinds&^(containers|impl.Null) != 0
		p.planRules(m)
	}
	p.warnOfCancel(table.Cancel)
	for i, key := range table.Sides {
		side := &Side{Key: key, Cancel: cancelOf(table, key)}
		side.Name = p.firstFree(naming.Exported(naming.Part(key)), "Side", func(name string) []string {
			s := Side{Name: name}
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
func (p *planner) planRules(m *RPCMethod) {
	table, source := p.doc.RPC, m.Source
	checkResult := func(of *model.RPCMethod, result *doc.Node) {
		if result == nil || of.Result == nil {
			return
		}
		v, err := model.ParseValue(result.AppendJSON(nil))
		if err = cmp.Or(err, check.Value(of.Result, v)); err != nil {
			p.problems.Addf(result.Pos, "this is no valid result of %q: %v", of.Name, err)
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
			p.problems.Addf(source.Pos, `the "params" of %q must be an object, since the envelope has no key for them`, m.Key)
		}
		if keys, _, _ := p.conditionalKeys(p.shapeOf(source.Params)); slices.Contains(keys, key) {
			m.MethodKey = key
		}
	}
}

// firstFree takes the names that follow from stem, with suffix added to it until they are all free.
func (p *planner) firstFree(stem, suffix string, names func(stem string) []string) string {
	taken := func(name string) bool { return p.scope[name] || p.final[name] }
	for slices.ContainsFunc(names(stem), taken) {
		stem += suffix
	}
	for _, name := range names(stem) {
		p.scope[name], p.final[name] = true, true
	}
	return stem
}

// positionsOf matches a method's positions with the properties of its parameters.
// It asks the schema, since the Go type may be a user's or another package's.
func (p *planner) positionsOf(m *RPCMethod) []Position {
	keys := m.Source.Positional
	if len(keys) == 0 {
		return nil
	}
	nullable, required := map[string]bool{}, map[string]bool{}
	for _, part := range p.shapeOf(m.Source.Params).atoms {
		for _, property := range part.Properties {
			was, seen := nullable[property.Key]
			nullable[property.Key] = (was || !seen) && p.admits(p.shapeOf(property.Schema), wire.Value{})
		}
		for _, key := range part.Required {
			required[key] = true
		}
	}
	var positions []Position
	for _, key := range keys {
		if _, declared := nullable[key]; !declared {
			p.problems.Addf(m.Source.Pos, `the "params" of %q has no property %q for "positional"`, m.Key, key)
		}
		positions = append(positions, Position{Key: key, NullIsAbsent: !required[key] && !nullable[key]})
		delete(nullable, key)
	}
	if len(nullable) > 0 && !m.ByName {
		p.problems.Addf(m.Source.Pos, `the "positional" of %q leaves out the parameter %q`, m.Key, slices.Min(slices.Collect(maps.Keys(nullable))))
	}
	return positions
}

// cancelOf returns nil where the table has no cancel.
func cancelOf(table *model.RPC, side string) *Cancel {
	if table.Cancel == nil {
		return nil
	}
	c := &Cancel{Cancel: *table.Cancel}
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
func (p *planner) warnOfCancel(c *model.Cancel) {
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
	if sent, err := model.ParseValue([]byte(text)); err == nil && !p.admits(p.shapeOf(c.Declared.Params), sent) {
		p.plan.Warnings.Addf(c.Declared.Pos, `a call is cancelled with %s, which the "params" of %q refuse; check the "id" of "cancel"`, sent, c.Method)
	}
}

// dropGuests leaves out the places that only a method gives a type, unless it has no other.
func dropGuests(places []place) []place {
	isGuest := func(at place) bool { return at.decl != nil && at.decl.guest }
	if hosts := slices.DeleteFunc(slices.Clone(places), isGuest); len(hosts) > 0 {
		return hosts
	}
	return places
}
