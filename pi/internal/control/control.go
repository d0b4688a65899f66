// Package control holds what both ends know of Chord's calls: the control service, and addresses.
package control

import (
	"math"
	"slices"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// The control service and its members.
const (
	// Reserved begins the ids that no application may use.
	Reserved    = "$chord."
	Service     = Reserved + "service"
	Catalogue   = "catalogue"
	Subscribe   = "subscribe"
	Unsubscribe = "unsubscribe"
	// Sync, with a service's id, is no member: every server refuses it. That answer follows the
	// updates sent so far, and from package provider also those that it had held back.
	Sync = "sync"
)

// Unbounded are the options for a payload, which the connection holds to its own limits.
var Unbounded = []wire.Option{wire.MaxBytes(math.MaxUint32), wire.MaxItems(math.MaxUint32), wire.MaxDepth(delta.MaxDepth)}

// NewCall makes a control call whose arguments are the tuple args.
func NewCall[T any](member string, codec *wire.Codec[T], args T) (chord.Call, error) {
	tuple, err := codec.EncodeValue(args)
	return chord.Call{ServiceID: Service, Member: member, Args: slices.Collect(tuple.Elements())}, err
}

// Is reports whether call is to that member of the control service.
func Is(call chord.Call, member string) bool {
	return call.ServiceID == Service && call.Member == member && !call.Instance.Present
}

// Match returns the arguments of call, if it is to that member and they fit.
func Match[T any](call chord.Call, member string, codec *wire.Codec[T]) (args T, ok bool) {
	if !Is(call, member) {
		return args, false
	}
	tuple, err := wire.ValueOf(call.Args)
	if err == nil {
		args, err = codec.DecodeValue(tuple)
	}
	return args, err == nil
}

// ToWire returns an address as calls and updates carry it.
func ToWire(a service.Address) wire.Optional[chord.Address] {
	return wire.Optional[chord.Address]{Value: chord.Address{Key: a.Key, Generation: a.Generation}, Present: a != service.Address{}}
}

// FromWire is the reverse of ToWire.
func FromWire(a wire.Optional[chord.Address]) service.Address {
	if !a.Present {
		return service.Address{}
	}
	return service.Address{Key: a.Value.Key, Generation: a.Value.Generation}
}
