// Package replica keeps the copy of a service that one subscription's snapshot and updates describe.
package replica

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/pi/internal/ops"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// ErrRefused is the cause where an update is well formed but cannot be followed: it is out of
// sequence, does not fit the value, or is for the other mode. Later updates can still be read.
var ErrRefused = errors.New("update refused")

// MaxSize is about the most bytes that a Replica's values, names and dictionaries may come to.
const MaxSize = delta.MaxSize

// overhead is counted for each instance and member.
const overhead = 128

var errTooLarge = fmt.Errorf("%w: the service would pass %d MiB", wire.ErrLimit, MaxSize>>20)

// A Replica is not safe for concurrent use.
type Replica struct {
	id        string
	mode      chord.Mode
	instances map[string]*Instance
	withdrawn *Instance // the names and kinds that a singleton must come back with
	size      int
}

// An Instance is a live instance.
type Instance struct {
	Address service.Address
	Methods []string // sorted
	States  map[string]*State
}

// A State is a state member.
type State struct {
	Value delta.Tree
	// Lost is set once there has been a gap. Value is then the last one before it.
	Lost     bool
	sequence int64
	decoder  ops.Decoder
}

func (s *State) size() int { return s.Value.Size() + s.decoder.Size() }

func (in *Instance) size() int {
	size := overhead + len(in.Address.Key)
	for _, name := range in.Methods {
		size += overhead + len(name)
	}
	for name, s := range in.States {
		size += overhead + len(name) + s.size()
	}
	return size
}

// StateNames returns the names of the states, sorted.
func (in *Instance) StateNames() []string { return slices.Sorted(maps.Keys(in.States)) }

func (in *Instance) sameMembers(other *Instance) bool {
	return slices.Equal(in.Methods, other.Methods) && slices.Equal(in.StateNames(), other.StateNames())
}

// New starts a replica from the answer to a subscribe call.
func New(id string, mode chord.Mode, answer wire.Value) (*Replica, error) {
	snapshot, err := chord.SnapshotCodec.DecodeValue(answer, control.Unbounded...)
	if err != nil {
		return nil, err
	}
	r := &Replica{id: id, mode: mode}
	if err := r.adopt(snapshot); err != nil {
		return nil, err
	}
	if mode == chord.ModeSingleton && len(r.instances) == 0 {
		return nil, errors.New("a singleton's snapshot has no instance")
	}
	return r, nil
}

// Instances returns the live instances, sorted by key. Apply changes them.
func (r *Replica) Instances() []*Instance {
	instances := make([]*Instance, 0, len(r.instances))
	for _, key := range slices.Sorted(maps.Keys(r.instances)) {
		instances = append(instances, r.instances[key])
	}
	return instances
}

// Len returns the number of live instances.
func (r *Replica) Len() int { return len(r.instances) }

// Instance returns the instance at address, or nil if it is not live.
func (r *Replica) Instance(address service.Address) *Instance {
	if in := r.instances[address.Key]; in != nil && in.Address == address {
		return in
	}
	return nil
}

// Withdrawn returns what an unavailable singleton last was, and otherwise nil.
func (r *Replica) Withdrawn() *Instance { return r.withdrawn }

// Size returns what counts against MaxSize.
func (r *Replica) Size() int { return r.size }

func (r *Replica) adopt(snapshot chord.Snapshot) error {
	if snapshot.ServiceID != r.id || snapshot.Mode != r.mode {
		return fmt.Errorf("the snapshot is of the %s service %.100q", snapshot.Mode, snapshot.ServiceID)
	}
	instances, size := map[string]*Instance{}, 0
	for _, described := range snapshot.Instances {
		in, err := r.read(described)
		if err != nil {
			return err
		}
		if instances[in.Address.Key] != nil {
			return fmt.Errorf("the snapshot has two instances with the key %.100q", in.Address.Key)
		}
		if size += in.size(); size > MaxSize {
			return errTooLarge
		}
		instances[in.Address.Key] = in
	}
	if len(instances) > 0 {
		r.withdrawn = nil
	} else if r.instances[""] != nil {
		r.withdrawn = r.instances[""]
	}
	r.instances, r.size = instances, size
	return nil
}

func (r *Replica) checkAddress(present bool) error {
	switch keyed := r.mode == chord.ModeKeyed; {
	case keyed && !present:
		return errors.New("an instance of a keyed service has no address")
	case present && !keyed:
		return errors.New("a singleton has an address")
	}
	return nil
}

func (r *Replica) read(described chord.Instance) (*Instance, error) {
	if err := r.checkAddress(described.Instance.Present); err != nil {
		return nil, err
	}
	in := &Instance{Address: control.FromWire(described.Instance), States: map[string]*State{}}
	names := make(map[string]bool, len(described.Members))
	for _, member := range described.Members {
		var name string
		switch m := member.(type) {
		case *chord.MethodMember:
			name, in.Methods = m.Name, append(in.Methods, m.Name)
		case *chord.StateMember:
			s, err := newState(m)
			if err != nil {
				return nil, fmt.Errorf("state %.100q: %w", m.Name, err)
			}
			name, in.States[m.Name] = m.Name, s
		}
		if names[name] {
			return nil, fmt.Errorf("member %.100q is declared twice", name)
		}
		names[name] = true
	}
	slices.Sort(in.Methods)
	return in, nil
}

func newState(m *chord.StateMember) (*State, error) {
	s := &State{sequence: m.Sequence}
	batch, err := s.decoder.Decode(m.Ops)
	if err != nil {
		return nil, err
	}
	if len(batch) == 0 || batch[0].Verb != delta.Set || len(batch[0].Path) > 0 {
		return nil, errors.New(`its ops do not begin with "r"`)
	}
	s.Value, err = s.Value.Apply(batch...)
	return s, err
}
