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
	if d.alone == 0 || d.memory < int64(size) {
		return false
	}
	d.alone, d.memory, d.eraLeft = d.alone-1, d.memory-int64(size), d.eraLeft-int64(size)
	return true
}

// Take counts a T towards the memory limit, given a nil *T. It returns a zero one in a block, or else
// nil, and the caller then allocates it. Where the era is over once it is filled, MoveOut must follow.
func Take(d *Decoder, null any) (any, Era) {
	id := typeID(null)
	if t := d.typed[chainOf(id)]; t != nil && t.id == id && d.memory >= t.size && t.used < t.length && d.within(t.era) {
		p := t.first.after(int64(t.used) * t.size)
		d.memory, t.used = d.memory-t.size, t.used+1
		return p.as(null), t.era
	}
	return d.takeAny(null)
}

func (d *Decoder) takeAny(null any) (any, Era) {
	t := d.blockFor(null, false)
	if d.allow(t.size); t.used < t.length && d.within(t.era) {
		t.used++
		return t.first.after(int64(t.used-1) * t.size).as(null), t.era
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
