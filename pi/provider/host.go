package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/runtime/service"
)

// A host is one registered service. Its mutex orders snapshots and updates. States call in
// with their own lock held, so nothing here starts or stops observing one under the mutex.
type host struct {
	provider *Provider
	id       string
	mode     chord.Mode

	mu          sync.RWMutex
	instances   map[string]*instance
	generations map[string]int64
	shape       map[string]bool // a singleton's members, and which are states
	subscribers map[*subscriber]struct{}
	lagging     map[*subscriber]struct{} // those for which catchUp runs
}

func newHost(p *Provider, entry chord.CatalogueEntry) *host {
	return &host{
		provider: p, id: entry.ServiceID, mode: entry.Mode,
		instances: map[string]*instance{}, generations: map[string]int64{},
		subscribers: map[*subscriber]struct{}{}, lagging: map[*subscriber]struct{}{},
	}
}

func (h *host) keyed() bool { return h.mode == chord.ModeKeyed }

// Open implements service.Host.
func (h *host) Open(key string, members service.Members) (service.Address, error) {
	in, err := newInstance(h, members)
	if err == nil {
		var old *instance
		if old, err = h.install(key, in); err != nil {
			old = in
		}
		old.stop()
	}
	if err != nil {
		return service.Address{}, fmt.Errorf("open an instance of %s: %w", h.id, err)
	}
	return in.address, nil
}

// install makes in live, and returns the instance it replaces.
func (h *host) install(key string, in *instance) (*instance, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	old := h.instances[key]
	var update chord.Update
	switch {
	case h.keyed() && !isName(key):
		return nil, fmt.Errorf("the key %q is empty or not UTF-8", key)
	case h.keyed() && old != nil:
		return nil, fmt.Errorf("the key %q is live", key)
	case h.keyed():
		h.generations[key]++
		in.address = service.Address{Key: key, Generation: h.generations[key]}
		update = &chord.Spawned{Instance: in.describe()}
	case key != "":
		return nil, errors.New("a singleton has no key")
	case h.shape != nil && !maps.Equal(h.shape, in.shape):
		return nil, errors.New("a replacement must have the same members")
	default:
		h.shape = in.shape
		update = &chord.Replaced{Snapshot: in.describe()}
	}
	h.instances[key] = in
	h.announce(key, old, update)
	return old, nil
}

// Close implements service.Host.
func (h *host) Close(address service.Address) { h.remove(address).stop() }

func (h *host) remove(address service.Address) *instance {
	h.mu.Lock()
	defer h.mu.Unlock()
	in := h.instances[address.Key]
	if in == nil || in.address != address {
		return nil
	}
	delete(h.instances, address.Key)
	if h.keyed() {
		h.announce(address.Key, in, &chord.Closed{Instance: control.ToWire(address).Value})
	} else {
		h.announce(address.Key, in, &chord.Unavailable{})
	}
	return in
}

func (h *host) closeAll() {
	h.mu.RLock()
	live := h.live()
	h.mu.RUnlock()
	for _, in := range live {
		h.Close(in.address)
	}
}

// live returns the instances, sorted by key.
func (h *host) live() []*instance {
	live := make([]*instance, 0, len(h.instances))
	for _, key := range slices.Sorted(maps.Keys(h.instances)) {
		live = append(live, h.instances[key])
	}
	return live
}

// admit checks what calls and subscriptions both need.
func (h *host) admit(keyed bool) error {
	if keyed != h.keyed() {
		return pi.Errorf(pi.CodeServiceModeMismatch, "%s is a %s service", h.id, h.mode)
	}
	if !keyed && len(h.instances) == 0 {
		return pi.Errorf(pi.CodeServiceNotFound, "%s is unavailable", h.id)
	}
	return nil
}

func (h *host) method(call chord.Call) (service.Method, error) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if err := h.admit(call.Instance.Present); err != nil {
		return nil, err
	}
	address := control.FromWire(call.Instance)
	switch in := h.instances[address.Key]; {
	case in == nil:
		return nil, pi.Errorf(pi.CodeServiceInstanceNotFound, "%s has no instance %.100q", h.id, address.Key)
	case in.address != address:
		return nil, pi.Errorf(pi.CodeServiceStaleInstance, "instance %.100q of %s is at generation %d", address.Key, h.id, in.address.Generation)
	case in.states[call.Member] != nil:
		return nil, pi.Errorf(pi.CodeServiceMemberMismatch, "%s.%s is a state, not a method", h.id, call.Member)
	case in.methods[call.Member] == nil:
		return nil, pi.Errorf(pi.CodeServiceMemberNotFound, "%s has no member %.100q", h.id, call.Member)
	default:
		return in.methods[call.Member], nil
	}
}

func (h *host) subscribe(mode chord.Mode, s *subscriber) (chord.Snapshot, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	snapshot := chord.Snapshot{ServiceID: h.id, Mode: h.mode}
	if err := h.admit(mode == chord.ModeKeyed); err != nil {
		return snapshot, err
	}
	for _, in := range h.live() {
		snapshot.Instances = append(snapshot.Instances, in.describe())
	}
	h.subscribers[s] = struct{}{}
	context.AfterFunc(s.out.Context(), func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.subscribers, s)
		delete(h.lagging, s)
	})
	return snapshot, nil
}
