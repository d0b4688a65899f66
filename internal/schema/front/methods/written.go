package methods

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// IsMeant reports whether the value of a schema's Key is meant as a table. Other tools use that key too.
func IsMeant(node *doc.Node) bool {
	methods := node.Get("methods")
	return node.Get("sides") != nil || (methods != nil && methods.Kind == doc.Object)
}

// Read reads a table that is written out.
func Read(node *doc.Node, problems *diag.Problems) *Table {
	r := reader{problems}
	t := &Table{RPC: model.RPC{Pos: node.Pos, Envelope: envelope.JSONRPC}}
	if !r.object("a method table", node, "envelope", "sides", "cancel", "methods", "sequential", "concurrent", "requestsNeedId", "ignoreInvalid") {
		return t
	}
	if v := node.Get("envelope"); v != nil {
		t.Envelope = r.envelope(v)
	}
	if !r.sides(t, node) {
		return t
	}
	r.tableRules(t, node)
	if v := node.Get("cancel"); v != nil {
		t.Cancel = r.cancel(v)
	}
	if methods := r.required("a method table", node, "methods", doc.Object); methods != nil {
		for _, m := range methods.Members {
			t.Entries = append(t.Entries, r.namesakes(t, m)...)
		}
		if len(methods.Members) == 0 {
			problems.Addf(methods.Pos, "a method table needs a method")
		}
	}
	r.checkCancels(t)
	return t
}

type reader struct{ problems *diag.Problems }

// object checks that node is an object with only these keys, comments and other tools' x- keys.
func (r reader) object(what string, node *doc.Node, keys ...string) bool {
	if node.Kind != doc.Object {
		r.problems.Addf(node.Pos, "%s must be an object, not %s", what, node.Kind)
		return false
	}
	keys = append(keys, "description", "$comment")
	for _, m := range node.Members {
		if !slices.Contains(keys, m.Key) && (!strings.HasPrefix(m.Key, "x-") || strings.HasPrefix(m.Key, "x-go-")) {
			r.problems.Addf(m.Pos, "%s has no key %q%s", what, m.Key, diag.Suggest(m.Key, keys))
		}
	}
	return true
}

// field returns the value of key, or nil where it is absent or of another kind.
func (r reader) field(node *doc.Node, key string, kind doc.Kind) *doc.Node {
	v := node.Get(key)
	if v != nil && v.Kind != kind {
		r.problems.Addf(v.Pos, "%q needs %s here, not %s", key, kind, v.Kind)
		return nil
	}
	return v
}

func (r reader) required(what string, node *doc.Node, key string, kind doc.Kind) *doc.Node {
	if node.Get(key) == nil {
		r.problems.Addf(node.Pos, "%s needs %q", what, key)
	}
	return r.field(node, key, kind)
}

func (r reader) flag(node *doc.Node, key string, otherwise bool) bool {
	if v := r.field(node, key, doc.Bool); v != nil {
		return v.Text == "true"
	}
	return otherwise
}

func (r reader) oneOf(key string, v *doc.Node, words ...string) string {
	if !slices.Contains(words, v.Text) {
		last := len(words) - 1
		r.problems.Addf(v.Pos, "%q must be %s or %s, not %q", key, strings.Join(words[:last], ", "), words[last], v.Text)
	}
	return v.Text
}

// names returns the strings in a list, which must differ.
func (r reader) names(key string, list *doc.Node) []string {
	var names []string
	seen := map[string]bool{}
	for _, item := range list.Items {
		switch {
		case item.Kind != doc.String || item.Text == "":
			r.problems.Addf(item.Pos, "%q must list names", key)
		case seen[item.Text]:
			r.problems.Addf(item.Pos, "%q has %q twice", key, item.Text)
		default:
			names, seen[item.Text] = append(names, item.Text), true
		}
	}
	return names
}

func (r reader) sides(t *Table, node *doc.Node) bool {
	list := r.required("a method table", node, "sides", doc.Array)
	if list == nil {
		return false
	}
	names := r.names("sides", list)
	if len(list.Items) != len(t.Sides) || slices.Contains(names, model.Both) {
		r.problems.Addf(list.Pos, `"sides" must name the two ends of a connection, such as [client, server], and neither %q`, model.Both)
		return false
	}
	return copy(t.Sides[:], names) == len(t.Sides)
}

