package service

import (
	"sync"

	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/wire"
)

// A State is a value that a server publishes. Subscribers get only what changed. It is
// safe for concurrent use, and several instances and registries may share one.
type State[T any] struct {
	codec *wire.Codec[T]

	mu        sync.Mutex
	value     wire.Value
	sequence  int64
	observers map[*func(Batch)]struct{}
}

// A Batch is one step of a [Source].
type Batch struct {
	// Sequence counts the steps from 0.
	Sequence int64
	// Value is the state after Ops, which observers share and must not change.
	Value wire.Value
	Ops   []delta.Op
}

// A Source is a [State] of any type, as a [Registry] sees it.
type Source interface {
	// Observe calls observer at once with the present value and no ops, and then with each
	// batch, in order, until stop returns. observer must not block or use the Source.
	Observe(observer func(Batch)) (stop func())
}

// NewState returns a state with its first value, which codec must accept.
func NewState[T any](codec *wire.Codec[T], initial T) (*State[T], error) {
	value, err := codec.EncodeValue(initial)
	if err != nil {
		return nil, err
	}
	return &State[T]{codec: codec, value: value, observers: map[*func(Batch)]struct{}{}}, nil
}

// Get returns a copy of the value.
func (s *State[T]) Get() (T, error) {
	s.mu.Lock()
	value := s.value
	s.mu.Unlock()
	return s.codec.DecodeValue(value)
}

// Set publishes v, and keeps no reference to it. It does not wait for subscribers. A value
// that the schema refuses changes nothing, and one equal to the last sends nothing.
func (s *State[T]) Set(v T) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.publish(v)
}

// Update lets change edit a copy of the value and publishes that, with no other change
// between. An error from change leaves the state as it was. change must not use s, nor
// start or end an instance that has it.
func (s *State[T]) Update(change func(*T) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, err := s.codec.DecodeValue(s.value)
	if err != nil {
		return err
	}
	if err := change(&v); err != nil {
		return err
	}
	return s.publish(v)
}

func (s *State[T]) publish(v T) error {
	value, err := s.codec.EncodeValue(v)
	if err != nil {
		return err
	}
	ops := delta.Derive(s.value, value)
	if len(ops) == 0 {
		return nil
	}
	s.value = value
	s.sequence++
	for observer := range s.observers {
		(*observer)(Batch{s.sequence, value, ops})
	}
	return nil
}

// Observe implements [Source].
func (s *State[T]) Observe(observer func(Batch)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	observer(Batch{Sequence: s.sequence, Value: s.value})
	s.observers[&observer] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.observers, &observer)
	}
}
