package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
)

// MaxFindings is the most findings about messages in one direction.
const MaxFindings = 1000

// Wire compares the messages that two documents accept. No finding is a proof that they accept the same.
//
// Between two documents of definitions alone, or with everyDefinition, the definitions
// that have the same name are compared too.
func Wire(before, after *catalog.Catalog, everyDefinition bool) []Finding {
	older, newer := &side{Catalog: before, label: "OLD"}, &side{Catalog: after, label: "NEW"}
	var findings []Finding
	for _, d := range []*direction{{breaks: NewReaders, from: older, to: newer}, {breaks: OldReaders, from: newer, to: older}} {
		d.Solver = solve.New(slices.Concat(before.All, after.All)...)
		d.reported, d.visited = map[findingKey]bool{}, map[visitKey]bool{}
		d.compare(everyDefinition)
		findings = append(findings, d.findings...)
	}
	return findings
}

// A direction looks for the messages that one side accepts and the other rejects.
//
// Whether there is one is a single question to the solver. The walk through both schemas
// only puts narrower questions, to name each change, so a poor match of variants can make
// a report less clear but never wrong.
type direction struct {
	*solve.Solver
	breaks   Breaks
	from, to *side

	// hidden holds the sites that are put off until the last resort: see hides.
	queue, hidden []*site
	lastResort    bool

	visited  map[visitKey]bool
	reported map[findingKey]bool
	findings []Finding
}

// A message is a schema of whole messages on each side.
type message struct {
	name     string
	from, to *model.Schema
	// explained is set once a finding covers a difference between the two.
	explained bool
}

// A site is a place in a message, with the schemas that apply there on each side.
type site struct {
	message *message
	path    string
	// tags holds those that tell each variant on the path from its siblings.
	tags     []string
	from, to []*model.Schema
	// fromAt and toAt stand for the place in the files.
	fromAt, toAt *model.Schema
	// plain returns the messages that have a value of t here, and whole those of them that are rejected.
	plain, whole func(t solve.Term) solve.Term
}

func rootSite(m *message) *site {
	return &site{m, "", nil, []*model.Schema{m.from}, []*model.Schema{m.to}, m.from, m.to, itself, itself}
}

func itself(t solve.Term) solve.Term { return t }

// pick returns the words for this direction: narrowed where NEW accepts less, and widened where it accepts more.
func (d *direction) pick(narrowed, widened string) string {
	if d.breaks == NewReaders {
		return narrowed
	}
	return widened
}

func (d *direction) gap(m *message) solve.Term { return d.And(d.Of(m.from), d.Of(m.to).Not()) }

func (d *direction) compare(everyDefinition bool) {
	messages, parts := d.pairs(everyDefinition)
	all := slices.Concat(messages, parts)
	for _, m := range all {
		d.Find(d.gap(m)) // before the walk, which may use up the solver
	}
	// The messages go first, so that a change is shown in a whole message where it can be.
	for _, group := range [][]*message{messages, parts} {
		for _, m := range group {
			d.queue = append(d.queue, rootSite(m))
		}
		d.walk()
	}
	d.queue, d.lastResort = append(d.queue, d.hidden...), true
	d.walk()
	for _, m := range all {
		undecided := d.Find(d.gap(m)).Value == nil
		if !m.explained || !slices.ContainsFunc(d.findings, func(f Finding) bool { return f.Breaks == d.breaks || undecided }) {
			d.reportOther(rootSite(m), d.gap(m), m.from, m.to)
		}
	}
	if i := slices.IndexFunc(d.queue, func(at *site) bool { return !d.Find(d.gap(at.message)).Empty() }); i >= 0 {
		at := d.queue[i]
		d.add(at, change{rule: "undecided", text: "there may be more changes than those listed", from: at.fromAt, to: at.toAt},
			Finding{Breaks: Unknown, Reason: "the comparison reached its limit of work or of findings"})
	}
}

func (d *direction) walk() {
	for ; len(d.queue) > 0 && !d.Spent() && len(d.findings) < MaxFindings; d.queue = d.queue[1:] {
		d.visit(d.queue[0])
	}
}