// idPointer matches a JSON Pointer below the root, of no more tokens than a protocol has use for.
var idPointer = regexp.MustCompile(`^(/([^/~]|~[01])*){1,16}$`)

func (r reader) cancel(node *doc.Node) *model.Cancel {
	const what = `"cancel"`
	if !r.object(what, node, "method", "id", "answer") {
		return nil
	}
	c := &model.Cancel{Unanswered: !r.flag(node, "answer", true)}
	if v := r.required(what, node, "method", doc.String); v != nil {
		if c.Method = v.Text; c.Method == "" {
			r.problems.Addf(v.Pos, "a method needs a name")
		}
	}
	if v := r.required(what, node, "id", doc.String); v != nil {
		if c.ID = v.Text; !idPointer.MatchString(c.ID) {
			r.problems.Addf(v.Pos, `"id" must be a JSON Pointer into the parameters, such as /id, not %q`, c.ID)
		}
	}
	return c
}

// namesakes reads a method, or a list of methods with one name that a receiver can tell apart.
func (r reader) namesakes(t *Table, m doc.Member) []*Entry {
	if m.Value.Kind != doc.Array || len(m.Value.Items) == 0 {
		return []*Entry{r.entry(t, m)}
	}
	var entries []*Entry
	for _, item := range m.Value.Items {
		e := r.entry(t, doc.Member{Key: m.Key, Pos: item.Pos, Value: item})
		if slices.ContainsFunc(entries, func(other *Entry) bool {
			return other.Notification == e.Notification && (other.SentBy(e.From) || e.SentBy(other.From))
		}) {
			r.problems.Addf(item.Pos, `methods with one name must differ in "from", or in having a "result"`)
			break
		}
		entries = append(entries, e)
	}
	return entries
}

func (r reader) entry(t *Table, m doc.Member) *Entry {
	const what = "a method"
	node := m.Value
	e := &Entry{ParamsNode: node.Get("params"), ResultNode: node.Get("result")}
	if !r.object(what, node, "from", "params", "result", "positional", "byName", "deprecated", "x-go-name",
		"concurrent", "cancels", "cancellable", "receiverCancels", "defaultResult", "errors") {
		return e
	}
	if m.Key == "" {
		r.problems.Addf(m.Pos, "a method needs a name")
	}
	r.field(node, "description", doc.String)
	e.Label = model.Label{Pos: m.Pos, Name: m.Key, Description: text(node, "description"), Deprecated: r.flag(node, "deprecated", false)}
	if v := r.field(node, "x-go-name", doc.String); v != nil {
		if e.GoName = v.Text; !model.IsGoName(v.Text) {
			r.problems.Addf(v.Pos, "x-go-name %q is not an exported Go identifier", v.Text)
		}
	}
	if v := r.required(what, node, "from", doc.String); v != nil {
		e.From = r.oneOf("from", v, t.Sides[0], t.Sides[1], model.Both)
	}
	e.Notification = e.ResultNode == nil
	if e.ResultNode != nil && e.ResultNode.Kind == doc.Null {
		e.ResultNode = nil
	}
	if e.ParamsNode != nil && e.ParamsNode.Kind == doc.Null {
		e.ParamsNode = nil
	}
	r.positions(e, node)
	r.methodRules(e, node)
	return e
}

func (r reader) positions(e *Entry, node *doc.Node) {
	if e.ParamsNode != nil && e.ParamsNode.Kind == doc.Array {
		r.problems.Addf(e.ParamsNode.Pos, `"params" must be one schema; for parameters by position, give an object and list its keys under "positional"`)
		e.ParamsNode = nil
		return
	}
	if list := r.field(node, "positional", doc.Array); list != nil {
		if e.Positional = r.names("positional", list); e.ParamsNode == nil {
			r.problems.Addf(list.Pos, `"positional" lists the keys of "params", which is missing`)
		}
	}
	if e.ByName = r.flag(node, "byName", false); e.ByName && e.Positional == nil {
		r.problems.Addf(node.Get("byName").Pos, `"byName" has no use without "positional"`)
	}
}
