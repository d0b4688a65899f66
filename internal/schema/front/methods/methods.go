// Package methods finds a document's method table: one that is written out, or one that follows
// from the conventions of a protocol's schema. It leaves the schemas as nodes for the loader.
package methods

import (
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// Key is the keyword under which a schema holds its table.
const Key = "x-rpc"

// A Table is a model.RPC whose methods are still in Entries.
type Table struct {
	model.RPC
	Entries []*Entry
}

// An Entry is a method whose schemas are not loaded yet.
type Entry struct {
	model.RPCMethod
	// ParamsNode and ResultNode are nil where the method has none.
	ParamsNode, ResultNode *doc.Node
	// DataNodes has an entry for each of Errors, which may be nil.
	DataNodes []*doc.Node
}

// A Convention derives a table from the root of one protocol's schema.
type Convention func(root *doc.Node, problems *diag.Problems) *Table

// Conventions holds each Convention by the name that -rpc takes.
var Conventions = map[string]Convention{"mcp": mcp, "acp": acp, "dap": dap}

// Corrections holds, by the same names, what changes a protocol's schema before it is read.
var Corrections = map[string]func(root *doc.Node){"mcp": correctMCP}

// definitions returns the object that holds root's definitions, which may be empty.
func definitions(root *doc.Node) *doc.Node {
	for _, key := range []string{"$defs", "definitions"} {
		if defs := root.Get(key); defs != nil {
			return defs
		}
	}
	return &doc.Node{Kind: doc.Object}
}

// text returns the string under key, or "".
func text(node *doc.Node, key string) string {
	if v := node.Get(key); v != nil && v.Kind == doc.String {
		return v.Text
	}
	return ""
}

// items returns the elements of the array under key.
func items(node *doc.Node, key string) []*doc.Node {
	if v := node.Get(key); v != nil {
		return v.Items
	}
	return nil
}

// referent returns the key of the definition that a schema's $ref names, or "".
func referent(schema *doc.Node) string {
	ref := text(schema, "$ref")
	return ref[strings.LastIndexByte(ref, '/')+1:]
}

// property returns the schema that a schema's own "properties" has for key, or nil.
func property(schema *doc.Node, key string) *doc.Node { return schema.Get("properties").Get(key) }

// constant returns the one string that a schema allows, or "".
func constant(schema *doc.Node) string {
	if values := items(schema, "enum"); len(values) == 1 {
		return values[0].Text
	}
	return text(schema, "const")
}

// labelOf gives a method the place and the prose of the schema that declares it.
func labelOf(name string, schema *doc.Node) model.Label {
	deprecated := schema.Get("deprecated")
	return model.Label{
		Pos: schema.Pos, Name: name, Description: text(schema, "description"),
		Deprecated: deprecated != nil && deprecated.Text == "true",
	}
}

// cancelBy sets the table's cancel, if the schema has that method.
func (t *Table) cancelBy(cancel model.Cancel) {
	for _, e := range t.Entries {
		if e.Name == cancel.Method {
			t.Cancel = &cancel
		}
	}
}

// found returns t, and reports it if it is empty. sign is what the protocol's schema would have.
func (t *Table) found(protocol, sign string, problems *diag.Problems) *Table {
	if len(t.Entries) == 0 {
		problems.Addf(t.Pos, "-rpc %s finds no method here: that protocol's schema has %s", protocol, sign)
	}
	return t
}
