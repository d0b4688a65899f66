package schema

import (
	"fmt"
	"math/big"
	"reflect"
	"strings"
)

// applyToQuoted narrows s, the schema of a t that the option "string" writes as text, by jsonschema tags.
// Bounds are for the integer, and other keywords for the text.
func (r *reflector) applyToQuoted(s *node, t reflect.Type, tags []libraryTag) {
	var ofText []libraryTag
	for _, tag := range tags {
		rule := effect("string", tag)
		if zero := reflect.Zero(t); tag.is(boundKeywords) && (zero.CanInt() || zero.CanUint()) {
			rule = quotedBound(tag)
		}
		switch {
		case tag.constrains() && (t.Kind() == reflect.String || reflect.DeepEqual(rule, &node{})):
			r.reportLost(tag) // a string is quoted twice, so its text is not what the tag is about
		case tag.is(boundKeywords):
			narrow(s, rule)
		default:
			ofText = append(ofText, tag)
		}
	}
	narrow(s, effect("string", ofText...))
}

// quotedBound returns a bound on an integer as a rule for its digits, or no rule where the bound is no integer.
func quotedBound(tag libraryTag) *node {
	_, text, _ := strings.Cut(string(tag), "=")
	least, ok := new(big.Int).SetString(text, 10)
	if !ok {
		return &node{}
	}
	one, upper := big.NewInt(1), tag.is("maximum exclusiveMaximum")
	if tag.is("maximum exclusiveMinimum") {
		least.Add(least, one)
	}
	if least.Sign() > 0 {
		return negateIf(upper, &node{Pattern: "^" + digitsFrom(least.String()) + "$"})
	}
	return negateIf(!upper, &node{Pattern: "^-" + digitsFrom(least.Sub(one, least).String()) + "$"})
}

// digitsFrom returns a pattern for the numbers from n on, among those that are written without a leading zero.
func digitsFrom(n string) string {
	choices := []string{n, fmt.Sprintf("[0-9]{%d,}", len(n)+1)}
	for i := range len(n) {
		if n[i] < '9' {
			choices = append(choices, fmt.Sprintf("%s[%c-9][0-9]{%d}", n[:i], n[i]+1, len(n)-i-1))
		}
	}
	return "(" + strings.Join(choices, "|") + ")"
}
