package check_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// checking returns a codec that holds any value to rule.
func checking(rule *impl.Rule) *wire.Codec[wire.Value] {
	return impl.RuleCodec(rule, 0)
}

func extended(source string) *impl.Pattern {
	return &impl.Pattern{Source: source, Expr: ecma.MustExtend(source), Compile: impl.Extended}
}

// Comparing each pair would take 2e10 steps, and the test would not end.
func TestUniqueItemsOnALongArray(t *testing.T) {
	const n = 200_000
	text := []byte("[")
	for i := range n {
		text = fmt.Appendf(text, `{"a":%d,"b":1},`, i)
	}
	_, err := checking(&impl.Rule{UniqueItems: true}).DecodeJSON(append(text, `{"b":1.0,"a":7}]`...))
	if want := fmt.Sprintf("/%d: repeats element 7", n); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

// Both alternatives descend, so without a memory of outcomes 60 levels take 2^60 checks.
func TestOverlappingRulesDoNotMultiply(t *testing.T) {
	checks := 0
	never := &impl.Format{Name: "leaf", Valid: func(string) bool { checks++; return checks > 1e6 }}
	rule := &impl.Rule{}
	rule.AnyOf = []*impl.Rule{{Items: rule, Format: never}, {Items: rule, Format: never}}
	_, err := checking(rule).DecodeCBOR(append(bytes.Repeat([]byte{0x81}, 60), 0x60))
	if !errors.Is(err, wire.ErrSchema) || checks > 1000 {
		t.Errorf("got %v after %d checks", err, checks)
	}
}

func TestRunawayPatternIsALimitError(t *testing.T) {
	const source = `^(a|aa)+\1b$`
	rule := &impl.Rule{Items: &impl.Rule{Not: &impl.Rule{Pattern: extended(source)}}}
	element := `"` + strings.Repeat("a", 200) + `cb",`
	_, err := checking(rule).DecodeJSON([]byte("[" + strings.Repeat(element, 1000) + "1]"))
	if own, ok := errors.AsType[*wire.Error](err); !ok || !errors.Is(err, wire.ErrLimit) || own.Path != "/0" {
		t.Errorf("got %v", err)
	}
}

func TestBacktrackingPatternTakesLongText(t *testing.T) {
	const source = `^(?:(?!\.\.)[a-z.])*$`
	codec := checking(&impl.Rule{Pattern: extended(source)})
	text := `"` + strings.Repeat("ab.", 40_000)
	if _, err := codec.DecodeJSON([]byte(text + `"`)); err != nil {
		t.Error(err)
	}
	if _, err := codec.DecodeJSON([]byte(text + `."`)); !errors.Is(err, wire.ErrSchema) {
		t.Errorf("got %v", err)
	}
}
