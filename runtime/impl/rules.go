package impl

import (
	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/wire"
)

// The generator and the commands check values against a schema with these, without any generated code.
type (
	// A Kind is a set of kinds of JSON value.
	Kind = syntax.Kind
	// A Rule is a schema as data.
	Rule = check.Rule
	// A PatternRule is an entry of patternProperties.
	PatternRule = check.PatternRule
	// A KeyRule is an entry of dependentSchemas or dependentRequired.
	KeyRule = check.KeyRule
	// A Format is a named check of strings.
	Format = check.Format
)

// The kinds.
const (
	Null     = syntax.Null
	Boolean  = syntax.Boolean
	Integer  = syntax.Integer
	Fraction = syntax.Fraction
	Number   = syntax.Numeric
	String   = syntax.String
	Array    = syntax.Array
	Object   = syntax.Object
	AnyKind  = syntax.AnyKind
)

// RuleCodec returns a codec for the values that rule accepts.
func RuleCodec(rule *Rule, profile Profile) *wire.Codec[wire.Value] {
	return &wire.Codec[wire.Value]{Table: engine.RuleTable[wire.Value](rule, profile)}
}
