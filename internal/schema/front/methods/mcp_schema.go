package methods

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// correctMCP changes MCP's schema where it says something other than the specification does.
func correctMCP(root *doc.Node) {
	defs := definitions(root)
	// The schema is exported from TypeScript by a tool that writes "integer" for every number.
	allowFractions(property(defs.Get("ElicitResult"), "content").Get("additionalProperties"))
	for _, key := range []string{"minimum", "maximum", "default"} {
		allowFractions(property(defs.Get("NumberSchema"), key))
	}
	if value := defs.Get("JSONValue"); value != nil {
		allowFractions(value)
		if union := value.Get("anyOf"); union != nil {
			union.Items = append(union.Items, literal(value, `{"type": "null"}`))
		}
	}
	for _, def := range defs.Members {
		if tag := property(def.Value, "resultType"); tag != nil {
			settleResultType(def.Key, def.Value, tag)
		}
	}
}

// allowFractions replaces "integer" with "number" in a schema, which may be nil, and in its alternatives.
func allowFractions(schema *doc.Node) {
	if kinds := schema.Get("type"); kinds != nil {
		for _, kind := range append([]*doc.Node{kinds}, kinds.Items...) {
			if kind.Text == "integer" {
				kind.Text = "number"
			}
		}
	}
	for _, alternative := range items(schema, "anyOf") {
		allowFractions(alternative)
	}
}

// settleResultType gives a result the one resultType that it can have. A peer of an earlier revision leaves out "complete".
func settleResultType(name string, result, tag *doc.Node) {
	value := `"complete"`
	if name == "InputRequiredResult" {
		value = `"input_required"`
	} else if required := result.Get("required"); required != nil {
		required.Items = slices.DeleteFunc(required.Items, func(key *doc.Node) bool { return key.Text == "resultType" })
	}
	if name != "Result" && strings.HasSuffix(name, "Result") {
		tag.Set("const", literal(tag, value))
	}
	tag.Set("default", literal(tag, value))
	tag.Set(model.FillDefaultKey, literal(tag, "true"))
}

// literal returns JSON as a node that has the place of at.
func literal(at *doc.Node, json string) *doc.Node {
	node, _ := doc.Parse("", []byte(json)) // the callers write valid JSON
	var place func(n *doc.Node)
	place = func(n *doc.Node) {
		n.Pos = at.Pos
		for i := range n.Members {
			n.Members[i].Pos = at.Pos
			place(n.Members[i].Value)
		}
		for _, item := range n.Items {
			place(item)
		}
	}
	place(node)
	return node
}

// takesTask reports whether parameters, which may be nil, can ask for a task in place of the result.
func takesTask(defs, params *doc.Node, depth int) bool {
	const deepest = 4
	return params != nil && depth < deepest && (property(params, "task") != nil || takesTask(defs, defs.Get(referent(params)), depth+1) ||
		slices.ContainsFunc(items(params, "anyOf"), func(each *doc.Node) bool { return takesTask(defs, each, depth+1) }))
}
