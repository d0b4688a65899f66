package wire

// Size returns the length of v as CBOR, in constant time.
func (v Value) Size() int { return len(v.raw()) }
