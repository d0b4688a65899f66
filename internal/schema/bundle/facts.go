package bundle

import (
	"strconv"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// A Fact is a keyword with a short value, as JSON.
type Fact struct{ Keyword, Value string }

// Facts returns p's bounds, lengths, pattern and the like.
func Facts(p *model.Schema) []Fact {
	var list []Fact
	add := func(keyword, value string, present bool) {
		if present {
			list = append(list, Fact{keyword, value})
		}
	}
	counts := func(noun string, implied, least int64, most *int64) {
		add("min"+noun, strconv.FormatInt(least, 10), least != implied)
		if most != nil {
			add("max"+noun, strconv.FormatInt(*most, 10), true)
		}
	}
	add("minimum", string(p.Minimum), p.Minimum != "")
	add("exclusiveMinimum", string(p.ExclusiveMinimum), p.ExclusiveMinimum != "")
	add("maximum", string(p.Maximum), p.Maximum != "")
	add("exclusiveMaximum", string(p.ExclusiveMaximum), p.ExclusiveMaximum != "")
	add("multipleOf", string(p.MultipleOf), p.MultipleOf != "")
	counts("Length", 0, p.MinLength, p.MaxLength)
	if p.Pattern != nil {
		add("pattern", string(doc.AppendQuote(nil, p.Pattern.Source)), true)
	}
	add("format", string(doc.AppendQuote(nil, p.Format)), p.Format != "")
	counts("Items", 0, p.MinItems, p.MaxItems)
	add("uniqueItems", "true", p.UniqueItems)
	if p.Contains != nil {
		counts("Contains", 1, p.MinContains, p.MaxContains)
	}
	counts("Properties", 0, p.MinProperties, p.MaxProperties)
	if p.Default != nil {
		add("default", string(p.Default.AppendJSON(nil)), true)
	}
	return list
}
