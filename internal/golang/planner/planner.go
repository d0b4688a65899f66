// Package planner decides everything about a generated package, one step after another. Each step is a package beside this one.
package planner

import (
	"cmp"

	"github.com/protogen/protogen/internal/golang/dispatch"
	"github.com/protogen/protogen/internal/golang/layout"
	"github.com/protogen/protogen/internal/golang/names"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/golang/stubs"
	"github.com/protogen/protogen/internal/schema/model"
)

// Make plans the package for d. An error is a diag.Problems.
//
// The comments below follow this example:
//
//	$defs:
//	  Tree:
//	    oneOf:
//	      - {properties: {kind: {const: leaf}, size: {type: integer, multipleOf: 2}}, required: [kind]}
//	      - {properties: {kind: {const: fork}, left: {$ref: "#/$defs/Tree"}}, required: [kind]}
//	    type: object
//	  Link: {type: object, properties: {next: {$ref: "#/$defs/Link"}}}
func Make(d *model.Document, options plan.Options) (*plan.Plan, error) {
	overrides := names.Override(d, options.Rename)
	g, err := types(d, options)
	if err != nil {
		return nil, err
	}
	// The definitions take the names Tree and Link.
	n, err := names.Definitions(g, overrides)
	if err != nil {
		return nil, err
	}
	if err := each(n,
		stubs.Name,          // A method "tree/grow" would become TreeGrow, and parameters without a name TreeGrowParams.
		(*names.Namer).Rest, // The variants become TreeLeaf and TreeFork, with the fields Size and Left.
		stubs.LayOut,        // The side "gardener" would take GardenerHandler, ServeGardener and so on.
		layout.Declarations, // TreeCodec gets the table tableOfTree. Link and TreeFork get inlined code, and TreeLeaf, which has a check, does not.
	); err != nil {
		return nil, err
	}
	if err := cmp.Or(dispatch.Warn(g), layout.Warn(n)); err != nil {
		return nil, err
	}
	return &g.Plan, nil
}

// types returns the types of d, complete but for their names.
func types(d *model.Document, options plan.Options) (*shapes.Graph, error) {
	g, err := shapes.New(d, options, Make)
	if err != nil {
		return nil, err
	}
	return g, each(g,
		stubs.ChooseBodies,
		(*shapes.Graph).Define, // Tree is a union of two objects, and they and Link have nothing inside yet.
		stubs.Resolve,
		(*shapes.Graph).Complete, // The objects become structs. The first has the fixed key kind, and size, an integer with a check.
		dispatch.Decide,          // Tree goes by the tag kind. Each value leaves one variant, which proves the oneOf.
		layout.Types,             // Link's next becomes a pointer. left need not, since an interface is one.
	)
}

// each runs steps on v until one fails.
func each[T any](v T, steps ...func(T) error) error {
	for _, step := range steps {
		if err := step(v); err != nil {
			return err
		}
	}
	return nil
}
