package core

// trials is what one decode remembers of its trials.
type trials struct {
	used bool
	// wasted counts the bytes that failed attempts read.
	wasted int64
	// known holds the outcome of each costly trial. Without it, unions nested n deep
	// would be tried 2^n times.
	known map[trialKey]trialOutcome

	tolerance
}

// A trialKey is a place in generated code, by its name or its table, at work on one item.
type trialKey struct {
	name   string
	table  *VariantTable
	start  int
	strict bool
}

type trialOutcome struct {
	index   int  // the variant that matched, or -1
	strict  bool // whether it did so with nothing tolerated
	failure failure
}

// A trial is remembered once it has wasted costlyTrial bytes. All the trials of a
// decode may waste trialBudget bytes, and trialFactor more for each byte of input.
const (
	costlyTrial = 256
	attemptCost = 8
	trialBudget = 16 << 20
	trialFactor = 1024
)

// A Mark is a place that a decoder can go back to.
type Mark struct {
	pos, elementsLeft, undeclared int
	memory                        int64
	depth                         int32
	tolerated                     int
}

// Mark returns the place of the next item.
//
//go:noinline
func (d *Decoder) Mark() (m Mark) {
	d.markIn(&m)
	return m
}

func (d *Decoder) markIn(m *Mark) {
	m.pos, m.elementsLeft, m.undeclared, m.memory, m.depth, m.tolerated = d.pos, d.elementsLeft, d.undeclared, d.memory, d.depth, d.trials.count
}

// rewind forgets a failure of the schema, and all that was read since m. It reports
// false, with a failure in place, where too much has been read in vain.
func (d *Decoder) rewind(m Mark) bool {
	d.trials.used = true
	d.trials.wasted += attemptCost + int64(max(d.failure.reached, m.pos)-m.pos)
	if d.trials.wasted > trialBudget+trialFactor*int64(len(d.src)) {
		d.failure = failure{cause: Limit, offset: m.pos, message: "telling the variants apart exceeds the work limit"}
		return false
	}
	d.returnTo(m)
	return true
}

func (d *Decoder) returnTo(m Mark) {
	d.failed, d.failure.cause = false, None
	d.pos, d.elementsLeft, d.undeclared, d.memory, d.depth = m.pos, m.elementsLeft, m.undeclared, m.memory, m.depth
	d.trials.forgetAfter(m.tolerated)
}

// A Trial decodes one item as each of several variants until one fits:
//
//	for t := d.Trial("Shape", 2); d.Attempt(&t); {
//		switch t.Index { ... }
//	}
//
// A tolerant decoder goes through them twice, the first time strictly, so that a valid
// item is the variant that it is to a strict decoder.
type Trial struct {
	// Index is the variant to attempt.
	Index int

	key     trialKey
	count   int
	keys    PresentKeys // for a ranked trial
	started bool
	mark    Mark
	wasted  int64

	best         failure
	bestDeclared int
}

// Trial begins a trial among count variants, in order. name is unique to the place that calls it.
func (d *Decoder) Trial(name string, count int) Trial {
	return Trial{key: trialKey{name: name}, count: count}
}

// Ranked begins a trial among the variants of a table. Those that declare more of the
// item's keys come first, and those that its keys rule out are passed over.
func (d *Decoder) Ranked(table *VariantTable) Trial {
	return Trial{key: trialKey{table: table}}
}

// Attempt reports whether variant t.Index is to be attempted. Where none fits, the failure
// of the nearest stands: the one that declares most keys, and then matched most of the input.
func (d *Decoder) Attempt(t *Trial) bool {
	if !t.started {
		return d.begin(t)
	}
	if !d.failed {
		d.end(t, trialOutcome{index: t.Index, strict: d.trials.strict})
		return false
	}
	if d.failure.cause != Schema {
		return false
	}
	d.scanKeys(t)
	if declared := t.keys.declared(t.Index); t.best.cause == None || (declared == t.bestDeclared && d.failure.understood > t.best.understood) {
		t.best, t.bestDeclared = d.failure, declared
	}
	if !d.rewind(t.mark) {
		return false
	}
	if t.Index = d.after(t, t.Index); t.Index >= 0 {
		return true
	}
	if d.trials.strict != t.key.strict {
		d.trials.strict, t.best.cause = false, None
		t.Index = d.first(t)
		return true
	}
	d.stop(t.best)
	if t.key.table != nil {
		d.blame(t.mark.pos, &t.keys)
	}
	d.end(t, trialOutcome{index: -1, failure: d.failure})
	return false
}

func (d *Decoder) begin(t *Trial) bool {
	if d.failed {
		return false
	}
	t.started, d.trials.used = true, true
	t.mark, t.wasted = d.Mark(), d.trials.wasted
	t.key.start, t.key.strict = d.pos, d.trials.strict
	switch outcome, ok := d.trials.known[t.key]; {
	case !ok:
		d.trials.strict = d.limits.Tolerant
		d.scanKeys(t)
		t.Index = d.first(t)
	case outcome.index < 0:
		d.stop(outcome.failure)
	default:
		t.Index, d.trials.strict = outcome.index, outcome.strict
	}
	return !d.failed
}

// scanKeys finds the keys of a ranked trial's item, once. A trial that is remembered does without,
// or each union around it would have it pass over the item again.
func (d *Decoder) scanKeys(t *Trial) {
	if t.key.table != nil && t.keys.table == nil {
		t.keys = t.key.table.keysAt(d.src, t.mark.pos)
	}
}

// first returns the variant to begin with. Where the keys rule out all, one is attempted for its failure.
func (d *Decoder) first(t *Trial) int {
	if i := d.after(t, -1); i >= 0 {
		return i
	}
	return t.keys.nearest(d.tolerant())
}

// after returns the variant that follows previous, or -1.
func (d *Decoder) after(t *Trial, previous int) int {
	switch {
	case t.key.table != nil:
		d.trials.wasted += int64(len(t.key.table.Variants) / 8)
		return t.keys.After(previous, d.tolerant())
	case previous+1 < t.count:
		return previous + 1
	}
	return -1
}

func (d *Decoder) end(t *Trial, outcome trialOutcome) {
	if d.trials.strict = t.key.strict; d.trials.wasted-t.wasted < costlyTrial {
		return
	}
	if d.trials.known == nil {
		d.trials.known = map[trialKey]trialOutcome{}
	}
	d.spend(2 * (sizeOf[trialKey]() + sizeOf[trialOutcome]()))
	d.trials.known[t.key] = outcome
}
