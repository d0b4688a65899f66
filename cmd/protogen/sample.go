package main

import (
	"bufio"
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/call"
	"github.com/protogen/protogen/internal/tools/solve"
)

func init() {
	program.Add(cli.Command{
		Name:    "sample",
		Usage:   "[-nested | -n COUNT [-seed SEED]] [flags] SCHEMA",
		Summary: "print valid example messages",
		Help: `Sample prints valid messages as JSON Lines: a small one for each variant, or with -n
random ones. Of a document of definitions alone it takes those that no others use.
For FILE#METHOD it prints parameters for "protogen call".
The status is 1 where the schema accepts nothing, or a variant gets no example.

` + sourceHelp,
		Example: `protogen sample chat.yaml
protogen sample -n 100 -seed 7 schema/pi/v8.yaml#ClientMessage`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			s := &sampleCommand{}
			flags.BoolVar(&s.nested, "nested", false, "also print a message for each variant of each union inside")
			count := flags.Uint("n", 0, "print `COUNT` random messages")
			seed := flags.Uint64("seed", 1, "the `SEED` of the random messages; alone, it prints 10")
			reading := sourceFlags(flags)
			return func(ctx context.Context, env cli.Env, args []string) error {
				given := map[string]bool{}
				flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
				if s.count = *count; given["n"] || given["seed"] {
					if s.random = rand.New(rand.NewPCG(*seed, 0)); !given["n"] {
						s.count = 10
					}
				}
				if s.nested && s.random != nil {
					return cli.Usagef("-nested is for variants, not for random messages")
				}
				if err := cli.NoArgs(args[min(1, len(args)):]); err != nil {
					return err
				}
				c, err := loadForSamples(ctx, env, args, reading("."))
				if err != nil {
					return err
				}
				s.solver, s.out = solve.New(c.All...), bufio.NewWriter(env.Stdout)
				err = s.run(ctx, c)
				return cmp.Or(s.out.Flush(), err)
			}
		},
	})
}

// loadForSamples is loadArgument, but where the argument names a method or an operation, the only message is what "protogen call" takes for that.
func loadForSamples(ctx context.Context, env cli.Env, args []string, config gen.Config) (*catalog.Catalog, error) {
	if len(args) == 0 {
		return loadArgument(ctx, env, args, config)
	}
	s, err := parseSource(ctx, args[0], config)
	name := s.pointer
	if err != nil || name == "" || name[0] == '/' {
		return loadArgument(ctx, env, args, config)
	}
	s.pointer, s.Select, s.asTheyTravel = "", []string{name}, true
	c, err := s.load()
	if err != nil {
		return nil, err
	}
	var params *model.Schema
	if x := call.OperationNamed(c.Document, name); x != nil {
		params, _ = x.Arguments()
	} else if c.RPC != nil && c.RPC.Methods[0].Name == name && !slices.ContainsFunc(c.Defs, func(def *model.Schema) bool { return def.Name == name }) {
		params = cmp.Or(c.RPC.Methods[0].Params, model.ClosedObject(nil))
	} else {
		return loadArgument(ctx, env, args, config)
	}
	c.Messages, c.All = []*model.Schema{params}, append(c.All, params)
	return c, nil
}

type sampleCommand struct {
	nested bool
	count  uint
	random *rand.Rand
	solver *solve.Solver
	out    *bufio.Writer
}

func (s *sampleCommand) run(ctx context.Context, c *catalog.Catalog) error {
	var (
		problems  diag.Problems
		inhabited []*model.Schema
		shown     = map[string]bool{}
	)
	for _, p := range c.Messages {
		variants := []solve.Variant{{Schema: p, Answer: s.solver.Example(p)}}
		if variants[0].Value != nil {
			if inhabited = append(inhabited, p); s.random != nil {
				continue
			}
			variants = s.solver.Variants(p, s.nested)
		}
		for _, v := range variants {
			if v.Empty() {
				problems.Addf(p.Pos, "this schema accepts no value")
			} else if v.Value == nil {
				problems.Addf(v.Schema.Pos, "no example: %s", v.Undecided)
			} else if text := v.Value.String(); !shown[text] {
				shown[text] = true
				if err := s.print(ctx, p, v.Value); err != nil {
					return err
				}
			}
		}
	}
	for i := uint(0); i < s.count && inhabited != nil; i++ {
		p := inhabited[s.random.IntN(len(inhabited))]
		if err := s.print(ctx, p, s.solver.Random(p, s.random).Value); err != nil {
			return err
		}
	}
	if problems != nil {
		return cli.Findings(problems.Err())
	}
	return nil
}

// print checks a message as a decoder would, and writes it.
func (s *sampleCommand) print(ctx context.Context, p *model.Schema, v *solve.Value) error {
	text := v.String()
	message, err := solve.Parse([]byte(text))
	if err == nil {
		err = check.Value(p, message)
	}
	if err != nil {
		return diag.Problemf(p.Pos, "the example that was found cannot be sent: %v", err)
	}
	_, err = fmt.Fprintln(s.out, catalog.PrintableJSON(text))
	return cmp.Or(err, ctx.Err())
}
