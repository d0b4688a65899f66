package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	errNoEquivalent = errors.New("it has no equivalent in JSON Schema")
	errBadParam     = errors.New("its parameter does not suit the field")
	errOnEmbedded   = fmt.Errorf("%w on an embedded struct", errNoEquivalent)
)

func (r *reflector) reportTag(tag string, err error) {
	name, _ := cutParam(tag)
	r.problemf(r.place, "validate tag %q: %v; change it, or leave it out of the schema with schema.IgnoreTags(%q)", tag, err, name)
}

// splitTags splits a validate tag, without what is ignored. A choice goes if any of its alternatives does.
func (r *reflector) splitTags(tag string) []string {
	if tag == "" || tag == "-" {
		return nil
	}
	return slices.DeleteFunc(strings.Split(tag, ","), func(choice string) bool {
		return slices.ContainsFunc(strings.Split(choice, "|"), func(one string) bool {
			name, _ := cutParam(one)
			return slices.Contains(r.ignored, name)
		})
	})
}

var paramEscapes = strings.NewReplacer("0x2C", ",", "0x7C", "|")

func cutParam(tag string) (name, param string) {
	name, param, _ = strings.Cut(tag, "=")
	return name, paramEscapes.Replace(param)
}

var word = regexp.MustCompile(`'[^']*'|\S+`)

// words splits a parameter at spaces outside single quotes.
func words(param string) []string {
	list := word.FindAllString(param, -1)
	for i, w := range list {
		list[i] = strings.ReplaceAll(w, "'", "")
	}
	return list
}

// A use is a type in a place that validate tags apply to: a field, an element or a key.
type use struct {
	t       reflect.Type
	omitted bool // JSON lacks it when it is empty
	quoted  bool // JSON has it as text
}

// kind returns the kind that rules see, or Invalid where the JSON is not of that kind.
func (u use) kind() reflect.Kind {
	t := indirect(u.t)
	if u.quoted || marshals(t) || isBytes(t) || t == reflect.TypeFor[json.Number]() {
		return reflect.Invalid
	}
	return t.Kind()
}

func (u use) nilable() bool {
	return slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, u.t.Kind())
}

func (u use) number() bool { return reflect.Int <= u.kind() && u.kind() <= reflect.Float64 }

func (u use) scalar() bool {
	return u.number() || u.kind() == reflect.String || u.kind() == reflect.Bool
}

// zero returns the schema of the zero value of a type that is not nil.
func (u use) zero() *node {
	if u.number() {
		return &node{Const: json.Number("0")}
	}
	if u.kind() == reflect.String {
		return &node{Const: ""}
	}
	if u.kind() == reflect.Bool {
		return &node{Const: false}
	}
	text, err := json.Marshal(reflect.New(indirect(u.t)).Interface())
	switch {
	case err != nil:
		return &node{Not: &node{}} // the zero value is never written
	case u.quoted:
		return &node{Const: string(text)}
	}
	return &node{Const: json.RawMessage(text)}
}

// parse reads a parameter as the validator does for a scalar. It returns a string, bool or json.Number.
func (u use) parse(param string) (any, error) {
	var text string
	var err error
	switch t := indirect(u.t); {
	case t.Kind() == reflect.String:
		return param, nil
	case t.Kind() == reflect.Bool:
		value, err := strconv.ParseBool(param)
		return value, err
	case reflect.Zero(t).CanFloat():
		var n float64
		n, err = strconv.ParseFloat(param, 64)
		shortest, jsonErr := json.Marshal(n)
		text, err = string(shortest), errors.Join(err, jsonErr)
	case reflect.Zero(t).CanUint():
		var n uint64
		n, err = strconv.ParseUint(param, 0, 64)
		text = strconv.FormatUint(n, 10)
	default:
		var n int64
		n, err = strconv.ParseInt(param, 0, 64)
		if d, notDuration := time.ParseDuration(param); notDuration == nil && t == reflect.TypeFor[time.Duration]() {
			n, err = int64(d), nil
		}
		text = strconv.FormatInt(n, 10)
	}
	if err != nil {
		return nil, errBadParam
	}
	return json.Number(text), nil
}

