package wire

import (
	"fmt"
	"log/slog"
)

// The methods of these types are compiled again for every T of a generated package. So they are
// few, and all but the accessors pass their receivers to the plain functions of holder.go.

// An Optional is the value of a key that may be absent. The zero Optional is absent.
//
// In a struct of your own, tag it omitzero; otherwise an absent value is written as null.
// Null is read as absent, unless T can hold it, as a pointer, a [Nullable] or a [Value] can,
// or has an unmarshaler that refuses it.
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

// MarshalJSON implements json.Marshaler.
//
//go:noinline
func (o Optional[T]) MarshalJSON() ([]byte, error) { return marshalHolderJSON(&o) }

// MarshalCBOR implements cbor.Marshaler.
//
//go:noinline
func (o Optional[T]) MarshalCBOR() ([]byte, error) { return marshalHolderCBOR(&o) }

// UnmarshalJSON implements json.Unmarshaler.
//
//go:noinline
func (o *Optional[T]) UnmarshalJSON(text []byte) error { return unmarshalHolderJSON(o, text) }

// UnmarshalCBOR implements cbor.Unmarshaler.
//
//go:noinline
func (o *Optional[T]) UnmarshalCBOR(payload []byte) error { return unmarshalHolderCBOR(o, payload) }

// Format implements fmt.Formatter. It prints the value, or else <absent>.
//
//go:noinline
func (o Optional[T]) Format(f fmt.State, verb rune) { formatHolder(&o, f, verb) }

// LogValue implements slog.LogValuer.
//
//go:noinline
func (o Optional[T]) LogValue() slog.Value { return logHolder(&o) }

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
//
//go:noinline
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return marshalHolderJSON(&n) }

// MarshalCBOR implements cbor.Marshaler.
//
//go:noinline
func (n Nullable[T]) MarshalCBOR() ([]byte, error) { return marshalHolderCBOR(&n) }

// UnmarshalJSON implements json.Unmarshaler.
//
//go:noinline
func (n *Nullable[T]) UnmarshalJSON(text []byte) error { return unmarshalHolderJSON(n, text) }

// UnmarshalCBOR implements cbor.Unmarshaler.
//
//go:noinline
func (n *Nullable[T]) UnmarshalCBOR(payload []byte) error { return unmarshalHolderCBOR(n, payload) }

// Format implements fmt.Formatter. It prints the value, or else null.
//
//go:noinline
func (n Nullable[T]) Format(f fmt.State, verb rune) { formatHolder(&n, f, verb) }

// LogValue implements slog.LogValuer.
//
//go:noinline
func (n Nullable[T]) LogValue() slog.Value { return logHolder(&n) }

// A Maybe is the value of a key that may be absent or null. The zero Maybe is absent.
//
// In a struct of your own, tag it omitzero; otherwise an absent value is written as null.
type Maybe[T any] struct {
	Value T
	// Present is set where the key has Value.
	Present bool
	// Null is set where the key has null. It is ignored where Present is set.
	Null bool
}

// Just returns a Maybe that holds v.
func Just[T any](v T) Maybe[T] { return Maybe[T]{Value: v, Present: true} }

// NullOf returns a Maybe that is null.
func NullOf[T any]() Maybe[T] { return Maybe[T]{Null: true} }

// Get returns the value and whether there is one.
func (m Maybe[T]) Get() (T, bool) { return m.Value, m.Present }

// Or returns the value, or fallback where m is absent or null.
func (m Maybe[T]) Or(fallback T) T {
	if m.Present {
		return m.Value
	}
	return fallback
}

// IsNull reports whether m is null.
func (m Maybe[T]) IsNull() bool { return m.Null && !m.Present }

// IsZero reports whether m is absent.
func (m Maybe[T]) IsZero() bool { return !m.Null && !m.Present }

// MarshalJSON implements json.Marshaler.
//
//go:noinline
func (m Maybe[T]) MarshalJSON() ([]byte, error) { return marshalHolderJSON(&m) }

// MarshalCBOR implements cbor.Marshaler.
//
//go:noinline
func (m Maybe[T]) MarshalCBOR() ([]byte, error) { return marshalHolderCBOR(&m) }

// UnmarshalJSON implements json.Unmarshaler.
//
//go:noinline
func (m *Maybe[T]) UnmarshalJSON(text []byte) error { return unmarshalHolderJSON(m, text) }

// UnmarshalCBOR implements cbor.Unmarshaler.
//
//go:noinline
func (m *Maybe[T]) UnmarshalCBOR(payload []byte) error { return unmarshalHolderCBOR(m, payload) }

// Format implements fmt.Formatter. It prints the value, or else null or <absent>.
//
//go:noinline
func (m Maybe[T]) Format(f fmt.State, verb rune) { formatHolder(&m, f, verb) }

// LogValue implements slog.LogValuer.
//
//go:noinline
func (m Maybe[T]) LogValue() slog.Value { return logHolder(&m) }

// Null is the type of a schema that allows only null.
type Null struct{}

// MarshalJSON implements json.Marshaler.
func (Null) MarshalJSON() ([]byte, error) { return Value{}.MarshalJSON() }

// MarshalCBOR implements cbor.Marshaler.
func (Null) MarshalCBOR() ([]byte, error) { return Value{}.MarshalCBOR() }

// String returns "null".
func (Null) String() string { return "null" }
