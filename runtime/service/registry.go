package service

import (
	"context"

	"github.com/protogen/protogen/runtime/wire"
)

// A Registry offers services to peers. Generated Register functions take one.
type Registry interface {
	// Register adds a service that has no instance yet.
	Register(service string, mode Mode) (Host, error)
}

// A Host holds the instances of one registered service.
type Host interface {
	// Open starts an instance. A singleton's key is empty, and its new instance replaces
	// the old. A keyed service refuses a key that is live.
	Open(key string, members Members) (Address, error)
	// Close ends an instance, if it is live. Calls that are running finish.
	Close(instance Address)
}

// Members are the methods and states of an instance, by name.
type Members struct {
	Methods map[string]Method
	States  map[string]Source
}

// A Method answers a call. It refuses bad arguments with an [*ArgumentError].
type Method func(ctx context.Context, args []wire.Value) (Result, error)

// An ArgumentError is a server's refusal of a call's arguments, which is fit to send to the caller.
type ArgumentError struct{ Err error }

// Error returns the text of Err.
func (e *ArgumentError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *ArgumentError) Unwrap() error { return e.Err }

// A Slot is a registered singleton whose implementations have the interface T.
type Slot[T any] struct {
	host Host
	bind func(T) (Members, error)
}

// RegisterSingleton registers a singleton with its first implementation. Generated code calls it.
func RegisterSingleton[T any](r Registry, service string, bind func(T) (Members, error), server T) (*Slot[T], error) {
	members, err := bind(server)
	if err != nil {
		return nil, err
	}
	host, err := r.Register(service, Singleton)
	if err != nil {
		return nil, err
	}
	if _, err := host.Open("", members); err != nil {
		return nil, err
	}
	return &Slot[T]{host, bind}, nil
}

// Replace puts server in place of the last implementation. Subscribers get its states.
func (s *Slot[T]) Replace(server T) error {
	members, err := s.bind(server)
	if err == nil {
		_, err = s.host.Open("", members)
	}
	return err
}

// Withdraw makes the service unavailable until the next Replace.
func (s *Slot[T]) Withdraw() { s.host.Close(Address{}) }

// A Pool is a registered keyed service whose implementations have the interface T.
type Pool[T any] struct {
	host Host
	bind func(T) (Members, error)
}

// RegisterKeyed registers a keyed service with no instances. Generated code calls it.
func RegisterKeyed[T any](r Registry, service string, bind func(T) (Members, error)) (*Pool[T], error) {
	host, err := r.Register(service, Keyed)
	if err != nil {
		return nil, err
	}
	return &Pool[T]{host, bind}, nil
}

// Spawn starts an instance under a key that is not empty and not live.
func (p *Pool[T]) Spawn(key string, server T) (Address, error) {
	members, err := p.bind(server)
	if err != nil {
		return Address{}, err
	}
	return p.host.Open(key, members)
}

// Close ends an instance, if it is live. Calls that are running finish.
func (p *Pool[T]) Close(instance Address) { p.host.Close(instance) }
