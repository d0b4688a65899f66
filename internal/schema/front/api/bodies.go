package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// A media is a body in one media type, as it is written.
type media struct {
	mediaType string
	// at is where the media type stands. The others may have no node.
	at, schema, itemSchema Site
	fields                 map[string]model.Serialization
}

// A body is a media that has been read.
type body struct {
	*model.Body
	// inline is set where the schema is more than a reference, repeated where an earlier
	// body has the same schema, and madeUp where the document gives none.
	inline, repeated, madeUp bool
}

// mediaOf returns the media of a request body or a response of an operation.
func (o *openAPIReader) mediaOf(holder, operation Site, isRequest bool) (all []media) {
	if o.isSwagger() {
		if schema := holder.get("schema"); schema.Node != nil && !isRequest {
			return o.swaggerMedia(operation, "produces", schema)
		}
		return nil
	}
	for mediaType, written := range o.object(holder.get("content")).entries() {
		at := o.object(written)
		m := media{mediaType, written, at.get("schema"), at.get("itemSchema"), map[string]model.Serialization{}}
		for name, field := range o.object(at.get("encoding")).members() {
			style := field.text("style")
			if style == "" && field.Node.Get("explode") != nil {
				style = "form"
			}
			m.fields[name] = model.Serialization{
				Style: style, Explode: field.flag("explode", style == "form" || style == "deepObject"),
				AllowReserved: field.flag("allowReserved", false), MediaType: field.text("contentType"),
			}
		}
		all = append(all, m)
	}
	return all
}

// isEmptyObject reports whether m can only be an object without keys.
func isEmptyObject(m media) bool {
	if m.schema.Node == nil || m.schema.text("type") != "object" || m.schema.flag("additionalProperties", true) {
		return false
	}
	return !slices.ContainsFunc(m.schema.Node.Members, func(keyword doc.Member) bool {
		return keyword.Key != "type" && (keyword.Key != "properties" || keyword.Value.Members != nil) && (keyword.Key != "additionalProperties" || keyword.Value.Kind != doc.Bool)
	})
}

func essence(mediaType string) string {
	text, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	return strings.TrimSpace(text)
}

var lineTypes = []string{"application/jsonl", "application/x-jsonl", "application/jsonlines", "application/x-jsonlines", "application/x-ndjson", "application/ndjson", "application/stream+json"}

// encodingOf says how a body is read.
func (o *openAPIReader) encodingOf(m media, isRequest bool) model.Encoding {
	schema, _ := o.follow(m.schema) // the loader reports a reference that fails
	isFile := schema.text("format") == "binary" || schema.text("type") == "file"
	isObject := schema.Node != nil && !isFile && (schema.text("type") == "object" || schema.text("type") == "") && len(schema.Node.Members) > 0
	switch kind := essence(m.mediaType); {
	case kind == "text/event-stream" && !isRequest:
		return model.Events
	case slices.Contains(lineTypes, kind) && !isRequest && (!isFile || m.itemSchema.Node != nil):
		return model.Lines
	case isFile || slices.Contains(lineTypes, kind):
	case strings.HasSuffix(kind, "cbor"):
		return model.CBOR
	case isJSON(kind), (kind == "*/*" || kind == "application/*") && m.schema.Node != nil:
		return model.JSON
	case kind == "application/x-www-form-urlencoded" && isObject && isRequest:
		return model.Form
	case kind == "multipart/form-data" && isObject && isRequest:
		return model.Multipart
	case kind == "text/plain" && !slices.Contains([]string{"object", "array"}, schema.text("type")) && schema.Node.Get("properties") == nil,
		strings.HasPrefix(kind, "text/") && kind != "text/*" && schema.text("type") == "string":
		return model.Text
	}
	return model.File
}

// rank orders the bodies of a request or a response, the preferred one first. A form that can carry a file comes before JSON, which cannot.
func (o *openAPIReader) rank(m media, e model.Encoding) int {
	switch {
	case e == model.Multipart && o.hasFileField(m.schema):
		return -2
	case essence(m.mediaType) == "application/json" && e == model.JSON:
		return -1
	}
	return 2*int(e) + strings.Count(m.mediaType[:min(len(m.mediaType), 1)], "*") + min(1, strings.Count(m.mediaType, "/*"))
}

func (o *openAPIReader) hasFileField(written Site) bool {
	schema, _ := o.follow(written)
	for _, field := range schema.get("properties").members() {
		for _, each := range slices.Concat([]Site{field}, field.get("anyOf").items(), field.get("oneOf").items()) {
			if each.Node.Get("items") != nil {
				each = each.get("items")
			}
			if each, _ = o.follow(each); each.text("format") == "binary" || each.text("type") == "file" || each.text("contentMediaType") != "" {
				return true
			}
		}
	}
	return false
}

