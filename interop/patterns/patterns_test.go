//go:build interop

// Package patterns_test holds the pattern translator to Node's RegExp under the u flag.
package patterns_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/ecma"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the random patterns")
	count = flag.Int("patterns", 10_000, "number of random patterns")
)

type sample struct {
	Source string   `json:"source"`
	Texts  []string `json:"texts"`
}

// The characters are old in Unicode, so that its version in Go and in Node does not matter.
var (
	characters = strings.Split("a,a,a,b,b,c,A,K,k,0,7,_,-,.,:,[,],^, ,\t,\n,\r,\v,\b,\x00,\u0085,\u00a0,\u2028,\ufeff,é,É,λ,\u212a,١,中,😀,😁,\ufffd", ",")
	literals   = strings.Fields(`a a a b b c A K 0 _ : é λ 😀 \. \[ \] \^ \/ \\ \t \n \r \v \f \cJ \x61 \u0062 \u2028 \u{1F600} \ud83d\ude01 \ud83d \u{de00}`)
	sets       = strings.Fields(`\d \D \w \W \s \S \p{L} \P{L} \p{Lu} \P{Ll} \p{Nd} \p{Script=Greek} \P{sc=Latin} \p{ASCII} \p{White_Space} \p{Any}`)
	classParts = strings.Fields(`a-c A-Z 0-9 \0-\x1f é-😀 \ud800-\udfff \u0080-\uffff \b \- - [ . $ ^ [:alpha: &&`)
	assertions = strings.Fields(`^ $ \b \B`)
	repeats    = strings.Fields(`* + ? *? +? ?? {0} {2} {1,} {0,2} {2,3}? {0,1001} {2,2000}?`)
	groups     = strings.Fields(`( ( (?: (?: (?<n>`)
	looks      = strings.Fields(`(?= (?! (?<= (?<!`)
	properties = strings.Fields(`L Letter LC Lu Ll Lt Lm Lo M Mn N Nd Nl No P Pc Pd Ps punct S Sc Sk So Z Zs Zl C Cc Cf Cn Co Cs gc=Lu General_Category=Number
		sc=Han sc=Latn scx=Han Script_Extensions=Grek Script=Arabic Script=Common Any ASCII Assigned Alphabetic Alpha Uppercase Lowercase White_Space space Hex_Digit ASCII_Hex_Digit
		ID_Start ID_Continue XID_Start Emoji Emoji_Presentation Extended_Pictographic Ideographic Math Dash Cased`)
)

type maker struct{ *rand.Rand }

func (m maker) pick(from []string) string { return from[m.IntN(len(from))] }

func (m maker) several(most int, part func() string) string {
	var b strings.Builder
	for range m.IntN(most + 1) {
		b.WriteString(part())
	}
	return b.String()
}

func (m maker) alternatives(depth int) string {
	source := m.several(3, func() string { return m.term(depth) })
	if m.IntN(4) == 0 {
		source += "|" + m.alternatives(depth)
	}
	return source
}

func (m maker) term(depth int) string {
	var atom string
	switch n := m.IntN(20); {
	case n < 2:
		return m.pick(assertions)
	case n < 3 && depth > 0:
		return m.pick(looks) + m.alternatives(depth-1) + ")"
	case n < 7 && depth > 0:
		atom = m.pick(groups) + m.alternatives(depth-1) + ")"
	case n < 10:
		atom = m.pick([]string{"[", "[", "[^"}) + m.several(3, func() string { return m.pick([][]string{literals, sets, classParts}[m.IntN(3)]) }) + "]"
	case n < 12:
		atom = m.pick(sets)
	case n < 13:
		atom = "."
	default:
		atom = m.pick(literals)
	}
	if m.IntN(3) == 0 {
		atom += m.pick(repeats)
	}
	return atom
}

func (m maker) sample() sample {
	s := sample{Source: m.alternatives(2)}
	if m.IntN(8) == 0 {
		s.Source = "(" + m.alternatives(1) + ")" + s.Source + m.pick([]string{`\1`, `\1+`, `\2`, `\k<n>`})
	}
	if m.IntN(2) == 0 {
		s.Source = "^(?:" + s.Source + ")$"
	}
	for range 30 {
		s.Texts = append(s.Texts, m.several(4, func() string { return m.pick(characters[:1+m.IntN(len(characters))]) }))
	}
	return s
}

// compare returns how many texts matched and how many did not.
func compare(t *testing.T, samples []sample) (outcomes map[bool]int) {
	t.Helper()
	input, err := json.Marshal(samples)
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", "verdicts.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	var verdicts [][]bool
	if err := json.Unmarshal(output, &verdicts); err != nil || len(verdicts) != len(samples) {
		t.Fatalf("%d verdicts for %d samples: %v", len(verdicts), len(samples), err)
	}
	outcomes = map[bool]int{}
	for i, s := range samples {
		p, err := ecma.Compile(s.Source)
		if verdicts[i] == nil {
			continue // the translator takes more than the u flag does
		} else if err != nil {
			t.Errorf("%s: %v", s.Source, err)
			continue
		}
		for j, want := range verdicts[i] {
			if outcomes[want]++; p.MatchString(s.Texts[j]) != want || (p.Everything && !want) {
				t.Errorf("%s on %+q: Node says %v", s.Source, s.Texts[j], want)
				break
			}
		}
	}
	return outcomes
}

func TestRandomPatterns(t *testing.T) {
	m := maker{rand.New(rand.NewPCG(*seed, 0))}
	samples := make([]sample, *count)
	for i := range samples {
		samples[i] = m.sample()
	}
	outcomes := compare(t, samples)
	if t.Log(outcomes); min(outcomes[true], outcomes[false]) < *count {
		t.Error("too few of one outcome for the comparison to mean much")
	}
}

func TestUnicodeProperties(t *testing.T) {
	var samples []sample
	texts := append([]string{"\u0378", "\ue000", "ǅ", "ʰ", "\u0301", "Ⅷ", "½", "€", "+"}, characters...)
	for _, name := range properties {
		for _, form := range []string{`\p{%}`, `\P{%}`, `[^\P{%}a]`, `(?=)\p{%}`, `(?=)[\P{%}0]`} {
			samples = append(samples, sample{strings.Replace(form, "%", name, 1), texts})
		}
	}
	if outcomes := compare(t, samples); !t.Failed() && outcomes[true]+outcomes[false] != len(samples)*len(texts) {
		t.Error("Node refused a property")
	}
}
