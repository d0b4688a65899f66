package params

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A Pair is a name and a value of a query, a form or a list of cookies. Only the name is unescaped.
type Pair struct {
	Name, Value string
	// Literal is set where Value has no escapes to undo, and JSON where it is that already.
	Literal, JSON bool
}

// SplitQuery appends the pairs of a query or a form. A name with a malformed escape stays as it is.
func SplitQuery(pairs []Pair, query string) ([]Pair, error) {
	for field := range strings.SplitSeq(query, "&") {
		if field == "" {
			continue
		}
		if len(pairs) == MaxFields {
			return nil, fmt.Errorf("there are more than the limit of %d fields", MaxFields)
		}
		name, value, _ := strings.Cut(field, "=")
		if unescaped, err := url.QueryUnescape(name); err == nil {
			name = unescaped
		}
		pairs = append(pairs, Pair{Name: name, Value: value})
	}
	return pairs, nil
}

func (p *Parameter) unescape(text string) (_ string, err error) {
	switch {
	case p.In == Header:
		return strings.Trim(text, " \t"), nil
	case p.Style == "cookie":
	case p.In == Query || p.In == QueryString:
		text, err = url.QueryUnescape(text)
	default:
		text, err = url.PathUnescape(text)
	}
	if err != nil {
		return "", errEscape
	}
	return text, nil
}

// single appends the value of text, which is still escaped.
func (p *Parameter) single(dst []byte, text string, g engine.Guide) ([]byte, error) {
	text, err := p.unescape(text)
	switch {
	case err != nil:
		return dst, err
	case p.IsJSON():
		return AppendJSON(dst, text)
	}
	return AppendValue(dst, text, g)
}

func (p *Parameter) value(dst []byte, pair Pair, g engine.Guide) ([]byte, error) {
	switch {
	case pair.JSON:
		return AppendJSON(dst, pair.Value)
	case pair.Literal:
		return AppendValue(dst, pair.Value, g)
	}
	return p.single(dst, pair.Value, g)
}

const containers = syntax.Array | syntax.Object

// isScalar reports whether n values stand for a scalar.
func isScalar(g engine.Guide, n int) bool {
	return n == 1 && (g.IsAny() || g.Kinds&^(containers|syntax.Null) != 0) || (g.Kinds&containers == 0 && !g.IsAny())
}

// spellings makes the other ways to write a delimiter the one that we do.
var spellings = map[string]*strings.Replacer{
	"%20": strings.NewReplacer("+", "%20"), "%7C": strings.NewReplacer("|", "%7C", "%7c", "%7C"),
}

// split reads what joined has written.
func (p *Parameter) split(dst []byte, text, between string, explode bool, g engine.Guide) (_ []byte, err error) {
	if p.IsJSON() || g.IsAny() || g.Kinds&containers == 0 {
		return p.single(dst, text, g)
	}
	if other := spellings[between]; other != nil {
		text = other.Replace(text)
	}
	parts := strings.SplitN(text, between, MaxFields+1)
	switch {
	case len(parts) > MaxFields:
		return dst, fmt.Errorf("has more than the limit of %d values", MaxFields)
	case text == "" || (isScalar(g, len(parts)) && (!explode || g.Kinds&syntax.Object == 0 || !strings.Contains(text, "="))):
		return p.single(dst, text, g)
	case g.Kinds&syntax.Array != 0:
		dst = append(dst, '[')
		for i := 0; i < len(parts) && err == nil; i++ {
			if element := g.Element(i); element.Kinds == syntax.Array && between != "," {
				dst, err = p.split(dst, parts[i], ",", false, element)
			} else {
				dst, err = p.single(dst, parts[i], element)
			}
			dst = append(dst, ',')
		}
		return closed(dst, ']'), err
	}
	for dst = append(dst, '{'); len(parts) > 0 && err == nil; parts = parts[1:] {
		key, value, hasValue := strings.Cut(parts[0], "=")
		if !explode && len(parts) > 1 {
			key, value, parts = parts[0], parts[1], parts[1:]
		} else if !explode || !hasValue {
			return dst, errors.New("has a key without a value")
		}
		if key, err = p.unescape(key); err == nil {
			dst, err = appendKey(dst, key)
		}
		if inner, _ := g.Key(key); err == nil {
			dst, err = p.single(dst, value, inner)
		}
		dst = append(dst, ',')
	}
	return closed(dst, '}'), err
}

// ReadSimple appends, as JSON, the value of a parameter of a path or a header.
func (p *Parameter) ReadSimple(dst []byte, text string, g engine.Guide) ([]byte, error) {
	prefix, between := "", p.delimiter()
	switch {
	case p.Style == "label":
		if prefix = "."; p.Explode {
			between = "."
		}
	case p.Style != "matrix":
	case p.Explode && g.Kinds&^syntax.Null == syntax.Object:
		prefix, between = ";", ";"
	default:
		if prefix = ";" + string(AppendEscaped(nil, p.Name, "")) + "="; text+"=" == prefix {
			text = prefix
		}
		if p.Explode {
			between = prefix
		}
	}
	text, ok := strings.CutPrefix(text, prefix)
	if !ok {
		return dst, fmt.Errorf("must start with %q", prefix)
	}
	return p.split(dst, text, between, p.Explode, g)
}

// IsIn reports whether a pair of that name belongs to p, by its name alone.
func (p *Parameter) IsIn(name string) bool {
	rest, ok := strings.CutPrefix(name, p.Name)
	return ok && (rest == "" || (rest[0] == '[' && (p.Style == "deepObject" || rest == "[]")))
}

