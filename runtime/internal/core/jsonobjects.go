package core

// A JSONObject is the state of reading one object:
//
//	for o := r.Object(&table); r.Next(&o); {
//		switch o.Index { ... }
//	}
type JSONObject struct {
	// Index is the number in the table of the key just read, or -1 for another key.
	Index int
	// Key is that other key, checked and copied.
	Key string

	keys   *jsonKeys
	next   uint   // the number after that of the last key in the table
	seen   uint64 // the first of the table's keys; the others are at the end of Decoder.seen
	others uint32 // how many keys were not in the table
	before byte   // what comes before the next key: the opening brace, or a comma
}

// Object opens an object with the keys of table, or with any where that is nil.
func (r *JSONReader) Object(table *KeyTable) JSONObject {
	return JSONObject{keys: r.openObject(table), before: '{'}
}

func (r *JSONReader) openObject(table *KeyTable) *jsonKeys {
	if table == nil {
		table = &anyKeys
	}
	d, keys := &r.Decoder, table.json.Load()
	if keys == nil {
		keys = table.prepareJSON()
	}
	if len(keys.fields) > wordBits {
		d.seen = append(d.seen, make([]uint64, len(keys.required)-1)...)
	}
	// Where the table alone is over the limit on items, the Decoder does the counting.
	if d.depth--; d.depth < 0 || d.failed || uint(len(keys.fields)) > uint(d.limits.MaxItems) {
		r.GiveUp()
	}
	return keys
}

// keyHints holds, for each place in a table, how far from it the key that came there last time lay. So keys
// are expected in the schema's order at first, and then in the peer's own. Tables share hints once all are taken.
type keyHints [4096]int8

// Next reads the next key of o that is not a constant's, and reports whether there was one. It closes the
// object, and gives up for a key that is repeated, missing or, unless the table is open, unknown.
func (r *JSONReader) Next(o *JSONObject) bool {
	for {
		w := r.at(r.pos)
		if w[0] != o.before {
			if w[0] == '}' && o.before == ',' && len(o.keys.fields) <= wordBits && o.keys.needed&^o.seen == 0 {
				r.pos++
				r.Decoder.depth++
				return false
			}
			if r.pos = r.skipSpace(r.pos); r.byteAt(r.pos) != o.before {
				return r.closeObject(o, o.before == ',')
			}
			continue
		}
		if w[1] <= ' ' { // the window moves on to the last white character
			if r.pos++; w[1] != ' ' || w[2] <= ' ' {
				r.pos = r.skipSpace(r.pos) - 1
			}
			w = r.at(r.pos)
		}
		keys := o.keys
		if i := o.next + uint(r.hints[(keys.hints+o.next)%uint(len(r.hints))]); i < uint(len(keys.fields)) {
			if field := &keys.fields[i]; field.key.starts(w) && field.key.goesOn(w) && o.seen&field.bit == 0 {
				size := len(field.key.text) + 1
				o.Index, o.next, o.seen, o.before = int(i), i+1, o.seen|field.bit, ','
				switch r.pos += size; {
				case w[size&(windowSize-1)] > ' ':
				case w[size&(windowSize-1)] == ' ' && w[(size+1)&(windowSize-1)] > ' ':
					r.pos++
				default:
					r.pos = r.skipSpace(r.pos)
				}
				if field.constant == nil {
					return true
				}
				r.constant(field.constant)
				continue
			}
		}
		if w[1] == '}' && o.before == '{' {
			r.pos++
			return r.closeObject(o, true)
		}
		if r.unexpectedKey(o, w) {
			return true
		}
	}
}

// unexpectedKey reads the key that w has after its first byte, where the reader is, and
// a constant with it. It reports whether a value is to be read.
func (r *JSONReader) unexpectedKey(o *JSONObject, w *window) bool {
	if o.before = ','; len(o.keys.fields) == 0 {
		r.pos++
		o.Index, o.Key = -1, r.Text()
		return r.colon() && r.countOther(o)
	}
	i := o.keys.lookUp(w)
	if i < 0 {
		r.pos++
		return r.anyKey(o)
	}
	field := &o.keys.fields[i]
	if o.seen&field.bit != 0 {
		r.GiveUp()
		return false
	}
	r.hints[(o.keys.hints+o.next)%uint(len(r.hints))] = int8(uint(i) - o.next)
	o.Index, o.next, o.seen = i, uint(i)+1, o.seen|field.bit
	r.pos = r.token(r.pos + 1 + len(field.key.text))
	return r.valueFollows(field)
}

// valueFollows reads the value of field if that is a constant, and otherwise returns true.
func (r *JSONReader) valueFollows(field *jsonField) bool {
	if field.constant != nil {
		r.constant(field.constant)
	}
	return field.constant == nil
}

func (r *JSONReader) constant(c *jsonConstant) {
	if w := r.at(r.pos - 1); c.starts(w) && c.goesOn(w) {
		r.pos += len(c.text)
	} else if c.text[0] != '"' || r.Key() != c.inside {
		r.GiveUp()
	}
}

// colon reads the colon after a key, or gives up.
func (r *JSONReader) colon() bool {
	pos := r.token(r.pos)
	if r.byteAt(pos) != ':' || r.Decoder.failed {
		r.GiveUp()
		return false
	}
	r.pos = r.token(pos + 1)
	return true
}

// countOther counts a key that is not in the table, or gives up.
func (r *JSONReader) countOther(o *JSONObject) bool {
	if o.others++; !o.keys.open || uint(len(o.keys.fields))+uint(o.others) > uint(r.Decoder.limits.MaxItems) {
		r.GiveUp()
	}
	return !r.Decoder.failed
}

// anyKey is unexpectedKey for a key however it is spelled, at which the reader is.
func (r *JSONReader) anyKey(o *JSONObject) bool {
	d, keys, key := &r.Decoder, o.keys, r.Key()
	if !r.colon() {
		return false
	}
	if o.Index = keys.find(key); o.Index < 0 {
		o.Key = d.own(key)
		return r.countOther(o)
	}
	field, seen := &keys.fields[o.Index], &o.seen
	if o.Index >= wordBits {
		seen = &d.seen[len(d.seen)-len(keys.required)+o.Index/wordBits]
	}
	if *seen&field.bit != 0 {
		r.GiveUp()
		return false
	}
	o.next, *seen = uint(o.Index)+1, *seen|field.bit
	return r.valueFollows(field)
}

// closeObject ends o at the brace where the reader should be, if one may come there, and returns false for Next.
func (r *JSONReader) closeObject(o *JSONObject, may bool) bool {
	d, absent, more := &r.Decoder, o.keys.needed&^o.seen, o.keys.required[1:]
	rest := len(d.seen) - len(more)
	for i, required := range more {
		absent |= required &^ d.seen[rest+i]
	}
	d.seen, d.depth = d.seen[:rest], d.depth+1
	if !may || absent != 0 || r.byteAt(r.pos) != '}' {
		r.GiveUp()
	} else {
		r.pos++
	}
	return false
}
