package model

import (
	"slices"

	"github.com/protogen/protogen/runtime/impl"
)

// IsMarkedSecret reports whether s itself has "writeOnly": true or "format": "password".
func (s *Schema) IsMarkedSecret() bool {
	return s.Format == "password" || s.Annotation("writeOnly").IsTrue()
}

// IsWriteOnly reports whether no response may have a property with the schema s. The annotation may stand on s, on a schema
// that is merged into it, on each of its alternatives but null, or on the elements of the list or map that it is.
func (s *Schema) IsWriteOnly() bool {
	if s.isWriteOnlyValue() {
		return true
	}
	if s.Items.isWriteOnlyValue() || (s.Properties == nil && s.AdditionalProperties.isWriteOnlyValue()) {
		return true
	}
	return s.holdsThroughout((*Schema).IsWriteOnly)
}

// isWriteOnlyValue is IsWriteOnly without the elements. s may be nil.
func (s *Schema) isWriteOnlyValue() bool {
	return s != nil && (s.Annotation("writeOnly").IsTrue() || s.holdsThroughout((*Schema).isWriteOnlyValue))
}

// holdsThroughout reports whether test is true for a schema that is merged into s, or for each of its alternatives but null.
func (s *Schema) holdsThroughout(test func(*Schema) bool) bool {
	alternatives := slices.DeleteFunc(s.Under(KeyAnyOf|KeyOneOf), func(each *Schema) bool { return each.Kinds == impl.Null })
	return slices.ContainsFunc(s.Conjuncts(), test) || (len(alternatives) > 0 && !slices.ContainsFunc(alternatives, func(each *Schema) bool { return !test(each) }))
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
