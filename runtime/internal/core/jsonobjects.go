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

	table  *KeyTable
	next   uint   // the number after that of the last key in the table
	seen   uint64 // the first of the table's keys; the others are at the end of Decoder.seen
	others uint32 // how many keys were not in the table
	opened bool
}

// Object returns the state for an object with the keys of table, or with any where that is nil.
func (*JSONReader) Object(table *KeyTable) JSONObject {
	if table == nil {
		table = &anyKeys
	}
	return JSONObject{table: table}
}

// keyHints holds, for each place in a table, how far from it the key that came there last time lay. So keys
// are expected in the schema's order at first, and then in the peer's own. Tables share hints once all are taken.
type keyHints [4096]int8

// Next reads the next key of o that is not a constant's, and reports whether there was one. It opens and closes
// the object, and gives up for a key that is repeated, missing or, unless the table is open, unknown.
func (r *JSONReader) Next(o *JSONObject) bool {
	keys, before := o.table.json.Load(), byte(',')
	if !o.opened {
		o.opened, before = true, '{'
		if r.Decoder.depth--; keys == nil || r.Decoder.depth < 0 || len(keys.fields) > wordBits {
			keys = r.openUnusual(o)
		}
	}
	for pos := r.pos; ; before = ',' {
		if c := r.at(pos)[0]; c != before {
			if c <= ' ' {
				pos = r.skipSpace(pos)
				c = r.at(pos)[0]
			}
			if c == '}' && before == ',' {
				return r.closeObject(o, keys, pos)
			} else if c != before {
				break
			}
		}
		pos++
		w := r.at(pos)
		if w[0] != '"' {
			pos = r.token(pos)
			if w = r.at(pos); w[0] == '}' && before == '{' {
				return r.closeObject(o, keys, pos)
			}
		}
		hint := &r.hints[(keys.hints+o.next)%uint(len(r.hints))]
		i := o.next + uint(*hint)
		if i >= uint(len(keys.fields)) || !keys.fields[i].usual.starts(w) || !keys.fields[i].usual.goesOn(w) {
			found := keys.lookUp(w)
			if found < 0 {
				if r.anyKey(o, keys, pos) {
					return true
				}
				pos = r.pos
				continue
			}
			i = uint(found)
			*hint = int8(i - o.next)
		}
		field := &keys.fields[i]
		if o.seen&field.bit != 0 {
			break
		}
		o.Index, o.next, o.seen = int(i), i+1, o.seen|field.bit
		if pos += len(field.usual.text); field.constant != "" {
			continue
		}
		if r.pos = pos; w[uint(len(field.usual.text))%uint(windowSize)] <= ' ' {
			if r.pos++; w[len(field.usual.text)] != ' ' || r.byteAt(pos+1) <= ' ' {
				r.pos = r.skipSpace(pos)
			}
		}
		return true
	}
	r.GiveUp()
	return false
}

func (r *JSONReader) openUnusual(o *JSONObject) *jsonKeys {
	keys := o.table.json.Load()
	if keys == nil {
		keys = o.table.prepareJSON()
	}
	r.Decoder.seen = append(r.Decoder.seen, make([]uint64, len(keys.required)-1)...)
	if r.Decoder.depth < 0 {
		r.GiveUp()
	}
	return keys
}

// anyKey reads the key at pos however it is spelled, and a constant with it. It reports whether a value is to be read.
func (r *JSONReader) anyKey(o *JSONObject, keys *jsonKeys, pos int) bool {
	d := &r.Decoder
	key, pos := r.borrow(pos)
	if pos = r.token(pos); r.byteAt(pos) != ':' || d.failed {
		r.GiveUp()
		return false
	}
	r.pos, o.Index = r.token(pos+1), keys.find(key)
	if o.Index < 0 {
		if o.Key, o.others = d.own(key), o.others+1; !keys.open || o.others > d.limits.MaxItems {
			r.GiveUp()
		}
		return !d.failed
	}
	field, seen := &keys.fields[o.Index], &o.seen
	if o.Index >= wordBits {
		seen = &d.seen[len(d.seen)-len(keys.required)+o.Index/wordBits]
	}
	repeated := *seen&field.bit != 0
	o.next, *seen = uint(o.Index)+1, *seen|field.bit
	switch {
	case repeated:
		r.GiveUp()
	case field.constant == "":
		return true
	case field.constant[0] == '"':
		if r.Key() != field.text {
			r.GiveUp()
		}
	case string(r.at(r.pos)[:len(field.constant)]) == field.constant:
		r.pos += len(field.constant)
	default:
		r.GiveUp()
	}
	return false
}

// closeObject ends o at its closing brace, and returns false for Next.
func (r *JSONReader) closeObject(o *JSONObject, keys *jsonKeys, pos int) bool {
	d := &r.Decoder
	r.pos, d.depth = pos+1, d.depth+1
	// Where the table alone is over the limit on items, the Decoder does the counting.
	if keys.firstRequired&^o.seen != 0 || d.failed || uint64(len(keys.fields))+uint64(o.others) > uint64(d.limits.MaxItems) {
		r.GiveUp()
	} else if len(keys.fields) > wordBits {
		r.closeWide(keys.required[1:])
	}
	return false
}

func (r *JSONReader) closeWide(required []uint64) {
	d := &r.Decoder
	rest := len(d.seen) - len(required)
	for i, word := range required {
		if word&^d.seen[rest+i] != 0 {
			r.GiveUp()
		}
	}
	d.seen = d.seen[:rest]
}
