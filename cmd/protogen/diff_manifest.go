package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/manifest"
	"github.com/protogen/protogen/internal/command/revision"
	"github.com/protogen/protogen/internal/diag"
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

// diffTargets returns the packages of a manifest, and its exports of schemas that no package covers.
func diffTargets(path string, read func(string) ([]byte, error)) ([]diffTarget, error) {
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	lines, err := manifestTargets(path, data)
	var packages, exports []diffTarget
	for _, line := range lines {
		target := func(s source, out string, exported bool) diffTarget {
			if relative, err := filepath.Rel(filepath.Dir(path), out); err == nil {
				out = relative
			}
			s.ReadFile = read
			return diffTarget{s, out, exported, diff.Place{File: path, Line: line.pos.Line, Column: line.pos.Col}}
		}
		switch t := line.target.(type) {
		case generateTarget:
			packages = append(packages, target(source{Config: t.config}, t.out, false))
		case *exportTarget:
			exports = append(exports, target(t.source, t.out, true))
		}
	}
	targets := packages
	for _, e := range exports {
		if !slices.ContainsFunc(targets, func(t diffTarget) bool {
			return t.Schema == e.Schema && t.Select == nil && (t.pointer == "" || t.pointer == e.pointer)
		}) {
			targets = append(targets, e)
		}
	}
	return targets, err
}

// formerTargets returns the targets at rev of the manifest that is now at path and has the current ones.
func formerTargets(rev *revision.Revision, path string, current []diffTarget) ([]diffTarget, error) {
	former, err := diffTargets(rev.Former(path), rev.ReadFile)
	if !errors.Is(err, fs.ErrNotExist) {
		return former, err
	}
	// The schemas may be older than the manifest.
	for _, t := range current {
		t.Schema, t.ReadFile = rev.Former(t.Schema), rev.ReadFile
		if _, err := rev.ReadFile(t.Schema); !errors.Is(err, fs.ErrNotExist) {
			former = append(former, t)
		}
	}
	return former, nil
}

// compareManifest compares each target of the revision's manifest with today's target
// that has the same output, or else the same schema.
func (d *diffCommand) compareManifest(ctx context.Context, env cli.Env) ([]diff.Finding, error) {
	path, err := manifest.Find(".")
	if err != nil {
		return nil, err
	}
	current, err := diffTargets(path, readSchema)
	if err != nil {
		return nil, err
	}
	rev, err := revision.Open(ctx, d.against)
	if err != nil {
		return nil, err
	}
	former, err := formerTargets(rev, path, current)
	if err != nil {
		return nil, fmt.Errorf("at %s: %w", d.against, err)
	}
	var (
		findings []diff.Finding
		vanished []diffTarget
		compared = make([]bool, len(current))
	)
	for _, was := range former {
		was.revision, was.place.File = d.against, d.against+":"+was.place.File
		i := slices.IndexFunc(current, func(t diffTarget) bool { return t.out == was.out })
		if i < 0 && !was.exported && !d.noGo {
			findings = append(findings, diff.Finding{
				Rule: "go-package-removed", Breaks: diff.GoAPI, Symbol: was.out, Message: "no target generates this package any more",
				Old: was.place, New: diff.Place{File: path, Line: 1, Column: 1},
			})
		}
		if i < 0 {
			i = slices.IndexFunc(current, func(t diffTarget) bool { return t.Schema == was.Schema || rev.Former(t.Schema) == was.Schema })
		}
		if i < 0 || ctx.Err() != nil {
			vanished = append(vanished, was)
			continue
		}
		more, err := d.compareTarget(env, was, current[i])
		if err != nil {
			return nil, err
		}
		findings, compared[i] = append(findings, more...), true
	}
	for i, t := range current {
		switch {
		case compared[i]:
		case vanished == nil:
			fmt.Fprintln(env.Stderr, diag.Printable(fmt.Sprintf("%s: this target is new since %s, so there is nothing to compare it with", t.place, d.against)))
		default:
			findings = append(findings, diff.Finding{
				Rule: "undecided", Breaks: diff.Unknown, Symbol: t.out, Old: vanished[0].place, New: t.place,
				Message: "this target is new and another is gone; if it replaces that one, compare their schemas by name",
			})
		}
	}
	return findings, nil
}

func (d *diffCommand) compareTarget(env cli.Env, was, now diffTarget) ([]diff.Finding, error) {
	if was.exported || now.exported {
		wireOnly := *d
		wireOnly.noGo = true
		return wireOnly.compare(env, was.source, now.source)
	}
	findings, err := d.compare(env, was.source, now.source)
	if was.Profile != now.Profile {
		findings = append(findings, diff.Finding{
			Rule: "profile-changed", Breaks: diff.Unknown, Symbol: now.out, Old: was.place, New: now.place,
			Message: fmt.Sprintf("the profile changes from %s to %s, and with it the numbers that are accepted", was.Profile, now.Profile),
		})
	}
	return findings, err
}
