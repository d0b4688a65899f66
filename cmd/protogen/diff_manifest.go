package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/protogen/protogen/internal/command/manifest"
	"github.com/protogen/protogen/internal/command/revision"
	"github.com/protogen/protogen/internal/tools/diff"
)

// A diffTarget is a target of a manifest, as diff sees it.
type diffTarget struct {
	source
	// out is the output's path from the manifest's folder.
	out      string
	exported bool
	place    diff.Place
}

// covers reports whether to compare t leaves nothing to find in the export e.
func (t diffTarget) covers(e diffTarget) bool {
	return t.Schema == e.Schema && t.Select == nil && (t.pointer == "" || t.pointer == e.pointer) &&
		slices.Equal(t.Patches, e.Patches) && (t.RPC == e.RPC || e.RPC == "")
}

// diffTargets returns the packages of a manifest, and its exports of schemas that no package
// covers. They are those at rev, or on the disk where that is nil.
func diffTargets(path string, rev *revision.Revision) ([]diffTarget, error) {
	read := readSchema
	if rev != nil {
		read = rev.ReadFile
	}
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	lines, err := manifestTargets(path, data, rev != nil)
	var targets, exports []diffTarget
	for _, line := range lines {
		target := func(s source, out string, exported bool) diffTarget {
			if relative, err := filepath.Rel(filepath.Dir(path), out); err == nil {
				out = relative
			}
			return diffTarget{s, out, exported, diff.Place{File: path, Line: line.pos.Line, Column: line.pos.Col}}.at(rev)
		}
		switch t := line.target.(type) {
		case generateTarget:
			targets = append(targets, target(source{Config: t.config}, t.out, false))
		case *exportTarget:
			exports = append(exports, target(t.source, t.out, true))
		}
	}
	for _, e := range exports {
		if !slices.ContainsFunc(targets, func(t diffTarget) bool { return t.covers(e) }) {
			targets = append(targets, e)
		}
	}
	return targets, err
}

// at returns t with its files as they are at rev, which may be nil for the disk.
func (t diffTarget) at(rev *revision.Revision) diffTarget {
	if rev != nil {
		t.source, t.place.File = t.source.at(rev), rev.Name+":"+t.place.File
	}
	return t
}

// A manifestDiff compares each target of a former manifest with the current one that has the same
// output, or else the same schema.
type manifestDiff struct {
	*diffCommand
	path       string
	rev        *revision.Revision
	formerPath func(string) string
	current    []diffTarget
	// compared counts the targets whose schemas both sides have.
	compared int
}

func (d *diffCommand) compareManifest(ctx context.Context) error {
	path, err := manifest.Find(".")
	if err != nil {
		return err
	}
	rev, later, err := revision.OpenRange(ctx, d.against)
	if err != nil {
		return err
	}
	m := &manifestDiff{diffCommand: d, path: path, rev: rev, formerPath: rev.FormerPaths(later)}
	if m.current, err = diffTargets(path, later); err != nil {
		return err
	}
	former, err := m.formerTargets()
	if err != nil {
		return fmt.Errorf("at %s: %w", rev.Name, err)
	}
	if err = m.compareTargets(ctx, former); err == nil && m.compared == 0 && !slices.ContainsFunc(d.findings, func(f diff.Finding) bool { return f.Breaks == diff.Unknown }) {
		top := diff.Place{File: path, Line: 1, Column: 1}
		d.findings = append(d.findings, diff.Finding{
			Rule: "nothing-compared", Breaks: diff.Unknown, Symbol: path, Old: top, New: top,
			Message: fmt.Sprintf("no target has a schema that %s has too, so nothing was compared", rev.Name),
		})
	}
	return err
}

func (m *manifestDiff) formerTargets() ([]diffTarget, error) {
	former, err := diffTargets(m.formerPath(m.path), m.rev)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, revision.ErrNoHistory) {
		return former, err
	}
	// The schemas may be older than the manifest.
	for _, t := range m.current {
		t.Schema = m.formerPath(t.Schema)
		if _, err := m.rev.ReadFile(t.Schema); !errors.Is(err, fs.ErrNotExist) {
			former = append(former, t.at(m.rev))
		}
	}
	return former, nil
}

// compareTargets goes on past a target that fails. Its error holds that of each.
func (m *manifestDiff) compareTargets(ctx context.Context, former []diffTarget) (err error) {
	var vanished []diffTarget
	matched := make([]bool, len(m.current))
	for _, was := range former {
		if i := m.successor(was); i < 0 {
			vanished = append(vanished, was)
			m.skipf(was, "this target is gone")
		} else if matched[i] = true; ctx.Err() == nil {
			err = errors.Join(err, m.compareTarget(ctx, was, m.current[i]))
		}
	}
	for i, t := range m.current {
		switch {
		case matched[i]:
		case vanished == nil:
			m.skipf(t, "this target is new since %s, so there is nothing to compare it with", m.rev.Name)
		default:
			m.doubt(vanished[0], t, "undecided", "this target is new and another is gone; if it replaces that one, compare their schemas by name")
		}
	}
	return err
}

// successor returns the index of the current target that was has become, or -1. It reports a package that is gone.
func (m *manifestDiff) successor(was diffTarget) int {
	if i := slices.IndexFunc(m.current, func(t diffTarget) bool { return t.out == was.out }); i >= 0 {
		return i
	}
	if !was.exported && !m.noGo {
		m.findings = append(m.findings, diff.Finding{
			Rule: "go-package-removed", Breaks: diff.GoAPI, Symbol: was.out, Message: "no target generates this package any more",
			Old: was.place, New: diff.Place{File: m.path, Line: 1, Column: 1},
		})
	}
	return slices.IndexFunc(m.current, func(t diffTarget) bool { return t.Schema == was.Schema || m.formerPath(t.Schema) == was.Schema })
}

func (m *manifestDiff) compareTarget(ctx context.Context, was, now diffTarget) error {
	_, lookup := m.rev.ReadFile(was.Schema)
	unversioned := errors.Is(lookup, revision.ErrNoHistory)
	before, after := m.loadPair(was.source, now.source)
	switch {
	case before.catalog != nil && after.catalog != nil:
		m.compareLoaded(ctx, was, now, before, after)
		if !unversioned {
			m.compared++
		}
	case unversioned:
		m.skipf(now, "git has no history of %s, and it cannot be read: %s", was.Schema, firstLine(cmp.Or(after.err, before.err)))
	case after.catalog == nil:
		return after.err
	default:
		m.doubt(was, now, "undecided", "OLD cannot be read, so this target is not compared: "+firstLine(before.err))
	}
	return nil
}

func (m *manifestDiff) compareLoaded(ctx context.Context, was, now diffTarget, before, after *diffSide) {
	generated := !was.exported && !now.exported
	m.comparePair(ctx, before, after, generated)
	if generated && was.Profile != now.Profile {
		m.doubt(was, now, "profile-changed", fmt.Sprintf("the profile changes from %s to %s, and with it the numbers that are accepted", was.Profile, now.Profile))
	}
}

func (m *manifestDiff) doubt(was, now diffTarget, rule, message string) {
	m.findings = append(m.findings, diff.Finding{Rule: rule, Breaks: diff.Unknown, Symbol: now.out, Message: message, Old: was.place, New: now.place})
}

func (m *manifestDiff) skipf(t diffTarget, format string, args ...any) {
	m.skipped = append(m.skipped, t.place.String()+": "+fmt.Sprintf(format, args...))
}
