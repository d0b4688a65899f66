package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// An endpointPair is one HTTP operation in the writer's document and in the reader's.
type endpointPair struct {
	*direction
	written, read *catalog.Exchange
	// caller and answerer are the sides that send the request and the response.
	caller, answerer string
	messages         []*message
}

// pairEndpoint compares all that an HTTP operation has besides its schemas, and returns the pairs of those.
func (d *direction) pairEndpoint(written, read *catalog.Exchange) []*message {
	p := &endpointPair{direction: d, written: written, read: read, caller: d.to.Sides[0], answerer: d.to.Sides[1]}
	if written.FromHost {
		p.caller, p.answerer = p.answerer, p.caller
	}
	from, to := written.HTTP, read.HTTP
	p.parameters("", p.answerer, from.Parameters, to.Parameters, from.Path, to.Path)
	p.bodies("request", p.answerer, from.Bodies, to.Bodies)
	if to.BodyRequired && (!from.BodyRequired || from.Bodies == nil) {
		p.note("request", p.answerer, "required-added", "required-removed", d.pick("a body is now required", "there may now be no body"))
	}
	p.security(from.Security, to.Security)
	p.servers()
	for _, response := range from.Responses {
		p.response(response)
	}
	return p.messages
}

// note reports a change that needs no witness. Of the two rules, the first is for NEW accepting less.
func (p *endpointPair) note(role, reader, narrowed, widened, text string) {
	p.reportLeg(&message{name: strings.TrimSpace(p.written.Name + " " + role), reader: reader},
		change{rule: p.pick(narrowed, widened), text: text, from: standIn(p.written), to: standIn(p.read)})
}

func (p *endpointPair) pair(role, reader string, from, to *model.Schema) {
	if from == nil || to == nil || slices.ContainsFunc(p.messages, func(m *message) bool { return m.from == p.writes(from) && m.to == p.reads(to) }) {
		return
	}
	m := &message{name: p.written.Name + " " + role, reader: reader, from: p.writes(from), to: p.reads(to)}
	p.messages = append(p.messages, m)
	p.compareFormats(m, "", from, to)
}

// wireName is what tells a parameter from the others for a peer. That of a path is its position there.
func wireName(parameter *model.Parameter, path string) string {
	switch parameter.In {
	case "path":
		return fmt.Sprint("path ", strings.Count(path[:max(0, strings.Index(path, "{"+parameter.Name+"}"))], "{"))
	case "header":
		return "header " + strings.ToLower(parameter.Name)
	}
	return parameter.In + " " + parameter.Name
}

// parameters compares those of a request, or with a prefix the headers of a response.
func (p *endpointPair) parameters(prefix, reader string, written, read []*model.Parameter, writtenPath, readPath string) {
	find := func(among []*model.Parameter, path, name string) *model.Parameter {
		if i := slices.IndexFunc(among, func(each *model.Parameter) bool { return wireName(each, path) == name }); i >= 0 {
			return among[i]
		}
		return nil
	}
	role := func(parameter *model.Parameter) string {
		return prefix + strings.Replace(parameter.In+" parameter ", "header parameter", "header", 1) + parameter.Name
	}
	for _, from := range written {
		to := find(read, readPath, wireName(from, writtenPath))
		if to == nil && prefix == "" { // a client passes over a header that it does not know
			p.note(role(from), reader, "parameter-removed", "parameter-added", p.pick("it is removed", "it is new"))
		}
		if to == nil {
			continue
		}
		if was, now := spelling(from), spelling(to); was != now {
			p.note(role(from), reader, "style-changed", "style-changed", p.changes("its style", was, now))
		}
		p.pair(role(from), reader, from.Schema, to.Schema)
	}
	for _, to := range read {
		if from := find(written, writtenPath, wireName(to, readPath)); to.Required && (from == nil || !from.Required) {
			p.note(role(to), reader, "required-added", "required-removed", p.pick("it is now required", "it may now be absent"))
		}
	}
}

// spelling words how a parameter is written, as far as that shows for its values.
func spelling(p *model.Parameter) string {
	isScalar := !slices.ContainsFunc(slices.Collect(maps.Keys(model.Reachable(p.Schema))), func(s *model.Schema) bool {
		return s.Has(model.KeyItems|model.KeyPrefixItems|model.KeyProperties|model.KeyAdditionalProperties) != 0 || s.Kinds == impl.Array || s.Kinds == impl.Object
	})
	switch {
	case p.MediaType != "":
		return p.MediaType
	case isScalar && p.Style != "label" && p.Style != "matrix":
		return "plain"
	case p.Explode && !isScalar:
		return p.Style + " with explode"
	}
	return p.Style
}

// accepts reports whether a reader of one media type, which may be a range, takes another.
func accepts(reader, written string) bool {
	essence := func(mediaType string) string {
		text, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
		return strings.TrimSpace(text)
	}
	prefix, isRange := strings.CutSuffix(strings.TrimPrefix(essence(reader), "*/"), "*")
	return essence(reader) == essence(written) || (isRange && strings.HasPrefix(essence(written), prefix))
}

func bodyFor(bodies []*model.Body, mediaType string) *model.Body {
	for _, fits := range []func(*model.Body) bool{
		func(b *model.Body) bool { return strings.EqualFold(b.MediaType, mediaType) },
		func(b *model.Body) bool { return accepts(b.MediaType, mediaType) },
	} {
		if i := slices.IndexFunc(bodies, fits); i >= 0 {
			return bodies[i]
		}
	}
	return nil
}

