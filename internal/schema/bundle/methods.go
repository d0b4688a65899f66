package bundle

import (
	"cmp"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// methodTable returns x-rpc as a schema would have it, also where the table was derived.
func (w writer) methodTable(table *model.RPC) *doc.Node {
	o := object()
	set(o, "envelope", text(string(table.Envelope)))
	set(o, "sides", array(table.Sides[:], text))
	if c := table.Cancel; c != nil {
		cancel := object(doc.Member{Key: "method", Value: text(c.Method)}, doc.Member{Key: "id", Value: text(c.ID)})
		if set(o, "cancel", cancel); c.Unanswered {
			set(cancel, "answer", verbatim("false"))
		}
	}
	methods, byName := object(), map[string][]*model.RPCMethod{}
	for _, m := range table.Methods {
		byName[m.Name] = append(byName[m.Name], m)
	}
	for _, m := range table.Methods {
		if namesakes := byName[m.Name]; len(namesakes) == 1 {
			set(methods, m.Name, w.method(m))
		} else if namesakes[0] == m {
			set(methods, m.Name, array(namesakes, w.method))
		}
	}
	set(o, "methods", methods)
	return o
}

func (w writer) method(m *model.RPCMethod) *doc.Node {
	o := object()
	set(o, "from", text(m.From))
	setFilled(o, "description", text(m.Description))
	if m.Deprecated {
		set(o, "deprecated", verbatim("true"))
	}
	setFilled(o, "x-go-name", text(cmp.Or(m.GoName, m.Stem)))
	set(o, "params", w.use(m.Params))
	if m.Positional != nil {
		set(o, "positional", array(m.Positional, text))
	}
	if m.ByName {
		set(o, "byName", verbatim("true"))
	}
	if !m.Notification {
		set(o, "result", cmp.Or(w.use(m.Result), verbatim("null")))
	}
	return o
}
