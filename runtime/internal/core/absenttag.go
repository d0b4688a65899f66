package core

import "slices"

// WriteTag adds entry, the CBOR of a tag's key and value, to the map that b ends in, which began at start,
// unless isVariant finds that the map is read as its variant already. The entry follows the keys in before.
func WriteTag(e *Encoder, b []byte, start int, isVariant func(*Decoder) bool, entry string, before []string) []byte {
	if len(b) > e.end {
		return b
	}
	read := func(item []byte) (valid, same bool) {
		d := e.rereader(Borrow(item))
		same = isVariant(d)
		valid = Finish(d) == nil
		return valid, valid && same
	}
	wasValid, same := read(b[start:])
	if same {
		return b
	}
	item := Borrow(b[start:])
	_, n, first := head(item, 0)
	at := len(item)
	for key, offset := range keysOfMap(item, 0) {
		if !slices.Contains(before, key) {
			at = offset
			break
		}
	}
	tagged := append(append(append(appendHead(nil, majorMap, n+1), item[first:at]...), entry...), item[at:]...)
	if valid, _ := read(tagged); wasValid && !valid {
		return b // the variant's other rules, or a limit, forbid the tag here
	}
	if e.checker != nil {
		e.checker.known = nil // it goes by offsets, which have moved
	}
	return append(b[:start], tagged...)
}

// rereader returns a decoder for an item that e is to write, which reports nothing to the caller. Finish must follow.
func (e *Encoder) rereader(item string) *Decoder {
	d := Start(item, e.limits)
	d.limits.Report = nil
	return d
}
