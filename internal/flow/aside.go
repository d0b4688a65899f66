package flow

import "slices"

// StepAside stops counting one call as running, until back is called. It is for a call that waits for
// the peer, whose answer may depend on a call that has not started yet.
func (c *Calls[T]) StepAside() (back func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running--
	c.sendSpare()
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.running++
	}
}

// Withdraw takes the call that is matches out of the line, if it has to wait for a running one to end,
// and reports whether it did. The caller then sees to the call, which counts for freed bytes less until its Release.
func (c *Calls[T]) Withdraw(is func(T) bool, freed int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	first := min(c.head+max(0, c.limits.Running-c.running), len(c.line))
	i := slices.IndexFunc(c.line[first:], is)
	if i < 0 || c.limits.Running == 0 {
		return false
	}
	c.line = slices.Delete(c.line, first+i, first+i+1)
	c.charge(0, -freed)
	return true
}
