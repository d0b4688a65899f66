package model

import (
	"iter"
	"slices"
	"strconv"

	"github.com/protogen/protogen/runtime/impl"
)

var (
	kindKeywords = KeywordsFor(impl.AnyKind)
	inPlace      = keywordsWhere(func(k *keyword) bool { return k.reach == sameValue })
	inner        = keywordsWhere(func(k *keyword) bool { return k.reach > sameValue })
)

// Has returns those of the keywords that s has.
func (s *Schema) Has(set Keywords) Keywords {
	for k := range set.all {
		if !k.fields[0].isSet(s) {
			set &^= k.id
		}
	}
	return set
}

// Only returns a new schema with just the given keywords of s, and no place or name.
// What a Go type leaves to be checked is s.Only(Constraints &^ enforced).
func (s *Schema) Only(set Keywords) *Schema {
	part := &Schema{Kinds: impl.AnyKind}
	for k := range s.Has(set).all {
		for _, f := range k.fields {
			f.copy(part, s)
		}
	}
	return part
}

// Without returns a copy of s, with its place and name, that lacks the given keywords.
func (s *Schema) Without(set Keywords) *Schema {
	rest := s.Only(AllKeywords &^ set)
	rest.Pos, rest.File, rest.Pointer, rest.Name, rest.Scope = s.Pos, s.File, s.Pointer, s.Name, s.Scope
	return rest
}

// Own returns a copy of s without $ref, allOf, anyOf and oneOf.
func (s *Schema) Own() *Schema { return s.Without(Combinators) }

// HasOwnConstraint reports whether s has a constraining keyword besides $ref, allOf, anyOf and oneOf.
func (s *Schema) HasOwnConstraint() bool { return s.Has(Constraints&^Combinators) != 0 }

// Constrains reports whether s has any constraining keyword. A document of definitions alone has none.
func (s *Schema) Constrains() bool { return s.Has(Constraints) != 0 }

// ConstrainedKinds returns the kinds for which s has a keyword of that kind's own, such as minLength.
func (s *Schema) ConstrainedKinds() impl.Kind { return s.Has(kindKeywords).Kinds() }

// Binding returns the constraints of s, but for those that only pass children or keys on to
// schemas that take them all. whole returns the kinds of which a schema accepts every value.
func (s *Schema) Binding(whole func(*Schema) impl.Kind) Keywords {
	set := s.Has(Constraints)
	for k := range (set & inner).all {
		passed := impl.AnyKind
		if k.reach == eachKey {
			passed = impl.String
		}
		if k.reach != countedChild && !slices.ContainsFunc(s.Under(k.id), func(part *Schema) bool { return whole(part)&passed != passed }) {
			set &^= k.id
		}
	}
	return set
}

// Content returns a text that is equal for two schemas just where the given keywords are.
// part stands in for each schema that they hold.
func (s *Schema) Content(set Keywords, part func(under Keywords, s *Schema) string) string {
	var content []byte
	for k := range s.Has(set).all {
		content = append(content, k.name...)
		for _, f := range k.fields {
			if content = append(content, ';'); !f.isSet(s) {
				continue
			}
			content = f.appendContent(append(content, '='), s)
			for _, each := range f.appendSchemas(nil, s) {
				text := part(k.id, each)
				content = append(append(strconv.AppendInt(append(content, ' '), int64(len(text)), 10), ':'), text...)
			}
		}
		content = append(content, '\n')
	}
	return string(content)
}

// BareRef returns what s refers to, where no other keyword of s constrains anything. Otherwise it is nil.
func (s *Schema) BareRef() *Schema {
	if s.Ref == nil || s.Has(Constraints) != KeyRef {
		return nil
	}
	return s.Ref
}

// Target follows bare references to their end. An allOf of one schema counts as one.
func (s *Schema) Target() *Schema {
	for {
		switch has := s.Has(Constraints); {
		case has == KeyRef:
			s = s.Ref
		case has == KeyAllOf && len(s.AllOf) == 1:
			s = s.AllOf[0]
		default:
			return s
		}
	}
}

// Closed reports whether s has "additionalProperties": false.
func (s *Schema) Closed() bool {
	return s.AdditionalProperties != nil && s.AdditionalProperties.Kinds == 0
}

// Conjuncts returns the target of $ref and the members of allOf.
func (s *Schema) Conjuncts() []*Schema {
	if s.Ref != nil {
		return append([]*Schema{s.Ref}, s.AllOf...)
	}
	return s.AllOf
}

// Under returns the schemas that the given keywords of s hold.
func (s *Schema) Under(set Keywords) []*Schema {
	var schemas []*Schema
	for k := range (set & (inPlace | inner)).all {
		for _, f := range k.fields {
			schemas = f.appendSchemas(schemas, s)
		}
	}
	return schemas
}

// InPlace yields the schemas that apply to the same value as s.
func (s *Schema) InPlace() iter.Seq[*Schema] { return slices.Values(s.Under(inPlace)) }

// Inner yields the schemas that apply to the keys and children of s's value.
func (s *Schema) Inner() iter.Seq[*Schema] { return slices.Values(s.Under(inner)) }

// Subschemas returns those of InPlace and then those of Inner.
func (s *Schema) Subschemas() []*Schema { return s.Under(AllKeywords) }

// Replace puts replace(part) in the place of each schema that the given keywords of s hold.
// Copies of s keep theirs.
func (s *Schema) Replace(set Keywords, replace func(part *Schema) *Schema) {
	for k := range set.all {
		for _, f := range k.fields {
			f.replaceSchemas(s, replace)
		}
	}
}

// Declared returns the schema that key has under "properties", or nil.
func (s *Schema) Declared(key string) *Schema {
	for _, p := range s.Properties {
		if p.Key == key {
			return p.Schema
		}
	}
	return nil
}

// AppendForKey appends the schemas that the keywords of s itself apply to the value of key.
// declared is s.Declared(key), which a caller with many keys to ask about keeps in a map.
func (s *Schema) AppendForKey(schemas []*Schema, key string, declared *Schema) []*Schema {
	before := len(schemas)
	if declared != nil {
		schemas = append(schemas, declared)
	}
	for _, each := range s.PatternProperties {
		if each.Pattern.MatchString(key) {
			schemas = append(schemas, each.Schema)
		}
	}
	if len(schemas) == before && s.AdditionalProperties != nil {
		schemas = append(schemas, s.AdditionalProperties)
	}
	return schemas
}

// ForIndex returns the schema that the keywords of s itself apply to element i, or nil.
func (s *Schema) ForIndex(i int) *Schema {
	if i < len(s.PrefixItems) {
		return s.PrefixItems[i]
	}
	return s.Items
}

// MaxProduct is the most variants that several unions on one value are multiplied out to.
const MaxProduct = 64

// MultipliesOut reports whether unions of these sizes, side by side on one value, give at most MaxProduct variants.
func MultipliesOut(sizes ...int) bool {
	product := 1
	for _, size := range sizes {
		product = min(product*size, MaxProduct+1)
	}
	return product <= MaxProduct
}
