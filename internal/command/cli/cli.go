// Package cli runs a program that is made of subcommands.
package cli

import (
	"context"
	"errors"
	"flag"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/protogen/protogen/internal/diag"
)

// A Program is a table of commands.
type Program struct {
	Name string
	// Help is the text at the top of the program's help.
	Help string
	// Example holds command lines, and comments that start with #.
	Example string
	// Default runs when there are no arguments. Without it they are a usage error.
	Default Run
	// Verbose is the usage of the flag -v, which every command and Default then take. It sets Env.Verbose.
	Verbose string

	commands map[string]Command
}

// A Command is one subcommand.
type Command struct {
	Name string
	// Usage is what follows the name on a command line, such as "[flags] ADDRESS".
	Usage string
	// Summary is the command's line in the list of commands: lower case, with no full stop.
	Summary string
	// Help is the text at the top of the command's help.
	Help string
	// Example holds command lines, and comments that start with #. It is required.
	Example string
	// Setup declares the flags and returns the function that uses their values. It is called for each run.
	Setup func(flags *flag.FlagSet) Run
}

// Run does a command's work. args are the arguments that are not flags.
// Its error is printed and sets the exit status: see [Findings] and [Usagef].
type Run func(ctx context.Context, env Env, args []string) error

// Add registers a command. Each command's file calls it from init.
func (p *Program) Add(c Command) {
	if _, taken := p.commands[c.Name]; taken || c.Example == "" {
		panic("cli: command " + c.Name + " is added twice or has no example")
	}
	if p.commands == nil {
		p.commands = map[string]Command{}
	}
	p.commands[c.Name] = c
}

// Names returns the names of the commands, sorted.
func (p *Program) Names() []string { return slices.Sorted(maps.Keys(p.commands)) }

// Main runs the process's command line and exits. The first Ctrl-C or SIGTERM
// cancels the command's context, and a second ends the process at once.
func (p *Program) Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(p.Run(ctx, Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, os.Args[1:]))
}

// Run runs a command line, without the program's name, and returns the exit status.
func (p *Program) Run(ctx context.Context, env Env, args []string) int {
	switch {
	case p.Default != nil && (len(args) == 0 || p.Verbose != "" && slices.Equal(args, []string{"-v"})):
		env.Verbose = len(args) > 0
		return report(ctx, env, p.Name, p.Default(ctx, env, nil))
	case len(args) == 0:
		p.help(env.Stderr)
		return StatusFailure
	case slices.Contains([]string{"help", "-h", "--h", "-help", "--help"}, args[0]):
		if len(args) == 1 || args[1] == "help" {
			p.help(env.Stdout)
			return StatusOK
		}
		args = []string{args[1], "-h"}
	case args[0] == "-version" || args[0] == "--version":
		args = []string{"version"}
	case strings.HasPrefix(args[0], "-"):
		return report(ctx, env, p.Name, Usagef("a command must come before the flag %s; the commands are %s", args[0], strings.Join(p.Names(), ", ")))
	}
	c, ok := p.commands[args[0]]
	if !ok {
		return report(ctx, env, p.Name, Usagef("unknown command %q%s", args[0], diag.Suggest(args[0], p.Names())))
	}
	flags := NewFlagSet()
	run := c.Setup(flags)
	if p.Verbose != "" {
		flags.BoolVar(&env.Verbose, "v", false, p.Verbose)
	}
	if at := slices.Index(args, "--"); at >= 0 {
		env.afterDashes = len(args) - at - 1
	}
	args, err := Parse(flags, args[1:])
	if errors.Is(err, flag.ErrHelp) {
		c.help(env.Stdout, p.Name, flags)
		return StatusOK
	}
	if err == nil {
		err = run(ctx, env, args)
	}
	return report(ctx, env, p.Name+" "+c.Name, err)
}

// Env is a command's standard streams, and how much it is to print.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Verbose is set by the flag -v.
	Verbose bool

	afterDashes int
}

// SplitAtDashes parts a command's arguments into those before and those after "--".
func (e Env) SplitAtDashes(args []string) (before, after []string) {
	at := max(len(args)-e.afterDashes, 0)
	return args[:at], args[at:]
}

// Locked returns a writer that several goroutines may share.
func Locked(w io.Writer) io.Writer { return &lockedWriter{w: w} }

type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}

// Open opens a file, or standard input where name is "" or "-". Reads fail once ctx
// is cancelled, even those that wait on a terminal or a pipe.
func (e Env) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	source := io.NopCloser(e.Stdin)
	if name != "" && name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		source = file
	}
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		defer source.Close()
		_, err := io.Copy(w, source)
		w.CloseWithError(err)
	}()
	return r, nil
}
