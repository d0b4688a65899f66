package api

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// This file has the forms in which Swagger 2.0 differs from OpenAPI 3.

// swaggerMedia returns a schema in each media type that an operation consumes or produces.
func (o *openAPIReader) swaggerMedia(operation Site, key string, schema Site) (all []media) {
	listed := operation.get(key)
	if listed.Node == nil {
		listed = o.root.get(key)
	}
	types := listed.texts()
	if types == nil {
		types = []string{"application/json"}
	}
	for _, mediaType := range types {
		if schema.text("type") == "file" && isJSON(mediaType) {
			mediaType = "application/octet-stream"
		}
		all = append(all, media{mediaType: mediaType, at: schema, schema: schema})
	}
	return all
}

// swaggerRequest returns the body that an operation's parameters make: the one that is "in" the body, or a form of those in formData.
func (o *openAPIReader) swaggerRequest(operation Site, parameters []Site) (holder Site, all []media, required bool) {
	pos := operation.Node.Pos
	properties, names := &doc.Node{Kind: doc.Object, Pos: pos}, &doc.Node{Kind: doc.Array, Pos: pos}
	fields, hasFile := map[string]model.Serialization{}, false
	for _, p := range parameters {
		switch name := p.text("name"); p.text("in") {
		case "body":
			if p.get("schema").Node != nil {
				return p, o.swaggerMedia(operation, "consumes", p.get("schema")), p.flag("required", false)
			}
		case "formData":
			field := swaggerSchema(p).Node
			field.Set("description", &doc.Node{Kind: doc.String, Pos: p.Node.Pos, Text: p.text("description")})
			if properties.Set(name, field); p.flag("required", false) {
				names.Items = append(names.Items, p.Node.Get("name"))
			}
			if hasFile = hasFile || p.text("type") == "file"; p.text("type") == "array" {
				fields[name] = swaggerSerialization(p, "form")
			}
		}
	}
	if properties.Members == nil {
		return Site{}, nil, false
	}
	form := operation.child("parameters", &doc.Node{Kind: doc.Object, Pos: pos})
	form.Node.Set("type", &doc.Node{Kind: doc.String, Pos: pos, Text: "object"})
	form.Node.Set("properties", properties)
	form.Node.Set("required", names)
	for _, m := range o.swaggerMedia(operation, "consumes", form) {
		if kind := essence(m.mediaType); kind == "multipart/form-data" || (kind == "application/x-www-form-urlencoded" && !hasFile) {
			m.fields = fields
			all = append(all, m)
		}
	}
	if all == nil {
		all = []media{{map[bool]string{true: "multipart/form-data", false: "application/x-www-form-urlencoded"}[hasFile], form, form, Site{}, fields}}
	}
	return Site{}, all, names.Items != nil
}

// parameterKeys holds the keys of a parameter that are no part of its schema.
var parameterKeys = []string{"name", "in", "description", "required", "allowEmptyValue", "collectionFormat", "deprecated", "x-go-name"}

// swaggerSchema returns the schema that a parameter or a header has among its own keys.
func swaggerSchema(parameter Site) Site {
	schema := &doc.Node{Kind: doc.Object, Pos: parameter.Node.Pos}
	for key, member := range parameter.members() {
		if key == "items" && member.Node.Kind == doc.Object {
			schema.Set(key, swaggerSchema(member).Node)
		} else if !slices.Contains(parameterKeys, key) {
			schema.Set(key, member.Node)
		}
	}
	return Site{schema, parameter.File, parameter.Pointer}
}

var collectionStyles = map[string]string{"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}

// swaggerSerialization reads collectionFormat. style is the one that has commas where the parameter is.
func swaggerSerialization(parameter Site, style string) model.Serialization {
	format := parameter.text("collectionFormat")
	if other := collectionStyles[format]; other != "" {
		style = other
	}
	return model.Serialization{Style: style, Explode: format == "multi" || (parameter.text("type") != "array" && style == "form")}
}
