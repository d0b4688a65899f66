package wire

import (
	"bytes"
	"encoding/json"
	"reflect"

	"github.com/protogen/protogen/runtime/internal/core"
)

// An Optional is the value of a key that may be absent. The zero Optional is absent.
// In a struct of your own, tag it omitzero.
type Optional[T any] struct {
	Value   T
	Present bool
}

// Some returns an Optional that is present.
func Some[T any](v T) Optional[T] { return Optional[T]{Value: v, Present: true} }

// Get returns the value and whether it is present.
func (o Optional[T]) Get() (T, bool) { return o.Value, o.Present }

// Or returns the value, or fallback where it is absent.
func (o Optional[T]) Or(fallback T) T {
	if o.Present {
		return o.Value
	}
	return fallback
}

// IsZero reports whether o is absent.
func (o Optional[T]) IsZero() bool { return !o.Present }

// MarshalJSON implements json.Marshaler. An absent value is null.
func (o Optional[T]) MarshalJSON() ([]byte, error) { return marshalHeldJSON(heldOrNil(o.Get())) }

// MarshalCBOR implements cbor.Marshaler. An absent value is null.
func (o Optional[T]) MarshalCBOR() ([]byte, error) { return marshalHeld(heldOrNil(o.Get())) }

// UnmarshalJSON implements json.Unmarshaler.
func (o *Optional[T]) UnmarshalJSON(text []byte) error {
	o.Present = true
	return json.Unmarshal(text, &o.Value)
}

// UnmarshalCBOR implements cbor.Unmarshaler.
func (o *Optional[T]) UnmarshalCBOR(payload []byte) error {
	o.Present = true
	return unmarshal(payload, &o.Value)
}

func (o Optional[T]) held() reflect.Value { return reflect.ValueOf(heldOrNil(o.Get())) }

// A Nullable is a value that may be null. The zero Nullable is null.
type Nullable[T any] struct {
	Value T
	Valid bool
}

// NonNull returns a Nullable that is not null.
func NonNull[T any](v T) Nullable[T] { return Nullable[T]{Value: v, Valid: true} }

// Get returns the value and whether it is not null.
func (n Nullable[T]) Get() (T, bool) { return n.Value, n.Valid }

// Or returns the value, or fallback where it is null.
func (n Nullable[T]) Or(fallback T) T {
	if n.Valid {
		return n.Value
	}
	return fallback
}

// MarshalJSON implements json.Marshaler.
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return marshalHeldJSON(heldOrNil(n.Get())) }

// MarshalCBOR implements cbor.Marshaler.
func (n Nullable[T]) MarshalCBOR() ([]byte, error) { return marshalHeld(heldOrNil(n.Get())) }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Nullable[T]) UnmarshalJSON(text []byte) error {
	if *n = (Nullable[T]{Valid: string(bytes.TrimSpace(text)) != "null"}); !n.Valid {
		return nil
	}
	return json.Unmarshal(text, &n.Value)
}

// UnmarshalCBOR implements cbor.Unmarshaler.
func (n *Nullable[T]) UnmarshalCBOR(payload []byte) error {
	if *n = (Nullable[T]{Valid: core.KindAt(core.Borrow(payload), 0) != core.Null}); !n.Valid {
		return nil
	}
	return unmarshal(payload, &n.Value)
}

func (n Nullable[T]) held() reflect.Value { return reflect.ValueOf(heldOrNil(n.Get())) }

// Null is the type of a schema that allows only null.
type Null struct{}

// MarshalJSON implements json.Marshaler.
func (Null) MarshalJSON() ([]byte, error) { return Value{}.MarshalJSON() }

// MarshalCBOR implements cbor.Marshaler.
func (Null) MarshalCBOR() ([]byte, error) { return Value{}.MarshalCBOR() }

func heldOrNil[T any](v T, ok bool) *T {
	if !ok {
		return nil
	}
	return &v
}

// marshalHeldJSON looks for a cycle itself, since encoding/json cannot see one that passes through a Marshaler.
func marshalHeldJSON(v any) ([]byte, error) {
	limits := core.Loosest()
	s := survey{limits: &limits, left: int64(limits.MaxBytes)}
	if err := s.walk(reflect.ValueOf(v), 0); err != nil {
		return nil, err
	}
	return json.Marshal(v)
}

func marshalHeld(v any) ([]byte, error) {
	payload, err := marshal(v, &wideLimits)
	if err != nil {
		return nil, err
	}
	return payload, nil
}
