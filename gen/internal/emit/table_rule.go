package emit

import (
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// ruleTable makes the table of a rule that is reached by more than one route.
func (e *emitter) ruleTable(name string, s *model.Schema) *table {
	tb := &table{emitter: e, name: name}
	tb.text = tb.keywords(s)
	return tb
}

// rule spells a check: by its name if it has one, and otherwise as its keywords.
func (tb *table) rule(s *model.Schema) string {
	if name := tb.ruleNames[s]; name != "" {
		tb.uses = append(tb.uses, name)
		return name
	}
	return tb.keywords(s)
}

func (tb *table) keywords(s *model.Schema) string {
	var lines []string
	for _, f := range check.Fields(s) {
		lines = append(lines, tb.keyword(strings.ToLower(f.Name[:1])+f.Name[1:], f)...)
	}
	return compact("{", "}", lines)
}

// keyword returns the lines for a field of a rule, which is named as its keyword is.
func (tb *table) keyword(name string, f check.Field) []string {
	property := func(p model.Property) string { return quote(p.Key) + " " + tb.rule(p.Schema) }
	var value string
	switch v := f.Value.(type) {
	case bool:
		return []string{name}
	case int64:
		value = strconv.FormatInt(v, 10)
	case *int64:
		value = strconv.FormatInt(*v, 10)
	case model.Number:
		value = string(v)
	case []string:
		return listLines(name, mapped(v, quote))
	case []wire.Value:
		return listLines(name, mapped(v, scalarTerm))
	case check.Allowed:
		return listLines("type", kindWords(impl.Kind(v)))
	case check.Format:
		tb.formats, value = true, quote(string(v))
	case *ecma.Pattern:
		value = tb.pattern(v)
	case *model.Schema:
		value = tb.rule(v)
	case []*model.Schema:
		value = compact("{", "}", mapped(v, tb.rule))
	case []model.Property:
		value = compact("{", "}", mapped(v, property))
	case check.Dependents:
		name, value = "dependentSchemas", compact("{", "}", mapped(v, property))
	case []model.PatternProperty:
		value = compact("{", "}", mapped(v, func(p model.PatternProperty) string { return tb.pattern(p.Pattern) + " " + tb.rule(p.Schema) }))
	default:
		panic("emit: no spelling for the field " + f.Name + " of a rule")
	}
	return []string{name + " " + value}
}
