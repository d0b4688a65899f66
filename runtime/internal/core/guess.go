package core

// A Guess tells variants apart by a tag that comes after other containers:
//
//	var guess Guess
//	for d.Guess(&guess, "status") {
//		switch guess.Tag { ... }
//	}
//
// To search for the key's bytes is faster than to pass over each item before it, but may find them in another
// place. So each variant must refuse every tag but its own. Where one fails, the true tag is looked up, and if
// that differs the item is decoded again. The outcome is thus that of [Decoder.Tag].
type Guess struct {
	// Tag is borrowed and unchecked.
	Tag string

	begun, unsure bool
	mark          Mark
}

// guesses is what a Decoder knows of its guesses.
type guesses struct {
	// barred is set inside a guessed item, and stays set for the rest of the payload if the guess was wrong.
	// So no byte is decoded more than twice, and no budget is given back more than once.
	barred bool
	// pause is how many more tags are looked up after a wrong guess, in later payloads too.
	pause int
}

const (
	guessReach = 4 << 10
	guessPause = 1024
)

// Guess reports whether the next item is to be decoded as the variant with g.Tag for key.
func (d *Decoder) Guess(g *Guess, key string) bool {
	switch {
	case g.unsure:
		g.unsure, d.guesses.barred = false, false
		return d.failed && d.correct(g, key)
	case g.begun:
		return false
	case d.guesses.pause > 0:
		d.guesses.pause--
	case d.failed || d.guesses.barred || d.limits.Tolerant || d.trials.used || d.checker.src != "":
		// Trials and checks have budgets, which correct can only restore to unused.
	default:
		if g.Tag = textAfter(d.src, d.pos, key); g.Tag != "" {
			g.begun, g.unsure, d.guesses.barred = true, true, true
			d.markIn(&g.mark)
			return true
		}
	}
	g.begun, g.Tag = true, d.Tag(key)
	return true
}

// correct follows a failure. Where the guess was wrong, it forgets all that was read since and reports true.
func (d *Decoder) correct(g *Guess, key string) bool {
	stopped := d.pos
	d.pos = g.mark.pos
	tag := d.Tag(key)
	if tag == g.Tag {
		d.pos = stopped
		return false
	}
	g.Tag, d.guesses = tag, guesses{barred: true, pause: guessPause}
	d.failure, d.fault, d.checker, d.trials = failure{}, nil, checker{}, trials{}
	d.changes = d.changes[:changesFrom(d, g.mark.pos)]
	d.returnTo(g.mark)
	return true
}

// textAfter returns the short text that follows the first bytes within reach of pos that are the item of key, or "".
func textAfter(src string, pos int, key string) string {
	if len(key) < 2 || len(key) >= 24 {
		return ""
	}
	if pos = search(src[:pos+min(len(src)-pos, guessReach)], pos, key); uint(pos) < uint(len(src)) {
		return shortTag(src, pos)
	}
	return ""
}
