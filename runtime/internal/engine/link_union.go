package engine

import (
	"math/bits"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// union links the rest of `union {DECISION; fill VARIANT "KEY" VALUE; ...}`.
func (l *linker) union(n *node, lines []line) {
	u := &union{goType: n.goType, absentTags: map[string][]absentTag{}}
	if n.op, n.union = opUnion, u; len(lines) == 0 {
		l.failf("a union is empty")
		return
	}
	d := decisionLinker{l, u, map[string]*variant{}}
	u.decision = d.decision(&lines[0])
	for _, text := range lines[1:] {
		if !text.takeWord("fill") {
			l.failf("%q is not expected", text.peek().raw)
		}
		name := text.take().text
		u.absentTags[name] = append(u.absentTags[name], absentTag{text.take().text, l.constant(text.take())})
	}
}

type decisionLinker struct {
	*linker
	union  *union
	byName map[string]*variant
}

func (l decisionLinker) variant(name string) *variant {
	v := l.byName[name]
	if v == nil {
		v = &variant{table: l.used(name), union: l.union}
		if v.table.goType() == nil || v.table == l.table {
			l.failf("%q is no variant", name)
		}
		l.byName[name], l.union.variants = v, append(l.union.variants, v)
	}
	return v
}

// decision takes one from text.
func (l decisionLinker) decision(text *line) *decision {
	d, first := new(decision), text.take()
	switch first.text {
	case "byKind":
		d.by, d.cases = byKind, make([]*decision, 8)
		for _, each := range text.takeBlock() {
			kinds := l.kinds(&each)
			then := l.decision(&each)
			for d.kinds |= kinds; kinds != 0; kinds &= kinds - 1 {
				d.cases[bits.TrailingZeros8(uint8(kinds))] = then
			}
		}
	case "byTag":
		d.by, d.key = byTag, text.take().text
		l.cases(d, text.takeBlock())
	case "byValue":
		d.by = byValue
		l.cases(d, text.takeBlock())
	case "byFirstKey":
		d.by = byFirstKey
		l.cases(d, text.takeBlock())
	case "byKey":
		d.by, d.key = byKey, text.take().text
		l.byKey(d, text.takeBlock())
	case "try", "rank":
		d.by = byTrial
		d.choices, d.ranks = l.choices(text.takeBlock())
		if first.text == "try" {
			d.ranks = nil
		}
	default:
		d.variant = l.variant(first.text)
	}
	return d
}

// cases links lines of the forms `VALUES DECISION`, `absent DECISION`, `else DECISION` and `unknown VARIANT KINDS`.
func (l decisionLinker) cases(d *decision, lines []line) {
	var tags []string
	for _, text := range lines {
		switch {
		case text.takeWord("absent"):
			d.absent = l.decision(&text)
		case text.takeWord("else"):
			d.otherwise = l.decision(&text)
		case text.takeWord("unknown"):
			d.variant = l.variant(text.take().text)
			d.unknownKinds = l.kinds(&text)
		default:
			for isLiteral(text.peek()) {
				value := text.take()
				tags, d.listed = append(tags, l.constant(value).tag), append(d.listed, value.raw)
			}
			for then := l.decision(&text); len(d.cases) < len(tags); {
				d.cases = append(d.cases, then)
			}
		}
	}
	if d.tags = syntax.NewIndex(tags); len(tags) == 0 {
		l.failf("a decision has no cases")
	}
	if d.variant != nil && d.otherwise != nil {
		// The first round of a trial is strict, so a valid value is never taken for an unknown one.
		unknown := *d
		unknown.otherwise = nil
		d.variant, d.otherwise = nil, &decision{by: byTrial, choices: []*decision{&unknown, d.otherwise}}
	}
}

func isLiteral(t term) bool {
	return t.kind == quotedText || (t.kind == word && (t.text == "true" || t.text == "false" || t.text == "null" || t.text[0] == '-' || t.text[0]-'0' < 10))
}

// byKey links the lines `present DECISION`, `absent DECISION` and, if there is one, `blame {VARIANTS}`.
func (l decisionLinker) byKey(d *decision, lines []line) {
	for _, text := range lines {
		switch {
		case text.takeWord("present"):
			d.otherwise = l.decision(&text)
		case text.takeWord("absent"):
			d.absent = l.decision(&text)
		case text.takeWord("blame"):
			d.ranks = new(ranks)
			for _, each := range text.takeBlock() {
				d.ranks.given = append(d.ranks.given, l.variantKeys(l.used(each.take().text), each.takeBlock()))
			}
		}
	}
	if d.otherwise == nil || d.absent == nil || (d.ranks != nil && d.ranks.given == nil) {
		l.failf("a decision by key is not complete")
	}
}

// choices links lines of the form `VARIANT`, or `VARIANT(keys)` for one whose own table does not give its keys.
func (l decisionLinker) choices(lines []line) (choices []*decision, r *ranks) {
	r = new(ranks)
	for _, text := range lines {
		v := l.variant(text.take().text)
		choices, r.given = append(choices, &decision{variant: v}), append(r.given, l.variantKeys(v.table, text.takeBlock()))
	}
	if choices == nil {
		l.failf("a trial is empty")
	}
	return choices, r
}

func (l decisionLinker) variantKeys(t *Table, lines []line) variantKeys {
	if lines == nil {
		return variantKeys{table: t}
	}
	var keys variantKeys
	for _, text := range lines {
		list := &keys.optional
		switch {
		case text.takeWord("required"):
			list = &keys.required
		case text.takeWord("closed"):
			keys.closed = true
		default:
			text.take()
		}
		for _, key := range text {
			*list = append(*list, key.text)
		}
	}
	return keys
}