// bodies reads the media of a request body or a response, the preferred one first.
func (o *openAPIReader) bodies(all []media, holder Site, isRequest bool) (bodies []body) {
	all = slices.DeleteFunc(all, func(m media) bool {
		e := o.encodingOf(m, isRequest)
		return !o.whole && (e > model.CBOR && !e.IsStream() || m.schema.Node == nil && m.itemSchema.Node == nil)
	})
	slices.SortStableFunc(all, func(a, b media) int {
		return cmp.Compare(o.rank(a, o.encodingOf(a, isRequest)), o.rank(b, o.encodingOf(b, isRequest)))
	})
	for _, m := range all {
		b := body{Body: &model.Body{Pos: m.at.Node.Pos, MediaType: m.mediaType, Encoding: o.encodingOf(m, isRequest), Fields: m.fields}}
		at := m.schema
		if b.Encoding.IsStream() {
			at, b.WholeEvents = o.itemOf(m, b.Encoding)
		}
		switch {
		case b.Encoding == model.File:
		case at.Node == nil:
			if b.Schema, b.madeUp = o.New(m.at), true; b.Encoding == model.Text || b.Encoding == model.Events {
				b.Schema.Kinds = stringKind
			}
			o.identities[b.Body] = fmt.Sprint(b.Schema.Kinds)
		default:
			o.load(&b, at, holder, bodies, len(all) > 1)
			o.Bodies[b.Schema] = map[bool]model.Direction{true: model.Received, false: model.Sent}[isRequest]
		}
		bodies = append(bodies, b)
	}
	return bodies
}

// load gives b the schema at a site, or that of an earlier body which has the same.
func (o *openAPIReader) load(b *body, at, holder Site, earlier []body, hasSiblings bool) {
	if target, err := o.follow(at); err == nil && o.OnlyRefers(at) {
		o.identities[b.Body] = target.File + "#" + target.Pointer
	} else if o.whole || hasSiblings {
		o.identities[b.Body] = string(at.Node.AppendJSON(nil))
	}
	for _, other := range earlier {
		if other.Schema != nil && o.identities[other.Body] == o.identities[b.Body] {
			b.Schema, b.repeated = other.Schema, true
			return
		}
	}
	b.Schema, b.inline = o.Schema(at, ""), !o.OnlyRefers(at)
	b.Schema.Description = holder.text("description")
}

// itemOf returns the schema of a stream's items, and whether that describes whole events and not only their data.
func (o *openAPIReader) itemOf(m media, e model.Encoding) (item Site, wholeEvents bool) {
	item = m.itemSchema
	if item.Node == nil {
		if item = m.schema; item.text("type") == "array" {
			item = item.get("items")
		}
	}
	target, _ := o.follow(item)
	switch data := target.get("properties").get("data"); {
	case target.text("format") == "binary", e == model.Lines && item.Node == m.schema.Node && target.text("type") == "string": // that describes the whole body
		return Site{}, false
	case e != model.Events || !o.isEvent(target, m.itemSchema.Node != nil, 0):
		return item, false
	case data.Node != nil && len(target.get("properties").Node.Members) == 1 && target.Node.Get("oneOf") == nil && target.Node.Get("anyOf") == nil:
		if content := data.get("contentSchema"); content.Node != nil {
			return content, false
		}
		return data, false
	}
	o.unwrapData(target, 0)
	return item, true
}

// eventDepth is how far the parts and alternatives of an event's schema are followed.
const eventDepth = 4

func (o *openAPIReader) partsOf(schema Site, depth int) (parts []Site) {
	for _, key := range []string{"oneOf", "anyOf", "allOf"} {
		for _, written := range schema.get(key).items() {
			if part, err := o.follow(written); err == nil && depth < eventDepth {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// isEvent reports whether a schema describes the fields of a server-sent event. Unless that is expected, it must have both "event" and "data".
func (o *openAPIReader) isEvent(schema Site, expected bool, depth int) bool {
	if properties := schema.Node.Get("properties"); properties != nil {
		return (expected || properties.Get("event") != nil && properties.Get("data") != nil) &&
			!slices.ContainsFunc(properties.Members, func(m doc.Member) bool { return !slices.Contains([]string{"event", "data", "id", "retry"}, m.Key) })
	}
	parts := o.partsOf(schema, depth)
	return parts != nil && !slices.ContainsFunc(parts, func(part Site) bool { return !o.isEvent(part, expected, depth+1) })
}

// unwrapData gives the data of events the schema of its content, in place of a string's. It reports whether any has such a schema.
func (o *openAPIReader) unwrapData(schema Site, depth int) (unwrapped bool) {
	for _, part := range o.partsOf(schema, depth) {
		unwrapped = o.unwrapData(part, depth+1) || unwrapped
	}
	properties := schema.Node.Get("properties")
	if content := properties.Get("data").Get("contentSchema"); content != nil {
		properties.Set("data", content)
		return true
	}
	if data := properties.Get("data"); unwrapped && data != nil {
		properties.Set("data", &doc.Node{Kind: doc.Object, Pos: data.Pos})
	}
	return unwrapped
}
