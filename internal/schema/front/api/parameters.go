package api

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

const stringKind = impl.String

// parameterSites returns an operation's parameters: those of its path item that it does not override, and then its own.
func (o *openAPIReader) parameterSites(op foundOperation) (sites []Site) {
	if !o.whole && !o.isSwagger() {
		return nil
	}
	for _, holder := range slices.Backward(append([]Site{op.site}, op.items...)) {
		for _, written := range o.list(holder.get("parameters")) {
			at := o.object(written)
			if at.Node == nil {
				continue
			}
			same := func(other Site) bool {
				name, otherName := at.text("name"), other.text("name")
				return other.text("in") == at.text("in") && (name == otherName || at.text("in") == "body" || at.text("in") == "header" && strings.EqualFold(name, otherName))
			}
			if i := slices.IndexFunc(sites, same); i >= 0 {
				sites[i] = at
			} else {
				sites = append(sites, at)
			}
		}
	}
	return sites
}

var (
	defaultStyles = map[string]string{"path": "simple", "header": "simple", "query": "form", "cookie": "form", "querystring": "form"}
	pathVariable  = regexp.MustCompile(`\{([^{}]*)\}`)
	// ownHeaders holds those that follow from the bodies and the security, for which OpenAPI says to ignore a parameter.
	ownHeaders = []string{"accept", "content-type", "authorization", "content-length", "host", "transfer-encoding"}
)

// readParameters gives an operation its parameters, and an object that holds them all.
func (o *openAPIReader) readParameters(op foundOperation, sites []Site) {
	e := op.HTTP
	var variables []string
	for _, match := range pathVariable.FindAllStringSubmatch(e.Path, -1) {
		if e.Served && !slices.Contains(variables, match[1]) {
			variables = append(variables, match[1])
		}
	}
	for _, at := range sites {
		name, in := at.text("name"), at.text("in")
		switch {
		case in == "body" || in == "formData":
		case in == "header" && slices.Contains(ownHeaders, strings.ToLower(name)) && (len(e.Security) > 0 || !strings.EqualFold(name, "authorization")):
		case name == "" || defaultStyles[in] == "":
			o.Warnings.Addf(at.Node.Pos, `a parameter needs a "name", and an "in" that is path, query, header or cookie; this one is ignored`)
		case in == "path" && !slices.Contains(variables, name):
			if e.Served {
				o.Warnings.Addf(at.Node.Pos, "the path %s has no {%s}, so that parameter is ignored", e.Path, name)
			}
		default:
			e.Parameters = append(e.Parameters, o.parameter(name, in, at))
		}
	}
	for _, name := range variables {
		if !slices.ContainsFunc(e.Parameters, func(p *model.Parameter) bool { return p.In == "path" && p.Name == name }) {
			p := &model.Parameter{Label: model.Label{Pos: op.Pos, Name: name}, In: "path", Required: true, Schema: o.New(op.site)}
			p.Style, p.Schema.Kinds, e.Parameters = "simple", stringKind, append(e.Parameters, p)
		}
	}
	if e.Parameters == nil {
		return
	}
	e.Params = o.New(op.site)
	e.Params.Pointer += "/parameters"
	e.Params.Kinds, e.Params.AdditionalProperties = impl.Object, o.New(op.site)
	e.Params.AdditionalProperties.Kinds, e.Params.Description = 0, "The parameters of "+op.Name+"."
	for _, p := range e.Parameters {
		// Of two with one name, that of the path keeps it, and then that of the query.
		if p.Key = p.Name; slices.ContainsFunc(e.Parameters, func(other *model.Parameter) bool {
			order := func(p *model.Parameter) int {
				return slices.Index([]string{"path", "query", "querystring", "header", "cookie"}, p.In)
			}
			return Fold(other.Name) == Fold(p.Name) && order(other) < order(p)
		}) {
			p.Key += " " + p.In
		}
		if e.Params.Properties = append(e.Params.Properties, model.Property{Key: p.Key, Schema: p.Schema}); p.Required {
			e.Params.Required = append(e.Params.Required, p.Key)
		}
	}
	if o.Requests = append(o.Requests, e.Params); e.Served {
		o.wish(op.Operation, e.Params, e.Stem+"Params", e.Stem+"HTTPParams", op.place+e.Stem+"Params")
	}
}

func (o *openAPIReader) parameter(name, in string, at Site) *model.Parameter {
	p := &model.Parameter{Label: at.label(name), In: in, Required: in == "path" || at.flag("required", false)}
	p.Style = cmp.Or(at.text("style"), defaultStyles[in])
	p.Explode, p.AllowReserved = at.flag("explode", p.Style == "form" || p.Style == "cookie" || p.Style == "deepObject"), at.flag("allowReserved", false)
	schema := at.get("schema")
	for mediaType, content := range o.object(at.get("content")).members() {
		if schema = o.object(content).get("schema"); isJSON(mediaType) {
			p.MediaType = mediaType
		}
	}
	if o.isSwagger() && schema.Node == nil {
		schema, p.Serialization = swaggerSchema(at), swaggerSerialization(at, p.Style)
	}
	if schema.Node == nil {
		p.Schema = o.New(at)
		p.Schema.Kinds = stringKind
	} else {
		p.Schema = o.Schema(schema, "")
	}
	p.Schema.Description, p.Schema.Deprecated = p.Description, p.Deprecated
	if chosen := at.text("x-go-name"); model.IsGoName(chosen) {
		p.Schema.GoName = chosen
	}
	return p
}

// headers returns those of a response.
func (o *openAPIReader) headers(response Site) (headers []*model.Parameter) {
	if !o.whole {
		return nil
	}
	for name, written := range o.object(response.get("headers")).members() {
		if at := o.object(written); at.Node != nil && !strings.EqualFold(name, "content-type") {
			headers = append(headers, o.parameter(name, "header", at))
		}
	}
	return headers
}
