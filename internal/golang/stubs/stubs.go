// Package stubs plans the code that makes and answers calls: for services, method tables, HTTP operations and MCP tools.
package stubs

import (
	"github.com/protogen/protogen/internal/golang/names"
	"github.com/protogen/protogen/internal/golang/shapes"
)

// A resolver finds the types that stubs use, and a builder names the stubs and lays them out.
type (
	resolver struct{ *shapes.Graph }
	builder  struct{ *names.Namer }
)

// ChooseBodies gives each HTTP operation one body for its request and each response, and the files in its forms a type.
// It changes schemas, so it comes before any has a type.
func ChooseBodies(g *shapes.Graph) error { return g.Run((&resolver{g}).findOperations) }

// Resolve adds the parameters, results and bodies that are no definitions to g.
func Resolve(g *shapes.Graph) error {
	p := &resolver{g}
	return g.Run(p.resolveServices, p.resolveRPC, p.resolveHTTP)
}

// Name names the services, methods and operations, after which the types that only they use can be named.
func Name(n *names.Namer) error {
	p := &builder{n}
	return n.Run(p.nameServices, p.nameMethods, p.nameOperations)
}

// LayOut decides the rest, with the names that the types have left.
func LayOut(n *names.Namer) error {
	p := &builder{n}
	return n.Run(p.layOutRPC, p.layOutHTTP, p.planTools)
}
