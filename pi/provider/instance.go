package provider

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

type instance struct {
	address service.Address
	shape   map[string]bool
	methods map[string]service.Method
	states  map[string]*state
	stops   []func()
}

// A state is a source as the subscribers of one instance last heard of it. The host's mutex guards it.
type state struct {
	name     string
	value    wire.Value
	sequence int64
}

func isName(s string) bool { return s != "" && utf8.ValidString(s) }

// newInstance starts to observe the states, for an instance that is not live yet.
func newInstance(h *host, members service.Members) (*instance, error) {
	in := &instance{shape: map[string]bool{}, methods: maps.Clone(members.Methods), states: map[string]*state{}}
	for name, method := range members.Methods {
		if in.shape[name] = false; !isName(name) || method == nil {
			return nil, fmt.Errorf("method %q is nil or has a bad name", name)
		}
	}
	for name, source := range members.States {
		if in.shape[name] = true; !isName(name) || source == nil || in.methods[name] != nil {
			return nil, fmt.Errorf("state %q is nil, has a bad name, or is a method too", name)
		}
		in.states[name] = &state{name: name}
	}
	if len(in.shape) == 0 {
		return nil, errors.New("it has no members")
	}
	for name, s := range in.states {
		in.stops = append(in.stops, members.States[name].Observe(func(batch service.Batch) {
			h.mu.Lock()
			defer h.mu.Unlock()
			if s.value, s.sequence = batch.Value, batch.Sequence; h.instances[in.address.Key] == in {
				h.publish(in, s, batch.Ops)
			}
		}))
	}
	return in, nil
}

// stop lets go of the states. in may be nil.
func (in *instance) stop() {
	if in != nil {
		for _, stop := range in.stops {
			stop()
		}
	}
}

func (in *instance) describe() chord.Instance {
	described := chord.Instance{Instance: control.ToWire(in.address)}
	for _, name := range slices.Sorted(maps.Keys(in.shape)) {
		var member chord.Member = &chord.MethodMember{Name: name}
		if s := in.states[name]; s != nil {
			member = &chord.StateMember{Name: name, Sequence: s.sequence, Ops: []chord.Op{&chord.Replace{Value: s.value}}}
		}
		described.Members = append(described.Members, member)
	}
	return described
}
