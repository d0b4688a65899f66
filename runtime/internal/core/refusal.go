package core

// unlistedMessage adds what came to a message that lists what is allowed. An error
// shows 300 characters, so the list is cut to leave room.
func unlistedMessage(message, came string) string { return shorten(message, 200) + ", not " + came }

func unmatchedMessage(p *Pattern) string { return "does not match pattern " + p.quoted() }

// Unlisted fails the scalar just read for being none of the values that message lists.
//
//go:noinline
func (d *Decoder) Unlisted(message string) {
	d.stop(failure{cause: Schema, offset: d.last, message: message, unlisted: true})
}

// Match fails the text just read, s, unless it matches p.
func (d *Decoder) Match(p *Pattern, s string) {
	if (p.pairs == nil || len(s) != p.size || !matchPairs(p.pairs, s)) && !d.Matches(p, s) {
		d.stop(failure{cause: Schema, offset: d.last, unmatched: p})
	}
}

// Unlisted fails the scalar that b ends in, from start on, for being none of the values that message lists.
//
//go:noinline
func (e *Encoder) Unlisted(b []byte, start int, message string) {
	if e.fault == nil {
		e.Reject(b[:start], unlistedMessage(message, showItem(Borrow(b), start)))
	}
}

// Match fails s, which is about to be appended to b, unless it matches p.
func (e *Encoder) Match(b []byte, p *Pattern, s string) {
	if (p.pairs == nil || len(s) != p.size || !matchPairs(p.pairs, s)) && !e.Matches(b, p, s) && e.fault == nil {
		e.Reject(b, unmatchedMessage(p))
	}
}

// MatchKey is Match for a key.
func (e *Encoder) MatchKey(b []byte, p *Pattern, key string) {
	if !e.Matches(b, p, key) && e.fault == nil {
		e.Reject(b, "key "+unmatchedMessage(p))
	}
}