// bodies compares those of a request or a response. A client chooses the media type of both,
// so the reader must take each of a request, and the writer must offer each of a response.
func (p *endpointPair) bodies(role, reader string, written, read []*model.Body) {
	isRequest := role == "request"
	for i, from := range written {
		name, to := role, bodyFor(read, from.MediaType)
		if i > 0 {
			name += " " + from.MediaType
		}
		switch {
		case to != nil:
			p.pair(name, reader, from.Schema, to.Schema)
			for _, field := range slices.Sorted(maps.Keys(from.Fields)) {
				if was, now := from.Fields[field], to.Fields[field]; was.Style != now.Style || was.Explode != now.Explode {
					p.note(name, reader, "style-changed", "style-changed", fmt.Sprintf("the style of the field %q changes", field))
				}
			}
		case read == nil && (isRequest || from.Schema != nil) && i == 0:
			p.note(name, reader, "message-removed", "message-added", p.pick("it is removed", "it is new"))
		case read != nil && isRequest:
			p.note(role, reader, "media-type-removed", "media-type-added", from.MediaType+p.pick(" is no longer taken", " is new"))
		}
	}
	for _, to := range read {
		if !isRequest && written != nil && bodyFor(written, to.MediaType) == nil && !slices.ContainsFunc(written, func(b *model.Body) bool { return accepts(to.MediaType, b.MediaType) }) {
			p.note(role, reader, "media-type-added", "media-type-removed", to.MediaType+p.pick(" is new", " is no longer offered"))
		}
	}
}

func (p *endpointPair) response(from *model.Response) {
	var to *model.Response
	for _, status := range []string{from.Name, from.Name[:min(1, len(from.Name))] + "XX", "default"} {
		if i := slices.IndexFunc(p.read.HTTP.Responses, func(r *model.Response) bool { return strings.EqualFold(r.Name, status) }); i >= 0 && to == nil {
			to = p.read.HTTP.Responses[i]
		}
	}
	role := "response " + from.Name
	awaitsBody := slices.ContainsFunc(p.read.HTTP.Responses, func(r *model.Response) bool { return r.Success }) &&
		!slices.ContainsFunc(p.read.HTTP.Responses, func(r *model.Response) bool { return r.Success && r.Bodies == nil })
	if from.Success && from.Bodies == nil && (to != nil && to.Success && to.Bodies != nil || to == nil && awaitsBody) {
		p.note(role, p.caller, "required-added", "required-removed", p.pick("a body is now required", "there may now be no body"))
	}
	to = cmp.Or(to, new(model.Response))
	p.bodies(role, p.caller, from.Bodies, to.Bodies)
	p.parameters(role+" ", p.caller, from.Headers, to.Headers, "", "")
}

// security reports where a request that met the writer's requirements does not meet the reader's.
func (p *endpointPair) security(written, read []model.Requirement) {
	orAnyone := func(alternatives []model.Requirement) []model.Requirement {
		if len(alternatives) == 0 {
			return []model.Requirement{{}}
		}
		return alternatives
	}
	for _, sent := range orAnyone(written) {
		if !slices.ContainsFunc(orAnyone(read), func(asked model.Requirement) bool { return meets(sent, asked) }) {
			p.note("security", p.answerer, "security-tightened", "security-loosened", "a request with "+credentials(sent)+p.pick(" is now refused", " is now allowed"))
		}
	}
}

func meets(sent, asked model.Requirement) bool {
	return !slices.ContainsFunc(asked, func(want model.SchemeUse) bool {
		return !slices.ContainsFunc(sent, func(has model.SchemeUse) bool {
			return has.Type == want.Type && has.In == want.In && (has.Key == want.Key || has.In == "header" && strings.EqualFold(has.Key, want.Key)) &&
				!slices.ContainsFunc(want.Scopes, func(scope string) bool { return !slices.Contains(has.Scopes, scope) })
		})
	})
}

func credentials(r model.Requirement) string {
	var names []string
	for _, use := range r {
		names = append(names, strings.Join(append([]string{use.Name}, use.Scopes...), " "))
	}
	return cmp.Or(strings.Join(names, " and "), "no credentials")
}

// servers reports a URL at which the writer calls, and the reader does not answer. One of the whole API is reported once.
func (p *endpointPair) servers() {
	urls := func(e *catalog.Exchange, s *side) []string {
		if e.HTTP.Servers != nil || s.API == nil {
			return e.HTTP.Servers
		}
		return s.API.Servers
	}
	written, read := urls(p.written, p.from), urls(p.read, p.to)
	for _, url := range written {
		m := &message{name: "the servers", reader: p.answerer}
		if p.written.HTTP.Servers != nil || p.read.HTTP.Servers != nil {
			m.name = p.written.Name + " servers"
		}
		key := findingKey{rule: m.name, text: url}
		if read != nil && p.written.HTTP.Served && !p.reported.has(key, m) &&
			!slices.ContainsFunc(read, func(other string) bool { return strings.TrimSuffix(other, "/") == strings.TrimSuffix(url, "/") }) {
			p.reported.add(key, m)
			p.reportLeg(m, change{rule: p.pick("server-removed", "server-added"), text: url + p.pick(" is removed", " is new"), from: standIn(p.written), to: standIn(p.read)})
		}
	}
}
