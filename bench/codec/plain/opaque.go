package plain

import (
	"bytes"
	"encoding/json"

	"github.com/tinylib/msgp/msgp"
)

// Opaque is a value left encoded. It does the work of msgp.Raw in MessagePack and of
// json.RawMessage in JSON, and can be left out where it is absent.
type Opaque []byte

// IsZero reports whether o is absent.
func (o Opaque) IsZero() bool { return o == nil }

// Msgsize implements msgp.Sizer.
func (o Opaque) Msgsize() int { return len(o) }

// MarshalMsg implements msgp.Marshaler.
func (o Opaque) MarshalMsg(dst []byte) ([]byte, error) { return append(dst, o...), nil }

// UnmarshalMsg implements msgp.Unmarshaler.
func (o *Opaque) UnmarshalMsg(src []byte) ([]byte, error) {
	rest, err := msgp.Skip(src)
	*o = bytes.Clone(src[:len(src)-len(rest)])
	return rest, err
}

// MarshalJSON implements json.Marshaler.
func (o Opaque) MarshalJSON() ([]byte, error) { return o, nil }

// UnmarshalJSON implements json.Unmarshaler.
func (o *Opaque) UnmarshalJSON(text []byte) error {
	*o = bytes.Clone(text)
	return nil
}

// Pack turns o from JSON into MessagePack.
func (o *Opaque) Pack() error {
	if o.IsZero() {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(*o))
	decoder.UseNumber()
	var tree any
	err := decoder.Decode(&tree)
	if err == nil {
		*o, err = msgp.AppendIntf(nil, tree)
	}
	return err
}

// Opaques returns m's opaque fields.
func (m *ClientMessage) Opaques() []*Opaque { return []*Opaque{&m.Call} }

// Opaques returns m's opaque fields.
func (m *ServerMessage) Opaques() []*Opaque { return []*Opaque{&m.Result, &m.Update} }

// Opaques returns m's opaque fields.
func (m *EventMessage) Opaques() []*Opaque {
	if m.Event.Snapshot == nil {
		return nil
	}
	var all []*Opaque
	for i := range m.Event.Snapshot.Transcript {
		item := &m.Event.Snapshot.Transcript[i]
		all = append(all, &item.Input, &item.Details)
		for j := range item.Content {
			all = append(all, &item.Content[j].Input)
		}
	}
	return all
}
