package params

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// Text returns a JSON value as text: the content of a string, nothing for null, and otherwise the JSON itself.
func Text(value []byte) []byte {
	switch {
	case rawjson.IsString(value):
		return rawjson.Unquote(value)
	case rawjson.IsNothing(value):
		return nil
	}
	return value
}

// IsUnreserved reports whether c stands for itself anywhere in a URL.
func IsUnreserved(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '-' || c == '.' || c == '_' || c == '~'
}

// AppendEscaped appends text with a percent-escape for each byte that is neither unreserved nor in keep.
func AppendEscaped[T string | []byte](dst []byte, text T, keep string) []byte {
	const digits = "0123456789ABCDEF"
	for i := range len(text) {
		if c := text[i]; IsUnreserved(c) || (keep != "" && strings.IndexByte(keep, c) >= 0) {
			dst = append(dst, c)
		} else {
			dst = append(dst, '%', digits[c>>4], digits[c&15])
		}
	}
	return dst
}

// A writer appends one parameter.
type writer struct {
	*Parameter
	out []byte
	err error
}

func (w *writer) refuse(why string) {
	if w.err == nil {
		w.err = errors.New(why)
	}
}

// text appends a name or a value. apart holds what stands between it and others, and so may not be in it as it is.
func (w *writer) text(text []byte, apart string) {
	if apart == "%20" || apart == "%7C" || apart == "%09" {
		if delimiter, _ := url.PathUnescape(apart); bytes.Contains(text, []byte(delimiter)) {
			w.refuse("has the character that separates its values in one of them")
		}
	}
	switch start := len(w.out); {
	case w.In == Header || w.Style == "cookie":
		if w.out = append(w.out, text...); bytes.ContainsAny(text, apart) {
			w.refuse("has the character that separates its values in one of them")
		} else if !IsHeaderValue(string(text)) || (w.In == Cookie && bytes.ContainsAny(text, `;" \`)) {
			w.refuse("has a character that a header cannot carry, or space at an end")
		}
	case w.AllowReserved && w.In == Path:
		w.out = AppendEscaped(w.out, text, ":/@!$&'()*+")
	case w.AllowReserved && apart == "":
		w.out = AppendEscaped(w.out, text, ":/?@!$'()*,;[]")
	case w.AllowReserved:
		w.out = AppendEscaped(w.out, text, ":/?@!$'()*;[]")
	case strings.HasPrefix(apart, "."):
		w.out = AppendEscaped(w.out, text, "")
		w.out = append(w.out[:start], bytes.ReplaceAll(w.out[start:], []byte("."), []byte("%2E"))...)
	default:
		w.out = AppendEscaped(w.out, text, "")
	}
}

// IsHeaderValue reports whether a header can carry text unchanged.
func IsHeaderValue(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return (r < ' ' && r != '\t') || r == 0x7f }) && strings.Trim(text, " \t") == text
}

// joined appends a value's elements, or its keys and values, with between among them and equals after each key.
func (w *writer) joined(value []byte, between, equals string) {
	first := true
	next := func() {
		if !first {
			w.out = append(w.out, between...)
		}
		first = false
	}
	switch {
	case w.IsJSON():
		w.text(value, "")
	case value[0] == '[':
		rawjson.Elements(value, func(element []byte) {
			if next(); element[0] == '[' && between != "," { // as Swagger nests lists
				w.joined(element, ",", ",")
			} else {
				w.text(Text(element), between)
			}
		})
	case value[0] == '{':
		rawjson.Members(value, func(key, member []byte) {
			next()
			w.text(key, between+strings.TrimPrefix(equals, between))
			w.out = append(w.out, equals...)
			w.text(Text(member), between)
		})
	default:
		w.text(Text(value), "")
	}
}

// AppendSimple appends the value of a parameter of a path or a header. The value is JSON.
func (p *Parameter) AppendSimple(dst, value []byte) ([]byte, error) {
	w := writer{Parameter: p, out: dst}
	between, equals := p.delimiter(), p.delimiter()
	if p.Explode {
		equals = "="
	}
	switch {
	case p.Style == "label":
		if w.out = append(w.out, '.'); p.Explode {
			between = "."
		}
	case p.Style != "matrix":
	case p.Explode && value[0] == '{':
		w.out, between = append(w.out, ';'), ";"
	default:
		w.out = append(AppendEscaped(append(w.out, ';'), p.Name, ""), '=')
		if p.Explode {
			between = string(w.out[len(dst):])
		}
	}
	w.joined(value, between, equals)
	return w.out, w.err
}

// pair begins a name and its value, in a query or a list of cookies.
func (w *writer) pair(name string) {
	switch {
	case len(w.out) == 0:
	case w.In == Cookie:
		w.out = append(w.out, "; "...)
	default:
		w.out = append(w.out, '&')
	}
	keep := ""
	if w.In == Cookie {
		keep = "!#$&'*+^`|"
	}
	w.out = append(AppendEscaped(w.out, name, keep), '=')
}

// AppendPairs appends a parameter to a query, a form or a list of cookies. The value is JSON. Null is left out, unless the style is deepObject.
func (p *Parameter) AppendPairs(dst, value []byte) ([]byte, error) {
	w := writer{Parameter: p, out: dst}
	single := func(name string, value []byte) {
		w.pair(name)
		w.text(Text(value), "")
	}
	switch {
	case p.Style == "deepObject" && !p.IsJSON():
		Flatten(p.Name, value, single)
	case rawjson.IsNothing(value) && !p.IsJSON():
	case p.In == QueryString && value[0] == '{' && !p.IsJSON():
		return AppendForm(dst, value, nil)
	case !p.Explode || p.IsJSON() || (value[0] != '[' && value[0] != '{'):
		w.pair(p.Name)
		w.joined(value, p.delimiter(), p.delimiter())
	case value[0] == '[':
		rawjson.Elements(value, func(element []byte) { single(p.Name, element) })
	default:
		rawjson.Members(value, func(key, member []byte) {
			if member[0] == '[' {
				rawjson.Elements(member, func(element []byte) { single(string(key), element) })
			} else {
				single(string(key), member)
			}
		})
	}
	return w.out, w.err
}

// Flatten calls leaf for each scalar in value, with a name such as a[b][0]. An empty array or object counts as null.
func Flatten(name string, value []byte, leaf func(name string, value []byte)) {
	switch i := 0; {
	case value[0] != '[' && value[0] != '{':
		leaf(name, value)
	case len(value) == 2:
		leaf(name, nil)
	case value[0] == '[':
		rawjson.Elements(value, func(element []byte) {
			Flatten(name+"["+strconv.Itoa(i)+"]", element, leaf)
			i++
		})
	default:
		rawjson.Members(value, func(key, member []byte) { Flatten(name+"["+string(key)+"]", member, leaf) })
	}
}

// FieldOf returns how a field of a form is written. Without a style, an array is a field for each element, and an object is JSON.
func FieldOf(fields []Parameter, name string) (field Parameter, styled bool) {
	for _, f := range fields {
		if f.Name == name {
			f.Explode = f.Explode || f.Style == ""
			return f, f.Style != ""
		}
	}
	return Parameter{Name: name, Explode: true}, false
}

// AppendForm appends a JSON object as application/x-www-form-urlencoded.
func AppendForm(dst, object []byte, fields []Parameter) (_ []byte, err error) {
	rawjson.Members(object, func(key, value []byte) {
		field, styled := FieldOf(fields, string(key))
		if !styled && value[0] == '{' {
			field.MediaType = "application/json"
		}
		if rawjson.IsNothing(value) { // which is how a form clears a value
			value = []byte(`""`)
		}
		if err == nil {
			if dst, err = field.AppendPairs(dst, value); err != nil {
				err = fmt.Errorf("the field %q %w", key, err)
			}
		}
	})
	return dst, err
}
