package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"unicode"

	"github.com/protogen/protogen/generated/pirpc"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/pi/agent"
)

func init() {
	program.Add(cli.Command{
		Name:    "prompt",
		Usage:   "[-yes] TEXT [-- COMMAND...]",
		Summary: "start the Pi coding agent and print its answer to a prompt",
		Help: `Prompt starts COMMAND, which is "pi --mode rpc" by default, and prints the text of the answer as it comes.
Tool calls, retries and the notices of extensions go to standard error. The dialogs of extensions are cancelled.
Ctrl-C aborts the run. The status is 1 where the model fails.`,
		Example: `pictl prompt 'What does main.go do?'
pictl prompt 'Fix the tests.' -- pi --mode rpc --no-session`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			yes := flags.Bool("yes", false, "answer yes where an extension asks for confirmation")
			return func(ctx context.Context, env cli.Env, args []string) error {
				text, command := env.SplitAtDashes(args)
				if len(text) != 1 {
					return cli.Usagef("give one prompt, in quotes, and then -- before any command")
				}
				if len(command) == 0 {
					command = []string{"pi", "--mode", "rpc"}
				}
				return prompt(ctx, env, text[0], command, *yes)
			}
		},
	})
}

func prompt(ctx context.Context, env cli.Env, text string, command []string, yes bool) error {
	p := &runPrinter{out: env.Stdout, log: cli.Locked(env.Stderr)}
	cmd := exec.Command(command[0], command[1:]...) // it is the user's, and Close ends it
	cmd.Stderr = p.log
	pi, err := agent.Start(cmd, agent.Options{
		Confirm: func(_ context.Context, dialog *pirpc.ConfirmDialog) (bool, error) {
			if !yes {
				p.notef("cancelled, which -yes would confirm: %s %s", dialog.Title, dialog.Message)
				return false, context.Canceled
			}
			p.notef("confirmed: %s %s", dialog.Title, dialog.Message)
			return true, nil
		},
		OnUI: func(request pirpc.UIRequest) {
			if notice, ok := request.(*pirpc.Notice); ok {
				p.notef("notice: %s", notice.Message)
			}
		},
	})
	if err != nil {
		return err
	}
	var event pirpc.Event
	for event, err = range pi.Prompt(ctx, text) {
		if err == nil {
			err = p.show(event)
		}
		if err != nil {
			break
		}
	}
	if _, failed := errors.AsType[*agent.ModelError](err); failed {
		err = cli.Findings(err)
	}
	return cmp.Or(err, p.endLine(), pi.Close())
}

// A runPrinter shows the events of a run.
type runPrinter struct {
	out, log io.Writer
	// midLine is set where the text so far does not end with a line break.
	midLine bool
}

func (p *runPrinter) notef(format string, args ...any) {
	fmt.Fprintln(p.log, diag.Printable(fmt.Sprintf(format, args...)))
}

func (p *runPrinter) show(event pirpc.Event) error {
	switch e := event.(type) {
	case *pirpc.MessageEnd:
		return p.endLine()
	case *pirpc.ToolExecutionStart:
		p.notef("tool %s %.500s", e.ToolName, e.Args.Value.String())
	case *pirpc.ToolExecutionEnd:
		if e.IsError {
			p.notef("tool %s has failed: %.500s", e.ToolName, e.Result.Value.String())
		}
	case *pirpc.AutoRetryStart:
		p.notef("retry %d of %d: %s", e.Attempt, e.MaxAttempts, e.ErrorMessage)
	case *pirpc.ExtensionError:
		p.notef("the extension %s has failed: %s", e.ExtensionPath, e.Error)
	}
	text := agent.TextOf(event)
	if text == "" {
		return nil
	}
	// A model's text may not steer the terminal.
	p.midLine = !strings.HasSuffix(text, "\n")
	_, err := io.WriteString(p.out, strings.Map(func(r rune) rune {
		if r == '\r' {
			return -1
		} else if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text))
	return err
}

func (p *runPrinter) endLine() (err error) {
	if p.midLine {
		p.midLine = false
		_, err = io.WriteString(p.out, "\n")
	}
	return err
}
