package rawjson

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzSplit holds the verdicts and the parts to those of encoding/json.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{
		``, ` `, `{}`, `[]`, ` { "a" : [ 1 , { } , [ ] ] , "\u0062" : null } `, `[1,]`, `{"a":1,}`, `{"a"}`, `{"a":}`, `{1:2}`, `[1 2]`,
		`[}`, `{]`, `[[1]`, `[1]]`, `{"a":{"b":1]}`, `-`, `-0`, `01`, `1.`, `.5`, `1e`, `-1.5E+10`, `+1`, `tru`, `true false`, `nul`,
		`"\ud800"`, `"\u12g4"`, `"\u12`, `"\x"`, `"a\`, "\"a long text with\ta tab\"", `"a long text with é and \" in it"`, `"no end to this one`,
		`{"a":1,"a":2}`, `[,1]`, `[true,false,null,"",0]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if len(text) > 10_000 { // encoding/json has a limit on depth
			t.Skip()
		}
		if got, want := Valid(text), json.Valid(text); got != want {
			t.Fatalf("Valid(%q) = %v", text, got)
		}
		var elements, wantElements []json.RawMessage
		ok := Elements(text, func(v []byte) { elements = append(elements, v) })
		same := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
		if want := json.Unmarshal(text, &wantElements) == nil && wantElements != nil; ok != want || (ok && !slices.EqualFunc(elements, wantElements, same)) {
			t.Fatalf("Elements(%q) = %q, %v", text, elements, ok)
		}
		members := map[string]json.RawMessage{}
		var wantMembers map[string]json.RawMessage
		ok = Members(text, func(k, v []byte) { members[string(k)] = v })
		if want := json.Unmarshal(text, &wantMembers) == nil && wantMembers != nil; ok != want {
			t.Fatalf("Members(%q) = %v", text, ok)
		}
		for key, want := range wantMembers {
			if ok && utf8.Valid(text) && !same(members[key], want) {
				t.Fatalf("Members(%q) has %q for %q", text, members[key], key)
			}
		}
	})
}

func TestAnyDepth(t *testing.T) {
	deep := strings.Repeat(`[{"a":`, 500_000) + "0" + strings.Repeat("}]", 500_000)
	if !Valid([]byte(deep)) || Valid([]byte(deep[1:])) {
		t.Error("wrong verdict on a deep value")
	}
}
