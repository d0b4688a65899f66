package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/protogen/protogen/internal/cli"
	"github.com/protogen/protogen/internal/diff"
	"github.com/protogen/protogen/internal/doc"
	"github.com/protogen/protogen/internal/manifest"
	"github.com/protogen/protogen/internal/revision"
)

// A diffTarget is a generate target and the place of its line.
type diffTarget struct {
	generateTarget
	pos doc.Pos
}

func diffTargets(path string, read func(string) ([]byte, error)) ([]diffTarget, error) {
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	lines, err := manifestTargets(path, data)
	var targets []diffTarget
	for _, line := range lines {
		if t, ok := line.target.(generateTarget); ok {
			t.config.ReadFile = read
			targets = append(targets, diffTarget{t, line.pos})
		}
	}
	return targets, err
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
	former, err := diffTargets(path, rev.ReadFile)
	if errors.Is(err, fs.ErrNotExist) {
		// The schemas may be older than the manifest.
		for _, t := range current {
			if _, err := rev.ReadFile(t.config.Schema); !errors.Is(err, fs.ErrNotExist) {
				t.config.ReadFile = rev.ReadFile
				former = append(former, t)
			}
		}
	} else if err != nil {
		return nil, fmt.Errorf("at %s: %w", d.against, err)
	}
	var findings []diff.Finding
	compared := make([]bool, len(current))
	for _, was := range former {
		i := slices.IndexFunc(current, func(t diffTarget) bool { return t.out == was.out })
		if i < 0 {
			findings = append(findings, diff.Finding{
				Rule: "go-package-removed", Breaks: diff.GoAPI, Symbol: was.out, Message: "no target generates this package any more",
				Old: diff.Place{File: d.against + ":" + path, Line: was.pos.Line, Column: was.pos.Col},
				New: diff.Place{File: path, Line: 1, Column: 1},
			})
			i = slices.IndexFunc(current, func(t diffTarget) bool { return t.config.Schema == was.config.Schema })
		}
		if i < 0 || ctx.Err() != nil {
			continue
		}
		now := current[i]
		more, err := d.compare(env, source{Config: was.config, revision: d.against}, source{Config: now.config})
		if err != nil {
			return nil, err
		}
		if findings, compared[i] = append(findings, more...), true; was.config.Profile != now.config.Profile {
			findings = append(findings, diff.Finding{
				Rule: "profile-changed", Breaks: diff.Unknown, Symbol: now.out,
				Message: fmt.Sprintf("the profile changes from %s to %s, and with it the numbers that are accepted", was.config.Profile, now.config.Profile),
				Old:     diff.Place{File: d.against + ":" + path, Line: was.pos.Line, Column: was.pos.Col},
				New:     diff.Place{File: path, Line: now.pos.Line, Column: now.pos.Col},
			})
		}
	}
	for i, t := range current {
		if !compared[i] {
			fmt.Fprintln(env.Stderr, doc.Problemf(t.pos, "this target is new since %s, so there is nothing to compare it with", d.against))
		}
	}
	return findings, nil
}
