// Package dispatch decides how each union tells its variants apart: by a tag, by the kind of value, by the keys present, and last by trial.
package dispatch

import "github.com/protogen/protogen/internal/golang/shapes"

type step struct{ *shapes.Graph }

// Decide gives each union of g its Dispatch, and a tolerant one its variant for unknown tags.
func Decide(g *shapes.Graph) error {
	p := &step{g}
	return g.Run(p.dispatchUnions, p.tolerateUnions, p.rankVariants, p.findAbsentTags)
}

// Warn adds a warning for each pair of variants that cannot always be told apart. It needs their names.
func Warn(g *shapes.Graph) error { return g.Run((&step{g}).warnOfRivals) }
