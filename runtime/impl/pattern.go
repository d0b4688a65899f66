package impl

import "github.com/protogen/protogen/runtime/internal/core"

// ExtendedPattern matches by expr, a translation of source that has lookaround, a backreference or a large count.
func ExtendedPattern(source, expr string) *Pattern {
	return core.ExtendedPattern(source, expr)
}
