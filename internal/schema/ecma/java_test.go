package ecma_test

import (
	"testing"

	"github.com/protogen/protogen/internal/schema/ecma"
)

func TestPatternsWrittenForJava(t *testing.T) {
	for _, test := range []struct{ java, matches, refuses string }{
		{`^\p{Print}+$`, "a ~", "é"},
		{`^[\p{IsLetter}\p{Digit}]+$`, "é7", "é-"},
		{`\A\P{Alpha}\z`, "1", "a"},
		{`^\Qa.b\E[0-9]++$`, "a.b12", "axb12"},
		{`^\p{IsGreek}$`, "α", "a"},
	} {
		p, err := ecma.Compile(ecma.FromJava(test.java))
		if err != nil || !p.MatchString(test.matches) || p.MatchString(test.refuses) {
			t.Errorf("%s becomes %s: %v", test.java, ecma.FromJava(test.java), err)
		}
	}
}

func FuzzFromJava(f *testing.F) {
	f.Add(`^[\p{IsLetter}\P{Alpha}]*+\Qa\E\z`)
	f.Fuzz(func(t *testing.T, source string) {
		if rewritten := ecma.FromJava(source); len(rewritten) > 16*len(source) {
			t.Errorf("%q grows to %q", source, rewritten)
		}
	})
}

func TestIsUnicode(t *testing.T) {
	for source, want := range map[string]bool{
		`^[a-z\-_]{1,3}\.\d+$`: true, `^\p{L}(?:a|b)$`: true, `^[\w-]+$`: true, `a\-b`: false, `a\_`: false, `{a}`: false, `[\w-.]`: false, `a]`: false,
	} {
		if p, err := ecma.Compile(source); err != nil || p.IsUnicode() != want {
			t.Errorf("%s: want %v, %v", source, want, err)
		}
	}
}
