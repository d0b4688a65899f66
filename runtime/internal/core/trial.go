package core

// trials is what one decode remembers of its trials.
type trials struct {
	used bool
	// wasted counts the bytes that failed attempts read.
	wasted int64
	// known holds the outcome of each costly trial. Without it, unions nested n deep
	// would be tried 2^n times.
	known map[trialKey]trialOutcome
}

type trialKey struct {
	name  string
	start int
}

type trialOutcome struct {
	index   int // the variant that matched, or -1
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

// A Trial decodes one item as each of several variants until one fits:
//
//	for t := d.Trial("Shape", 2); d.Attempt(&t); {
//		switch t.Index { ... }
//	}
type Trial struct {
	// Index is the variant to attempt.
	Index int

	key     trialKey
	count   int
	started bool
	best    failure

	depth        int32
	elementsLeft int
	undeclared   int
	memory       int64
	wasted       int64
}

// Trial begins a trial among count variants. name is unique to the place that calls it.
func (d *Decoder) Trial(name string, count int) Trial {
	return Trial{
		key: trialKey{name, d.pos}, count: count, best: failure{offset: -1},
		depth: d.depth, elementsLeft: d.elementsLeft, undeclared: d.undeclared, memory: d.memory, wasted: d.trials.wasted,
	}
}

// Attempt reports whether variant t.Index is to be attempted. Where none fits,
// the failure of the one that fitted most of the input stands.
func (d *Decoder) Attempt(t *Trial) bool {
	if !t.started {
		t.started, d.trials.used = true, true
		if outcome, ok := d.trials.known[t.key]; ok {
			if t.Index = outcome.index; t.Index < 0 {
				d.stop(outcome.failure)
			}
		}
		return !d.failed
	}
	if !d.failed {
		d.remember(t, trialOutcome{index: t.Index})
		return false
	}
	if d.failure.cause != Schema {
		return false
	}
	d.trials.wasted += attemptCost + int64(max(d.failure.reached, t.key.start)-t.key.start)
	if d.trials.wasted > trialBudget+trialFactor*int64(len(d.src)) {
		d.failure = failure{cause: Limit, offset: t.key.start, message: "telling the variants apart exceeds the work limit"}
		return false
	}
	if d.failure.understood > t.best.understood || t.best.offset < 0 {
		t.best = d.failure
	}
	if t.Index++; t.Index == t.count {
		d.failure = t.best
		d.remember(t, trialOutcome{index: -1, failure: t.best})
		return false
	}
	d.failure.cause, d.undeclared = None, t.undeclared
	d.failed, d.pos, d.depth, d.elementsLeft, d.memory = false, t.key.start, t.depth, t.elementsLeft, t.memory
	return true
}

func (d *Decoder) remember(t *Trial, outcome trialOutcome) {
	if d.trials.wasted-t.wasted < costlyTrial {
		return
	}
	if d.trials.known == nil {
		d.trials.known = map[trialKey]trialOutcome{}
	}
	d.spend(2 * (sizeOf[trialKey]() + sizeOf[trialOutcome]()))
	d.trials.known[t.key] = outcome
}