// constrain narrows s, the schema of u where it is not nil, by validate tags.
// It reports whether they allow u's zero value.
func (r *reflector) constrain(s *node, u use, tags []string) (zeroAllowed bool) {
	known := len(r.problems)
	if !u.omitted || u.t.Kind() == reflect.Pointer {
		r.exemptZeroStruct(s, u.t, tags)
	}
	if at := slices.Index(tags, "dive"); at >= 0 {
		r.dive(s, u, tags[at+1:])
		r.rules(s, u, tags[:at])
		tags = tags[:at+1]
	} else {
		r.rules(s, u, tags)
	}
	return len(r.problems) > known || r.allowsZero(u, tags)
}

// allowsZero asks the validator itself.
func (r *reflector) allowsZero(u use, tags []string) (allowed bool) {
	if u.t.Kind() == reflect.Struct || u.t.Kind() == reflect.Array { // it would go on to their members
		return len(tags) == 0 || tags[0] != "required"
	}
	defer func() {
		if fault := recover(); fault != nil {
			r.problemf(r.place, "the validator refuses the tag %q: %v", strings.Join(tags, ","), fault)
		}
	}()
	return r.validate.Var(reflect.Zero(u.t).Interface(), strings.Join(tags, ",")) == nil
}

func (r *reflector) rules(s *node, u use, tags []string) {
	for i, tag := range tags {
		skipsZero := tag == "omitzero" || tag == "omitempty" && !u.nilable()
		switch {
		case skipsZero && i+1 < len(tags) && (!u.omitted || u.t.Kind() == reflect.Pointer):
			r.unlessZero(s, u, tags[i+1:])
			return
		case tag == "omitzero" || tag == "omitempty" || tag == "omitnil":
		default:
			var choices []*node
			for one := range strings.SplitSeq(tag, "|") {
				if rule, err := u.rule(cutParam(one)); err != nil {
					r.reportTag(one, err)
				} else {
					choices = append(choices, rule)
				}
			}
			if len(choices) == 1 {
				narrow(s, choices[0])
			} else {
				narrow(s, &node{AnyOf: choices})
			}
		}
	}
}

// unlessZero narrows s by tags that do not apply to the zero value.
func (r *reflector) unlessZero(s *node, u use, tags []string) {
	rest, zero := &node{}, u.zero()
	r.rules(rest, u, tags)
	switch u.kind() {
	case reflect.Slice:
		zero = &node{MaxItems: new(uint64(0))}
	case reflect.Map:
		zero = &node{MaxProperties: new(uint64(0))}
	case reflect.Interface:
		zero = &node{Type: "null"}
	}
	if !reflect.DeepEqual(rest, &node{}) {
		narrow(s, &node{If: zero, Else: rest}) // anyOf would make a union or an enum of a plain field
	}
}

// dive applies tags to the elements of a slice, array or map, and those between keys and endkeys to a map's keys.
func (r *reflector) dive(s *node, u use, tags []string) {
	t, members := indirect(u.t), &s.Items
	switch u.kind() {
	case reflect.Slice, reflect.Array:
	case reflect.Map:
		members = &s.AdditionalProperties
		if end := slices.Index(tags, "endkeys"); end > 0 && tags[0] == "keys" {
			if s.PropertyNames == nil {
				s.PropertyNames = &node{}
			}
			r.constrain(s.PropertyNames, use{t: t.Key(), quoted: t.Key().Kind() != reflect.String}, tags[1:end])
			tags = tags[end+1:]
		}
	default:
		r.reportTag("dive", fmt.Errorf("the JSON of %s has no elements", t))
		return
	}
	if len(tags) == 0 {
		return
	}
	pointer := t.Elem() != indirect(t.Elem())
	if *members == nil || pointer {
		*members = r.reference(indirect(t.Elem()))
	}
	if r.constrain(*members, use{t: t.Elem()}, tags) && pointer {
		*members = nullable(*members)
	}
}
