package core

// A JSONArray is the state of reading one array.
type JSONArray struct {
	// Len counts the elements so far.
	Len    int
	closed bool
	era    Era // in which Element began
}

// Array opens an array, which More closes.
func (*JSONReader) Array() JSONArray { return JSONArray{} }

// More reports whether a has another element, and counts it. It may be called again after the last.
func (r *JSONReader) More(a *JSONArray) bool {
	if a.closed {
		return false
	}
	d, w := &r.Decoder, r.at(r.pos)
	switch {
	case a.Len == 0:
		if w[0] != '[' || d.depth <= 0 {
			break
		}
		if r.pos++; w[1] <= ' ' || w[1] == ']' {
			if r.pos = r.token(r.pos); r.byteAt(r.pos) == ']' {
				r.pos, a.closed = r.pos+1, true
				return false
			}
		}
		if d.depth--; d.limits.MaxItems > 0 && !d.failed {
			a.Len = 1
			return true
		}
	case w[0] == ',':
		if r.pos++; w[1] <= ' ' {
			r.pos = r.skipSpace(r.pos)
		}
		if uint(a.Len) < uint(d.limits.MaxItems) && !d.failed {
			a.Len++
			return true
		}
	case w[0] == ']':
		r.pos, d.depth, a.closed = r.pos+1, d.depth+1, true
		return false
	default:
		if pos := r.skipSpace(r.pos); pos > r.pos {
			r.pos = pos
			return r.More(a)
		}
	}
	r.GiveUp()
	return false
}

// EndArray gives up unless a has no more elements.
//
//go:noinline
func (r *JSONReader) EndArray(a *JSONArray) {
	if r.More(a) {
		r.GiveUp()
	}
}

// In these three a is declared before its loop, which would otherwise copy it on each turn.

// Floats reads an array of numbers.
func (r *JSONReader) Floats() []float64 {
	list := r.floats[:0]
	a := r.Array()
	for r.More(&a) {
		list = append(list, r.Float())
	}
	return ownList(r, &r.floats, list, r.Decoder.currentEra())
}

// Ints reads an array of integers.
func (r *JSONReader) Ints() []int64 {
	list := r.ints[:0]
	a := r.Array()
	for r.More(&a) {
		list = append(list, r.Int())
	}
	return ownList(r, &r.ints, list, r.Decoder.currentEra())
}

// Texts reads an array of strings.
func (r *JSONReader) Texts() []string {
	list, era := r.texts[:0], r.Decoder.currentEra()
	a := r.Array()
	for r.More(&a) {
		list = append(list, r.Text())
	}
	owned := ownList(r, &r.texts, list, era)
	clear(list)
	return owned
}

// ownList copies list, which was begun in era, within the memory limit, and keeps its room in spare.
func ownList[T any](r *JSONReader, spare *[]T, list []T, era Era) []T {
	if cap(list) > cap(*spare) {
		*spare = list
	}
	if r.Decoder.allow(int64(len(list)) * sizeOf[T]()); r.Decoder.failed {
		return nil
	}
	return copyList(&r.Decoder, list, era)
}
