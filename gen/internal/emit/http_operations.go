package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/schema/operation"
	"github.com/protogen/protogen/runtime/impl/reststubs"
)

// operationDecls declares the variables that describe the API to the runtime.
func operationDecls(h *plan.HTTP) (decls []jen.Code) {
	schemeNames := map[*model.Scheme]string{}
	for _, s := range h.Schemes {
		fields := withText(withText(withText(withText(nil, "Name", s.Value.Name), "Type", s.Value.Type), "In", s.Value.In), "Key", s.Value.Key)
		schemeNames[s.Value], decls = s.Name, append(decls, jen.Var().Id(s.Name).Op("=").Qual(restStubsPath, "Scheme").Values(fields...))
	}
	for _, s := range h.Securities {
		decls = append(decls, jen.Var().Id(s.Name).Op("=").Qual(restStubsPath, "Security").Add(compose(s.Value, func(all model.Requirement) jen.Code {
			return compose(all, func(use model.SchemeUse) jen.Code {
				fields := []jen.Code{keyed("Scheme", address(schemeNames[use.Scheme]))}
				if len(use.Scopes) > 0 {
					fields = append(fields, keyed("Scopes", stringList(use.Scopes)))
				}
				return jen.Values(fields...)
			})
		})))
	}
	if fields := withText(nil, "Server", h.Server); h.Client != "" {
		if h.Schemes != nil {
			fields = append(fields, keyed("Schemes", jen.Index().Op("*").Qual(restStubsPath, "Scheme").Add(compose(h.Schemes, func(s plan.Named[*model.Scheme]) jen.Code { return address(s.Name) }))))
		}
		decls = append(decls, jen.Var().Id(h.API).Op("=").Qual(restStubsPath, "API").Values(fields...))
	}
	for _, o := range h.Operations {
		decls = append(decls, jen.Var().Id(o.Descriptor).Op("=").Qual(restStubsPath, "Operation").Custom(lines("{", "}"), operationFields(o)...))
	}
	return decls
}

func operationFields(o *plan.Operation) []jen.Code {
	fields := []jen.Code{jen.List(withText(withText(withText(withText(nil, "ID", o.ID), "Method", o.Method), "Path", o.Path), "Server", operation.Server(o.Exchange))...)}
	if o.Security != "" {
		fields = append(fields, keyed("Security", jen.Id(o.Security)))
	}
	if o.Params != nil {
		fields = append(fields, keyed("Params", address(o.Params.Table)), keyed("Parameters", parameterList(operation.Parameters(o.Exchange))))
	}
	body := func(b *model.Body) (fields []jen.Code) {
		described := operation.Body(b)
		if name := encodingNames[described.Encoding]; name != "" {
			fields = append(fields, keyed("Encoding", jen.Qual(restStubsPath, name)))
		}
		if fields = withText(fields, "MediaType", described.MediaType); b.Schema != nil {
			fields = append(fields, keyed("Table", address(o.Tables[b.Schema].Table)))
		}
		if described.Fields != nil {
			fields = append(fields, keyed("Fields", parameterList(described.Fields)))
		}
		return fields
	}
	answer := func(a model.Answer) jen.Code {
		fields := []jen.Code{keyed("Status", jen.Lit(a.Code()))}
		if a.Body != nil {
			fields = append(fields, keyed("Body", jen.Qual(restStubsPath, "Body").Values(body(a.Body)...)))
		}
		return jen.Values(fields...)
	}
	if o.Bodies != nil {
		fields = append(fields, keyed("Bodies", jen.Index().Qual(restStubsPath, "Body").Add(compose(o.Bodies, func(b *model.Body) jen.Code { return jen.Values(body(b)...) }))))
	}
	fields = withFlag(withFlag(withFlag(fields, "BodyRequired", o.BodyRequired && o.Bodies != nil), "OptionalBody", o.OptionalBody), "OptionalResult", o.OptionalResult)
	for i, answers := range [][]model.Answer{o.Successes, o.Failures} {
		if answers != nil {
			fields = append(fields, keyed([]string{"Successes", "Failures"}[i], jen.Index().Qual(restStubsPath, "Response").Add(compose(answers, answer))))
		}
	}
	if o.Endpoint.Result != nil && o.Result != nil {
		fields = append(fields, keyed("Union", address(o.Result.Table)))
	}
	if o.Stream != nil {
		fields = append(fields, keyed("Stream", jen.Op("&").Qual(restStubsPath, "Response").Add(answer(*o.Stream))))
	}
	if fields = withText(withText(fields, "StreamKey", o.StreamKey), "StreamParam", o.StreamParam); o.AllName != "" {
		p := o.Paging
		paging := withFlag(withText(withText(withFlag(withText(nil, "Items", p.Items), "Link", p.Link), "Next", p.Next), "Param", p.Param), "InBody", p.InBody)
		paging = withText(withText(withText(withText(withText(paging, "Cursor", p.Cursor), "CursorHeader", p.CursorHeader), "ItemCursor", p.ItemCursor), "Count", p.Count), "More", p.More)
		fields = append(fields, keyed("Paging", jen.Op("&").Qual(restStubsPath, "Paging").Values(withFlag(paging, "FromZero", p.FromZero)...)))
	}
	return fields
}

// encodingNames and placeNames hold the constants that are not the zero value.
var (
	encodingNames = map[reststubs.Encoding]string{
		reststubs.CBOR: "CBOR", reststubs.Form: "Form", reststubs.Multipart: "Multipart", reststubs.Text: "Text", reststubs.File: "File",
		reststubs.Events: "Events", reststubs.WholeEvents: "WholeEvents", reststubs.Lines: "Lines",
	}
	placeNames = map[string]string{"path": "Path", "header": "Header", "cookie": "Cookie", "querystring": "QueryString"}
)

func parameterList(list []reststubs.Parameter) jen.Code {
	return jen.Index().Qual(restStubsPath, "Parameter").Add(compose(list, func(p reststubs.Parameter) jen.Code {
		fields := withText([]jen.Code{keyed("Name", message(p.Name))}, "Key", p.Key)
		if name := placeNames[p.In.String()]; name != "" {
			fields = append(fields, keyed("In", jen.Qual(restStubsPath, name)))
		}
		fields = withFlag(withFlag(withFlag(withText(fields, "Style", p.Style), "Explode", p.Explode), "AllowReserved", p.AllowReserved), "Required", p.Required)
		return jen.Values(withText(fields, "MediaType", p.MediaType)...)
	}))
}
