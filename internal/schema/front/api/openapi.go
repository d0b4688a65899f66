package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

var httpMethods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// An openAPIReader walks the operations of an OpenAPI or Swagger document.
type openAPIReader struct {
	*reader
	schemes map[string]*model.Scheme
	found   []foundOperation
	// shared holds the request bodies and responses that are reached by reference. They are
	// named last, and after their own key, unless an operation has them inline.
	shared []sharedBody
	// identities holds, for each body with a schema, a text that is the same for the bodies of one type.
	identities map[*model.Body]string
	// open holds the path items on the way to the present one, which callbacks may refer back to.
	open []*doc.Node
}

type sharedBody struct {
	key, file, word string
	bodies          []body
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

// A foundOperation is one whose bodies and parameters are still to be read.
type foundOperation struct {
	*model.Operation
	site Site
	// items holds its path item, and then those that this refers to.
	items    []Site
	requests model.Direction
	// place is its verb and path as a name.
	place string
}

// maxOperations bounds what callbacks that refer to each other multiply out to.
const maxOperations = 100_000

func (r *reader) openAPI() {
	o := &openAPIReader{reader: r, identities: map[*model.Body]string{}}
	r.Bodies, r.Owned = map[*model.Schema]model.Direction{}, map[*model.Operation][]*model.Schema{}
	o.schemes, r.Servers = o.securitySchemes(), o.servers(r.root)
	for path, item := range r.object(r.root.get("paths")).entries() {
		o.pathItem(item, route{path: path, stem: strings.ReplaceAll(path, "{", " by "), requests: model.Received})
	}
	for _, key := range []string{"webhooks", "x-webhooks"} {
		for name, item := range r.object(r.root.get(key)).entries() {
			o.pathItem(item, route{prefix: "webhook ", path: name, stem: name, requests: model.Sent})
		}
	}
	o.settleStems()
	for _, op := range o.found {
		o.readOperation(op)
	}
	for _, section := range [][2]string{{"requestBodies", "Request"}, {"responses", "Response"}} {
		for _, written := range r.section(section[0]).entries() {
			at := r.object(written)
			o.share(at, section[1], o.bodies(o.mediaOf(at, r.root, section[1] == "Request"), at, section[1] == "Request"))
		}
	}
	for _, each := range o.shared {
		o.name(nil, each.bodies, suffixed(each.key, each.word), join(model.Stem(each.file)))
	}
}

func (o *openAPIReader) share(holder Site, word string, bodies []body) {
	o.shared = append(o.shared, sharedBody{holder.key(), holder.File, word, bodies})
}

// pathItem finds the operations of a path item. Its own come before those of the one that it refers to.
func (o *openAPIReader) pathItem(written Site, at route) {
	last := o.object(written)
	if slices.Contains(o.open, last.Node) || len(o.open) > maxHops || last.Node == nil {
		return
	}
	items := []Site{written}
	for item := written; item.isRef(); items = append(items, item) {
		item, _ = o.Resolve(item.text("$ref"), item) // object has followed the chain
	}
	o.open = append(o.open, last.Node)
	seen := map[string]bool{}
	add := func(method string, operation Site) {
		if method = strings.ToUpper(method); !seen[method] {
			seen[method] = true
			o.find(method, o.object(operation), items, at)
		}
	}
	for _, item := range items {
		for key, operation := range item.members() {
			if slices.Contains(httpMethods, strings.ToLower(key)) {
				add(key, operation)
			}
		}
		for method, operation := range o.object(item.get("additionalOperations")).entries() {
			add(method, operation)
		}
	}
	o.open = o.open[:len(o.open)-1]
}

func (o *openAPIReader) find(method string, site Site, items []Site, at route) {
	if site.Node == nil || len(o.found) > maxOperations {
		return
	}
	if len(o.found) == maxOperations {
		o.Problems.Addf(site.Node.Pos, "the document has more than the limit of %d operations", maxOperations)
	}
	place := join(strings.ToLower(method), at.stem)
	e := &model.Endpoint{
		ID: site.text("operationId"), Method: method, Path: at.path, Stem: cmp.Or(join(site.text("operationId")), place), GoName: site.text("x-go-name"),
		Tags: site.get("tags").texts(), Served: at.prefix == "", FromHost: at.requests == model.Sent, Security: o.security(site),
		Pagination: site.Node.Get("x-pagination"), Pageable: site.Node.Get("x-ms-pageable"),
	}
	for _, holder := range append([]Site{site}, items...) {
		if e.Servers == nil && !o.isSwagger() {
			e.Servers = o.servers(holder)
		}
	}
	op := &model.Operation{Label: site.label(at.prefix + method + " " + at.path), HTTP: e}
	o.Operations, o.found = append(o.Operations, op), append(o.found, foundOperation{op, site, items, at.requests, place})
	for name, callback := range o.object(site.get("callbacks")).entries() {
		for expression, item := range o.object(callback).entries() {
			o.pathItem(item, route{op.Name + " callback " + name + " ", expression, join(e.Stem, name), opposite(at.requests)})
		}
	}
}

func opposite(d model.Direction) model.Direction { return (model.Received | model.Sent) &^ d }

// settleStems puts the verb and path before an id that several operations have.
func (o *openAPIReader) settleStems() {
	users := map[string]int{}
	for _, op := range o.found {
		users[Fold(op.HTTP.Stem)]++
	}
	for _, op := range o.found {
		if e := op.HTTP; users[Fold(e.Stem)] > 1 && e.Stem != op.place {
			e.Stem = op.place + e.Stem
		}
	}
}

func (o *openAPIReader) readOperation(op foundOperation) {
	e, parameters := op.HTTP, o.parameterSites(op)
	request := o.object(op.site.get("requestBody"))
	media, required := o.mediaOf(request, op.site, true), request.flag("required", false)
	if o.isSwagger() {
		request, media, required = o.swaggerRequest(op.site, parameters)
	}
	if o.whole && !required { // Stripe gives every operation a body, though it can hold nothing
		media = slices.DeleteFunc(media, isEmptyObject)
	}
	bodies := o.bodies(media, request, true)
	for _, m := range o.addMessages(op, bodies, "request", op.requests) {
		m.Optional = !required
	}
	for _, b := range bodies {
		e.Bodies, e.BodyRequired, o.Requests = append(e.Bodies, b.Body), required, append(o.Requests, b.Schema)
	}
	if op.site.get("requestBody").isRef() {
		o.share(request, "Request", bodies)
	} else {
		o.name(op.Operation, bodies, e.Stem+"Request", op.place)
	}
	if o.whole {
		o.readParameters(op, parameters)
	}
	o.responses(op)
}

// responses reads an operation's responses, and names those that are written inline. They get their status
// where there are several, and where the only one is not what the operation gives on success.
func (o *openAPIReader) responses(op foundOperation) {
	var (
		e        = op.HTTP
		statuses []string
		inline   = map[string][]body{}
	)
	for status, written := range o.object(op.site.get("responses")).entries() {
		at := o.object(written)
		if at.Node == nil {
			continue
		}
		bodies := o.bodies(o.mediaOf(at, op.site, false), at, false)
		o.addMessages(op, bodies, "response "+status, opposite(op.requests))
		response := &model.Response{Label: at.label(status), Success: strings.HasPrefix(status, "2"), Headers: o.headers(at)}
		for _, b := range bodies {
			response.Bodies, o.Responses = append(response.Bodies, b.Body), append(o.Responses, b.Schema)
		}
		if e.Responses = append(e.Responses, response); written.isRef() {
			o.share(at, "Response", bodies)
		} else if slices.ContainsFunc(bodies, func(b body) bool { return b.inline && b.Encoding <= model.CBOR }) {
			statuses, inline[status] = append(statuses, status), bodies
		} else {
			o.name(op.Operation, bodies, e.Stem+"Response", op.place)
		}
	}
	for _, status := range statuses {
		name := e.Stem + "Response"
		if status == "default" && len(e.Responses) > 1 {
			name += "Default"
		} else if len(statuses) > 1 || (len(e.Responses) > 1 && !strings.HasPrefix(status, "2")) {
			name += strings.ToUpper(status)
		}
		o.name(op.Operation, inline[status], name, op.place)
	}
	markSuccess(e.Responses)
	if o.whole && e.Served {
		o.uniteResults(op)
	}
}

// markSuccess lets a redirect, or else the default, stand for success where no status is 2xx.
func markSuccess(responses []*model.Response) {
	for _, prefix := range []string{"3", "default"} {
		found := slices.ContainsFunc(responses, func(r *model.Response) bool { return r.Success })
		for _, r := range responses {
			r.Success = r.Success || (!found && strings.HasPrefix(r.Name, prefix))
		}
	}
}

// uniteResults gives an operation a union of its successes' bodies where those differ.
func (o *openAPIReader) uniteResults(op foundOperation) {
	var (
		members []*model.Schema
		seen    = map[string]bool{}
	)
	for _, r := range op.HTTP.Responses {
		switch b := r.Body(false); {
		case !r.Success || b == nil:
		case b.Schema == nil:
			return // a file can hold any of them
		case !seen[o.identities[b]]:
			seen[o.identities[b]], members = true, append(members, markByStatus(o.ref(op.site, b.Schema), r.Name))
		}
	}
	if len(members) > 1 {
		result := markByStatus(o.New(op.site.get("responses")), "")
		result.AnyOf, result.Description, op.HTTP.Result = members, "What "+op.Name+" answers with.", result
		o.wish(op.Operation, result, op.HTTP.Stem+"Result", op.HTTP.Stem+"HTTPResult", op.place+op.HTTP.Stem+"Result")
	}
}

func markByStatus(s *model.Schema, status string) *model.Schema {
	s.Annotations = append(s.Annotations, doc.Member{Key: model.ByStatusKey, Pos: s.Pos, Value: &doc.Node{Kind: doc.String, Pos: s.Pos, Text: status}})
	return s
}

func (o *openAPIReader) wish(op *model.Operation, s *model.Schema, choices ...string) {
	o.names.wish(s, choices...)
	o.Owned[op] = append(o.Owned[op], s)
}

// addMessages gives op a message for each of bodies that has a schema of its own, and returns those.
func (o *openAPIReader) addMessages(op foundOperation, bodies []body, role string, direction model.Direction) []*model.Message {
	before := len(op.Messages)
	for _, b := range bodies {
		if b.Schema == nil || b.repeated || b.madeUp {
			continue
		}
		m := &model.Message{Pos: b.Schema.Pos, Role: role, Direction: direction, Schema: b.Schema}
		if len(op.Messages) > before {
			m.Role += " " + b.MediaType
		}
		op.Messages = append(op.Messages, m)
	}
	return op.Messages[before:]
}

// name names the bodies that are written inline. place tells them from others of that name.
func (o *openAPIReader) name(op *model.Operation, bodies []body, stem, place string) {
	first := true
	for _, b := range bodies {
		name := stem
		switch {
		case b.Schema == nil || b.repeated || b.Encoding == model.Text:
			continue
		case b.Encoding.IsStream():
			name = strings.TrimSuffix(strings.TrimRight(stem, "0123456789"), "Response") + map[bool]string{true: "Event", false: "Item"}[b.Encoding == model.Events]
		case !first && b.Encoding > model.CBOR:
			continue // no stub uses it
		case !first:
			name += join(strings.TrimPrefix(b.MediaType, "application/"))
		}
		if first = first && b.Encoding.IsStream(); b.inline {
			o.wish(op, b.Schema, name, name+"Body", place+name)
		}
	}
}
