package emit

// services is the stubs of each service, for services.gen.go.
func (e *emitter) services() []section { return nil }
