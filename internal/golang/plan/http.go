package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// An HTTP is the stubs for the operations of an API document.
type HTTP struct {
	// These are the names that the package declares. Those of a side that is not generated are empty.
	Client, NewClient, Handler, Unimplemented, NewServer string
	// API names the variable that holds Server and Schemes.
	API    string
	Server string
	// Schemes and Securities hold those in use, each once.
	Schemes    []Named[*model.Scheme]
	Securities []Named[[]model.Requirement]
	// Operations is sorted by name.
	Operations []*Operation
}

// An Operation is one that the described server answers.
type Operation struct {
	*model.Exchange
	// Name names the method, and Descriptor the variable that describes it to the runtime.
	Name, Descriptor string
	// StreamName names the method that yields the items of Stream. It is Name where the operation has no other answer.
	StreamName string
	// AllName names the method that goes through all pages. It is empty without Paging.
	AllName string
	// Security names one of HTTP.Securities, or is empty.
	Security string
	Doc      Doc

	// Params, Body and Result have the Go types. Each may be nil, and the last two are so for a file.
	Params, Body, Result *Decl
	// OptionalBody is set where the body is in a wire.Optional.
	OptionalBody bool
	// Tables holds the Decl for the schema of each body.
	Tables map[*model.Schema]*Decl
	// StreamKey and StreamParam name the boolean, in the body or among the parameters, that asks for a stream.
	StreamKey, StreamParam string
	Paging                 *Paging
}

// resolveHTTP finds or makes a Decl for the parameters and each body of every operation.
func (p *planner) resolveHTTP() {
	if p.plan.HTTP == nil {
		return
	}
	declFor := p.stubDecls()
	for _, o := range p.plan.HTTP.Operations {
		o.Tables = map[*model.Schema]*Decl{}
		for _, s := range o.Schemas() {
			o.Tables[s] = declFor(s)
		}
		if o.Params, o.Result = o.Tables[o.Exchange.Params], o.Tables[o.ResultSchema]; o.Bodies != nil {
			o.Body = o.Tables[o.Bodies[0].Schema]
		}
	}
}

// findOperations chooses the bodies that the stubs use, before any schema has a type.
func (p *planner) findOperations() {
	if !p.HTTPClient && !p.HTTPServer {
		return
	}
	stubs := new(HTTP)
	if p.doc.API != nil {
		stubs.Server = cmp.Or(p.doc.API.Servers...)
		for _, source := range p.doc.API.Operations {
			if source.HTTP != nil && source.HTTP.Served {
				stubs.Operations = append(stubs.Operations, &Operation{Exchange: model.ExchangeOf(source), Doc: labelDoc(source.Label)})
			}
		}
	}
	if p.plan.HTTP = stubs; stubs.Operations == nil {
		p.problems.Addf(diag.Pos{File: p.doc.File, Line: 1, Col: 1}, "-http needs an OpenAPI or Swagger document with operations, and a -select that names some of them")
	}
	p.bindFiles(stubs.Operations)
}

