package stubs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/names"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// resolveHTTP finds or makes a Decl for the parameters and each body of every operation.
func (p *resolver) resolveHTTP() {
	if p.Plan.HTTP == nil {
		return
	}
	declFor := p.stubDecls()
	for _, o := range p.Plan.HTTP.Operations {
		o.Tables = map[*model.Schema]*plan.Decl{}
		for _, s := range o.Schemas() {
			o.Tables[s] = declFor(s)
		}
		if o.Params, o.Result = o.Tables[o.Exchange.Params], o.Tables[o.ResultSchema]; o.Bodies != nil {
			o.Body = o.Tables[o.Bodies[0].Schema]
		}
	}
}

// findOperations chooses the bodies that the stubs use, before any schema has a type.
func (p *resolver) findOperations() {
	if !p.HTTPClient && !p.HTTPServer {
		return
	}
	stubs := new(plan.HTTP)
	if p.Doc.API != nil {
		stubs.Server = cmp.Or(p.Doc.API.Servers...)
		for _, source := range p.Doc.API.Operations {
			if source.HTTP != nil && source.HTTP.Served {
				stubs.Operations = append(stubs.Operations, &plan.Operation{Exchange: model.ExchangeOf(source), Doc: labelDoc(source.Label)})
			}
		}
	}
	if p.Plan.HTTP = stubs; stubs.Operations == nil {
		p.Problems.Addf(diag.Pos{File: p.Doc.File, Line: 1, Col: 1}, "-http needs an OpenAPI or Swagger document with operations, and a -select that names some of them")
	}
	p.BindFiles(stubs.Operations)
}

// nameOperations names the client, the server and their methods. The types that only one operation uses are named after it.
func (p *builder) nameOperations() {
	stubs := p.Plan.HTTP
	if stubs == nil {
		return
	}
	if p.HTTPClient {
		stubs.Client, stubs.NewClient = p.FixedName("", "Client"), p.FixedName("New", "Client")
	}
	if p.HTTPServer || p.Tools {
		stubs.Handler, stubs.Unimplemented = p.FixedName("", "Handler"), p.FixedName("", "Unimplemented")
	}
	if p.HTTPServer {
		stubs.NewServer = p.FixedName("New", "Server")
	}
	scope := naming.Scope{"With": true}
	for _, name := range vetMethods {
		scope[name] = true
	}
	var claims []naming.Claim
	for _, o := range stubs.Operations {
		c := labelClaim(model.Label{Name: o.Stem}, "Operation", &o.Name)
		c.Source, c.Choices = o.Label.Name, slices.Insert(c.Choices, 1, c.Choices[0]+"Operation")
		claims = append(claims, p.Overridable(c, methodPrefix, o.Endpoint.GoName, o.Pos))
	}
	scope.Settle(claims)
	slices.SortFunc(stubs.Operations, func(a, b *plan.Operation) int { return cmp.Compare(a.Name, b.Name) })
	beside := func(o *plan.Operation, suffix string) string {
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

// layOutHTTP names the variables of the stubs, and finds how each operation takes its body and asks for a stream.
func (p *builder) layOutHTTP() {
	stubs := p.Plan.HTTP
	if stubs == nil {
		return
	}
	if p.HTTPServer {
		p.warnOfSharedRoutes(stubs.Operations)
	}
	stubs.API = p.Scope.Fresh("httpAPI")
	securities := map[string]string{}
	for _, o := range stubs.Operations {
		o.Descriptor, o.OptionalBody = p.Scope.Fresh("operation"+o.Name), o.Bodies != nil && !o.BodyRequired && !p.mayBeEmpty(o.Body)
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

var pathVariable = regexp.MustCompile(`\{[^}]*\}`)

// warnOfSharedRoutes reports each operation whose requests a server gives to another, since their paths differ only in a fragment or in the names of variables.
func (p *builder) warnOfSharedRoutes(operations []*plan.Operation) {
	owners := map[string]*plan.Operation{}
	for _, withFragment := range []bool{false, true} {
		for _, o := range operations {
			path, _, hasFragment := strings.Cut(o.Path, "#")
			if hasFragment != withFragment {
				continue
			}
			route := o.Method + " " + pathVariable.ReplaceAllString(path, "{}")
			if owner := owners[route]; owner != nil {
				p.Plan.Warnings.Addf(o.Pos, "the server never calls %s, since its requests look like those of %s", o.Name, owner.Name)
			} else {
				owners[route] = o
			}
		}
	}
}

func (p *builder) addSecurity(alternatives []model.Requirement) string {
	stubs, words := p.Plan.HTTP, ""
	for _, use := range slices.Concat(alternatives...) {
		if !slices.ContainsFunc(stubs.Schemes, func(s plan.Named[*model.Scheme]) bool { return s.Value == use.Scheme }) {
			stubs.Schemes = append(stubs.Schemes, plan.Named[*model.Scheme]{Name: p.Scope.Fresh("scheme" + naming.Part(use.Name)), Value: use.Scheme})
		}
		if len(words) < names.MostAdded {
			words += naming.Part(use.Name + " " + cmp.Or(use.Scopes...))
		}
	}
	name := p.Scope.Fresh("security" + words)
	stubs.Securities = append(stubs.Securities, plan.Named[[]model.Requirement]{Name: name, Value: alternatives})
	return name
}

// mayBeEmpty reports whether a body, which is nil for a file, is an object whose zero value can stand for no body.
func (p *builder) mayBeEmpty(body *plan.Decl) bool {
	if body == nil || body.Ref.Nullable {
		return false
	}
	t := body.Ref.Type
	empty, err := model.ParseValue([]byte("{}"))
	return err == nil && t.Kinds == impl.Object && t.Form != plan.Union && p.Admits(t.Shape, empty) &&
		!slices.ContainsFunc(t.Fields, func(f *plan.Field) bool { return f.Always() || f.RequiredIn == model.Received })
}

// streamFlag returns "stream" where an object, or each variant of one, has such a key for any boolean.
func streamFlag(object *plan.Decl) string {
	const key = "stream"
	if object == nil {
		return ""
	}
	for _, t := range object.Ref.Type.Views() {
		if f := t.Field(key); f == nil || f.Ref.Type.Kinds != impl.Boolean || f.Ref.Type.HasOneValue() {
			return ""
		}
	}
	return key
}
