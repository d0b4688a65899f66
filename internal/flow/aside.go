package flow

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
