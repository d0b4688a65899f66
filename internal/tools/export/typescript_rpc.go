package export

import (
	"cmp"
	_ "embed" // for the client
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// clientSource is the part of a client that is the same for every table.
//
//go:embed client.ts
var clientSource string

// clientNames holds the names that clientSource exports. A schema's type with one of them gets another.
var clientNames = strings.Fields("RPCError RPCClosedError RPCSocket RPCCallOptions RPCContext RPCOptions RPCConnection")

// hasClient reports whether the export of a table, which may be nil, has a client.
func hasClient(table *model.RPC) bool {
	return table != nil && (table.Envelope == envelope.JSONRPC || table.Envelope == envelope.Bare)
}

// A tableWriter writes the methods of a table, and a client for each side.
type tableWriter struct {
	typeWriter
	*strings.Builder
	table *model.RPC
	taken map[string]bool
	// methods and errors hold the names of functions and of classes.
	methods map[*model.RPCMethod]string
	errors  map[*model.RPCError]string
}

func (w typeWriter) writeTable(b *strings.Builder, table *model.RPC) {
	t := tableWriter{w, b, table, map[string]bool{}, map[*model.RPCMethod]string{}, map[*model.RPCError]string{}}
	for _, name := range w.names {
		t.taken[name] = true
	}
	functions := map[string]bool{"then": true} // with which a caller would be taken for a promise
	for _, name := range inherited {
		functions[name] = true
	}
	for _, m := range table.Methods {
		name := naming.Unexported(naming.Part(cmp.Or(m.GoName, m.Stem, m.Name)))
		if !identifier.MatchString(name) {
			name = "call" + typeName(name)
		}
		t.methods[m] = fresh(functions, name)
	}
	if hasClient(table) {
		b.WriteString("\n" + clientSource)
		t.writeErrors()
	}
	var handlers, callers [2]string
	for i, side := range table.Sides {
		handlers[i], callers[i] = fresh(t.taken, typeName(side)+"Handler"), fresh(t.taken, typeName(side)+"Caller")
		t.writeInterfaces(side, handlers[i], callers[i])
	}
	for i, side := range table.Sides {
		if hasClient(table) {
			t.writeConnect(side, handlers[i], callers[1-i])
		}
	}
}

// fresh takes name, with as many underscores after it as make it free.
func fresh(taken map[string]bool, name string) string {
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}

func (t tableWriter) typeOf(s *model.Schema, none string) string {
	if s == nil {
		return none
	}
	return strings.ReplaceAll(t.use(s, impl.AnyKind).String(), "\n", "\n  ")
}

func labelComment(l model.Label, more ...string) string {
	return comment(&model.Schema{Description: strings.Join(append([]string{l.Description}, more...), "\n"), Deprecated: l.Deprecated})
}

// writeErrors declares a class for each failure. Those with the same name, code and data share one.
func (t tableWriter) writeErrors() {
	classes := map[string]string{}
	for _, name := range clientNames {
		t.taken[name] = true
	}
	for _, m := range t.table.Methods {
		for _, e := range m.Errors {
			data := t.typeOf(e.Data, "")
			key, name := fmt.Sprint(e.Name, " ", e.Code, " ", data), strings.TrimSuffix(typeName(e.Name), "Error")+"Error"
			if t.errors[e] = classes[key]; classes[key] != "" {
				continue
			}
			if t.taken[name] {
				name = typeName(t.methods[m]) + name
			}
			classes[key] = fresh(t.taken, name)
			t.errors[e] = classes[key]
			fmt.Fprintf(t, "\n%sexport class %s extends RPCError {\n", labelComment(e.Label, fmt.Sprintf("The failure with the code %d.", e.Code)), t.errors[e])
			message := "message: string = " + lineBreaks.Replace(quote(cmp.Or(e.Message, e.Name)))
			if data == "" {
				fmt.Fprintf(t, "  constructor(%s) {\n    super(%d, message);\n  }\n}\n", message, e.Code)
			} else {
				fmt.Fprintf(t, "  declare readonly data: %s;\n\n  constructor(data: %[1]s, %s) {\n    super(%d, message, data);\n  }\n}\n", data, message, e.Code)
			}
		}
	}
}

// received returns the methods that side receives.
func (t tableWriter) received(side string) []*model.RPCMethod {
	return slices.DeleteFunc(slices.Clone(t.table.Methods), func(m *model.RPCMethod) bool { return !m.SentBy(t.table.Other(side)) })
}

func (t tableWriter) writeInterfaces(side, handler, caller string) {
	var handled, called strings.Builder
	for _, m := range t.received(side) {
		about := []string{"The " + map[bool]string{false: "request ", true: "notification "}[m.Notification] + quote(m.Name) + "."}
		var handlerArgs, callerArgs []string
		if m.Params != nil {
			handlerArgs = []string{"params: " + t.typeOf(m.Params, "")}
		}
		if callerArgs = slices.Clone(handlerArgs); hasClient(t.table) {
			for _, e := range m.Errors {
				about = append(about, "@throws {"+t.errors[e]+"}")
			}
			if handlerArgs = append(handlerArgs, "context: RPCContext"); !m.Notification {
				callerArgs = append(callerArgs, "options?: RPCCallOptions")
			}
		}
		start, result := "  "+strings.ReplaceAll(labelComment(m.Label, about...), "\n", "\n  ")+t.methods[m], t.typeOf(m.Result, "void")
		fmt.Fprintf(&handled, "%s?(%s): %s | globalThis.Promise<%[3]s>;\n", start, strings.Join(handlerArgs, ", "), result)
		fmt.Fprintf(&called, "%s(%s): globalThis.Promise<%s>;\n", start, strings.Join(callerArgs, ", "), result)
	}
	about := func(text string) string { return comment(&model.Schema{Description: fmt.Sprintf(text, quote(side))}) }
	fmt.Fprintf(t, "\n%sexport interface %s {\n%s}\n", about("What the side %s implements. A request without a function is answered as not found."), handler, &handled)
	if hasClient(t.table) {
		caller += " extends RPCConnection"
	}
	fmt.Fprintf(t, "\n%sexport interface %s {\n%s}\n", about("Calls the side %s."), caller, &called)
}

func (t tableWriter) writeConnect(side, handler, otherCaller string) {
	head := "{}"
	if t.table.Envelope == envelope.JSONRPC {
		head = `{ jsonrpc: "2.0" }`
	}
	about := comment(&model.Schema{Description: fmt.Sprintf("Is the side %s on a socket, which need not be open yet, and returns a caller of the other side.", quote(side))})
	fmt.Fprintf(t, "\n%sexport function connect%s(socket: RPCSocket, handler: %s = {}, options: RPCOptions = {}): %s {\n", about, strings.Replace(handler, "Handler", "", 1), handler, otherCaller)
	fmt.Fprintf(t, "  return $connect(socket, {\n    head: %s,\n%s", head, t.cancelOf(side))
	for i, methods := range [][]*model.RPCMethod{t.received(t.table.Other(side)), t.received(side)} {
		fmt.Fprintf(t, "    %s: [\n", []string{"sends", "receives"}[i])
		for _, m := range methods {
			fmt.Fprintf(t, "      %s,\n", lineBreaks.Replace(t.describe(m)))
		}
		t.WriteString("    ],\n")
	}
	t.WriteString("  }, handler, options);\n}\n")
}

// flags returns a property that is true for each name whose flag is set.
func flags(names string, set ...bool) (properties string) {
	for i, name := range strings.Fields(names) {
		if set[i] {
			properties += ", " + name + ": true"
		}
	}
	return properties
}

func (t tableWriter) cancelOf(side string) string {
	c := t.table.Cancel
	if c == nil {
		return ""
	}
	pointer, m := c.ID, cmp.Or(c.Declared, &model.RPCMethod{From: model.Both, Notification: true})
	pointer = m.KeyPointers(pointer)[0]
	path, _ := doc.Tokens(pointer) // the loader has checked it
	for i, token := range path {
		if _, err := strconv.ParseUint(token, 10, 8); err != nil {
			path[i] = quote(token)
		}
	}
	return lineBreaks.Replace(fmt.Sprintf("    cancel: { method: %s, path: [%s]%s },\n", quote(c.Method), strings.Join(path, ", "),
		flags("request unanswered receiveOnly", !m.Notification, c.Unanswered, !m.SentBy(side))))
}

func (t tableWriter) describe(m *model.RPCMethod) string {
	text := fmt.Sprintf("{ name: %s, method: %s%s", quote(t.methods[m]), quote(m.Name),
		flags("notification params byName uncancellable", m.Notification, m.Params != nil, m.ByName, m.Uncancellable))
	var positions, errors []string
	for _, key := range m.Positional {
		positions = append(positions, quote(key))
	}
	for _, e := range m.Errors {
		if e.Data == nil {
			errors = append(errors, fmt.Sprintf(`"%d": (message) => new %s(message)`, e.Code, t.errors[e]))
		} else {
			errors = append(errors, fmt.Sprintf(`"%d": (message, data) => new %s(data, message)`, e.Code, t.errors[e]))
		}
	}
	if positions != nil {
		text += ", positions: [" + strings.Join(positions, ", ") + "]"
	}
	if m.DefaultResult != nil {
		text += ", defaultResult: " + string(m.DefaultResult.AppendJSON(nil))
	}
	if errors != nil {
		text += ", errors: { " + strings.Join(errors, ", ") + " }"
	}
	return text + " }"
}
