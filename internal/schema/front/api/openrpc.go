package api

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

func (r *reader) openRPC() {
	for name, written := range r.section("contentDescriptors").members() {
		if descriptor := r.object(written); descriptor.Node != nil && !r.OnlyRefers(descriptor.get("schema")) {
			r.names.wish(r.content(descriptor), join(name), join(name, "Value"))
		}
	}
	table := &model.RPC{Pos: r.root.Node.Pos, Envelope: envelope.JSONRPC, Sides: [2]string{"client", "server"}}
	taken := map[string]bool{}
	for _, written := range r.list(r.root.get("methods")) {
		site := r.object(written)
		switch name := site.text("name"); {
		case site.Node == nil:
		case name == "":
			r.Problems.Addf(site.Node.Pos, `a method needs a "name"`)
		case taken[name]:
			r.Problems.Addf(site.Node.Pos, "two methods are named %q", name)
		default:
			taken[name], table.Methods = true, append(table.Methods, r.method(site, name))
		}
	}
	if table.Methods != nil {
		r.RPC = table
	}
}

func (r *reader) method(site Site, name string) *model.RPCMethod {
	m := &model.RPCMethod{Label: site.label(name), From: "client", Params: r.params(site.get("params"))}
	if m.Params != nil {
		m.Params.Description = "The parameters of " + name + "."
		r.names.wish(m.Params, join(name, "Params"), join(name, "MethodParams"))
		r.Requests = append(r.Requests, m.Params)
		if structure := site.text("paramStructure"); structure != "by-name" {
			for _, p := range m.Params.Properties {
				m.Positional = append(m.Positional, p.Key)
			}
			m.ByName = structure != "by-position"
		}
	}
	result := r.object(site.get("result"))
	if m.Notification = result.Node == nil; m.Notification {
		return m
	}
	r.errors(m, site.get("errors"))
	if m.Result = r.content(result); site.get("result").isRef() {
		m.Result = r.ref(site.get("result"), m.Result)
	}
	r.names.wish(m.Result, join(name, "Result"), join(name, "MethodResult"))
	r.Responses = append(r.Responses, m.Result)
	return m
}

// errors reads the failures that a method declares. Each is named after its component, or else its message.
// OpenRPC gives their data no schema, so it may be anything.
func (r *reader) errors(m *model.RPCMethod, list Site) {
	for _, written := range r.list(list) {
		at := r.object(written)
		if at.Node == nil {
			continue
		}
		code, err := strconv.ParseInt(cmp.Or(at.Node.Get("code"), at.Node).Text, 10, 32)
		if err != nil || slices.ContainsFunc(m.Errors, func(other *model.RPCError) bool { return other.Code == int(code) }) {
			r.Warnings.Addf(at.Node.Pos, `this error is ignored, since it has no "code" that is an integer and its own`)
			continue
		}
		words := strings.Fields(at.text("message"))
		name := cmp.Or(join(words[:min(len(words), 5)]...), "Code"+strings.Replace(strconv.Itoa(int(code)), "-", "Minus", 1))
		if written.isRef() {
			name = at.key()
		}
		m.Errors = append(m.Errors, &model.RPCError{Label: model.Label{Pos: at.Node.Pos, Name: name}, Code: int(code), Message: at.text("message"), Data: r.New(at)})
	}
}

// params returns a closed object with a property for each parameter, or nil where there is none.
func (r *reader) params(list Site) *model.Schema {
	items := r.list(list)
	if items == nil {
		return nil
	}
	s := r.New(list)
	s.Kinds, s.AdditionalProperties = impl.Object, r.New(list.child("-", list.Node))
	s.AdditionalProperties.Kinds = 0
	for _, written := range items {
		descriptor := r.object(written)
		switch name := descriptor.text("name"); {
		case descriptor.Node == nil:
		case name == "":
			r.Problems.Addf(descriptor.Node.Pos, `a parameter needs a "name"`)
		case s.Declared(name) != nil:
			r.Problems.Addf(written.Node.Pos, "two parameters are named %q", name)
		default:
			value := r.content(descriptor)
			if written.isRef() {
				value = r.ref(written, value)
				value.Description = descriptor.description()
			}
			if s.Properties = append(s.Properties, model.Property{Key: name, Schema: value}); descriptor.Node.Get("required").IsTrue() {
				s.Required = append(s.Required, name)
			}
		}
	}
	return s
}

// content returns the schema of a content descriptor.
func (r *reader) content(descriptor Site) *model.Schema {
	at := descriptor.get("schema")
	if at.Node == nil {
		r.Problems.Addf(descriptor.Node.Pos, `a parameter or a result needs a "schema"; {} allows anything`)
		return r.New(descriptor)
	}
	s := r.Schema(at, "")
	s.Description, s.Deprecated = descriptor.description(), descriptor.Node.Get("deprecated").IsTrue()
	return s
}
