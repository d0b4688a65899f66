// Package backtrack serves the code that the first release generated for patterns beyond package regexp.
// Later generators call impl.ExtendedPattern, which does not link the translator and its Unicode tables.
package backtrack

import (
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/runtime/internal/core"
)

// Pattern matches by source. It has no use for the release's translation, which was for an
// engine that only a clock could stop.
func Pattern(source, _ string) *core.Pattern {
	return core.UntranslatedPattern(source, ecma.MustExtend)
}
