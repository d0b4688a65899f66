package core

// Copying a large message out of the writer's buffer takes a tenth of the time. So while large messages for new buffers
// come in about one size, as snapshots of one state do, each goes into a buffer of that size, which its caller then keeps.
type handOver struct {
	last   int    // the size of the last large message
	steady bool   // the one before it was about as large
	pooled []byte // the writer's own buffer, while it is set aside
}

// largeText is the size from which a message counts as large.
const largeText = 8 << 10

// setAside leaves w too little of its buffer for a large message, so that only such a message makes a new one.
func (w *JSONWriter) setAside() {
	if w.pooled = w.buf; len(w.buf) > largeText {
		w.buf = w.buf[:largeText:largeText]
	}
	w.expected = w.last + w.last/64
}

// handsOver notes the size of a large message, and reports whether the caller is to keep its buffer.
func (w *JSONWriter) handsOver() bool {
	w.last, w.steady = w.n, max(w.n-w.last, w.last-w.n) <= w.n/64
	if w.expected == 0 || w.n < len(w.buf)-len(w.buf)/8 {
		return false
	}
	w.buf = nil
	return true
}

// takeBack keeps the larger of the two buffers.
func (w *JSONWriter) takeBack() {
	if len(w.pooled) >= len(w.buf) {
		w.buf = w.pooled
	}
	w.pooled, w.expected = nil, 0
}
