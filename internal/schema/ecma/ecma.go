// Package ecma translates ECMA-262 regular expressions, read with the u flag, for Go's engines.
//
// It also takes what JavaScript allows only without that flag, such as \- and a lone brace,
// wherever the meaning is plain.
package ecma

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/protogen/protogen/runtime/impl"
)

// MaxLength is the longest pattern, in bytes.
const MaxLength = 32 << 10

// A Pattern is a translated expression.
type Pattern struct {
	Source string
	// Expr is for package regexp, or for impl.Extended where Extended is set:
	// the pattern has lookaround, a backreference or a count above 1,000.
	Expr     string
	Extended bool
	// Layout and Classes are those of an impl.Pattern, where it matches text of one length.
	Layout  string
	Classes []string
	// Everything is set where the pattern is seen to match every string.
	Everything bool

	Compiled *impl.Pattern
}

// Compile translates source.
func Compile(source string) (*Pattern, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("longer than the limit of %d bytes", MaxLength)
	}
	p := &Pattern{Source: source}
	var err error
	if p.Expr, err = translate(source, false); err == nil {
		if tree, linearErr := syntax.Parse(p.Expr, syntax.Perl); linearErr == nil {
			p.linear(tree.Simplify())
			return p, nil
		}
	} else if !errors.Is(err, errNeedsExtended) {
		return nil, err
	}
	if p.Expr, err = translate(source, true); err != nil {
		return nil, err
	}
	p.Extended, p.Compiled = true, &impl.Pattern{Source: source, Expr: p.Expr, Compile: impl.Extended}
	return p, nil
}

// MustExtend translates a valid source for impl.Extended, whether or not it needs that.
func MustExtend(source string) (expr string) {
	expr, err := translate(source, true)
	if err != nil {
		panic(fmt.Sprintf("ecma: pattern %q: %v", source, err))
	}
	return expr
}

func (p *Pattern) linear(tree *syntax.Regexp) {
	steps := flatten(tree, nil)
	p.Everything = matchesEverything(steps, regexp.MustCompile(p.Expr))
	if p.Layout, p.Classes = fixedLayout(steps); p.Layout != "" {
		p.Compiled = &impl.Pattern{Source: p.Source, Layout: p.Layout, Classes: p.Classes}
	} else {
		p.Compiled = &impl.Pattern{Source: p.Source, Expr: p.Expr, Compile: impl.Linear}
	}
}

// MatchString reports whether s holds a match.
func (p *Pattern) MatchString(s string) bool { return p.Compiled.MatchString(s) }

func flatten(re *syntax.Regexp, steps []*syntax.Regexp) []*syntax.Regexp {
	if re.Op != syntax.OpConcat && re.Op != syntax.OpCapture {
		return append(steps, re)
	}
	for _, sub := range re.Sub {
		steps = flatten(sub, steps)
	}
	return steps
}

// matchesEverything knows two forms: one that matches nothing at either end, and ^[\s\S]*$.
func matchesEverything(steps []*syntax.Regexp, re *regexp.Regexp) bool {
	uses := func(ops ...syntax.Op) bool {
		return slices.ContainsFunc(steps, func(step *syntax.Regexp) bool { return contains(step, ops) })
	}
	if !re.MatchString("") || uses(syntax.OpWordBoundary, syntax.OpNoWordBoundary) {
		return false
	}
	return !uses(syntax.OpBeginText) || !uses(syntax.OpEndText) ||
		(len(steps) == 3 && steps[0].Op == syntax.OpBeginText && steps[2].Op == syntax.OpEndText &&
			steps[1].Op == syntax.OpStar && (steps[1].Sub[0].Op == syntax.OpAnyChar ||
			(steps[1].Sub[0].Op == syntax.OpCharClass && slices.Equal(steps[1].Sub[0].Rune, everything))))
}

func contains(re *syntax.Regexp, ops []syntax.Op) bool {
	return slices.Contains(ops, re.Op) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return contains(sub, ops) })
}

// fixedLayout recognises ^...$ around ASCII characters and classes, of at most eight sorts.
func fixedLayout(steps []*syntax.Regexp) (string, []string) {
	if len(steps) < 3 || steps[0].Op != syntax.OpBeginText || steps[len(steps)-1].Op != syntax.OpEndText {
		return "", nil
	}
	var (
		layout  []byte
		classes []string
	)
	add := func(ranges []rune) bool {
		var class []byte
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i+1] > 0x7f {
				return false
			}
			for r := ranges[i]; r <= ranges[i+1]; r++ {
				class = append(class, byte(r))
			}
		}
		if !slices.Contains(classes, string(class)) {
			classes = append(classes, string(class))
		}
		layout = append(layout, byte('0'+slices.Index(classes, string(class))))
		return len(classes) <= 8
	}
	for _, step := range steps[1 : len(steps)-1] {
		switch {
		case step.Op == syntax.OpCharClass && add(step.Rune):
		case step.Op == syntax.OpLiteral && step.Flags&syntax.FoldCase == 0 &&
			!slices.ContainsFunc(step.Rune, func(r rune) bool { return !add([]rune{r, r}) }):
		default:
			return "", nil
		}
	}
	return string(layout), classes
}

const unicodeEscape = `\\(?:[dDwWsSbBfnrtv^$\\.*+?()[\]{}|/]|[pP]\{[\w=]+\}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|x[[:xdigit:]]{2})`

var (
	unicodeSyntax = regexp.MustCompile(`^(?:` + unicodeEscape + `|\[(?:` + unicodeEscape + `|\\-|[^\\\]])*\]|\{\d+(?:,\d*)?\}|[^\\[\]{}])*$`)
	// onlyWithoutFlag matches a range that starts or ends with a class, and a group with flags.
	onlyWithoutFlag = regexp.MustCompile(`\\[dDwWsS]-[^\]]|[^[\\]-\\[dDwWsS]|\(\?[a-zA-Z-]`)
)

// IsUnicode reports whether JavaScript surely compiles p with the u flag.
func (p *Pattern) IsUnicode() bool {
	return unicodeSyntax.MatchString(p.Source) && !onlyWithoutFlag.MatchString(p.Source)
}