// hides reports whether the plainest message with a value of gap at the site is accepted all
// the same, by another variant. Its witness would need a second cause, and be hard to read.
func (d *direction) hides(at *site, gap solve.Term) bool {
	v := d.Find(at.plain(gap)).Value
	return v != nil && d.Holds(d.Of(at.message.to), v)
}

// pairs matches the schemas of the two sides: the messages, and the other definitions.
func (d *direction) pairs(everyDefinition bool) (messages, parts []*message) {
	libraries := d.from.Library && d.to.Library
	if !libraries {
		messages = append(messages, &message{from: d.from.Any, to: d.to.Any})
	}
	for _, p := range d.from.Defs {
		m := &message{name: d.from.Name(p), from: p, to: d.to.definition(d.from.Name(p))}
		switch {
		case (libraries && slices.Contains(d.from.Messages, p)) || slices.Contains(d.from.Payloads, p):
			if m.to = cmp.Or(m.to, d.renamed(p)); m.to != nil {
				messages = append(messages, m)
				continue
			}
			m.to = d.to.Any
			d.report(rootSite(m), d.gap(m), change{
				rule: d.pick("message-removed", "message-added"), text: m.name + d.pick(" is removed", " is new"), from: p, to: d.to.Root,
			})
		case m.to != nil && (libraries || everyDefinition):
			parts = append(parts, m)
		}
	}
	return messages, parts
}

// renamed returns the definition that p has become, among those whose name is on the other side alone:
// one that accepts the same, or else the only message that shares a value with it.
func (d *direction) renamed(p *model.Schema) *model.Schema {
	var overlapping []*model.Schema
	for _, q := range d.to.Defs {
		if d.from.definition(d.to.Name(q)) != nil {
			continue
		}
		a, b := d.Of(p), d.Of(q)
		if d.Find(a, b.Not()).Empty() && d.Find(b, a.Not()).Empty() {
			return q
		}
		if slices.Contains(d.to.Messages, q) && d.Find(a, b).Value != nil {
			overlapping = append(overlapping, q)
		}
	}
	if len(overlapping) == 1 && !d.Find(d.Of(p), d.Of(d.to.Any).Not()).Empty() {
		return overlapping[0]
	}
	return nil
}

// A change is a difference in words, and the schemas that show it.
type change struct {
	rule, text string
	// below is the path from the site on.
	below    string
	from, to *model.Schema
}

type findingKey struct {
	rule, text string
	from, to   *model.Schema
}

// report adds a finding unless it is proved that no message has a value of goal at the site.
// It returns false where that is proved.
func (d *direction) report(at *site, goal solve.Term, c change) bool {
	if d.Find(goal).Empty() {
		return false
	}
	a := d.Find(at.whole(goal))
	if a.Empty() {
		return false
	}
	at.message.explained = true
	key := findingKey{c.rule, c.text, c.from, c.to}
	if d.reported[key] {
		return true
	}
	f := Finding{Breaks: d.breaks}
	if a.Value != nil {
		f.Witness = []byte(d.Arrange(a.Value, at.message.from).String())
		var err error
		if f.Reason, err = confirm(f.Witness, d.from, at.message.from, d.to, at.message.to); err != nil {
			a = solve.Answer{Undecided: err.Error()}
		}
	}
	if a.Value == nil {
		key.rule, f = "", Finding{Breaks: Unknown, Reason: a.Undecided}
		c.rule, c.text = "undecided", c.text+", and "+d.to.label+" may reject what "+d.from.label+" accepts"
	}
	if !d.reported[key] {
		d.reported[key] = true
		d.add(at, c, f)
	}
	return true
}

// reportOther is report for a difference that no rule names.
func (d *direction) reportOther(at *site, goal solve.Term, from, to *model.Schema) {
	d.report(at, goal, change{rule: d.pick("schema-narrowed", "schema-widened"), text: "the schema differs", from: from, to: to})
}

func (d *direction) add(at *site, c change, f Finding) {
	f.Rule, f.Path, f.Message, f.Definition = c.rule, at.path+c.below, c.text, at.message.name
	if at.tags != nil {
		f.Variant = "{" + strings.Join(at.tags, ", ") + "}"
	}
	if f.Old, f.New = PlaceOf(c.from), PlaceOf(c.to); d.breaks == OldReaders {
		f.Old, f.New = f.New, f.Old
	}
	d.findings = append(d.findings, f)
}
