package core

import "reflect"

// A pointerBlock is the part of a typedBlock that hands out single values.
type pointerBlock struct {
	slice reflect.Value // a []T, which is grown to make a block
	first *slot         // of the block
}

// Alone reports whether the caller is to allocate a value of this size itself, and if so counts it towards
// the memory limit. Otherwise Take must follow. It is apart from Take so that it is inlined.
func Alone(d *Decoder, size uintptr) bool {
	if d.memory < int64(size) || !d.rests() {
		return false
	}
	d.memory, d.eraLeft = d.memory-int64(size), d.eraLeft-int64(size)
	return true
}

// Take counts a T towards the memory limit, given a nil *T. It returns a zero one in a block, or else
// nil, and the caller then allocates it. Where the era is over once it is filled, MoveOut must follow.
func Take(d *Decoder, null any) (any, Era) {
	id := typeID(null)
	if t := d.typed[chainOf(id)]; t != nil && t.id == id && d.memory >= t.size && t.used < t.length && d.within(t.era) {
		d.memory -= t.size
		return t.nextValue().as(null), t.era
	}
	return d.takeAny(null)
}

func (d *Decoder) takeAny(null any) (any, Era) {
	t := d.blockFor(null, false)
	if d.allow(t.size); t.used < t.length && d.within(t.era) {
		return t.nextValue().as(null), t.era
	}
	length := t.renew(&d.blocks, 1)
	if length == 1 {
		return nil, 0
	}
	if !t.slice.IsValid() {
		t.slice = reflect.New(reflect.SliceOf(reflect.TypeOf(null).Elem())).Elem()
	}
	t.slice.SetZero()
	t.slice.Grow(length)
	t.first = firstSlot(t.slice)
	return t.first.as(null), t.era
}

// nextValue hands out the first unused value of the block, which must have one.
func (t *typedBlock) nextValue() *slot {
	p := t.first.after(int64(t.used) * t.size)
	t.used++
	return p
}

// Within reports whether all that d has decoded since era was current belongs to it.
func Within(d *Decoder, era Era) bool { return d.within(era) }

// MoveOut returns a copy of a value that has outlasted its block.
func MoveOut(d *Decoder, pointer any) any {
	old := reflect.ValueOf(pointer).Elem()
	moved := reflect.New(old.Type())
	moved.Elem().Set(old)
	old.SetZero()
	d.eraLeft -= int64(old.Type().Size())
	return moved.Interface()
}
