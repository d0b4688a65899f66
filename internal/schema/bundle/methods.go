package bundle

import (
	"cmp"
	"strconv"

	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// methodTable returns x-rpc as a schema would have it, also where the table was derived.
func (w writer) methodTable(table *model.RPC) *doc.Node {
	o := object()
	set(o, "envelope", envelopeNode(table.Envelope))
	set(o, "sides", array(table.Sides[:], text))
	setTrue(o, "sequential", table.Sequential)
	setTrue(o, "concurrent", table.Concurrent)
	setTrue(o, "requestsNeedId", table.RequestsNeedID)
	setFilled(o, "ignoreInvalid", array(table.IgnoreInvalid, text))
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
	method := func(m *model.RPCMethod) *doc.Node {
		o := w.method(m)
		if c := m.Cancels; c != nil && byName[c.Method] != nil { // a selection may have left that out
			cancels := object(doc.Member{Key: "method", Value: text(c.Method)})
			setFilled(cancels, "key", text(c.Key))
			set(cancels, "result", c.Result)
			set(o, "cancels", cancels)
		}
		return o
	}
	for _, m := range table.Methods {
		if namesakes := byName[m.Name]; len(namesakes) == 1 {
			set(methods, m.Name, method(m))
		} else if namesakes[0] == m {
			set(methods, m.Name, array(namesakes, method))
		}
	}
	set(o, "methods", methods)
	return o
}

func (w writer) method(m *model.RPCMethod) *doc.Node {
	o := object()
	set(o, "from", text(m.From))
	setFilled(o, "description", text(m.Description))
	setTrue(o, "deprecated", m.Deprecated)
	setFilled(o, "x-go-name", text(cmp.Or(m.GoName, m.Stem)))
	set(o, "params", w.use(m.Params))
	if m.Positional != nil {
		set(o, "positional", array(m.Positional, text))
	}
	setTrue(o, "byName", m.ByName)
	if !m.Notification {
		set(o, "result", cmp.Or(w.use(m.Result), verbatim("null")))
	}
	setTrue(o, "concurrent", m.Concurrent)
	if setTrue(o, "receiverCancels", m.ReceiverCancels); m.Uncancellable {
		set(o, "cancellable", verbatim("false"))
	}
	set(o, "defaultResult", m.DefaultResult)
	errors := object()
	for _, e := range m.Errors {
		declared := object(doc.Member{Key: "code", Value: verbatim(strconv.Itoa(e.Code))})
		setFilled(declared, "message", text(e.Message))
		setFilled(declared, "description", text(e.Description))
		set(declared, "data", w.use(e.Data))
		set(errors, e.Name, declared)
	}
	setFilled(o, "errors", errors)
	return o
}

func setTrue(o *doc.Node, key string, on bool) {
	if on {
		set(o, key, verbatim("true"))
	}
}

func envelopeNode(f envelope.Format) *doc.Node {
	if name := f.Preset(); name != "" {
		return text(name)
	}
	o := object()
	for _, s := range f.Settings() {
		if !s.IsSet() {
			continue
		}
		section := o
		if s.Section != "" {
			if section = o.Get(s.Section); section == nil {
				section = object()
				set(o, s.Section, section)
			}
		}
		if s.Flag != nil {
			setTrue(section, s.Key, true)
		} else {
			set(section, s.Key, text(*s.Text))
		}
	}
	return o
}
