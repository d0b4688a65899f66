package diff

import (
	"context"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
)

// MaxFindings is the most findings about messages in one direction.
const MaxFindings = 1000

// A direction looks for the messages that one side accepts and the other rejects.
//
// Whether there is one is a single question to the solver. The walk through both schemas
// only puts narrower questions, to name each change, so a poor match of variants can make
// a report less clear but never wrong.
type direction struct {
	comparison
	*solve.Solver
	// writes and reads are the views of the two sides.
	writes, reads view
	referee       Referee

	// postponed holds the sites that wait until all others are done: see masked.
	queue, postponed []*site
	takingPostponed  bool

	visited  seenBy[visitKey]
	reported seenBy[findingKey]
	// formatsCompared holds the pairs of schemas that compareFormats has met.
	formatsCompared seenBy[[2]*model.Schema]
	found           []difference
}

// A difference is a finding, with what it was made from.
type difference struct {
	Finding
	message *message
	change  change
}

// seenBy holds the readers of the messages in which each key has been met.
type seenBy[K comparable] map[K][]string

// has is true for a message that names no reader once the key has been met in any.
func (s seenBy[K]) has(key K, m *message) bool {
	return slices.Contains(s[key], m.reader) || (m.reader == "" && s[key] != nil)
}

func (s seenBy[K]) add(key K, m *message) { s[key] = append(s[key], m.reader) }

// A site is a place in a message, with the schemas that apply there on each side.
type site struct {
	message *message
	path    string
	// tags holds those that tell each variant on the path from its siblings.
	tags     []string
	from, to []*model.Schema
	// fromAt and toAt stand for the place in the files.
	fromAt, toAt *model.Schema
	// holding returns the messages that have a value of t here, and rejected those of them that are rejected.
	holding, rejected func(t solve.Term) solve.Term
}

func rootSite(m *message) *site {
	return &site{m, "", nil, []*model.Schema{m.from}, []*model.Schema{m.to}, m.from, m.to, itself, itself}
}

func itself(t solve.Term) solve.Term { return t }

// newDirection prepares to compare the messages as the two views show them.
func (c comparison) newDirection(writes, reads view) *direction {
	d := &direction{comparison: c, writes: writes, reads: reads, visited: seenBy[visitKey]{}, reported: seenBy[findingKey]{}, formatsCompared: seenBy[[2]*model.Schema]{}}
	schemas := slices.Concat(c.from.All, c.to.All)
	for _, p := range c.from.All {
		schemas = append(schemas, writes(p))
	}
	for _, p := range c.to.All {
		schemas = append(schemas, reads(p))
	}
	d.Solver = solve.New(schemas...)
	return d
}

func (d *direction) run(ctx context.Context) []difference {
	legs := d.pairLegs()
	messages, parts := d.pairDefinitions()
	// In this order a change is shown in a whole message, and as it travels, where it can be.
	d.compare(ctx, legs, messages, parts)
	return d.found
}

func (d *direction) gap(m *message) solve.Term { return d.And(d.Of(m.from), d.Of(m.to).Not()) }

func (d *direction) compare(ctx context.Context, groups ...[]*message) {
	all := slices.Concat(groups...)
	for _, m := range all {
		d.Find(d.gap(m)) // before the walk, which may use up the solver
	}
	for _, group := range groups {
		for _, m := range group {
			d.queue = append(d.queue, rootSite(m))
		}
		d.walk(ctx)
	}
	d.queue, d.takingPostponed = append(d.queue, d.postponed...), true
	if d.walk(ctx); ctx.Err() != nil {
		return
	}
	for _, m := range all {
		undecided := d.Find(d.gap(m)).Value == nil
		if !m.explained || !slices.ContainsFunc(d.found, func(f difference) bool { return f.Breaks == d.breaks || undecided }) {
			d.reportOther(rootSite(m), d.gap(m), m.from, m.to)
		}
	}
	if i := slices.IndexFunc(d.queue, func(at *site) bool { return !d.Find(d.gap(at.message)).Empty() }); i >= 0 {
		at := d.queue[i]
		d.add(rootSite(&message{name: at.message.name}), change{rule: "undecided", text: "there may be more changes than those listed", from: at.fromAt, to: at.toAt},
			Finding{Breaks: Unknown, Reason: "the comparison reached its limit of work or of findings"})
	}
}

func (d *direction) walk(ctx context.Context) {
	for ; len(d.queue) > 0 && !d.Spent() && len(d.found) < MaxFindings && ctx.Err() == nil; d.queue = d.queue[1:] {
		d.visit(d.queue[0])
	}
}

// masked reports whether the plainest message with a value of gap at the site is accepted all
// the same, by another variant. Its witness would need a second cause, and be hard to read.
func (d *direction) masked(at *site, gap solve.Term) bool {
	v := d.Find(at.holding(gap)).Value
	return v != nil && d.Holds(d.Of(at.message.to), v)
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
	a := d.Find(at.rejected(goal))
	if a.Empty() {
		return false
	}
	at.message.explained = true
	key := findingKey{c.rule, c.text, c.from, c.to}
	if d.reported.has(key, at.message) {
		return true
	}
	f := Finding{Breaks: d.breaks}
	if a.Value != nil {
		f.Witness = []byte(d.Arrange(a.Value, at.message.from).String())
		var err error
		if f.Reason, err = d.referee.confirm(f.Witness, at.message.from, at.message.to); err != nil {
			a = solve.Answer{Undecided: err.Error()}
		}
	}
	if a.Value == nil {
		key.rule, f = "", Finding{Breaks: Unknown, Reason: a.Undecided}
		c.rule, c.text = "undecided", c.text+", and "+d.to.label+" may reject what "+d.from.label+" accepts"
	}
	if !d.reported.has(key, at.message) {
		d.reported.add(key, at.message)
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
	if f.Reader = at.message.reader; f.Reader != "" {
		f.Writer = d.to.Other(f.Reader)
	}
	d.found = append(d.found, difference{f, at.message, c})
}
