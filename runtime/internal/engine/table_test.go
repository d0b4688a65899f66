package engine_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

type (
	level interface{ isLevel() }
	even  struct{ Inner wire.Nullable[level] }
	odd   struct{ Inner wire.Nullable[level] }
)

func (*even) isLevel() {}
func (*odd) isLevel()  {}

// levelCodec is for [level or null, tag], where only the tag at the end tells the variants apart.
func levelCodec() *wire.Codec[level] {
	union := &impl.Table{Type: (*level)(nil), Text: "union {try {even; odd}}"}
	union.Uses = []impl.Ref{
		&impl.Table{Type: (*even)(nil), Uses: []impl.Ref{union}, Text: `tuple(minLength 2) {"0" nullable level; "1" fixed 0}`},
		&impl.Table{Type: (*odd)(nil), Uses: []impl.Ref{union}, Text: `tuple(minLength 2) {"0" nullable level; "1" fixed 1}`},
	}
	return &wire.Codec[level]{Table: union}
}

// Without a memory of outcomes this would take 2^60 attempts, and so reach the limit of work.
func TestTrialsWithTheTagLastDoNotMultiply(t *testing.T) {
	const levels = 60
	text := strings.Repeat("[", levels) + "null" + strings.Repeat(",1]", levels)
	codec := levelCodec()
	v, err := codec.DecodeJSON([]byte(text))
	if back, _ := codec.AppendJSON(nil, v); err != nil || string(back) != text {
		t.Errorf("got %s, %v", back, err)
	}
}

type sample struct {
	Name  string
	Count wire.Optional[int32]
	At    wire.Maybe[time.Time]
	Kids  []sample
	Next  wire.Optional[*sample]
	Level level
	Extra map[string]wire.Value
}

const sampleTable = `check {not {required "a" "b"}; properties {"n" {enum 1 json "[2]"}}} struct {
	"t" fixed "x"
	"name" secret string(minLength 1; enum "a" "b")
	"count" optional int(atLeast 0)
	"at" optional nullable time string
	"kids" list(maxLength 3) sample
	"next" optional pointer sample
	"level" level
	others any
}`

func sampleCodec(text string) *wire.Codec[sample] {
	return &wire.Codec[sample]{Table: &impl.Table{Type: (*sample)(nil), Uses: []impl.Ref{levelCodec().Table}, Text: text}}
}

const sampleJSON = `{"t":"x","name":"a","count":1,"at":"2026-01-02T03:04:05Z","kids":[{"t":"x","name":"b","at":null,"kids":[],"level":[null,0]}],"level":[null,1],"n":[2]}`

func TestATableThatDoesNotFitItsTypeIsAnError(t *testing.T) {
	v, err := sampleCodec(sampleTable).DecodeJSON([]byte(sampleJSON))
	if text, _ := sampleCodec(sampleTable).AppendJSON(nil, v); err != nil || string(text) != sampleJSON {
		t.Fatalf("got %s, %v", text, err)
	}
	for old, damage := range map[string]string{"secret string": "int", "pointer sample": "sample", "\tothers any\n": "", "list(": "lisp(", "struct {": "struct"} {
		codec := sampleCodec(strings.Replace(sampleTable, old, damage, 1))
		_, err := codec.DecodeJSON([]byte(sampleJSON))
		if _, encodeErr := codec.AppendCBOR(nil, v); !errors.Is(err, wire.ErrMalformed) || !strings.Contains(errors.Join(encodeErr).Error(), "run go generate") {
			t.Errorf("with %q for %q: %v, and %v", damage, old, err, encodeErr)
		}
	}
}

// FuzzTable holds that no text of a table makes the engine panic, or write where it should not.
func FuzzTable(f *testing.F) {
	f.Add(sampleTable)
	f.Add(`secret sample`)
	f.Add(`tuple() {"0" string; "1" optional int; "2" optional nullable time string; rest list sample}`)
	valid, _ := sampleCodec(sampleTable).DecodeJSON([]byte(sampleJSON))
	f.Fuzz(func(t *testing.T, text string) {
		codec := sampleCodec(text)
		if v, err := codec.DecodeJSON([]byte(sampleJSON), wire.ZeroMissing()); err == nil {
			_, _ = codec.AppendCBOR(nil, v)
		}
		if written, err := codec.AppendJSON(nil, valid); err == nil {
			if _, err := wire.ParseJSON(written); err != nil && !strings.Contains(err.Error(), "duplicate") {
				t.Errorf("%s is written: %v", written, err)
			}
		}
	})
}
