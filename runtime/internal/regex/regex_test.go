package regex

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

const plenty = 1 << 24

type maker struct {
	*rand.Rand
	references bool
}

func (m maker) pick(from string) string {
	words := strings.Fields(from)
	return words[m.IntN(len(words))]
}

func (m maker) expression(depth int) string {
	var expr string
	for range m.IntN(4) {
		expr += m.term(depth)
	}
	if m.IntN(4) == 0 {
		expr += "|" + m.expression(depth)
	}
	return expr
}

func (m maker) term(depth int) string {
	atom := m.pick(`a a b [ab] [^a] \u{E9} [\P{Ll}b]`)
	switch n := m.IntN(12); {
	case n == 0:
		return m.pick("^ $")
	case n == 1 && m.references:
		atom = m.pick(`(?:\1) (?:\2)`)
	case n < 4 && depth > 0:
		return m.pick("(?= (?! (?<= (?<!") + m.expression(depth-1) + ")"
	case n < 7 && depth > 0:
		atom = m.pick("( (?:") + m.expression(depth-1) + ")"
	}
	if m.IntN(2) == 0 {
		atom += m.pick("* + ? *? +? ?? {0} {2} {3} {2,} {0,2} {1,3}? {3,4}")
	}
	return atom
}

func (m maker) text() string {
	var s string
	for range m.IntN(9) {
		s += m.pick("a a a b b é 😀")
	}
	return s
}

// agree returns the backtracker's answer, having held the automaton to it.
func agree(t *testing.T, expr string, re *Regexp, s string) (matched, decided bool) {
	t.Helper()
	matched, left := re.program.match(s, plenty, maxMemory)
	if a := re.automaton(); a != nil && left >= 0 {
		if also, left := a.match(s, plenty); left >= 0 && also != matched {
			t.Fatalf("%s on %q: the backtracker says %v, and the automaton %v", expr, s, matched, also)
		}
	}
	return matched, left >= 0
}

func TestEnginesAgreeWithRegexp2(t *testing.T) {
	t.Parallel()
	m, outcomes := maker{Rand: rand.New(rand.NewPCG(1, 2))}, map[bool]int{}
	for i := range 3000 {
		m.references = i%4 == 0
		expr := m.expression(2)
		if m.references {
			expr = "(" + m.expression(1) + ")" + expr + "(" + m.expression(1) + ")"
		}
		if i%3 != 0 {
			expr = "^(?:" + expr + ")$"
		}
		re, oracle := MustCompile(expr), regexp2.MustCompile(expr, regexp2.ECMAScript|regexp2.Unicode)
		for range 20 {
			s := m.text()
			got, decided := agree(t, expr, re, s)
			if want, err := oracle.MatchString(s); !decided || err != nil || got != want {
				t.Fatalf("%s on %q: got %v, want %v, %v", expr, s, got, want, err)
			}
			outcomes[got]++
		}
	}
	if min(outcomes[true], outcomes[false]) < 10_000 {
		t.Errorf("too few of one outcome: %v", outcomes)
	}
}

// With no reserve, only a match that is linear in the text gets an answer.
func TestHardCasesTakeLinearWork(t *testing.T) {
	t.Parallel()
	a := func(n int) string { return strings.Repeat("a", n) }
	for _, c := range []struct {
		expr, text string
		want       bool
	}{
		{`^[^b]{0,2000}$`, a(2000), true},
		{`^[^b]{0,2000}$`, a(2001), false},
		{`^([a-z]+ ?){1,2000}$`, a(50_000) + "!", false},
		{`^([a-z]+ ?){1,2000}$`, strings.Repeat("word ", 2000), true},
		{`^([a-z]+ ?){1,2000}$`, strings.Repeat("word ", 2001), false},
		{`^(a|aa){1500,2000}$`, a(1499), false},
		{`^(a|aa){1500,2000}$`, a(4000), true},
		{`^(a|aa){1500,2000}$`, a(4001), false},
		{`^(a?){2000000000}$`, a(10), true},
		{`a{5000}b`, a(50_000), false},
		{`a{5000}b`, a(50_000) + "b", true},
		{`^(a{2,3}b?){1,2000}$`, a(6001), false},
		{`^(?=(a+)+b)`, a(50_000), false},
		{`(?<=b(a+)+)$`, a(50_000), false},
		{`(?![^b]*$)`, a(50_000), false},
		{`^(?:(?!\.\.)[a-z\.])*$`, strings.Repeat("ab.", 50_000), true},
	} {
		if got, left := MustCompile(c.expr).Match(c.text, 0); got != c.want || left != 0 {
			t.Errorf("%s on %d bytes: got %v with %d left", c.expr, len(c.text), got, left)
		}
	}
}

func TestBackreferencesDrawOnTheReserve(t *testing.T) {
	t.Parallel()
	re := MustCompile(`^(a|aa)+\1b$`)
	if matched, left := re.Match("aab", 0); !matched || left != 0 {
		t.Errorf("an easy text: %v with %d left", matched, left)
	}
	if matched, left := re.Match(strings.Repeat("a", 18), plenty); matched || left <= 0 || left == plenty {
		t.Errorf("a hard text: %v with %d left", matched, left)
	}
	if matched, left := re.Match(strings.Repeat("a", 200), 100_000); matched || left >= 0 {
		t.Errorf("a runaway text: %v with %d left", matched, left)
	}
	quoted := `"` + strings.Repeat("a", 100_000) + `"`
	if matched, left := MustCompile(`^(["'])(?:(?!\1)[^b])*\1$`).Match(quoted, 0); !matched || left != 0 {
		t.Errorf("a long text: %v with %d left", matched, left)
	}
}

func FuzzMatch(f *testing.F) {
	m := maker{Rand: rand.New(rand.NewPCG(3, 4)), references: true}
	for range 20 {
		f.Add(m.expression(2), m.text())
	}
	f.Fuzz(func(t *testing.T, expr, s string) {
		if _, err := parse(expr); err == nil && utf8.ValidString(s) {
			agree(t, expr, MustCompile(expr), s)
		}
	})
}

func BenchmarkEmail(b *testing.B) {
	const expr = `^(?!\.)(?![^\u{A}]*\.\.)([A-Za-z0-9_'\+\u{2D}\.]*)[A-Za-z0-9_\+\u{2D}]@([A-Za-z0-9][A-Za-z0-9\u{2D}]*\.)+[A-Za-z]{2,}$`
	const address = "ada.lovelace@mail.example.com"
	re, rival := MustCompile(expr), regexp2.MustCompile(expr, regexp2.ECMAScript|regexp2.Unicode)
	for name, match := range map[string]func() bool{
		"regex":   func() bool { ok, _ := re.Match(address, 0); return ok },
		"regexp2": func() bool { ok, _ := rival.MatchString(address); return ok },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if !match() {
					b.Fatal("no match")
				}
			}
		})
	}
}
