package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/diff"
)

// A diffSide is a source, loaded and planned.
type diffSide struct {
	source
	catalog *catalog.Catalog
	symbols []plan.Symbol
	err     error
}

// eachSide runs f on both sides at once.
func eachSide(before, after *diffSide, f func(*diffSide)) *sync.WaitGroup {
	var group sync.WaitGroup
	for _, s := range []*diffSide{before, after} {
		group.Go(func() { f(s) })
	}
	return &group
}

// loadPair loads both sides. Each holds its own error.
func (d *diffCommand) loadPair(oldSource, newSource source) (before, after *diffSide) {
	before, after = &diffSide{source: oldSource}, &diffSide{source: newSource}
	eachSide(before, after, func(s *diffSide) {
		s.AssertFormats, s.Tolerant = s.AssertFormats || d.given.AssertFormats, s.Tolerant || d.given.Tolerant
		s.TypedFormats, s.asTheyTravel = s.TypedFormats || d.given.TypedFormats, true
		s.catalog, s.err = s.load()
	}).Wait()
	return before, after
}

// comparePair adds the findings for two loaded sides. generated says that they are versions of one Go package.
func (d *diffCommand) comparePair(ctx context.Context, before, after *diffSide, generated bool) {
	// A warning that both sides have is given once, where it can still be acted on.
	before.catalog.Warnings = slices.DeleteFunc(before.catalog.Warnings, func(was diag.Warning) bool {
		return slices.ContainsFunc(after.catalog.Warnings, func(now diag.Warning) bool { return now.Message == was.Message })
	})
	warnOf(d.env, before.catalog)
	warnOf(d.env, after.catalog)
	for _, path := range slices.Sorted(maps.Keys(before.unversioned)) {
		if line := fmt.Sprintf("%s: git has no history of it, so both sides have it as it is now", path); !slices.Contains(d.skipped, line) {
			d.skipped = append(d.skipped, line)
		}
	}
	if d.noGo || !generated {
		d.compareWire(ctx, before, after)
		return
	}
	planning := eachSide(before, after, func(s *diffSide) { s.symbols, s.err = s.exportedSymbols() })
	d.compareWire(ctx, before, after)
	planning.Wait()
	d.compareGo(before, after)
}

// compareWire compares the messages, and says so where a lenient root hides a change to a definition.
func (d *diffCommand) compareWire(ctx context.Context, before, after *diffSide) {
	options := diff.Options{Definitions: d.definitions || (len(after.Select) > 0 && after.catalog.Exchanges == nil), Old: before.reader(), New: after.reader()}
	if sides := after.catalog.Sides; sides[0] != "" {
		if d.sides = append(d.sides, sides[:]...); d.first == diff.AnySide || slices.Contains(sides[:], d.first) {
			options.First = d.first
		}
	}
	if was, now := before.catalog, after.catalog; now.Exchanges != nil && was.Sides[0] == "" {
		d.skipped = append(d.skipped, now.File+": only NEW has methods or operations, so its definitions alone are compared")
	} else if was.Exchanges != nil && was.Host != "" && now.Sides[0] == "" {
		d.skipped = append(d.skipped, was.File+": only OLD has methods or operations, so its definitions alone are compared")
	}
	if slices.ContainsFunc([]*model.API{before.catalog.API, after.catalog.API}, func(api *model.API) bool { return api != nil && api.Incomplete }) {
		d.skipped = append(d.skipped, after.catalog.File+": the payloads that are not JSON")
	}
	findings := diff.Wire(ctx, before.catalog, after.catalog, options)
	d.findings = append(d.findings, findings...)
	if findings == nil && !options.Definitions && !after.catalog.Library && after.catalog.Defs != nil {
		options.Definitions = true
		if hidden := diff.NewReport(diff.Wire(ctx, before.catalog, after.catalog, options)).Findings; hidden != nil {
			notef(d.env, "%s: note: the root accepts the same messages, but a definition that has a codec of its own differs; -definitions shows how", hidden[0].New)
		}
	}
}

func (s *diffSide) reader() diff.Reader {
	return diff.Reader{Tolerant: s.Tolerant, TypedFormats: s.TypedFormats || s.HTTP != "", Types: s.Types}
}

// compareGo compares two planned sides. A side that generates no Go is a result, not a failure.
func (d *diffCommand) compareGo(before, after *diffSide) {
	older := diff.Package{Symbols: before.symbols, Root: diff.PlaceOf(before.catalog.Root)}
	newer := diff.Package{Symbols: after.symbols, Root: diff.PlaceOf(after.catalog.Root)}
	switch {
	case before.err != nil:
		d.skipped = append(d.skipped, "OLD generates no Go, so go-api is not compared: "+firstLine(before.err))
	case after.err != nil:
		d.findings = append(d.findings, diff.Finding{
			Rule: "go-package-removed", Breaks: diff.GoAPI, Message: "NEW generates no Go: " + firstLine(after.err), Old: older.Root, New: newer.Root,
		})
	default:
		d.findings = append(d.findings, diff.Go(older, newer)...)
	}
}

func firstLine(err error) string {
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		return problems[0].Error()
	}
	return err.Error()
}
