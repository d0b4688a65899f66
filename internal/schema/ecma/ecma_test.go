package ecma

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/impl"
)

type texts = []string

var meanings = []struct {
	source      string
	hit, missed texts
}{
	{`b`, texts{"abc"}, texts{"", "B"}},
	{`^a$`, texts{"a"}, texts{"a\n", "\na"}},
	{`^.$`, texts{"a", "😀", "\u0085"}, texts{"\n", "\r", "\u2028", "\u2029", "ab"}},
	{`^\s+$`, texts{" \t\n\v\f\r\u00a0\u2003\u2028\ufeff"}, texts{"\u0085", "\u180e", "\u200b"}},
	{`^[^\S]$`, texts{"\ufeff"}, texts{"a"}},
	{`^\d\w$`, texts{"1_"}, texts{"١a", "1é", "1\u212a"}},
	{`\bx\B`, texts{"éxy"}, texts{"axy", "xé"}},
	{`^[^]$`, texts{"\n", "😀"}, texts{""}},
	{`[]|^a`, texts{"a"}, texts{"", "]"}},
	{`^[\b]\cJ\0\x41\u0042\u{1F600}\ud83d\ude00$`, texts{"\b\n\x00AB😀😀"}, texts{"b"}},
	{`\ud83d`, nil, texts{"😀", "\ufffd"}},
	{`\u{d83d}\u{de00}`, nil, texts{"😀"}},
	{`^[[:alpha:]]$`, texts{":]"}, texts{"b"}},
	{`^[a-c-[b]$`, texts{"b", "-", "["}, texts{"d"}},
	{`^[\w-.]\-a{,2}}$`, texts{"--a{,2}}", ".-a{,2}}"}, texts{"/-a{,2}}", "a-aa}"}},
	{`^\p{Lu}\P{Letter}\p{Script=Greek}\p{ASCII}$`, texts{"É1λ~"}, texts{"é1λ~", "Éaλ~", "É1l~"}},
	{`^\p{Script=Latn}\p{scx=Han}\P{Script_Extensions=Hira}$`, texts{"é、a", "a中中"}, texts{"λ中a", "aaa", "a中ー"}},
	{`^\p{Emoji}[^\P{Alpha}a]$`, texts{"😀b", "#é"}, texts{"ab", "😀a", "😀1"}},
	{`\P{Any}|^[^\P{Any}]b`, texts{"ab"}, texts{"a", "\ufffd"}},
	{`^a{02,3}?$`, texts{"aa", "aaa"}, texts{"a", "aaaa"}},
	{`^a{1001}$`, texts{strings.Repeat("a", 1001)}, texts{strings.Repeat("a", 1000)}},
	{`^(?=.*\d)(?!x).{2,}$`, texts{"a1"}, texts{"ab", "x1", "a1\n"}},
	{`(?<=a)b(?<!cb)`, texts{"ab"}, texts{"cb"}},
	{`^(?<q>['"])(a)\2\k<q>\x31$`, texts{`'aa'1`}, texts{`'aa"1`}},
	{`^(?:(a)|b)\1$`, texts{"aa", "b"}, texts{"ba"}},
	{`^[0-9a-f]{2}-[Aa]4$`, texts{"0f-a4", "0f-A4"}, texts{"0F-a4", "0f-a44"}},
	{`^[0-9a-f]{4}-4[89ab]$`, texts{"09af-4b"}, texts{"09ag-4b", "09af-4c", "09af-4", "09é-4b"}},
}

var faults = map[string]string{
	`(a`:                `missing ")"`,
	`a)`:                `unmatched ")"`,
	`[a`:                `missing "]"`,
	`*a`:                "nothing to repeat",
	`a*+`:               "nothing to repeat",
	`^*`:                "nothing to repeat",
	`a{2,1}`:            "out of order",
	`[b-a]`:             "out of order",
	`a{99999999999}`:    "too large",
	`a\`:                "ends in",
	`\Aa\z`:             "not an ECMA-262 escape",
	`\u{110000}`:        "not an ECMA-262 escape",
	`\01`:               "octal",
	`(?i)a`:             "inline flags",
	`(?P<n>a)`:          "unsupported group",
	`(a)\2`:             "names no group",
	`\k<n>`:             "names no group",
	`\p{Script=Elvish}`: "Elvish",
	`\p{Latin}`:         "Latin",
	`\p{Nothing}`:       "Nothing",

	strings.Repeat("(", 1000):        "nested deeper",
	strings.Repeat("a", MaxLength+1): "longer than",
}

func compile(t *testing.T, source string) *Pattern {
	t.Helper()
	p, err := Compile(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return p
}

func TestMeanings(t *testing.T) {
	for _, c := range meanings {
		// An empty lookahead changes the engine and nothing else.
		for _, source := range []string{c.source, "(?=)" + c.source} {
			p := compile(t, source)
			for want, all := range map[bool]texts{true: c.hit, false: c.missed} {
				for _, s := range all {
					if p.MatchString(s) != want {
						t.Errorf("%s on %q: want %v", source, s, want)
					}
				}
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for source, says := range faults {
		if _, err := Compile(source); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%.40s: got %v, want %q", source, err, says)
		}
	}
}

func TestFastestFormIsChosen(t *testing.T) {
	for want, sources := range map[string]texts{
		"fixed":      {`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`, `^(\d\d):\d{2}$`},
		"everything": {``, `.*`, `^.*`, `a?$`, `^[\s\S]*$`, `^[^]*$`},
		"linear":     {`^.*$`, `^$`, `\B`, `^\d+$`, `^é$`, `^abcdefghi$`, `^\p{L}$`, `^(a+)+$`, `\p{Emoji}`, `\p{scx=Han}`},
		"extended":   {`a(?=b)`, `(a)\1`, `^.{0,2000}$`},
	} {
		for _, source := range sources {
			p, got := compile(t, source), "linear"
			switch {
			case p.Extended:
				got = "extended"
			case p.Layout != "":
				got = "fixed"
			case p.Everything:
				got = "everything"
			}
			if got != want {
				t.Errorf("%s is %s, want %s", source, got, want)
			}
		}
	}
}

func TestRunawayBacktrackingEnds(t *testing.T) {
	if compile(t, `^(?=a)(a|aa)+\1b$`).MatchString(strings.Repeat("a", 200) + "cb") {
		t.Error("it matched")
	}
}

// FuzzCompile holds the fixed, linear and extended forms of a pattern to one verdict.
func FuzzCompile(f *testing.F) {
	for _, c := range meanings {
		f.Add(c.source, c.missed[0])
		for _, s := range c.hit {
			f.Add(c.source, s)
		}
	}
	f.Fuzz(func(t *testing.T, source, s string) {
		if !utf8.ValidString(source) || !utf8.ValidString(s) {
			t.Skip()
		}
		p, err := Compile(source)
		if err != nil {
			return
		}
		if p.Extended {
			p.MatchString(s) // it panics on a translation that the engine cannot read
			return
		}
		want := regexp.MustCompile(p.Expr).MatchString(s)
		if p.MatchString(s) != want || (p.Everything && !want) {
			t.Fatalf("%+v disagrees with its expression, which says %v", p, want)
		}
		if expr := MustExtend(source); (&impl.Pattern{Source: source, Expr: expr, Compile: impl.Extended}).MatchString(s) != want {
			t.Fatalf("%s says %v, but %s does not", p.Expr, want, expr)
		}
	})
}
