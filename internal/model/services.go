package model

// A Service is an entry of x-services.
type Service struct{}

func (l *loader) services(*file) []*Service { return nil }
