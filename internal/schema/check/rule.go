// Package check turns a schema into the rule that the runtime interprets, and checks values with it.
package check

import (
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/formats"
	"github.com/protogen/protogen/runtime/wire"
)

// Codec returns a codec that checks any value against s without generated code.
// Neither s nor what it refers to may change afterwards.
func Codec(s *model.Schema, profile impl.Profile) *wire.Codec[wire.Value] {
	rule := compiled(s)
	return impl.NewCodec(profile,
		func(d *impl.Decoder) wire.Value {
			v := impl.ReadValue(d)
			d.Check(0, rule)
			return v
		},
		func(out impl.Output, v wire.Value) ([]byte, *impl.Fault) {
			var e impl.Encoder
			dst := e.Start(out)
			b := impl.AppendValue(&e, dst, v)
			e.Check(b, len(dst), rule)
			return b, e.Fault(b)
		})
}

// Value returns a *wire.Error where s does not accept v. It is not safe for concurrent use.
func Value(s *model.Schema, v wire.Value) error {
	if s.Compiled.Codec == nil {
		s.Compiled.Codec = Codec(s, impl.ProfileDefault)
	}
	_, err := s.Compiled.Codec.AppendCBOR(nil, v, wire.MaxDepth(512))
	return err
}

// Accepts reports whether s accepts v.
func Accepts(s *model.Schema, v wire.Value) bool { return Value(s, v) == nil }

func compiled(s *model.Schema) *impl.Rule {
	if s == nil {
		return nil
	}
	if s.Compiled.Rule != nil {
		return s.Compiled.Rule
	}
	r := &impl.Rule{
		Except:  impl.AnyKind &^ s.Kinds,
		Minimum: string(s.Minimum), ExclusiveMinimum: string(s.ExclusiveMinimum),
		Maximum: string(s.Maximum), ExclusiveMaximum: string(s.ExclusiveMaximum), MultipleOf: string(s.MultipleOf),
		MinLength: s.MinLength, MaxLength: s.MaxLength, Pattern: compiledPattern(s.Pattern),
		MinItems: s.MinItems, MaxItems: s.MaxItems, UniqueItems: s.UniqueItems,
		MinContains: s.MinContains, MaxContains: s.MaxContains,
		Required: s.Required, MinProperties: s.MinProperties, MaxProperties: s.MaxProperties,
	}
	s.Compiled.Rule = r
	if s.Enum != nil {
		r.Enum = make([]string, len(s.Enum))
		for i, v := range s.Enum {
			r.Enum[i] = v.String()
		}
	}
	if s.AssertFormat {
		r.Format = formats.Named(s.Format)
	}
	r.PrefixItems, r.Items, r.Contains = compileAll(s.PrefixItems), compiled(s.Items), compiled(s.Contains)
	if s.Properties != nil {
		r.Properties = make(map[string]*impl.Rule, len(s.Properties))
	}
	for _, p := range s.Properties {
		r.Properties[p.Key] = compiled(p.Schema)
	}
	for _, p := range s.PatternProperties {
		r.PatternProperties = append(r.PatternProperties, impl.PatternRule{Pattern: p.Pattern.Compiled, Rule: compiled(p.Schema)})
	}
	for _, p := range s.Dependents {
		r.Dependents = append(r.Dependents, impl.KeyRule{Key: p.Key, Rule: compiled(p.Schema)})
	}
	r.AdditionalProperties, r.PropertyNames = compiled(s.AdditionalProperties), compiled(s.PropertyNames)
	r.AllOf, r.AnyOf, r.OneOf = compileAll(s.Conjuncts()), compileAll(s.AnyOf), compileAll(s.OneOf)
	r.Not, r.If, r.Then, r.Else = compiled(s.Not), compiled(s.If), compiled(s.Then), compiled(s.Else)
	return r
}

func compileAll(schemas []*model.Schema) []*impl.Rule {
	var rules []*impl.Rule
	for _, s := range schemas {
		rules = append(rules, compiled(s))
	}
	return rules
}

func compiledPattern(p *ecma.Pattern) *impl.Pattern {
	if p == nil {
		return nil
	}
	return p.Compiled
}
