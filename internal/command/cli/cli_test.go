package cli_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/cli/clitest"
	"github.com/protogen/protogen/internal/diag"
)

func newProgram(result error) *cli.Program {
	p := &cli.Program{Name: "tool", Help: "Tool helps.", Example: "tool show"}
	p.Add(cli.Version("tool"))
	p.Add(cli.Command{Name: "show", Summary: "show things", Example: "tool show -loud", Setup: func(flags *flag.FlagSet) cli.Run {
		loud, side := flags.Bool("loud", false, "shout"), cli.Choice(flags, "side", "left", "the `SIDE`", "left", "right")
		return func(ctx context.Context, env cli.Env, args []string) error {
			in, err := env.Open(ctx, "-")
			if err != nil {
				return err
			}
			defer in.Close()
			text, err := io.ReadAll(in)
			fmt.Fprintln(env.Stdout, *loud, *side, args, string(text))
			return errors.Join(err, result)
		}
	}})
	return p
}

func TestCommandLines(t *testing.T) {
	for line, want := range map[string]struct {
		status int
		text   string
	}{
		"show":                           {0, "false left [] input"},
		"show a --loud -5 -side right -": {0, "true right [a -5 -]"},
		"show -loud=false -- -side":      {0, "false left [-side]"},
		"":                               {2, "show things"},
		"--help":                         {0, "Example:\n  tool show\n"},
		"help show":                      {0, "-side SIDE\n    \tthe SIDE (default left)"},
		"show a -h":                      {0, "Example:\n  tool show -loud\n"},
		"--version":                      {0, "tool "},
		"version now":                    {2, `unexpected argument "now"`},
		"shwo":                           {2, `tool: unknown command "shwo"; did you mean "show"?`},
		"-loud":                          {2, "a command must come before the flag -loud"},
		"show -lod":                      {2, "unknown flag -lod; did you mean \"-loud\"?\nRun 'tool show -h'"},
		"show -side":                     {2, "-side needs a value"},
		"show -side=left -side=right":    {2, "-side is given twice"},
		"show -side=up":                  {2, `invalid value "up" for -side: it must be left or right`},
	} {
		t.Run(line, func(t *testing.T) {
			clitest.Run(t, newProgram(nil), "input", strings.Fields(line)...).Want(t, want.status, want.text)
		})
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		err    error
		status int
		stderr string
	}{
		{cli.ErrFindings, 1, ""},
		{cli.Findings(errors.New("stale")), 1, "tool show: stale\n"},
		{errors.New("a\x1b[2J\n\tb"), 2, "tool show: a\\x1b[2J\n\tb\n"},
		{diag.Problemf(diag.Pos{File: "f", Line: 1, Col: 2}, "bad"), 2, "f:1:2: bad\n"},
	} {
		if got := clitest.Run(t, newProgram(c.err), "", "show").Want(t, c.status).Stderr; got != c.stderr {
			t.Errorf("got %q, want %q", got, c.stderr)
		}
	}
}

func TestInterruptEndsAWaitingRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, keyboard := io.Pipe()
	defer keyboard.Close()
	go func() {
		_, _ = keyboard.Write([]byte("typed")) // it returns once the command is reading
		cancel()
	}()
	var stderr strings.Builder
	status := newProgram(nil).Run(ctx, cli.Env{Stdin: stdin, Stdout: io.Discard, Stderr: &stderr}, []string{"show"})
	if status != cli.StatusFailure || stderr.String() != "tool show: interrupted\n" {
		t.Errorf("got %d, %q", status, &stderr)
	}
}
