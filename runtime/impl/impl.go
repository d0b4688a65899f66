// Package impl is for generated code only. Programs use package wire.
//
// It changes together with the generator, so generated code must be generated again after an upgrade.
package impl

import (
	"github.com/protogen/protogen/runtime/internal/check"
	"github.com/protogen/protogen/runtime/internal/engine"
)

// GeneratedCodeVersion3 is mentioned once by each generated package. When a change here breaks
// older generated code, the constant takes the next number, and that code fails to compile at that line.
const GeneratedCodeVersion3 = true

// SupportsGenV2 is what code from before tables mentions. It is no constant, so that the compiler's first error names the cure.
var SupportsGenV2 outdated_run_go_generate

type outdated_run_go_generate struct{} // the name is a message

// What tables are made of.
type (
	// A Table describes a type or a rule.
	Table = engine.Table
	// A Ref leads to a table.
	Ref = engine.Ref
	// A Profile gives a table's default options.
	Profile = engine.Profile
	// Options are the settings of one call.
	Options = engine.Options
	// A Pattern is a regular expression.
	Pattern = check.Pattern
)

// The parts of a profile.
const (
	Narrow   = engine.NarrowProfile
	Tolerant = engine.TolerantProfile
	Request  = engine.RequestProfile
	Response = engine.ResponseProfile
)

// An Imported leads to the table of another generated package's codec.
type Imported func() *Table

// Table calls f.
func (f Imported) Table() *Table { return f() }

// Linear compiles a pattern's translation for package regexp.
func Linear(expr string) check.Matcher { return check.Linear(expr) }

// Extended compiles a pattern's translation that has lookaround, a backreference or a large count.
func Extended(expr string) check.Matcher { return check.Extended(expr) }
