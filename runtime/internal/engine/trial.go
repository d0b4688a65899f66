package engine

import (
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// trials is what one decode remembers of its trials.
type trials struct {
	// wasted counts the bytes that failed attempts read.
	wasted int64
	// known holds the outcome of each costly trial. Without it, unions nested n deep would be tried 2^n times.
	known map[trialKey]trialOutcome
}

type trialKey struct {
	step  *decision
	start int
	level Tolerance
}

type trialOutcome struct {
	choice  int       // the one that matched, or -1
	level   Tolerance // at which it did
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

// A mark is a place that a decoder can go back to.
type mark struct {
	pos, elementsLeft, undeclared int
	memory                        int64
	depth                         int32
}

func (d *Decoder) mark() mark {
	return mark{d.in.Pos, d.cbor.ElementsLeft, d.undeclared, d.in.Memory, d.in.Depth}
}

// rewind forgets a failure of the schema, and all that was read since m. It reports
// false, with a failure in place, where too much has been read in vain.
func (d *Decoder) rewind(m *mark) bool {
	d.trials.wasted += attemptCost + int64(max(d.failure.reached, m.pos)-m.pos)
	if d.trials.wasted > trialBudget+trialFactor*int64(len(d.in.Src)) {
		d.failure = failure{cause: syntax.Limit, offset: m.pos, text: "telling the variants apart exceeds the work limit"}
		return false
	}
	d.in.Failed, d.failure.cause = false, syntax.None
	d.in.Pos, d.cbor.ElementsLeft, d.undeclared, d.in.Memory, d.in.Depth = m.pos, m.elementsLeft, m.undeclared, m.memory, m.depth
	d.forgetTolerationsFrom(m.pos)
	return true
}

// try reads the next value as each of step's choices until one fits. A tolerant decoder goes through them
// several times, the first time strictly, so that a valid value is the variant that it is to a strict decoder.
func (d *Decoder) try(step *decision, p unsafe.Pointer) {
	key, wasted := trialKey{step, d.in.Pos, d.level}, d.trials.wasted
	outcome, known := d.trials.known[key]
	switch {
	case known && outcome.choice < 0:
		d.stop(outcome.failure)
	case known:
		d.level = outcome.level
		d.decide(step.choices[outcome.choice], p)
	default:
		outcome = d.rounds(step, p)
	}
	if d.level = key.level; known || d.trials.wasted-wasted < costlyTrial || (d.in.Failed && d.failure.cause != syntax.Schema) {
		return
	}
	if d.trials.known == nil {
		d.trials.known = map[trialKey]trialOutcome{}
	}
	d.in.Spend(2 * int64(unsafe.Sizeof(key)+unsafe.Sizeof(outcome)))
	d.trials.known[key] = outcome
}

// rounds makes the attempts of a trial. Where none fits, the failure of the nearest choice in the
// last round stands: the one that declares most keys, and then matched most of the input.
func (d *Decoder) rounds(step *decision, p unsafe.Pointer) trialOutcome {
	var (
		start, most = d.mark(), d.level
		keys        presentKeys
		best        failure
	)
	if step.ranks != nil {
		keys = step.ranks.keysAt(d.doc(), start.pos)
	}
	for d.level = Strict; ; d.level++ {
		bestDeclared, i := -1, d.nextChoice(step, &keys, -1)
		if i < 0 && d.level == most { // the keys rule out all, so one is attempted for its failure
			i = keys.nearest(d.level)
		}
		for ; i >= 0; i = d.nextChoice(step, &keys, i) {
			if d.decide(step.choices[i], p); d.failure.cause != syntax.Schema {
				return trialOutcome{choice: i, level: d.level}
			}
			if declared := keys.declared(i); bestDeclared < 0 || (declared == bestDeclared && d.failure.understood > best.understood) {
				best, bestDeclared = d.failure, declared
			}
			if !d.rewind(&start) {
				return trialOutcome{}
			}
		}
		if d.level == most {
			break
		}
	}
	if d.stop(best); step.ranks != nil {
		d.blame(start.pos, &keys)
	}
	return trialOutcome{choice: -1, failure: d.failure}
}

// nextChoice returns the choice that follows previous, or -1.
func (d *Decoder) nextChoice(step *decision, keys *presentKeys, previous int) int {
	switch {
	case step.ranks != nil:
		d.trials.wasted += int64(len(step.choices) / 8)
		return keys.after(previous, d.level)
	case previous+1 < len(step.choices):
		return previous + 1
	}
	return -1
}
