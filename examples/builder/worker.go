package main

import (
	"context"
	"strings"

	"github.com/protogen/protogen/examples/builder/build"
	"github.com/protogen/protogen/runtime/rpc"
)

type worker struct{ build.UnimplementedWorker }

// Build has a job that the schema has accepted. If the editor cancels it, ctx ends and so do the calls below.
func (worker) Build(ctx context.Context, job build.Job) (build.Report, error) {
	editor := build.NewEditorCaller(rpc.ConnFrom(ctx))
	var report build.Report
	for i, path := range job.Sources {
		text, err := editor.ReadFile(ctx, build.File{Path: path})
		if err != nil {
			return report, err // the editor's *build.NoFileError travels back as it is
		}
		report.Lines += int64(strings.Count(text, "\n"))
		if err := editor.Progress(ctx, build.Step{Path: path, Percent: int64(100 * (i + 1) / len(job.Sources))}); err != nil {
			return report, err
		}
	}
	return report, nil
}
