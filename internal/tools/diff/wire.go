package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
)

// AnySide is the Options.First that lets either side get NEW first.
const AnySide = "any"

// Options says what Wire compares, and how each side is read.
type Options struct {
	// Definitions compares those of the same name too, as always happens between two documents of definitions alone.
	Definitions bool
	// First is the side of a method table or an API document that gets NEW first. By default that
	// is the one that an API document describes, and for a method table AnySide.
	First    string
	Old, New Reader
}

// A Reader is how the code that is generated from a document differs from it.
type Reader struct {
	Tolerant, TypedFormats bool
	// Types is what -type gives a Go type.
	Types map[string]string
}

// Wire compares the messages that two documents accept. No finding is a proof that they accept
// the same, unless ctx has ended.
func Wire(ctx context.Context, before, after *catalog.Catalog, o Options) []Finding {
	o.First = cmp.Or(o.First, after.Host, AnySide)
	older, newer := newSide(before, "OLD", o.Old), newSide(after, "NEW", o.New)
	findings := tableChanges(older, newer)
	for _, c := range []comparison{{o, NewReaders, older, newer}, {o, OldReaders, newer, older}} {
		for _, each := range slices.Concat(c.tolerate(ctx, c.newDirection(asWritten, asWritten).run(ctx)), c.rangeChanges(ctx)) {
			findings = append(findings, c.judge(each))
		}
	}
	return findings
}

// A side is OLD or NEW.
type side struct {
	*catalog.Catalog
	Reader
	label       string
	definitions map[string]*model.Schema
}

func newSide(c *catalog.Catalog, label string, reader Reader) *side {
	s := &side{c, reader, label, map[string]*model.Schema{}}
	for _, p := range c.Defs {
		s.definitions[c.Name(p)] = p
	}
	return s
}

// A comparison is about the messages that are written by one side's schemas and read by the other's.
type comparison struct {
	Options
	breaks   Breaks
	from, to *side
}

// pick returns the words for this direction: narrowed where NEW accepts less, and widened where it accepts more.
func (c comparison) pick(narrowed, widened string) string {
	if c.breaks == NewReaders {
		return narrowed
	}
	return widened
}

// changes words a change from OLD to NEW.
func (c comparison) changes(what, ours, theirs string) string {
	return what + " changes from " + c.pick(ours, theirs) + " to " + c.pick(theirs, ours)
}

// A view gives, for a schema, another that accepts what generated code does in its place.
type view func(*model.Schema) *model.Schema

func asWritten(p *model.Schema) *model.Schema { return p }

// judge makes a finding harmless where its message cannot travel in the order of upgrading.
func (c comparison) judge(d difference) Finding {
	reader := d.message.reader
	if c.First == AnySide || reader == "" || d.Breaks == Nobody {
		return d.Finding
	}
	if readerHasNew := c.breaks == NewReaders; readerHasNew != (c.to.counterpartOf(c.First, c.from) == reader) {
		return d.harmless("the " + c.First + " gets NEW first")
	}
	return d.Finding
}
