package emit

import (
	"strings"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/impl"
)

// union spells how a union's variants are told apart, and the tags that an encoder may have to fill in.
func (tb *table) union(t *plan.Type) string {
	lines := []string{tb.decision(t.Dispatch)}
	for _, leaf := range t.Leaves {
		for _, tag := range t.AbsentTags[leaf] {
			lines = append(lines, "fill "+leaf.Name+" "+quote(tag.Field.Key)+" "+scalarTerm(tag.Value))
		}
	}
	if len(lines) == 1 {
		return "{" + lines[0] + "}"
	}
	return block(lines)
}

func (tb *table) decision(d *plan.Decision) string {
	var lines []string
	add := func(label string, next *plan.Decision) {
		if next != nil {
			lines = append(lines, label+" "+tb.decision(next))
		}
	}
	switch {
	case d.By == plan.ByTrial && len(d.Members) == 1:
		return tb.named(d.Members[0])
	case d.By == plan.ByTrial && d.Keys == nil:
		return "try " + compact("{", "}", mapped(d.Members, tb.named))
	case d.By == plan.ByTrial:
		for i, member := range d.Members {
			lines = append(lines, tb.variantKeys(member, d.Keys.Variants[i]))
		}
		return "rank " + compact("{", "}", lines)
	case d.By == plan.ByKey:
		add("present", d.Cases[0].Then)
		if add("absent", d.Else); d.Keys != nil {
			lines = append(lines, "blame "+compact("{", "}", mapped(d.Keys.Variants, func(keys plan.VariantKeys) string { return tb.variantKeys(keys.Variant, keys) })))
		}
		return "byKey " + quote(d.Key) + " " + block(lines)
	}
	for _, c := range d.Cases {
		add(strings.Join(append(kindWords(c.Kinds), mapped(c.Values, scalarTerm)...), " "), c.Then)
	}
	add("absent", d.Absent)
	if add("else", d.Else); d.Unknown != nil {
		lines = append(lines, "unknown "+tb.named(d.Unknown)+" "+strings.Join(kindWords(d.TagKinds), " "))
	}
	return [...]string{plan.ByKind: "byKind ", plan.ByValue: "byValue ", plan.ByTag: "byTag " + quote(d.Key) + " ", plan.ByFirstKey: "byFirstKey "}[d.By] + block(lines)
}

// variantKeys names a variant, with its keys where the engine cannot take them from its table.
func (tb *table) variantKeys(variant *plan.Type, keys plan.VariantKeys) string {
	if keys.Own && keys.Variant == variant {
		return tb.named(variant)
	}
	lines := append(listLines("required", mapped(keys.Required, quote)), listLines("optional", mapped(keys.Optional, quote))...)
	if keys.Closed {
		lines = append(lines, "closed")
	}
	return tb.named(variant) + compact("(", ")", lines)
}

func kindWords(kinds impl.Kind) []string {
	var words []string
	for _, each := range kindNames {
		if kinds&each.kinds == each.kinds {
			words, kinds = append(words, strings.ToLower(each.name)), kinds&^each.kinds
		}
	}
	return words
}
