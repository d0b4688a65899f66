// Package router finds the path template that a request is for. It takes every template that
// OpenAPI allows, such as /files/{id}:lock, and prefers a literal segment to one with a variable.
package router

import (
	"net/url"
	"slices"
	"strings"
)

// A Template is a path with variables in braces.
type Template struct {
	// Literals holds the text before each of Variables, and then that after the last.
	Literals, Variables []string
}

// Parse splits a template, or a segment of one. A brace without its partner is literal.
func Parse(template string) (t Template) {
	for {
		literal, variable, rest, found := Cut(template)
		if t.Literals, template = append(t.Literals, literal), rest; !found {
			return t
		}
		t.Variables = append(t.Variables, variable)
	}
}

// Cut returns the first variable of a template, and the text before and after it. Without one, literal is the whole template.
func Cut(template string) (literal, variable, rest string, found bool) {
	literal, rest, _ = strings.Cut(template, "{")
	if variable, rest, found = strings.Cut(rest, "}"); !found {
		return template, "", "", false
	}
	return literal, variable, rest, true
}

// match appends the value of each variable in a segment, if that fits t. No value is empty, and an earlier one is as long as can be.
func (t *Template) match(values []string, segment string) ([]string, bool) {
	last := len(t.Variables)
	rest, ok := strings.CutPrefix(segment, t.Literals[0])
	rest, hasEnd := strings.CutSuffix(rest, t.Literals[last])
	if !ok || !hasEnd {
		return values, false
	}
	first := len(values)
	for i := last - 1; i > 0; i-- {
		at := strings.LastIndex(rest[:max(len(rest)-1, 0)], t.Literals[i])
		if at < 0 {
			return values, false
		}
		values, rest = append(values, rest[at+len(t.Literals[i]):]), rest[:at]
	}
	values = append(values, rest)
	slices.Reverse(values[first:])
	return values, rest != ""
}

// A Router holds values by their templates. The zero Router is empty.
type Router[T any] struct {
	literal map[string]*Router[T]
	// patterns holds the segments with variables, those with the most literal text first.
	patterns []*pattern[T]
	values   []T
}

type pattern[T any] struct {
	Template
	next Router[T]
}

func (p *pattern[T]) weight() int { return len(strings.Join(p.Literals, "")) }

// Add gives a template one more value. Its literal text must be escaped as a request would have it.
func (r *Router[T]) Add(template string, value T) {
	for segment := range strings.SplitSeq(strings.TrimPrefix(template, "/"), "/") {
		t := Parse(segment)
		if t.Variables == nil {
			if segment = unescaped(segment); r.literal == nil {
				r.literal = map[string]*Router[T]{}
			}
			if r.literal[segment] == nil {
				r.literal[segment] = new(Router[T])
			}
			r = r.literal[segment]
			continue
		}
		i := slices.IndexFunc(r.patterns, func(p *pattern[T]) bool { return slices.Equal(p.Literals, t.Literals) })
		if i < 0 {
			added := &pattern[T]{Template: t}
			r.patterns = append(r.patterns, added)
			slices.SortStableFunc(r.patterns, func(a, b *pattern[T]) int { return b.weight() - a.weight() })
			i = slices.Index(r.patterns, added)
		}
		r = &r.patterns[i].next
	}
	r.values = append(r.values, value)
}

func unescaped(segment string) string {
	if text, err := url.PathUnescape(segment); err == nil {
		return text
	}
	return segment
}

// Find returns the best value whose template fits an escaped path and that is wanted. It appends
// what the path has for each variable, still escaped, to variables.
func (r *Router[T]) Find(path string, variables []string, wanted func(T) bool) (found T, _ []string, ok bool) {
	return r.find(strings.TrimPrefix(path, "/"), true, variables, wanted)
}

func (r *Router[T]) find(path string, more bool, variables []string, wanted func(T) bool) (found T, all []string, ok bool) {
	if !more {
		if i := slices.IndexFunc(r.values, wanted); i >= 0 {
			return r.values[i], variables, true
		}
		return found, nil, false
	}
	segment, rest, more := strings.Cut(path, "/")
	if next := r.literal[unescaped(segment)]; next != nil {
		if found, all, ok = next.find(rest, more, variables, wanted); ok {
			return found, all, true
		}
	}
	for _, p := range r.patterns {
		if longer, fits := p.match(variables, segment); fits {
			if found, all, ok = p.next.find(rest, more, longer, wanted); ok {
				return found, all, true
			}
		}
	}
	return found, nil, false
}
