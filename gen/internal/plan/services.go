package plan

// A Service is the stubs for an entry of x-services.
type Service struct{}

// resolveServices calls p.use for each schema that a service needs a codec for.
func (p *planner) resolveServices() {}

// nameServices claims the stubs' names in p.scope, after the definitions have theirs.
func (p *planner) nameServices() {}
