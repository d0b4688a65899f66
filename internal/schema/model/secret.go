package model

import "slices"

// IsMarkedSecret reports whether s itself has "writeOnly": true or "format": "password".
func (s *Schema) IsMarkedSecret() bool {
	return s.Format == "password" || s.Annotation("writeOnly").IsTrue()
}

// IsMarked reports whether s, or a schema that is merged into it, has an annotation that is true.
func (s *Schema) IsMarked(annotation string) bool {
	return s.Annotation(annotation).IsTrue() || slices.ContainsFunc(s.Conjuncts(), func(part *Schema) bool { return part.IsMarked(annotation) })
}

// Secrets finds the schemas whose values must not be shown in logs and errors. It remembers its answers.
type Secrets map[*Schema]bool

// IsSecret reports whether s, or a schema that applies to the same value, is marked as secret. s may be nil.
func (known Secrets) IsSecret(s *Schema) bool {
	if s == nil {
		return false
	}
	secret, ok := known[s]
	if !ok {
		secret = s.IsMarkedSecret() || slices.ContainsFunc(append(s.Under(Combinators), s.Then, s.Else), known.IsSecret)
		known[s] = secret
	}
	return secret
}
