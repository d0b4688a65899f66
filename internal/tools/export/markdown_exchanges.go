package export

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
)

// exchanges writes the section of a document's methods or operations, if it has any.
func (m *reference) exchanges(c *catalog.Catalog) {
	if c.Exchanges == nil {
		return
	}
	if c.RPC != nil {
		m.heading("Methods")
		m.methods(c.RPC)
	} else {
		m.heading("Operations")
		m.operations(c)
	}
	m.waitingSections()
}

func (m *reference) heading(title string) {
	key := new(model.Schema)
	m.open(key, title)
	m.printf("\n## %s\n", escape(m.sections[key].title))
}

var envelopes = map[envelope.Format]string{
	envelope.JSONRPC: "JSON-RPC 2.0",
	envelope.Bare:    "JSON-RPC 2.0 without the key `jsonrpc`",
	envelope.DAP:     "the envelope of the Debug Adapter Protocol",
}

func (m *reference) methods(table *model.RPC) {
	about := fmt.Sprintf("The sides are %s and %s, and they speak %s.", code(table.Sides[0]), code(table.Sides[1]), cmp.Or(envelopes[table.Envelope], "in the envelope "+code(table.Envelope.String())))
	if table.Cancel != nil {
		about += fmt.Sprintf(" %s cancels the call whose id its parameters hold at %s.", code(table.Cancel.Method), code(table.Cancel.ID))
	}
	m.paragraph(about)
	m.printf("\n| Method | Sent by | Parameters | Result | Description |\n|---|---|---|---|---|\n")
	for _, method := range table.Methods {
		params, result := "none", "empty"
		if method.Params != nil {
			params = m.describe(method.Params, method.Name+" parameters") + positions(method)
		}
		if method.Notification {
			result = "none: a notification"
		} else if method.Result != nil {
			result = m.describe(method.Result, method.Name+" result")
		}
		for _, e := range method.Errors {
			if result += fmt.Sprintf("\n\nor the error %s, code %d", code(e.Name), e.Code); e.Data != nil {
				result += ", with " + m.describe(e.Data, method.Name+" "+e.Name+" data")
			}
		}
		m.row(code(method.Name), escape(method.From), params, result, labelRemarks(method.Label))
	}
}

func positions(method *model.RPCMethod) string {
	order := code("[" + strings.Join(method.Positional, ", ") + "]")
	switch {
	case method.Positional == nil:
		return ""
	case method.ByName:
		return ", by name or as " + order
	}
	return ", as " + order
}

func (m *reference) operations(c *catalog.Catalog) {
	m.printf("\n| Operation | Messages | Description |\n|---|---|---|\n")
	for _, e := range c.Exchanges {
		var legs []string
		for _, leg := range e.Legs {
			legs = append(legs, fmt.Sprintf("%s from the %s: %s", escape(leg.Role), leg.From, m.describe(leg.Schema, e.Name+" "+leg.Role)))
		}
		m.row(code(e.Name), cmp.Or(strings.Join(legs, "\n\n"), "none in JSON"), labelRemarks(e.Label))
	}
}

func labelRemarks(l model.Label) string {
	return firstParagraph(&model.Schema{Description: l.Description, Deprecated: l.Deprecated})
}
