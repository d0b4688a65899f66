package replica

import (
	"fmt"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/pi/internal/ops"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// Apply follows one update and tells emit what happened. After a reset that is a lone
// Synced, for which anything may have changed. An update that fails changes no value.
func (r *Replica) Apply(raw wire.Value, emit func(service.Event)) error {
	update, err := chord.UpdateCodec.DecodeValue(raw, control.Unbounded...)
	if err != nil {
		return err
	}
	keyed := r.mode == chord.ModeKeyed
	switch u := update.(type) {
	case *chord.StateUpdate:
		return r.change(u, emit)
	case *chord.Reset:
		if err = r.adopt(u.Snapshot); err == nil {
			emit(service.Event{Kind: service.Synced})
		}
	case *chord.Spawned:
		if keyed {
			return r.spawn(u.Instance, emit)
		}
	case *chord.Closed:
		if in := r.instances[u.Instance.Key]; in != nil && in.Address.Generation == u.Instance.Generation {
			r.remove(in, emit)
		}
	case *chord.Unavailable:
		if keyed {
			return fmt.Errorf("%w: a keyed service cannot be unavailable", ErrRefused)
		}
		if in := r.instances[""]; in != nil {
			r.withdrawn = in
			r.remove(in, emit)
		}
	case *chord.Replaced:
		if keyed {
			return fmt.Errorf("%w: a keyed service cannot be replaced", ErrRefused)
		}
		return r.replace(u.Snapshot, emit)
	}
	return err
}

func (r *Replica) change(u *chord.StateUpdate, emit func(service.Event)) error {
	if err := r.checkAddress(u.Instance.Present); err != nil {
		return err
	}
	address := control.FromWire(u.Instance)
	in := r.instances[address.Key]
	if r.mode == chord.ModeKeyed && (in == nil || in.Address != address) {
		return nil
	}
	if in == nil || in.States[u.Member] == nil {
		return fmt.Errorf("there is no state %.100q to update", u.Member)
	}
	s := in.States[u.Member]
	others := r.size - s.size()
	defer func() { r.size = others + s.size() }()
	batch, err := s.decoder.Decode(u.Ops)
	if err != nil {
		return fmt.Errorf("state %.100q: %w", u.Member, err)
	}
	if s.Lost || u.Sequence != s.sequence+1 {
		s.Lost = true
		return fmt.Errorf("%w: state %.100q went from sequence %d to %d", ErrRefused, u.Member, s.sequence, u.Sequence)
	}
	value, err := s.Value.Apply(batch...)
	if err != nil {
		return fmt.Errorf("%w: state %.100q: %w", ErrRefused, u.Member, err)
	}
	if others+value.Size()+s.decoder.Size() > MaxSize {
		return errTooLarge
	}
	s.Value, s.sequence = value, u.Sequence
	emit(service.Event{Kind: service.Changed, Instance: address, Member: u.Member, Value: value, Skipped: ops.Skips(batch)})
	return nil
}

func (r *Replica) spawn(described chord.Instance, emit func(service.Event)) error {
	in, err := r.read(described)
	if err != nil {
		return err
	}
	if old := r.instances[in.Address.Key]; old != nil && old.Address == in.Address {
		return fmt.Errorf("instance %.100q is spawned twice", in.Address)
	}
	return r.put(in, emit)
}

func (r *Replica) replace(described chord.Instance, emit func(service.Event)) error {
	in, err := r.read(described)
	if err != nil {
		return err
	}
	for _, old := range []*Instance{r.instances[""], r.withdrawn} {
		if old != nil && !old.sameMembers(in) {
			return fmt.Errorf("%w: the replacement has other members", ErrRefused)
		}
	}
	return r.put(in, emit)
}

// put adds in, in place of any instance with its key.
func (r *Replica) put(in *Instance, emit func(service.Event)) error {
	old, size := r.instances[in.Address.Key], r.size+in.size()
	if old != nil {
		size -= old.size()
	}
	if size > MaxSize {
		return errTooLarge
	}
	if old != nil && old.Address != in.Address {
		r.remove(old, emit)
	}
	if old == nil || old.Address != in.Address {
		emit(service.Event{Kind: service.Opened, Instance: in.Address})
	}
	r.instances[in.Address.Key], r.size, r.withdrawn = in, size, nil
	for _, name := range in.StateNames() {
		emit(service.Event{Kind: service.Changed, Instance: in.Address, Member: name, Value: in.States[name].Value})
	}
	return nil
}

func (r *Replica) remove(in *Instance, emit func(service.Event)) {
	delete(r.instances, in.Address.Key)
	r.size -= in.size()
	emit(service.Event{Kind: service.Closed, Instance: in.Address})
}
