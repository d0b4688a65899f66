package load

import (
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// services reads the x-services of f's root.
func (l *loader) services(f *file) []*model.Service {
	const key = "x-services"
	at := *l.places[f.root]
	var services []*model.Service
	for _, m := range l.serviceTable(f.root, key) {
		services = append(services, l.service(m, at.child(key).child(m.Key)))
	}
	return services
}

// serviceField returns the value of key in node, or nil where it is absent or of another kind.
func (l *loader) serviceField(node *doc.Node, key string, kind doc.Kind) *doc.Node {
	v := node.Get(key)
	if v != nil && v.Kind != kind {
		l.Problems.Addf(v.Pos, "%q needs %s here, not %s", key, kind, v.Kind)
		return nil
	}
	return v
}

func (l *loader) serviceTable(node *doc.Node, key string) []doc.Member {
	if table := l.serviceField(node, key, doc.Object); table != nil {
		return table.Members
	}
	return nil
}

// label reads what all declarations have, and refuses keys besides those and the given ones.
func (l *loader) label(what string, m doc.Member, keys ...string) model.Label {
	label := model.Label{Pos: m.Pos, Name: m.Key}
	if m.Value.Kind != doc.Object {
		l.Problems.Addf(m.Value.Pos, "%s must be an object, not %s", what, m.Value.Kind)
		return label
	}
	if m.Key == "" {
		l.Problems.Addf(m.Pos, "%s needs a name", what)
	}
	keys = append(keys, "description")
	for _, field := range m.Value.Members {
		if slices.Contains(keys, field.Key) || field.Key == "$comment" || (strings.HasPrefix(field.Key, "x-") && field.Key != "x-go-name") {
			continue
		}
		hint := diag.Suggest(field.Key, keys)
		if _, isKeyword := keywords[field.Key]; hint == "" && isKeyword && !keywords[field.Key].annotation && slices.Contains(keys, "schema") {
			hint = `; put it under "schema"`
		}
		l.Problems.Addf(field.Pos, "%s has no key %q%s", what, field.Key, hint)
	}
	if v := l.serviceField(m.Value, "description", doc.String); v != nil {
		label.Description = v.Text
	}
	if v := l.serviceField(m.Value, "deprecated", doc.Bool); v != nil {
		label.Deprecated = v.Text == "true"
	}
	if v := l.serviceField(m.Value, "x-go-name", doc.String); v != nil {
		if label.GoName = v.Text; !model.IsGoName(v.Text) {
			l.Problems.Addf(v.Pos, "x-go-name %q is not an exported Go identifier", v.Text)
		}
	}
	return label
}

func (l *loader) service(m doc.Member, at place) *model.Service {
	before := len(l.Problems)
	s := &model.Service{Label: l.label("a service", m, "x-go-name", "deprecated", "mode", "methods", "states")}
	if mode := l.serviceField(m.Value, "mode", doc.String); mode != nil {
		if s.Keyed = mode.Text == "keyed"; !s.Keyed && mode.Text != "singleton" {
			l.Problems.Addf(mode.Pos, `"mode" must be "singleton" or "keyed", not %q`, mode.Text)
		}
	}
	for _, method := range l.serviceTable(m.Value, "methods") {
		s.Methods = append(s.Methods, l.method(method, at.child("methods").child(method.Key)))
	}
	for _, state := range l.serviceTable(m.Value, "states") {
		s.States = append(s.States, l.slot("a state", state, at.child("states").child(state.Key), "x-go-name", "deprecated"))
		if m.Value.Get("methods").Get(state.Key) != nil {
			l.Problems.Addf(state.Pos, "%q is both a method and a state", state.Key)
		}
	}
	if len(s.Methods)+len(s.States) == 0 && len(l.Problems) == before {
		l.Problems.Addf(m.Pos, "service %q needs a method or a state", m.Key)
	}
	return s
}

func (l *loader) method(m doc.Member, at place) *model.Method {
	method := &model.Method{Label: l.label("a method", m, "x-go-name", "deprecated", "args", "result")}
	if args := l.serviceField(m.Value, "args", doc.Array); args != nil {
		taken := map[string]bool{}
		for i, node := range args.Items {
			arg := doc.Member{Pos: node.Pos, Value: node}
			if name := l.serviceField(node, "name", doc.String); name != nil {
				if arg.Key = name.Text; taken[arg.Key] {
					l.Problems.Addf(name.Pos, "two arguments are named %q", arg.Key)
				}
				taken[arg.Key] = true
			}
			method.Args = append(method.Args, l.slot("an argument", arg, at.child("args").child(strconv.Itoa(i)), "name"))
		}
	}
	method.Result = l.schemaUnder(m.Value, "result", at)
	return method
}

func (l *loader) slot(what string, m doc.Member, at place, keys ...string) *model.Slot {
	slot := &model.Slot{Label: l.label(what, m, append(keys, "schema")...), Schema: l.schemaUnder(m.Value, "schema", at)}
	if slot.Schema == nil && m.Value.Kind == doc.Object {
		l.Problems.Addf(m.Pos, `%s needs a "schema"; {} allows anything`, what)
	}
	return slot
}

// schemaUnder loads the schema that is the value of key, if there is one.
func (l *loader) schemaUnder(parent *doc.Node, key string, at place) *model.Schema {
	node := parent.Get(key)
	if node == nil {
		return nil
	}
	l.index(node, at.child(key))
	return l.schema(node)
}
