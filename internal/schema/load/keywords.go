package load

import (
	"maps"
	"slices"
	"sync"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
)

// holding says where a keyword's value has schemas.
type holding uint8

const (
	noSchema  holding = iota
	schemas           // one, or an array of them
	schemaMap         // the values of an object
	definitions
)

type keyword struct {
	holds holding
	// annotation is set on a keyword that constrains nothing.
	annotation bool
	// read stores the keyword in r's schema. It is nil where the index or finish deals with it.
	read func(r *reader, value *doc.Node)
}

// keywords holds every keyword of every supported draft. One that a document's own draft
// lacks is enforced all the same, since that is what its author meant.
var keywords map[string]keyword

func init() {
	keywords = map[string]keyword{
		"$schema":     {annotation: true, read: (*reader).dialect},
		"$defs":       {annotation: true, holds: definitions, read: func(r *reader, v *doc.Node) { r.notes(v, doc.Object) }},
		"definitions": {annotation: true, holds: definitions, read: func(r *reader, v *doc.Node) { r.notes(v, doc.Object) }},
		"title":       {annotation: true, read: func(r *reader, v *doc.Node) { r.s.Title = r.note(v) }},
		"description": {annotation: true, read: func(r *reader, v *doc.Node) { r.s.Description = r.note(v) }},
		"deprecated":  {annotation: true, read: (*reader).deprecated},
		"default":     {annotation: true, read: func(r *reader, v *doc.Node) { r.s.Default = v }},
		"examples":    {annotation: true, read: (*reader).examples},
		"format":      {annotation: true, read: func(r *reader, v *doc.Node) { r.s.Format = r.note(v) }},

		"x-go-name":       {annotation: true, read: func(r *reader, v *doc.Node) { r.s.GoName = r.goName(v) }},
		"x-go-type-name":  {annotation: true, read: func(r *reader, v *doc.Node) { r.s.GoTypeName = r.goName(v) }},
		"x-enum-varnames": {annotation: true, read: (*reader).enumNames},

		"$ref":     {read: (*reader).ref},
		"type":     {read: (*reader).kinds},
		"nullable": {read: func(r *reader, v *doc.Node) { r.boolean(v) }},
		"enum":     {read: func(r *reader, v *doc.Node) { r.enum(r.array(v)) }},
		"const":    {read: func(r *reader, v *doc.Node) { r.enum([]*doc.Node{v}); r.s.Const = true }},

		"minimum":          {read: func(r *reader, v *doc.Node) { r.bound(v, "exclusiveMinimum", &r.s.Minimum, &r.s.ExclusiveMinimum) }},
		"maximum":          {read: func(r *reader, v *doc.Node) { r.bound(v, "exclusiveMaximum", &r.s.Maximum, &r.s.ExclusiveMaximum) }},
		"exclusiveMinimum": {read: func(r *reader, v *doc.Node) { r.exclusive(v, "minimum", &r.s.ExclusiveMinimum) }},
		"exclusiveMaximum": {read: func(r *reader, v *doc.Node) { r.exclusive(v, "maximum", &r.s.ExclusiveMaximum) }},
		"multipleOf":       {read: (*reader).multipleOf},

		"minLength": {read: func(r *reader, v *doc.Node) { r.s.MinLength = r.count(v) }},
		"maxLength": {read: func(r *reader, v *doc.Node) { r.s.MaxLength = new(r.count(v)) }},
		"pattern":   {read: func(r *reader, v *doc.Node) { r.s.Pattern = r.pattern(r.text(v), v.Pos) }},

		"prefixItems":     {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.PrefixItems = r.list(v) }},
		"items":           {holds: schemas, read: (*reader).items},
		"additionalItems": {holds: schemas, read: (*reader).additionalItems},
		"minItems":        {read: func(r *reader, v *doc.Node) { r.s.MinItems = r.count(v) }},
		"maxItems":        {read: func(r *reader, v *doc.Node) { r.s.MaxItems = new(r.count(v)) }},
		"uniqueItems":     {read: func(r *reader, v *doc.Node) { r.s.UniqueItems = r.boolean(v) }},
		"contains":        {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.Contains = r.schema(v) }},
		"minContains":     {read: func(r *reader, v *doc.Node) { r.s.MinContains = r.count(v) }},
		"maxContains":     {read: func(r *reader, v *doc.Node) { r.s.MaxContains = new(r.count(v)) }},

		"properties":           {holds: schemaMap, read: (*reader).properties},
		"patternProperties":    {holds: schemaMap, read: (*reader).patternProperties},
		"additionalProperties": {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.AdditionalProperties = r.schema(v) }},
		"propertyNames":        {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.PropertyNames = r.schema(v) }},
		"required":             {read: func(r *reader, v *doc.Node) { r.s.Required = r.keys(v) }},
		"minProperties":        {read: func(r *reader, v *doc.Node) { r.s.MinProperties = r.count(v) }},
		"maxProperties":        {read: func(r *reader, v *doc.Node) { r.s.MaxProperties = new(r.count(v)) }},
		"dependentRequired":    {read: (*reader).dependents},
		"dependentSchemas":     {holds: schemaMap, read: (*reader).dependents},
		"dependencies":         {holds: schemaMap, read: (*reader).dependents},

		"allOf": {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.AllOf = r.alternatives(v) }},
		"anyOf": {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.AnyOf = r.alternatives(v) }},
		"oneOf": {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.OneOf = r.alternatives(v) }},
		"not":   {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.Not = r.schema(v) }},
		"if":    {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.If = r.schema(v) }},
		"then":  {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.Then = r.schema(v) }},
		"else":  {holds: schemas, read: func(r *reader, v *doc.Node) { r.s.Else = r.schema(v) }},

		"unevaluatedProperties": {holds: schemas, read: func(r *reader, v *doc.Node) { r.Pending(r.s).UnevaluatedProperties = r.schema(v) }},
		"unevaluatedItems":      {holds: schemas, read: (*reader).unevaluatedItems},
		"$dynamicRef":           {},
		"$recursiveRef":         {},

		"contentSchema": {annotation: true, holds: schemas, read: (*reader).keep},

		"readOnly":  {annotation: true, read: (*reader).keepFlag},
		"writeOnly": {annotation: true, read: (*reader).keepFlag},
	}
	for _, name := range []string{"$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary"} {
		keywords[name] = keyword{annotation: true}
	}
	for _, name := range []string{
		"$comment", "contentEncoding", "contentMediaType", "discriminator", "example", "externalDocs", "markdownDescription", "_enum", "enumDescriptions",
	} {
		keywords[name] = keyword{annotation: true, read: (*reader).keep}
	}
}

var keywordNames = sync.OnceValue(func() []string { return slices.Collect(maps.Keys(keywords)) })

func suggestKeyword(typo string) string { return diag.Suggest(typo, keywordNames()) }