// markResponses makes tolerant the types that a client reads, since it does not own the server.
func (p *planner) markResponses() {
	if !p.HTTPClient {
		return
	}
	var queue []*Type
	for _, o := range p.plan.HTTP.Operations {
		for _, s := range o.Answers() {
			queue = append(queue, o.Tables[s].Ref.Type)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if t.inResponse {
			continue
		}
		t.inResponse = true
		for _, f := range t.Fields {
			queue = append(queue, f.Ref.Type)
		}
		for _, r := range t.refs() {
			queue = append(queue, r.Type)
		}
		for _, b := range t.branches {
			queue = append(queue, b.typ)
		}
	}
}

// tolerates reports whether t has room for what a peer with a newer schema sends.
func (p *planner) tolerates(t *Type) bool { return p.Tolerant || t.inResponse }

// nameOperations names the client, the server and their methods. The types that only one operation uses are named after it.
func (p *planner) nameOperations() {
	stubs := p.plan.HTTP
	if stubs == nil {
		return
	}
	if p.HTTPClient {
		stubs.Client, stubs.NewClient = p.fixedName("", "Client"), p.fixedName("New", "Client")
	}
	if p.HTTPServer || p.Tools {
		stubs.Handler, stubs.Unimplemented = p.fixedName("", "Handler"), p.fixedName("", "Unimplemented")
	}
	if p.HTTPServer {
		stubs.NewServer = p.fixedName("New", "Server")
	}
	scope := naming.Scope{"With": true}
	for _, name := range vetMethods {
		scope[name] = true
	}
	var claims []naming.Claim
	for _, o := range stubs.Operations {
		c := labelClaim(model.Label{Name: o.Stem}, "Operation", &o.Name)
		c.Source, c.Choices = o.Label.Name, slices.Insert(c.Choices, 1, c.Choices[0]+"Operation")
		claims = append(claims, p.overridable(c, methodPrefix, o.Endpoint.GoName, o.Pos))
	}
	scope.Settle(claims)
	slices.SortFunc(stubs.Operations, func(a, b *Operation) int { return cmp.Compare(a.Name, b.Name) })
	beside := func(o *Operation, suffix string) string {
		for !scope.Take(o.Name+suffix, nil) {
			suffix = "HTTP" + suffix
		}
		return o.Name + suffix
	}
	for _, o := range stubs.Operations {
		if o.Stream != nil {
			if o.StreamName = o.Name; o.HasPlainAnswer() {
				o.StreamName = beside(o, "Stream")
			}
			suggest(o.Tables[o.Stream.Body.Schema], o.Name+"Event")
		}
		if o.Paging = p.pagingOf(o); o.Paging != nil && p.HTTPClient {
			o.AllName = beside(o, "All")
		}
		for _, r := range slices.Concat(o.Failures, o.Successes) {
			if r.Body != nil {
				suggest(o.Tables[r.Body.Schema], o.Name+"Response"+strings.Title(r.Status)) //nolint:staticcheck // a status is ASCII
			}
		}
		suggest(o.Body, o.Name+"Request")
		suggest(o.Result, o.Name+"Response")
	}
}

// fixedName takes a name that the documentation fixes. Where a definition has it, ours gains HTTP.
func (p *planner) fixedName(verb, noun string) string {
	for p.scope[verb+noun] || p.final[verb+noun] {
		noun = "HTTP" + noun
	}
	p.scope[verb+noun], p.final[verb+noun] = true, true
	return verb + noun
}

// layOutHTTP names the variables of the stubs, and finds how each operation takes its body and asks for a stream.
func (p *planner) layOutHTTP() {
	stubs := p.plan.HTTP
	if stubs == nil {
		return
	}
	stubs.API = p.scope.Fresh("httpAPI")
	securities := map[string]string{}
	for _, o := range stubs.Operations {
		o.Descriptor, o.OptionalBody = p.scope.Fresh("operation"+o.Name), o.Bodies != nil && !o.BodyRequired && !p.mayBeEmpty(o.Body)
		if o.Stream != nil {
			if o.StreamKey = streamFlag(o.Body); o.StreamKey == "" {
				o.StreamParam = streamFlag(o.Params)
			}
		}
		if key := model.DescribeSecurity(o.Endpoint.Security); len(o.Endpoint.Security) > 0 {
			if securities[key] == "" {
				securities[key] = p.addSecurity(o.Endpoint.Security)
			}
			o.Security = securities[key]
		}
	}
}

func (p *planner) addSecurity(alternatives []model.Requirement) string {
	stubs, words := p.plan.HTTP, ""
	for _, use := range slices.Concat(alternatives...) {
		if !slices.ContainsFunc(stubs.Schemes, func(s Named[*model.Scheme]) bool { return s.Value == use.Scheme }) {
			stubs.Schemes = append(stubs.Schemes, Named[*model.Scheme]{p.scope.Fresh("scheme" + naming.Part(use.Name)), use.Scheme})
		}
		if len(words) < mostAdded {
			words += naming.Part(use.Name + " " + cmp.Or(use.Scopes...))
		}
	}
	name := p.scope.Fresh("security" + words)
	stubs.Securities = append(stubs.Securities, Named[[]model.Requirement]{name, alternatives})
	return name
}

// mayBeEmpty reports whether a body, which is nil for a file, is an object whose zero value can stand for no body.
func (p *planner) mayBeEmpty(body *Decl) bool {
	if body == nil || body.Ref.Nullable {
		return false
	}
	t := body.Ref.Type
	empty, err := model.ParseValue([]byte("{}"))
	return err == nil && t.Kinds == impl.Object && t.Form != Union && p.admits(t.shape, empty) &&
		!slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.Always() || f.RequiredIn == model.Received })
}

// streamFlag returns "stream" where an object, or each variant of one, has such a key for any boolean.
func streamFlag(object *Decl) string {
	const key = "stream"
	if object == nil {
		return ""
	}
	for _, t := range object.Ref.Type.views() {
		if f := t.field(key); f == nil || f.Ref.Type.Kinds != impl.Boolean || f.Ref.Type.HasOneValue() {
			return ""
		}
	}
	return key
}

// field returns that of a struct for a key, or nil.
func (t *Type) field(key string) *Field {
	if i := slices.IndexFunc(t.Fields, func(f *Field) bool { return f.Key == key && !f.Forbidden }); i >= 0 && t.Form == Struct {
		return t.Fields[i]
	}
	return nil
}
