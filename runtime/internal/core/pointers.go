package core

import "reflect"

// A pointerBlock is the part of a typedBlock that hands out single values.
type pointerBlock struct {
	elem       reflect.Type
	nilPointer any           // a *T
	slice      reflect.Value // a []T, which is grown to make a block
	first      *slot         // of the block
}

func newPointerBlock(elem reflect.Type) pointerBlock {
	return pointerBlock{elem: elem, nilPointer: reflect.Zero(reflect.PointerTo(elem)).Interface()}
}

// Pointer allocates a T within the memory limit, has decode fill it, and returns the *T. decode is a func(*Decoder, *T).
func (d *Decoder) Pointer(decode any) any {
	t, p, era := d.takeOne(decode)
	filler[Decoder](decode)(d, p)
	if era != 0 && !d.within(era) {
		return d.moveOut(t, p)
	}
	return p.as(t.nilPointer)
}

// Pointer is [Decoder.Pointer] for a func(*JSONReader, *T).
func (r *JSONReader) Pointer(decode any) any {
	d := &r.Decoder
	t, p, era := d.takeOne(decode)
	filler[JSONReader](decode)(r, p)
	if era != 0 && !d.within(era) {
		return d.moveOut(t, p)
	}
	return p.as(t.nilPointer)
}

// takeOne returns a zero value for decode to fill, and the era of its block if it is in one.
func (d *Decoder) takeOne(decode any) (*typedBlock, *slot, Era) {
	t := d.typed[chainOf(typeID(decode))]
	if t == nil || t.id != typeID(decode) || t.used >= t.length || !d.within(t.era) || d.memory < t.size {
		return d.takeAnyOne(d.blockFor(decode))
	}
	p := t.first.after(int64(t.used) * t.size)
	d.memory, t.used = d.memory-t.size, t.used+1
	return t, p, t.era
}

func (d *Decoder) takeAnyOne(t *typedBlock) (*typedBlock, *slot, Era) {
	if d.allow(t.size); t.used < t.length && d.within(t.era) {
		t.used++
		return t, t.first.after(int64(t.used-1) * t.size), t.era
	}
	length := t.renew(&d.blocks, 1)
	if length == 1 {
		return t, firstSlot(reflect.New(t.elem)), 0
	}
	if !t.slice.IsValid() {
		t.slice = reflect.New(reflect.SliceOf(t.elem)).Elem()
	}
	t.slice.SetZero()
	t.slice.Grow(length)
	t.first = firstSlot(t.slice)
	return t, t.first, t.era
}

// moveOut returns a copy of a value that has outlasted its block.
func (d *Decoder) moveOut(t *typedBlock, p *slot) any {
	moved, old := reflect.New(t.elem), reflect.ValueOf(p.as(t.nilPointer)).Elem()
	moved.Elem().Set(old)
	old.SetZero()
	d.eraLeft -= t.size
	return moved.Interface()
}
