package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/protogen/protogen/internal/diag"
)

// The exit statuses.
const (
	StatusOK       = 0
	StatusFindings = 1
	StatusFailure  = 2
)

// ErrFindings ends a command with status 1 and prints nothing: the command has shown what it found.
var ErrFindings = errors.New("findings")

type (
	findingsError struct{ error }
	usageError    struct{ error }
)

func (e findingsError) Unwrap() error { return e.error }

// Findings marks err as a fault in what the command examined, which gives status 1.
// Any other error gives status 2.
func Findings(err error) error { return findingsError{err} }

// Usagef returns an error in the command line. It is printed with a pointer to the help.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// report prints err and returns its status. Problems start with their place, as editors
// expect, and other errors with the command.
func report(ctx context.Context, env Env, command string, err error) int {
	switch {
	case err == nil:
		return StatusOK
	case errors.Is(err, ErrFindings):
		return StatusFindings
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	if !HasPlace(err) {
		fmt.Fprintf(env.Stderr, "%s: ", command)
	}
	fmt.Fprintln(env.Stderr, PrintableText(err.Error()))
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(env.Stderr, "Run '%s -h' for usage.\n", command)
	}
	if errors.As(err, new(findingsError)) {
		return StatusFindings
	}
	return StatusFailure
}

// HasPlace reports whether err's lines start with a place in a file.
func HasPlace(err error) bool {
	return errors.As(err, new(diag.Problem)) || errors.As(err, new(diag.Problems))
}

// PrintableText is diag.Printable for text that has lines and tabs.
func PrintableText(text string) string {
	var b strings.Builder
	for {
		at := strings.IndexAny(text, "\n\t")
		if at < 0 {
			return b.String() + diag.Printable(text)
		}
		b.WriteString(diag.Printable(text[:at]) + text[at:at+1])
		text = text[at+1:]
	}
}
