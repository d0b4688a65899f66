package cli

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
)

// NewFlagSet returns an empty set of flags that prints nothing and never exits.
func NewFlagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// An ArgError is a fault in one argument.
type ArgError struct {
	// Index is the argument's place in what was given to Parse.
	Index int
	Err   error
}

func (e *ArgError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *ArgError) Unwrap() error { return e.Err }

// Parse sets flags from args and returns the other arguments. Flags may come before or after those.
// "-", negative numbers and all that follows "--" are not flags. A flag comes once, unless its usage
// says "may be repeated". An error is an *ArgError, which wraps flag.ErrHelp where help was asked for.
func Parse(flags *flag.FlagSet, args []string) (rest []string, _ error) {
	given := map[string]bool{}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return append(rest, args[i+1:]...), nil
		}
		if len(arg) < 2 || arg[0] != '-' || '0' <= arg[1] && arg[1] <= '9' {
			rest = append(rest, arg)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		f := flags.Lookup(name)
		switch {
		case f == nil && (name == "h" || name == "help"):
			return nil, &ArgError{i, flag.ErrHelp}
		case f == nil:
			var names []string
			flags.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
			return nil, &ArgError{i, Usagef("unknown flag -%s%s", name, diag.Suggest("-"+name, names))}
		case hasValue:
		case isBool(f):
			value = "true"
		case i+1 == len(args):
			return nil, &ArgError{i, Usagef("-%s needs a value", name)}
		default:
			i++
			value = args[i]
		}
		if given[name] && !strings.Contains(f.Usage, "may be repeated") {
			return nil, &ArgError{i, Usagef("-%s is given twice", name)}
		}
		given[name] = true
		if err := flags.Set(name, value); err != nil {
			return nil, &ArgError{i, Usagef("invalid value %q for -%s: %v", value, name, err)}
		}
	}
	return rest, nil
}

func isBool(f *flag.Flag) bool {
	b, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && b.IsBoolFlag()
}

// Choice declares a flag whose value is one of choices, or value where the flag is not given.
func Choice(flags *flag.FlagSet, name, value, usage string, choices ...string) *string {
	flags.Func(name, usage, func(s string) error {
		if !slices.Contains(choices, s) {
			return fmt.Errorf("it must be %s", strings.Join(choices, " or "))
		}
		value = s
		return nil
	})
	flags.Lookup(name).DefValue = value
	return &value
}

// NoArgs returns a usage error if there are any args.
func NoArgs(args []string) error {
	if len(args) > 0 {
		return Usagef("unexpected argument %q", args[0])
	}
	return nil
}
