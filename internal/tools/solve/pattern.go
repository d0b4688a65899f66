package solve

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/runtime/impl"
)

// pattern returns the term of p. Of a pattern that needs backtracking, as much as
// possible is said in patterns that do not, since only those can be reasoned about.
func (s *Solver) pattern(p *ecma.Pattern) Term {
	if p.Everything {
		return Anything
	}
	t, ok := s.patterns[p.Source]
	if ok {
		return t
	}
	t = s.intern(node{label: label{op: opPattern, kinds: impl.String, text: p.Source}, pattern: p})
	if p.Extended {
		tokens := patternToken.FindAllString(p.Source, -1)
		if exact, ok := s.splitLookahead(tokens); ok {
			t = exact
		} else if exact, ok := s.splitCount(tokens); ok {
			t = exact
		} else if wider, err := ecma.Compile(relax(tokens)); err == nil && !wider.Extended {
			t = s.And(t, s.pattern(wider))
		}
	}
	s.patterns[p.Source] = t
	return t
}

var (
	patternToken  = regexp.MustCompile(`(?s)\\k<[^>]*>|\\[1-9]\d*|\\[upP]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\{\d+(?:,\d*)?\}|.`)
	backreference = regexp.MustCompile(`^\\[k1-9]`)
	largeCount    = regexp.MustCompile(`^\{(?:\d+,)?(\d{4,})`)
)

// closing returns the index of the token that ends the group which tokens start with.
func closing(tokens []string) int {
	depth := 0
	for i, token := range tokens {
		if token[0] == '(' {
			depth++
		} else if token == ")" {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens) - 1
}

// splitLookahead reads ^(?=X)Y as both ^X and ^Y, and ^(?!X)Y as ^Y without ^X.
func (s *Solver) splitLookahead(tokens []string) (Term, bool) {
	if len(tokens) < 3 || tokens[0] != "^" || (tokens[1] != "(?=" && tokens[1] != "(?!") {
		return 0, false
	}
	for _, token := range tokens {
		if backreference.MatchString(token) {
			return 0, false
		}
	}
	end := 1 + closing(tokens[1:])
	rest := tokens[end+1:]
	for i := 0; i < len(rest); i++ {
		if rest[i] == "|" || (i == 0 && strings.ContainsAny(rest[0][:1], "*+?{")) {
			return 0, false
		}
		if rest[i][0] == '(' {
			i += closing(rest[i:])
		}
	}
	ahead, err := ecma.Compile("^(?:" + strings.Join(tokens[2:end], "") + ")")
	if err != nil {
		return 0, false
	}
	after, err := ecma.Compile("^" + strings.Join(rest, ""))
	if err != nil {
		return 0, false
	}
	first := s.pattern(ahead)
	if tokens[1] == "(?!" {
		first = s.only(impl.String, first.Not())
	}
	return s.And(first, s.pattern(after)), true
}

// splitCount reads ^[class]{m,n}$ as ^[class]*$ and a length.
func (s *Solver) splitCount(tokens []string) (Term, bool) {
	if len(tokens) != 4 || tokens[0] != "^" || tokens[3] != "$" || !largeCount.MatchString(tokens[2]) {
		return 0, false
	}
	low, high, ranged := strings.Cut(strings.Trim(tokens[2], "{}"), ",")
	if !ranged {
		high = low
	}
	least, errLow := strconv.ParseInt(low, 10, 64)
	most, errHigh := strconv.ParseInt(cmp.Or(high, strconv.FormatInt(math.MaxInt64, 10)), 10, 64)
	repeated, err := ecma.Compile("^" + tokens[1] + "*$")
	if cmp.Or(errLow, errHigh, err) != nil || repeated.Extended {
		return 0, false
	}
	return s.And(s.pattern(repeated), s.atLeast(impl.String, least), s.atMost(impl.String, most)), true
}

// relax returns a pattern that matches all that tokens do, without lookarounds,
// backreferences and large counts.
func relax(tokens []string) string {
	var b strings.Builder
	for i := 0; i < len(tokens); i++ {
		switch token := tokens[i]; {
		case strings.HasPrefix(token, "(?"):
			i += closing(tokens[i:])
			b.WriteString("(?:)")
		case backreference.MatchString(token):
			b.WriteString(`(?:[\s\S]*)`)
		case largeCount.MatchString(token) && token[1] == '0':
			b.WriteString("*")
		case largeCount.MatchString(token):
			b.WriteString("+")
		default:
			b.WriteString(token)
		}
	}
	return b.String()
}

// inlineLookarounds makes a plain group of each lookaround.
func inlineLookarounds(tokens []string) []string {
	inlined := make([]string, len(tokens))
	for i, token := range tokens {
		if inlined[i] = token; strings.HasPrefix(token, "(?") {
			inlined[i] = "("
		}
	}
	return inlined
}
