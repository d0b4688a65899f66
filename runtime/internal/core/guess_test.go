package core

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// The union {inner: [...], note?: any, kind: "red" | "green"}, whose red variant also tries its note.
var keysOfKind = map[string]*KeyTable{
	"red":   {Names: []string{"inner", "note", "kind"}, Required: []string{"inner", "kind"}, Constants: []string{"", "", `"red"`}},
	"green": {Names: []string{"inner", "note", "kind"}, Required: []string{"inner", "kind"}, Constants: []string{"", "", `"green"`}},
}

// A unionReader decodes that union to a description, and counts the variants that it begins.
type unionReader struct {
	Decoder
	guessing bool
	begun    int
}

func (r *unionReader) union() (v string) {
	if !r.guessing {
		return r.variant(r.Tag("kind"))
	}
	var guess Guess
	for r.Guess(&guess, "kind") {
		v = r.variant(guess.Tag)
	}
	return v
}

func (r *unionReader) variant(tag string) (v string) {
	if keysOfKind[tag] == nil {
		r.BadTag("kind", "must be red or green")
		return ""
	}
	r.begun++
	r.spend(int64(len(tag)))
	var fields Fields
	for r.Field(&fields, keysOfKind[tag]) {
		switch {
		case fields.Index == 0:
			items := r.Array()
			for r.Next(&items) {
				v += r.union()
			}
			r.End(items)
		case tag == "green":
			v += fmt.Sprintf("%x", ReadValue(&r.Decoder).raw)
		default:
			for trial := r.Trial("note", 2); r.Attempt(&trial); {
				if trial.Index == 0 {
					v += r.Text()
				} else {
					ReadValue(&r.Decoder)
				}
			}
		}
	}
	return tag + "(" + v + ")"
}

func (r *unionReader) outcome(src string, limits Limits) string {
	begin(&r.Decoder, src, &limits)
	if v := r.union(); !r.failed {
		return fmt.Sprint(v, r.pos, r.memory, r.trials.wasted)
	}
	return fmt.Sprintf("%+v", *r.explain())
}

func randomUnion(r *rand.Rand, depth int) string {
	var inner []string
	for range r.IntN(min(depth, 2) + 1) {
		inner = append(inner, randomUnion(r, depth-1))
	}
	notes := []string{`1`, `{"kind":"red"}`, `{"kind":"blue"}`, `{"kind":1}`, `"dkindcred"`, `"dki dkind"`, `"` + strings.Repeat("x", r.IntN(2*guessReach)) + `"`}
	entries := []string{`"inner":[` + strings.Join(inner, ",") + `]`, `"note":` + notes[r.IntN(len(notes))], `"kind":` + [...]string{`"red"`, `"green"`}[r.IntN(2)]}
	switch r.IntN(30) {
	case 0:
		entries = entries[:2]
	case 1:
		entries[2] = `"kind":"blue"`
	case 2, 3:
		entries[0], entries[2] = entries[2], entries[0]
	}
	return "{" + strings.Join(entries, ",") + "}"
}

func TestAGuessChangesNoOutcome(t *testing.T) {
	random, wrong, right := rand.New(rand.NewPCG(1, 2)), 0, 0
	for range 10_000 {
		limits, text := Defaults(true), randomUnion(random, random.IntN(4))
		src, _, f := ConvertJSON(nil, []byte(text), &limits, false)
		if f != nil {
			t.Fatal(f)
		}
		switch random.IntN(8) {
		case 0:
			src[random.IntN(len(src))] = byte(random.Uint32())
		case 1:
			limits.MaxMemory = random.Int64N(20)
		}
		guesser, looker := &unionReader{guessing: true}, new(unionReader)
		if got, want := guesser.outcome(string(src), limits), looker.outcome(string(src), limits); got != want {
			t.Fatalf("%x\ngives %s\nand without guessing %s", src, got, want)
		}
		if !looker.failed && guesser.begun > 2*looker.begun {
			t.Fatalf("%s: %d variants were begun for %d", text, guesser.begun, looker.begun)
		}
		if guesser.guesses.pause > 0 {
			wrong++
		} else if textAfter(string(src), 0, "kind") != "" {
			right++
		}
	}
	if scansPlain && min(wrong, right) < 1000 {
		t.Errorf("only %d guesses were wrong, and %d right", wrong, right)
	}
}

// Each level misleads, and has enough items to outlast the pause.
func TestAPayloadHasOneWrongGuessAtMost(t *testing.T) {
	const levels, red = 8, `{"inner":[],"kind":"red"}`
	limits, text := Defaults(true), red
	for range levels {
		text = `{"inner":[` + strings.Repeat(red+",", guessPause+1) + text + `],"kind":"green"}`
	}
	src, _, _ := ConvertJSON(nil, []byte(text), &limits, false)
	guesser, looker := &unionReader{guessing: true}, new(unionReader)
	if guesser.outcome(string(src), limits) != looker.outcome(string(src), limits) || looker.failed || guesser.begun > 2*looker.begun {
		t.Errorf("%d variants were begun for %d, or the outcome differs", guesser.begun, looker.begun)
	}
	if begin(&guesser.Decoder, "", &limits); guesser.guesses.barred {
		t.Error("the next payload may not guess")
	}
}
