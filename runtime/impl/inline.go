package impl

import "github.com/protogen/protogen/runtime/internal/core"

// The compiler hands on the body of another package's function only where this package has
// inlined it. Generated code cannot import core, so without these calls each of the
// methods would cost it a call, and encoding would take twice as long.
var _ = func(d *Decoder, e *Encoder, s *core.Span, seen *uint64) {
	d.Next(s)
	d.Once(seen, 0)
	d.End(d.Object())
	d.End(d.Array())
	d.Offset()
	d.Null()
	d.Has("")
	d.Kind()
	d.Ahead()
	core.Within(d, 0)
	d.Unexpected(nil, 0, 0)
	e.Fault(e.Null(e.Bool(e.Int(e.Array(e.Object(e.Start(Output{}), 0), 0), 0), true)))
	e.Enter(nil, 0)
	e.Leave()
}
