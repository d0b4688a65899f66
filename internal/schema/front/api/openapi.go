package api

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

var httpMethods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// An openAPIReader walks the operations of a document.
type openAPIReader struct {
	*reader
	// shared holds the request bodies and responses that are reached by reference. They are
	// named last, and after their own key, unless an operation has them inline.
	shared []sharedBody
	// open holds the path items on the way to the present one, which callbacks may refer back to.
	open []*doc.Node
	work int
}

type sharedBody struct {
	holder Site
	word   string
}

// A route is where the operations of a path item are served.
type route struct {
	// prefix stands before the method in an operation's name, and path after it.
	prefix, path string
	// stem names the types of an operation without an id.
	stem string
	// requests is the way that requests travel.
	requests model.Direction
}

// maxOperations bounds what callbacks that refer to each other multiply out to.
const maxOperations = 100_000

func (r *reader) openAPI() {
	o := &openAPIReader{reader: r}
	for path, item := range r.object(r.root.get("paths")).members() {
		if !strings.HasPrefix(path, "x-") {
			o.pathItem(item, route{path: path, stem: strings.ReplaceAll(path, "{", " by "), requests: model.Received})
		}
	}
	for _, key := range []string{"webhooks", "x-webhooks"} {
		for name, item := range r.object(r.root.get(key)).members() {
			o.pathItem(item, route{prefix: "webhook ", path: name, stem: name, requests: model.Sent})
		}
	}
	for _, at := range r.section("requestBodies").members() {
		o.shared = append(o.shared, sharedBody{r.object(at), "Request"})
	}
	for _, at := range r.section("responses").members() {
		o.shared = append(o.shared, sharedBody{r.object(at), "Response"})
	}
	for _, each := range o.shared {
		o.name(o.bodies(each.holder), suffixed(each.holder.key(), each.word), join(model.Stem(each.holder.File)))
	}
}

func (o *openAPIReader) pathItem(written Site, at route) {
	item := o.object(written)
	if slices.Contains(o.open, item.Node) || len(o.open) > maxHops {
		return
	}
	o.open = append(o.open, item.Node)
	for key, operation := range item.members() {
		if slices.Contains(httpMethods, key) {
			o.operation(key, o.object(operation), at)
		}
	}
	for method, operation := range o.object(item.get("additionalOperations")).members() {
		o.operation(method, o.object(operation), at)
	}
	o.open = o.open[:len(o.open)-1]
}

func (o *openAPIReader) operation(method string, site Site, at route) {
	if site.Node == nil || o.work > maxOperations {
		return
	}
	if o.work++; o.work > maxOperations {
		o.Problems.Addf(site.Node.Pos, "the document has more than the limit of %d operations", maxOperations)
	}
	op := &model.Operation{Label: site.label(at.prefix + strings.ToUpper(method) + " " + at.path)}
	o.Operations = append(o.Operations, op)
	place := join(method, at.stem)
	stem := cmp.Or(join(site.text("operationId")), place)

	request := o.object(site.get("requestBody"))
	bodies := o.bodies(request)
	for _, m := range o.add(op, bodies, "request", at.requests) {
		m.Optional, o.Requests = !request.Node.Get("required").IsTrue(), append(o.Requests, m.Schema)
	}
	if site.get("requestBody").isRef() {
		o.shared = append(o.shared, sharedBody{request, "Request"})
	} else {
		o.name(bodies, stem+"Request", place)
	}

	opposite := (model.Received | model.Sent) &^ at.requests
	o.responses(op, o.object(site.get("responses")), opposite, stem, place)
	for name, callback := range o.object(site.get("callbacks")).members() {
		for expression, item := range o.object(callback).members() {
			if !strings.HasPrefix(expression, "x-") {
				o.pathItem(item, route{op.Name + " callback " + name + " ", expression, join(stem, name), opposite})
			}
		}
	}
}

// responses names those that are written inline. They get their status where there are several,
// and where the only one is not what the operation gives on success.
func (o *openAPIReader) responses(op *model.Operation, table Site, direction model.Direction, stem, place string) {
	var (
		statuses []string
		inline   = map[string][]body{}
		count    int
	)
	for status, written := range table.members() {
		if strings.HasPrefix(status, "x-") {
			continue
		}
		response := o.object(written)
		bodies := o.bodies(response)
		for _, m := range o.add(op, bodies, "response "+status, direction) {
			o.Responses = append(o.Responses, m.Schema)
		}
		if count++; written.isRef() {
			o.shared = append(o.shared, sharedBody{response, "Response"})
		} else if slices.ContainsFunc(bodies, func(b body) bool { return b.inline }) {
			statuses, inline[status] = append(statuses, status), bodies
		}
	}
	for _, status := range statuses {
		if name := stem + "Response"; len(statuses) == 1 && (count == 1 || strings.HasPrefix(status, "2")) {
			o.name(inline[status], name, place)
		} else if status == "default" {
			o.name(inline[status], name+"Default", place)
		} else {
			o.name(inline[status], name+strings.ToUpper(status), place)
		}
	}
}

// A body is the schema of a request or a response in a media type.
type body struct {
	schema    *model.Schema
	mediaType string
	inline    bool
}

// bodies returns the different JSON schemas of a request body or a response, that of application/json first.
func (o *openAPIReader) bodies(holder Site) []body {
	var sites []Site
	for mediaType, written := range o.object(holder.get("content")).members() {
		media := o.object(written)
		schema := media.get("schema")
		switch wildcard := mediaType == "*/*" || mediaType == "application/*"; {
		case !isJSON(mediaType) && (!wildcard || schema.text("format") == "binary"):
			o.skip(written, mediaType)
		case schema.Node == nil:
		case mediaType == "application/json":
			sites = slices.Insert(sites, 0, written)
		default:
			sites = append(sites, written)
		}
	}
	var (
		bodies []body
		texts  [][]byte
	)
	for _, written := range sites {
		at := o.object(written).get("schema")
		if len(sites) > 1 {
			text := at.Node.AppendJSON(nil)
			if slices.ContainsFunc(texts, func(other []byte) bool { return bytes.Equal(text, other) }) {
				continue
			}
			texts = append(texts, text)
		}
		s := o.Schema(at, "")
		s.Description = holder.text("description")
		bodies = append(bodies, body{s, written.key(), !o.OnlyRefers(at)})
	}
	return bodies
}

func (o *openAPIReader) add(op *model.Operation, bodies []body, role string, direction model.Direction) []*model.Message {
	before := len(op.Messages)
	for i, b := range bodies {
		m := &model.Message{Pos: b.schema.Pos, Role: role, Direction: direction, Schema: b.schema}
		if i > 0 {
			m.Role += " " + b.mediaType
		}
		op.Messages = append(op.Messages, m)
	}
	return op.Messages[before:]
}

// name names the bodies that are written inline. place tells them from others of that name.
func (o *openAPIReader) name(bodies []body, name, place string) {
	for i, b := range bodies {
		name := name
		if i > 0 {
			name += join(strings.TrimPrefix(b.mediaType, "application/"))
		}
		if b.inline {
			o.names.wish(b.schema, name, name+"Body", place+name)
		}
	}
}
