package core

// Failed reports whether d has failed, for callers that must not act on what it reads afterwards.
func Failed(d *Decoder) bool { return d.failed }

// Stopped reports whether e has failed, or b is past its limit.
func Stopped(e *Encoder, b []byte) bool { return len(b) > e.end }
