package quoted

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

var pieces = []string{
	"a", "plain text ", strings.Repeat("x", 29), "é", "€", "😀", "\ufffd", "\U0010ffff", "\ud7ff", "\x7f", "\u2028", " !#[]",
	`\n`, `\"`, `\\`, `\/`, `\u00e9`, `\u07ff\u0800`, `\u0000`, `\uD83D\ude00`, `\ufffd`,
}

var faults = []string{
	`"`, `\`, "\n", "\x00", "\x1f", `\x`, `\u12`, `\ud800`, `\udc00`, `\ud800\u0041`,
	"\x80", "\xc0\x80", "\xc2", "\xe2\x82", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xf0\x9f\x98", "\xff",
}

// judge holds Valid and CopyValid to package utf8.
func judge(t *testing.T, s string) {
	t.Helper()
	const fence = "................................"
	want, fenced := utf8.ValidString(s), []byte(fence+strings.Repeat("?", len(s))+fence)
	if Valid(s) != want || CopyValid(fenced[len(fence):], s) != want {
		t.Fatalf("%q: want %v", s, want)
	}
	if want && string(fenced) != fence+s+fence {
		t.Fatalf("%q was copied as %q", s, fenced)
	}
}

// compare holds both directions to jsontext, starting with the given room.
func compare(t *testing.T, s string, room int) {
	t.Helper()
	want, err := jsontext.AppendQuote(nil, s)
	judge(t, s)
	fenced := make([]byte, room+64)
	defer func() {
		if !bytes.Equal(fenced[room:], make([]byte, 64)) {
			t.Fatalf("%q was written beyond its room of %d", s, room)
		}
	}()
	if got, ok := Append(fenced[:0:room], s); ok != (err == nil) || (ok && !bytes.Equal(got, want[1:len(want)-1])) {
		t.Fatalf("Append(%q) = %q, %v; want %q, %v", s, got, ok, want, err)
	}
	token, err := jsontext.NewDecoder(strings.NewReader(`"` + s)).ReadValue()
	got, read, stop := AppendUnquoted(fenced[:0:room], s)
	if (stop == Closed) != (err == nil) {
		t.Fatalf("AppendUnquoted(%q) stops with %d at %d; want %v", s, stop, read, err)
	}
	if want, _ = jsontext.AppendUnquote(nil, token); err == nil && (read != len(token)-1 || !bytes.Equal(got, want)) {
		t.Fatalf("AppendUnquoted(%q) = %q, %d; want %q", s, got, read, want)
	}
}

func TestRandomStrings(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 20_000 {
			var s string
			for range random.IntN(30) {
				if random.IntN(40) == 0 {
					s += faults[random.IntN(len(faults))]
				}
				s += pieces[random.IntN(len(pieces))]
			}
			compare(t, s, random.IntN(200))
			compare(t, s+`",1]`, random.IntN(200))
		}
	})
}

func TestASCIIWithManyEscapes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	dense := []string{"a", "bcd", "efghijk", `\n`, `\"`, `\\`, `\\`}
	for range 10_000 {
		var s strings.Builder
		for range random.IntN(150) {
			if random.IntN(200) == 0 {
				s.WriteString(faults[random.IntN(len(faults))])
			}
			s.WriteString(dense[random.IntN(len(dense))])
		}
		compare(t, s.String()+`"`, random.IntN(400))
	}
}

func TestEveryPairOfBytesAcrossVectors(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		dst := make([]byte, 0, 256)
		for pair := range 1 << 16 {
			for _, after := range []string{"", "\x80", "\x80\xbf", "\xbfa"} {
				s := strings.Repeat("a", 28+pair%5) + string([]byte{byte(pair >> 8), byte(pair)}) + after
				if _, ok := Append(dst, s); ok != utf8.ValidString(s) {
					t.Fatalf("%q: valid is %v", s, ok)
				}
			}
		}
	})
}

