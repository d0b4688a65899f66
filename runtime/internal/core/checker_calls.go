package core

// Check holds the item just read, which began at start, to a rule.
func (d *Decoder) Check(start int, rule *Rule) {
	if d.failed {
		return
	}
	d.checker.src = d.src
	if f := d.checker.run(rule, start); f != nil {
		d.stop(failure{cause: f.Cause, offset: f.Offset, message: f.Message})
	} else if len(d.changes) > 0 {
		checkChanged(d, start, rule)
	}
}

// Matches reports whether the text just read matches p.
func (d *Decoder) Matches(p *Pattern, s string) bool {
	if p.fixed != nil {
		return p.matchFixed(s)
	}
	d.checker.src = d.src
	ok, spent, f := p.match(s, d.checker.spent)
	if d.checker.spent = spent; f != nil {
		d.stop(failure{cause: f.Cause, offset: d.last, message: f.Message})
	}
	return ok
}

// Check holds the last item of b, which begins at start, to a rule.
func (e *Encoder) Check(b []byte, start int, rule *Rule) {
	if e.fault != nil {
		return
	}
	spellFloat(e, b, start, rule)
	var c checker
	if e.checker != nil {
		c = *e.checker
	}
	c.src = Borrow(b[e.start:])
	if f := c.run(rule, start-e.start); f != nil {
		e.stop(b[:e.start+f.Offset], f)
	} else if c.known != nil || c.digests != nil || c.spent > 0 {
		*e.remembered() = c
	}
}

func (e *Encoder) remembered() *checker {
	if e.checker == nil {
		e.checker = new(checker)
	}
	return e.checker
}

// Matches reports whether s, which is about to be appended to b, matches p.
func (e *Encoder) Matches(b []byte, p *Pattern, s string) bool {
	if p.fixed != nil {
		return p.matchFixed(s)
	}
	var spent int64
	if e.checker != nil {
		spent = e.checker.spent
	}
	ok, spent, f := p.match(s, spent)
	if f != nil {
		e.stop(b, f)
	} else if spent > 0 {
		e.remembered().spent = spent
	}
	return ok
}
