// Package operation describes an HTTP operation of a document in the terms of the runtime.
// The generator writes such a description as Go source, and "protogen call" uses it at once.
package operation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl/reststubs"
)

// Server returns the operation's own URL, or "".
func Server(x *model.Exchange) string { return cmp.Or(x.Servers...) }

// Parameters returns the operation's parameters.
func Parameters(x *model.Exchange) (list []reststubs.Parameter) {
	for _, p := range x.Parameters {
		described := serialized(p.Name, p.Serialization)
		switch described.Required = p.Required; p.In {
		case "path":
			described.In = reststubs.Path
		case "header":
			described.In = reststubs.Header
		case "cookie":
			described.In = reststubs.Cookie
		case "querystring":
			described.In = reststubs.QueryString
		}
		if p.Key != p.Name {
			described.Key = p.Key
		}
		if p.Style == "simple" || p.Style == "form" {
			described.Style = ""
		}
		list = append(list, described)
	}
	return list
}

func serialized(name string, s model.Serialization) reststubs.Parameter {
	return reststubs.Parameter{Name: name, Style: s.Style, Explode: s.Explode, AllowReserved: s.AllowReserved, MediaType: s.MediaType}
}

var encodings = [...]reststubs.Encoding{
	model.JSON: reststubs.JSON, model.CBOR: reststubs.CBOR, model.Form: reststubs.Form, model.Multipart: reststubs.Multipart,
	model.Text: reststubs.Text, model.File: reststubs.File, model.Events: reststubs.Events, model.Lines: reststubs.Lines,
}

// Body returns the description of a body, without its table.
func Body(b *model.Body) reststubs.Body {
	described := reststubs.Body{Encoding: encodings[b.Encoding], MediaType: b.MediaType}
	if b.MediaType == "application/json" {
		described.MediaType = ""
	}
	if b.WholeEvents {
		described.Encoding = reststubs.WholeEvents
	}
	if b.Encoding == model.Form || b.Encoding == model.Multipart {
		for _, name := range slices.Sorted(maps.Keys(b.Fields)) {
			described.Fields = append(described.Fields, serialized(name, b.Fields[name]))
		}
	}
	return described
}