func TestStringsThatEndAtEveryPlaceOfAPage(t *testing.T) {
	text := strings.Repeat(`ab\né`, 1400)
	for end := 40; end <= len(text); end++ {
		compare(t, text[end-end%40:end], 100)
	}
}

func TestCopyShortStopsAtEachSpecialByte(t *testing.T) {
	for c := range 256 {
		for at := range ShortSize {
			src, want := [ShortSize]byte(bytes.Repeat([]byte("!#[]"), ShortSize/4)), ShortSize
			if src[at] = byte(c); c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
				want = at
			}
			for _, copier := range []func(dst, src *[ShortSize]byte) int{CopyShort, copyShort} {
				var dst [ShortSize]byte
				if got := copier(&dst, &src); got != want || !bytes.Equal(dst[:want], src[:want]) {
					t.Fatalf("%q: got %d and %q", src, got, dst)
				}
			}
		}
	}
}

func TestPutShortTakesOnlyPlainText(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		random, taken := rand.New(rand.NewPCG(1, 2)), 0
		const rounds = 20_000
		for range rounds {
			text := bytes.Repeat([]byte("!#[]"), 40)
			text[random.IntN(len(text))] = byte(random.IntN(256))
			key, s := string(text[:random.IntN(70)]), string(text[80:])[:random.IntN(70)]
			var dst [PutRoom]byte
			if !PutShort(&dst, key, s) {
				continue
			}
			taken++
			if want, _ := jsontext.AppendQuote([]byte(key), s); !bytes.HasPrefix(dst[:], append(want, ',')) {
				t.Fatalf("%q and %q became %q", key, s, dst)
			}
		}
		if taken < rounds/2 {
			t.Errorf("only %d of %d were taken", taken, rounds)
		}
	})
}

func TestOutlineAgreesWithAByteAtATime(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		const alphabet = "\\\\\\\\\"[]{}a|\xdb"
		var (
			random          = rand.New(rand.NewPCG(1, 2))
			outline         Outline
			escaped, inside bool
		)
		for range 5000 {
			var text [64]byte
			var want uint64
			for i := range text {
				c := alphabet[random.IntN(len(alphabet))]
				if inside = inside != (c == '"' && !escaped); !inside && strings.IndexByte("[]{}", c) >= 0 {
					want |= 1 << i
				}
				text[i], escaped = c, c == '\\' && !escaped
			}
			if got := outline.Brackets(&text); got != want {
				t.Fatalf("%q: got %064b, want %064b", text, got, want)
			}
		}
	})
}

func TestStops(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		for rest, want := range map[string]Stop{
			``: Cut, `\`: Cut, `\u00`: Cut, `\ud800`: Cut, `\ud800\ud`: Cut, "\xe2\x82": Cut,
			"\n": Control, `\x`: BadEscape, `\u00g0`: BadEscape, `\u0"`: BadEscape,
			`\ud800"`: HalfSurrogate, `\udc00\ud800"`: HalfSurrogate, `\ud800\n"`: HalfSurrogate, "\xe2\x82\"": BadUTF8,
		} {
			const before = `é\n\u00e9 `
			if _, read, stop := AppendUnquoted(nil, before+rest); stop != want || read != len(before) {
				t.Errorf("%q stops with %d at %d; want %d at %d", rest, stop, read, want, len(before))
			}
		}
	})
}

func FuzzStrings(f *testing.F) {
	for _, fault := range faults {
		f.Add(strings.Join(pieces, "")+fault+`"`, uint8(50))
	}
	f.Fuzz(func(t *testing.T, s string, room uint8) { compare(t, s, int(room)) })
}

func TestValidAgreesWithPackageUTF8(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		for _, filler := range []string{"x", "é", "€", "😀"} {
			for _, size := range []int{30, 35, 36, 67, 130, 131, 132, 163, 300} {
				text := strings.Repeat(filler, size/len(filler))
				for _, piece := range slices.Concat(pieces[3:11], faults[10:]) {
					for at := range len(text) + 1 {
						judge(t, text[:at]+piece+text[at:])
					}
				}
			}
		}
	})
}
