// Package stubs is for generated service code only. Programs use package service.
package stubs

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// A Request is a call that a client is putting together. Its first failure sticks.
type Request struct {
	call service.Call
	err  error
}

// NewRequest starts a call.
func NewRequest(id string, instance service.Address, method string) *Request {
	return &Request{call: service.Call{Service: id, Instance: instance, Method: method}}
}

// Put adds the next argument.
func Put[T any](r *Request, name string, codec *wire.Codec[T], v T) {
	if r.err != nil {
		return
	}
	value, err := codec.EncodeValue(v)
	if err != nil {
		r.err = badArgument(len(r.call.Args), name, err)
	}
	r.call.Args = append(r.call.Args, value)
}

func (r *Request) send(ctx context.Context, caller service.Caller) (service.Result, error) {
	if r.err != nil {
		return service.Result{}, r.wrap(r.err)
	}
	return caller.Call(ctx, r.call)
}

func (r *Request) wrap(err error) error {
	return fmt.Errorf("%s.%s: %w", r.call.Service, r.call.Method, err)
}

// Do makes a call that has no result. One that comes all the same is ignored, so that a
// method can gain a result without breaking its clients.
func Do(ctx context.Context, caller service.Caller, r *Request) error {
	_, err := r.send(ctx, caller)
	return err
}

// Fetch makes a call and decodes its result.
func Fetch[T any](ctx context.Context, caller service.Caller, r *Request, codec *wire.Codec[T]) (v T, _ error) {
	result, err := r.send(ctx, caller)
	if err != nil {
		return v, err
	}
	if !result.Present {
		return v, r.wrap(&wire.Error{Path: "/result", Message: "is missing", Err: wire.ErrSchema})
	}
	if v, err = codec.DecodeValue(result.Value); err != nil {
		return v, r.wrap(under("/result", err))
	}
	return v, nil
}

// Args are the arguments that a server is taking apart. Their first failure sticks.
type Args struct {
	values []wire.Value
	taken  int
	err    error
}

// NewArgs starts on a call's arguments.
func NewArgs(values []wire.Value) *Args { return &Args{values: values} }

// Take decodes the next argument.
func Take[T any](a *Args, name string, codec *wire.Codec[T]) (v T) {
	var err error
	switch {
	case a.err != nil:
	case a.taken == len(a.values):
		err = &wire.Error{Message: "is missing", Err: wire.ErrSchema}
	default:
		v, err = codec.DecodeValue(a.values[a.taken])
	}
	if err != nil {
		a.err = badArgument(a.taken, name, err)
	}
	a.taken++
	return v
}

// End reports a bad or missing argument, or one too many.
func (a *Args) End() error {
	if a.err == nil && a.taken < len(a.values) {
		a.err = &wire.Error{Path: argumentPath(a.taken), Message: fmt.Sprintf("too many arguments: the method takes %d", a.taken), Err: wire.ErrSchema}
	}
	if a.err != nil {
		return &service.ArgumentError{Err: a.err}
	}
	return nil
}

// Answer encodes what a method returned.
func Answer[T any](codec *wire.Codec[T], v T, err error) (service.Result, error) {
	if err != nil {
		return service.Result{}, err
	}
	value, err := codec.EncodeValue(v)
	if err != nil {
		return service.Result{}, under("/result", err)
	}
	return wire.Some(value), nil
}

// Source returns a server's state, and nil for a nil one.
func Source[T any](state *service.State[T]) service.Source {
	if state == nil {
		return nil
	}
	return state
}

// Checked returns members, unless a server has left one of its states nil.
func Checked(id string, members service.Members) (service.Members, error) {
	for name, source := range members.States {
		if source == nil {
			return service.Members{}, fmt.Errorf("%s: the server's state %q is nil", id, name)
		}
	}
	return members, nil
}

func argumentPath(i int) string { return "/args/" + strconv.Itoa(i) }

func badArgument(i int, name string, err error) error {
	return fmt.Errorf("argument %s: %w", name, under(argumentPath(i), err))
}

// under moves the place of a codec's error below prefix.
func under(prefix string, err error) error {
	e, ok := errors.AsType[*wire.Error](err)
	if !ok {
		return err
	}
	moved := *e
	moved.Path = prefix + e.Path
	return &moved
}
