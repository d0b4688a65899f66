// Package backtrack matches the patterns that need lookaround or backreferences.
// It is for generated code only, and apart so that other programs do not link regexp2.
package backtrack

import (
	"sync"

	"github.com/dlclark/regexp2/v2"

	"github.com/protogen/protogen/runtime/internal/core"
)

// stackSlots bounds one match's memory to 64 MiB. regexp2's default gives up on
// a repeated group at a few tens of thousands of characters.
const stackSlots = 8 << 20

// Pattern matches by expr, a translation of source for regexp2, under limits of time and memory.
func Pattern(source, expr string) *core.Pattern {
	compile := sync.OnceValues(func() (*regexp2.Regexp, error) {
		re, err := regexp2.Compile(expr, regexp2.ECMAScript|regexp2.Unicode, regexp2.OptionMaxBacktrackingStackSize(stackSlots))
		if err == nil {
			re.MatchTimeout = core.BacktrackBudget
		}
		return re, err
	})
	return core.BacktrackPattern(source, func(s string) (bool, error) {
		re, err := compile()
		if err != nil {
			return false, err
		}
		return re.MatchString(s)
	})
}
