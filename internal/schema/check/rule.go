// Package check turns a schema into the rule that the runtime interprets, and checks values with it.
package check

import (
	"reflect"

	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/formats"
	"github.com/protogen/protogen/runtime/wire"
)

// Codec returns a codec that checks any value against s without generated code.
// Neither s nor what it refers to may change afterwards.
func Codec(s *model.Schema, profile impl.Profile) *wire.Codec[wire.Value] {
	return impl.RuleCodec(compiled(s), profile)
}

// Value returns a *wire.Error where s does not accept v. It is not safe for concurrent use.
func Value(s *model.Schema, v wire.Value) error {
	if s.Compiled.Codec == nil {
		s.Compiled.Codec = Codec(s, impl.Profile(0))
	}
	return wire.Validate(s.Compiled.Codec, v, wire.MaxDepth(512))
}

// Accepts reports whether s accepts v.
func Accepts(s *model.Schema, v wire.Value) bool { return Value(s, v) == nil }

func compiled(s *model.Schema) *impl.Rule {
	if s.Compiled.Rule == nil {
		s.Compiled.Rule = &impl.Rule{Secret: s.IsMarkedSecret()}
		rule := reflect.ValueOf(s.Compiled.Rule).Elem()
		for _, f := range Fields(s) {
			rule.FieldByName(f.Name).Set(reflect.ValueOf(f.compiled()))
		}
	}
	return s.Compiled.Rule
}

// compiled returns the value as a rule holds it.
func (f Field) compiled() any {
	switch v := f.Value.(type) {
	case Allowed:
		return impl.AnyKind &^ impl.Kind(v)
	case Format:
		return formats.Named(string(v))
	case model.Number:
		return string(v)
	case []wire.Value:
		return each(v, wire.Value.String)
	case *ecma.Pattern:
		return v.Compiled
	case *model.Schema:
		return compiled(v)
	case []*model.Schema:
		return each(v, compiled)
	case []model.Property:
		rules := make(map[string]*impl.Rule, len(v))
		for _, p := range v {
			rules[p.Key] = compiled(p.Schema)
		}
		return rules
	case []model.PatternProperty:
		return each(v, func(p model.PatternProperty) impl.PatternRule {
			return impl.PatternRule{Pattern: p.Pattern.Compiled, Rule: compiled(p.Schema)}
		})
	case Dependents:
		return each(v, func(p model.Property) impl.KeyRule { return impl.KeyRule{Key: p.Key, Rule: compiled(p.Schema)} })
	}
	return f.Value
}

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
