package bundle

import (
	"net/url"
	"strings"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A writer turns the schemas of a catalog into nodes. Keywords have one spelling and one order.
type writer struct {
	*catalog.Catalog
	// kept holds the keywords that are written.
	kept model.Keywords
	// places finds the root and the named schemas by their file and pointer.
	places map[place]*model.Schema
	// inlined is set for the schemas of an inliner, which need no catalog. Only a $ref is then written as a reference, and "true" as {}.
	inlined bool
}

// reference returns the $ref for the root or a named schema.
func (w writer) reference(p *model.Schema) string {
	if w.inlined {
		return "#/$defs/" + p.Name
	}
	if p == w.Root {
		return "#"
	}
	return "#/$defs/" + url.PathEscape(model.Token(w.Name(p)))
}

func (w writer) use(p *model.Schema) *doc.Node {
	switch {
	case p == nil:
		return nil
	case w.inlined && p.Name != "":
		return object(doc.Member{Key: "$ref", Value: text(w.reference(p))})
	case w.inlined || w.Name(p) == "":
		return w.body(p)
	}
	return object(doc.Member{Key: "$ref", Value: text(w.reference(p))})
}

func (w writer) body(p *model.Schema) *doc.Node {
	if p.Kinds == 0 {
		return verbatim("false")
	}
	o := object()
	if w.keywords(o, p); o.Members == nil && !w.inlined {
		return verbatim("true")
	}
	return o
}

// TypeNames returns the words of "type" for kinds.
func TypeNames(kinds impl.Kind) []string {
	var names []string
	for i, kind := range []impl.Kind{impl.Object, impl.Array, impl.String, impl.Number, impl.Integer, impl.Boolean, impl.Null} {
		if kinds&kind == kind {
			names, kinds = append(names, strings.Fields("object array string number integer boolean null")[i]), kinds&^kind
		}
	}
	return names
}

func (w writer) keywords(o *doc.Node, p *model.Schema) {
	p = p.Without(model.AllKeywords &^ w.kept)
	defer w.annotations(o, p)
	setFilled(o, "title", text(p.Title))
	setFilled(o, "description", text(p.Description))
	setFilled(o, "x-go-name", text(p.GoName))
	setFilled(o, "x-go-type-name", text(p.GoTypeName))
	if p.Deprecated {
		set(o, "deprecated", verbatim("true"))
	}
	if p.Kinds == 0 || (p.Enum != nil && len(p.Enum) == 0) {
		set(o, "not", verbatim("true"))
		return
	}
	if p.Ref != nil {
		set(o, "$ref", text(w.reference(p.Ref)))
	}
	if names := TypeNames(p.Kinds); len(names) == 1 {
		set(o, "type", text(names[0]))
	} else if p.Kinds != impl.AnyKind {
		set(o, "type", array(names, text))
	}
	if values := array(p.Enum, func(v wire.Value) *doc.Node { return verbatim(v.String()) }); p.Const && len(p.Enum) == 1 {
		set(o, "const", values.Items[0])
	} else {
		setFilled(o, "enum", values)
	}
	if p.EnumNames != nil {
		set(o, "x-enum-varnames", array(p.Enum, func(v wire.Value) *doc.Node { return text(p.EnumNames[v]) }))
	}
	for _, f := range Facts(p) {
		set(o, f.Keyword, verbatim(f.Value))
	}
	setFilled(o, "prefixItems", array(p.PrefixItems, w.use))
	set(o, "items", w.use(p.Items))
	set(o, "contains", w.use(p.Contains))
	repeated := w.objectKeywords(o, p)
	setFilled(o, "allOf", &doc.Node{Kind: doc.Array, Items: append(array(p.AllOf, w.use).Items, repeated...)})
	setFilled(o, "anyOf", array(p.AnyOf, w.use))
	setFilled(o, "oneOf", array(p.OneOf, w.use))
	set(o, "not", w.use(p.Not))
	set(o, "if", w.use(p.If))
	set(o, "then", w.use(p.Then))
	set(o, "else", w.use(p.Else))
	set(o, "examples", p.Examples)
}

// objectKeywords returns, as schemas of their own, the dependents whose key is taken already.
func (w writer) objectKeywords(o *doc.Node, p *model.Schema) (repeated []*doc.Node) {
	properties, patterns, keys, schemas := object(), object(), object(), object()
	for _, property := range p.Properties {
		if w.inlined && property.Schema.Kinds == 0 { // MCP's clients want an object here
			set(properties, property.Key, verbatim(`{"not":{}}`))
		} else {
			set(properties, property.Key, w.use(property.Schema))
		}
	}
	for _, each := range p.PatternProperties {
		set(patterns, each.Pattern.Source, w.use(each.Schema))
	}
	for _, d := range p.Dependents {
		switch schema := w.use(d.Schema); {
		case len(schema.Members) == 1 && schema.Get("required") != nil && keys.Get(d.Key) == nil:
			set(keys, d.Key, schema.Get("required"))
		case schemas.Get(d.Key) == nil:
			set(schemas, d.Key, schema)
		default:
			repeated = append(repeated, object(doc.Member{Key: "dependentSchemas", Value: object(doc.Member{Key: d.Key, Value: schema})}))
		}
	}
	setFilled(o, "properties", properties)
	setFilled(o, "required", array(p.Required, text))
	setFilled(o, "patternProperties", patterns)
	set(o, "additionalProperties", w.use(p.AdditionalProperties))
	set(o, "propertyNames", w.use(p.PropertyNames))
	setFilled(o, "dependentRequired", keys)
	setFilled(o, "dependentSchemas", schemas)
	return repeated
}