// ReadPairs appends, as JSON, the value of a parameter of a query or a list of cookies, and reports whether there is one.
// isOthers reports whether a name is that of another parameter.
func (p *Parameter) ReadPairs(dst []byte, pairs []Pair, g engine.Guide, isOthers func(name string) bool) (_ []byte, found bool, err error) {
	if p.In == QueryString || (p.Explode && p.Style != "deepObject" && !p.IsJSON() && g.Kinds&^syntax.Null == syntax.Object) {
		own := slices.DeleteFunc(slices.Clone(pairs), func(pair Pair) bool {
			_, declared := g.Key(pair.Name)
			return p.In != QueryString && !declared && (g.DeclaresKeys() || isOthers(pair.Name))
		})
		if len(own) == 0 && !p.Required {
			return dst, false, nil
		}
		dst, err = readForm(dst, own, nil, g, p.In)
		return dst, true, err
	}
	var few [4]Pair
	own := few[:0]
	for _, pair := range pairs {
		if p.IsIn(pair.Name) && (pair.Name == p.Name || !isOthers(pair.Name)) {
			own = append(own, pair)
		}
	}
	if len(own) == 0 {
		return dst, false, nil
	}
	dst, err = p.own(dst, own, g)
	return dst, true, err
}

// own appends the value of the pairs that belong to p.
func (p *Parameter) own(dst []byte, pairs []Pair, g engine.Guide) (_ []byte, err error) {
	first := pairs[0]
	switch {
	case slices.ContainsFunc(pairs, func(pair Pair) bool { return pair.Name != p.Name }):
		return p.nested(dst, pairs, g)
	case len(pairs) == 1 && !p.Explode && !first.Literal && !first.JSON:
		return p.split(dst, first.Value, p.delimiter(), false, g)
	case len(pairs) == 1 && (g.Kinds&syntax.Array == 0 || isScalar(g, 1) || p.IsJSON() || p.isWholeArray(first, g)):
		return p.value(dst, first, g)
	case isScalar(g, len(pairs)) || (g.Kinds&syntax.Array == 0 && !g.IsAny()):
		return dst, errRepeated
	}
	dst = append(dst, '[')
	for i := 0; i < len(pairs) && err == nil; i++ {
		dst, err = p.value(dst, pairs[i], g.Element(i))
		dst = append(dst, ',')
	}
	return closed(dst, ']'), err
}

// isWholeArray reports whether the only pair of an array is all of that, and not its one element.
func (p *Parameter) isWholeArray(pair Pair, g engine.Guide) bool {
	elements := g.Element(0)
	if pair.JSON {
		return strings.HasPrefix(strings.TrimSpace(pair.Value), "[") && (elements.Kinds&syntax.Array == 0 || elements.IsAny())
	}
	return pair.Value == "" && (p.Style == "deepObject" || elements.Kinds&syntax.String == 0)
}

// A FieldError is a fault in one field of a form.
type FieldError struct {
	Name string
	Err  error
}

func (e *FieldError) Error() string { return fmt.Sprintf("the field %.100q %v", e.Name, e.Err) }

// ReadForm appends, as a JSON object, the fields of a form.
func ReadForm(dst []byte, pairs []Pair, fields []Parameter, g engine.Guide) ([]byte, error) {
	return readForm(dst, pairs, fields, g, Query)
}

func readForm(dst []byte, pairs []Pair, fields []Parameter, g engine.Guide, in Place) (_ []byte, err error) {
	var names []string
	byName := map[string][]Pair{}
	for _, pair := range pairs {
		name := pair.Name
		if _, declared := g.Key(name); !declared {
			name = cmp.Or(fieldFor(name, fields, g), name)
		}
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = append(byName[name], pair)
	}
	dst = append(dst, '{')
	for _, name := range names {
		field, _ := FieldOf(fields, name)
		inner, _ := g.Key(name)
		if dst, err = appendKey(dst, name); err == nil && byName[name][0].Name != name && !strings.HasPrefix(byName[name][0].Name, name+"[") {
			dst, err = readForm(dst, byName[name], nil, inner, in)
		} else if field.In = in; err == nil {
			dst, err = field.own(dst, byName[name], inner)
		}
		if dst = append(dst, ','); err != nil {
			return dst, &FieldError{name, err}
		}
	}
	// A URL-encoded form has no way to write an empty list of scalars but to leave it out.
	for _, name := range g.Required() {
		inner, _ := g.Key(name)
		if byName[name] == nil && inner.Kinds == syntax.Array && inner.Element(0).Kinds&containers == 0 && len(pairs) > 0 && !pairs[0].Literal && !pairs[0].JSON {
			dst, _ = appendKey(dst, name) // a schema's text is UTF-8
			dst = append(dst, "[],"...)
		}
	}
	return closed(dst, '}'), nil
}

// fieldFor returns the field that a name belongs to, as a[b] does to a, or as the key of an exploded object does. It returns "" where there is none.
func fieldFor(name string, fields []Parameter, g engine.Guide) string {
	if at := strings.IndexByte(name, '['); at > 0 && strings.HasSuffix(name, "]") {
		return name[:at]
	}
	for _, f := range fields {
		if f.Style == "form" && f.Explode {
			inner, _ := g.Key(f.Name)
			if _, declared := inner.Key(name); declared {
				return f.Name
			}
		}
	}
	return ""
}
