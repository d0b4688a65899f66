// Package focus lets a loop on one instance of a keyed service say so to the Caller that it
// watches through, which may then leave out the events of the others. It travels in the
// context, since a Caller is an interface that users implement and wrap.
package focus

import "context"

// An Instance is an instance of one service.
type Instance struct {
	Service    string
	Key        string
	Generation int64
}

type key struct{}

// With returns a context for watching in's service, for the sake of in alone.
func With(ctx context.Context, in Instance) context.Context { return context.WithValue(ctx, key{}, in) }

// From returns the instance of service that ctx is for, or the zero Instance.
func From(ctx context.Context, service string) Instance {
	if in, _ := ctx.Value(key{}).(Instance); in.Service == service {
		return in
	}
	return Instance{}
}
