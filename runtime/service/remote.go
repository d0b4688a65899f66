package service

import (
	"context"
	"fmt"
	"iter"

	"github.com/protogen/protogen/internal/focus"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/impl/outline"
	"github.com/protogen/protogen/runtime/wire"
)

// A Remote is a state of a peer's service. It holds no subscription: a loop does, while it runs.
type Remote[T any] struct {
	caller   Caller
	service  string
	instance Address
	member   string
	codec    *wire.Codec[T]
	outline  *outline.Node
}

// NewRemote returns the state member of an instance. Generated clients call it.
func NewRemote[T any](caller Caller, service string, instance Address, member string, codec *wire.Codec[T]) Remote[T] {
	return Remote[T]{caller: caller, service: service, instance: instance, member: member, codec: codec}
}

// WithOutline returns r with the outline of its schema, for [Remote.Views]. Generated clients call it.
func (r Remote[T]) WithOutline(root *outline.Node) Remote[T] {
	r.outline = root
	return r
}

// A Change is a state after a batch of changes, not yet decoded, or a report that it is unknown.
type Change[T any] struct {
	// Tree is the value. Look into it, and decode a part with [delta.Decode].
	Tree delta.Tree
	// Skipped is set where values before this one may have been missed.
	Skipped bool
	// Lost is set, and Tree is null, where the value is unknown until the next Change:
	// after a gap ([ErrGap]), or while a singleton is withdrawn ([ErrUnavailable]).
	Lost error

	codec *wire.Codec[T]
}

// Value checks and decodes the whole state, or returns Lost.
func (c Change[T]) Value() (T, error) {
	if c.Lost != nil {
		var zero T
		return zero, c.Lost
	}
	return delta.Decode(c.Tree, c.codec)
}

// Changes yields the state as it is, and again after each batch of changes, at a cost that does
// not depend on its size. An error is the last thing yielded; the end of ctx is one.
func (r Remote[T]) Changes(ctx context.Context) iter.Seq2[Change[T], error] {
	mode := Keyed
	if r.instance == (Address{}) {
		mode = Singleton
	}
	ctx = focus.With(ctx, focus.Instance{Service: r.service, Key: r.instance.Key, Generation: r.instance.Generation})
	return func(yield func(Change[T], error) bool) {
		var live, found bool
		for event, err := range r.caller.Watch(ctx, r.service, mode) {
			change, mine := Change[T]{codec: r.codec}, event.Instance == r.instance
			switch {
			case err != nil:
			case event.Kind == Changed && mine && event.Member == r.member:
				change.Tree, change.Skipped, found = event.Value, event.Skipped, true
			case event.Kind == Interrupted:
				change.Lost = event.Err
			case event.Kind == Closed && mine && mode == Singleton:
				change.Lost, live = ErrUnavailable, false
			case event.Kind == Closed && mine, event.Kind == Synced && !live && mode == Keyed:
				err = r.wrap(ErrNoInstance)
			case event.Kind == Synced && live && !found:
				err = r.wrap(ErrNoState)
			default:
				live = live || (event.Kind == Opened && mine)
				continue
			}
			if !yield(change, err) || err != nil {
				return
			}
		}
	}
}

// Values is [Remote.Changes] with each value checked and decoded, which takes time in proportion
// to its size. Each value is the caller's own. It waits out the times when the value is unknown. A value that the schema
// refuses ends it with an error.
func (r Remote[T]) Values(ctx context.Context) iter.Seq2[T, error] {
	return r.decoded(ctx, Change[T].Value)
}

// Views is [Remote.Values] at the cost of the change: it checks and decodes only what is new, and
// takes the rest from the value before. A value never changes once it is yielded, so it can be kept
// and read from any goroutine. But values share their slices, maps and variants: do not change them.
func (r Remote[T]) Views(ctx context.Context) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		decoder := delta.NewDecoder(r.codec, r.outline)
		r.decoded(ctx, func(change Change[T]) (T, error) { return decoder.Decode(change.Tree) })(yield)
	}
}

func (r Remote[T]) decoded(ctx context.Context, decode func(Change[T]) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var lost error
		for change, err := range r.Changes(ctx) {
			var v T
			if err == nil {
				if lost = change.Lost; lost != nil {
					continue
				}
				v, err = decode(change)
				err = r.wrap(err)
			} else if lost != nil {
				err = fmt.Errorf("%w, while waiting after: %w", err, lost)
			}
			if !yield(v, err) || err != nil {
				return
			}
		}
	}
}

// Get returns the state as it is now.
func (r Remote[T]) Get(ctx context.Context) (v T, err error) {
	for v, err = range r.Values(ctx) {
		return v, err
	}
	return v, r.wrap(ErrUnavailable)
}

func (r Remote[T]) wrap(err error) error {
	switch {
	case err == nil:
		return nil
	case r.instance == (Address{}):
		return fmt.Errorf("%s.%s: %w", r.service, r.member, err)
	}
	return fmt.Errorf("%s.%s of %q: %w", r.service, r.member, r.instance, err)
}
