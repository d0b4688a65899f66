package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// rule returns the keywords that one validate tag stands for.
func (u use) rule(name, param string) (*node, error) {
	switch name {
	case "required":
		return u.required(), nil
	case "min", "max", "len", "gt", "gte", "lt", "lte":
		return u.compare(name, param)
	case "eq", "ne":
		s, err := u.equal(param)
		return negateIf(name == "ne", s), err
	case "oneof", "noneof":
		s, err := u.oneOf(words(param))
		return negateIf(name == "noneof", s), err
	case "unique":
		if param == "" && (u.kind() == reflect.Slice || u.kind() == reflect.Array) {
			return &node{UniqueItems: true}, nil
		}
	case "number", "numeric":
		if u.number() {
			return &node{}, nil
		}
	}
	s := textRule(name, param)
	switch {
	case s == nil && slices.Contains(conditionalTags, name):
		return nil, fmt.Errorf("%w unless it comes first in the tag", errNoEquivalent)
	case s == nil:
		return nil, errNoEquivalent
	case u.kind() != reflect.String:
		return nil, u.errType()
	}
	enforceFormat(s)
	s.AnyOf = slices.Clone(s.AnyOf)
	for i := range s.AnyOf {
		s.AnyOf[i] = copyOf(s.AnyOf[i])
		enforceFormat(s.AnyOf[i])
	}
	return s, nil
}

func (u use) errType() error { return fmt.Errorf("%w for the JSON of %s", errNoEquivalent, u.t) }

func negateIf(negate bool, s *node) *node {
	if negate {
		return &node{Not: s}
	}
	return s
}

func (u use) required() *node {
	switch {
	case u.kind() == reflect.Interface && indirect(u.t).NumMethod() == 0:
		return &node{Not: &node{Type: "null"}}
	case u.nilable() || u.kind() == reflect.Struct:
		return &node{}
	case u.kind() == reflect.String:
		return &node{MinLength: new(uint64(1))}
	case u.kind() == reflect.Bool:
		return &node{Const: true}
	case u.number() && reflect.Zero(u.t).CanUint():
		return &node{Minimum: "1"}
	}
	return &node{Not: u.zero()}
}

func (u use) equal(param string) (*node, error) {
	if !u.scalar() {
		return u.compare("len", param)
	}
	value, err := u.parse(param)
	return &node{Const: value}, err
}

func (u use) oneOf(params []string) (*node, error) {
	if !u.scalar() || u.kind() == reflect.Bool || reflect.Zero(indirect(u.t)).CanFloat() {
		return nil, u.errType()
	}
	s := &node{}
	for _, param := range params {
		value, err := u.parse(param)
		if err != nil || fmt.Sprint(value) != param { // the validator compares text, so 0x10 never matches
			return nil, errBadParam
		}
		if !slices.Contains(s.Enum, value) {
			s.Enum = append(s.Enum, value)
		}
	}
	if len(s.Enum) == 0 {
		return nil, errBadParam
	}
	return s, nil
}

// compare bounds a number, or the size of anything else.
func (u use) compare(op, param string) (*node, error) {
	s := &node{}
	var least, most **uint64
	switch u.kind() {
	case reflect.String:
		least, most = &s.MinLength, &s.MaxLength
	case reflect.Slice, reflect.Array:
		least, most = &s.MinItems, &s.MaxItems
	case reflect.Map:
		least, most = &s.MinProperties, &s.MaxProperties
	default:
		return u.compareNumber(op, param)
	}
	n, err := strconv.ParseInt(param, 0, 64)
	if err != nil || n < 0 || n == 0 && op == "lt" {
		return nil, errBadParam
	}
	switch size := uint64(n); op {
	case "min", "gte":
		*least = &size
	case "gt":
		*least = new(size + 1)
	case "max", "lte":
		*most = &size
	case "lt":
		*most = new(size - 1)
	case "len":
		*least, *most = &size, &size
	}
	return s, nil
}

func (u use) compareNumber(op, param string) (*node, error) {
	if !u.number() {
		return nil, u.errType()
	}
	value, err := u.parse(param)
	n, _ := value.(json.Number)
	return map[string]*node{
		"min": {Minimum: n}, "gte": {Minimum: n}, "gt": {ExclusiveMinimum: n},
		"max": {Maximum: n}, "lte": {Maximum: n}, "lt": {ExclusiveMaximum: n},
		"len": {Const: n},
	}[op], err
}

func paddedBase64(alphabet string) string {
	return fmt.Sprintf(`^([%s]{4})*([%[1]s]{2}==|[%[1]s]{3}=)?$`, alphabet)
}

func uuidPattern(hex, version, variant string) string {
	return fmt.Sprintf(`^%s{8}-%[1]s{4}-%[2]s%[1]s{3}-%[3]s%[1]s{3}-%[1]s{12}$`, hex, version, variant)
}

const (
	lowerHex = "[0-9a-f]"
	anyHex   = "[0-9a-fA-F]"
)

// textRules are the tags without a parameter that apply to strings. A pattern is exact;
// a format is the nearest that JSON Schema has.
var textRules = map[string]node{
	"alpha":           {Pattern: `^[a-zA-Z]+$`},
	"alphanum":        {Pattern: `^[a-zA-Z0-9]+$`},
	"alphaspace":      {Pattern: `^[a-zA-Z ]+$`},
	"alphanumspace":   {Pattern: `^[a-zA-Z0-9 ]+$`},
	"alphaunicode":    {Pattern: `^\p{L}+$`},
	"alphanumunicode": {Pattern: `^[\p{L}\p{N}]+$`},
	"ascii":           {Pattern: `^[\x00-\x7F]*$`},
	"printascii":      {Pattern: `^[ -~]*$`},
	"number":          {Pattern: `^[0-9]+$`},
	"numeric":         {Pattern: `^[-+]?[0-9]+(\.[0-9]+)?$`},
	"hexadecimal":     {Pattern: `^(0[xX])?` + anyHex + `+$`},
	"hexcolor":        {Pattern: `^#(` + anyHex + `{3,4}|` + anyHex + `{6}|` + anyHex + `{8})$`},
	"e164":            {Pattern: `^\+?[1-9][0-9]{7,14}$`},
	"base64":          {Pattern: paddedBase64("A-Za-z0-9+/"), MinLength: new(uint64(1))},
	"base64url":       {Pattern: paddedBase64("A-Za-z0-9_-"), MinLength: new(uint64(1))},
	"md5":             {Pattern: `^` + lowerHex + `{32}$`},
	"sha256":          {Pattern: `^` + lowerHex + `{64}$`},
	"sha512":          {Pattern: `^` + lowerHex + `{128}$`},
	"uuid":            {Pattern: uuidPattern(anyHex, anyHex, anyHex), Format: "uuid"},
	"uuid_rfc4122":    {Pattern: uuidPattern(anyHex, anyHex, anyHex), Format: "uuid"},
	"uuid4":           {Pattern: uuidPattern(lowerHex, "4", "[89ab]"), Format: "uuid"},
	"uuid5":           {Pattern: uuidPattern(lowerHex, "5", "[89ab]"), Format: "uuid"},
	"uuid7":           {Pattern: uuidPattern(lowerHex, "7", "[89ab]"), Format: "uuid"},

	"email":            {Format: "email"},
	"url":              {Format: "uri"},
	"http_url":         {Format: "uri", Pattern: `^[hH][tT][tT][pP][sS]?://[^/?#]`},
	"uri":              {Format: "uri-reference", Pattern: `^(/|[a-zA-Z][a-zA-Z0-9+.-]*:)`},
	"hostname_rfc1123": {Format: "hostname"},
	"ipv4":             {Format: "ipv4"},
	"ipv6":             {Format: "ipv6"},
	"ip":               {AnyOf: []*node{{Format: "ipv4"}, {Format: "ipv6"}}},
}

// textRule returns the keywords of a tag for strings, or nil.
func textRule(name, param string) *node {
	if s, ok := textRules[name]; ok {
		return &s
	}
	literal := regexp.QuoteMeta(param)
	switch name {
	case "contains", "excludes":
		return negateIf(name == "excludes", &node{Pattern: literal})
	case "startswith", "startsnotwith":
		return negateIf(name == "startsnotwith", &node{Pattern: "^" + literal})
	case "endswith", "endsnotwith":
		return negateIf(name == "endsnotwith", &node{Pattern: literal + "$"})
	case "containsany", "excludesall":
		if param != "" {
			return negateIf(name == "excludesall", &node{Pattern: "[" + strings.ReplaceAll(literal, "-", `\-`) + "]"})
		}
	case "datetime":
		switch param {
		case time.RFC3339, time.RFC3339Nano:
			return &node{Format: "date-time"}
		case time.DateOnly:
			return &node{Format: "date"}
		}
	}
	return nil
}

// narrow makes s accept only what rule does too. Of two bounds it keeps the tighter,
// and another keyword that s already has goes into allOf.
func narrow(s, rule *node) {
	clashes := &node{}
	into, rest := reflect.ValueOf(s).Elem(), reflect.ValueOf(clashes).Elem()
	for keyword, value := range reflect.ValueOf(rule).Elem().Fields() {
		if value.IsZero() {
			continue
		}
		switch old := into.FieldByIndex(keyword.Index); {
		case keyword.Name == "Extras":
			s.Extras = maps.Collect(maps.All(s.Extras))
			maps.Copy(s.Extras, rule.Extras)
			clashes.Extras = rule.Extras // which belong to a format, and that may clash
		case old.IsZero():
			old.Set(value)
		case strings.Contains(keyword.Name, "Min"):
			if bound(value).Cmp(bound(old)) > 0 {
				old.Set(value)
			}
		case strings.Contains(keyword.Name, "Max"):
			if bound(value).Cmp(bound(old)) < 0 {
				old.Set(value)
			}
		default:
			rest.FieldByIndex(keyword.Index).Set(value)
		}
	}
	if clashes.Format == "" {
		clashes.Extras = nil
	}
	if !rest.IsZero() {
		s.AllOf = append(slices.Clip(s.AllOf), clashes)
	}
}

// bound returns the value of a keyword such as minimum or maxLength.
func bound(keyword reflect.Value) *big.Rat {
	n := new(big.Rat)
	n.SetString(fmt.Sprint(reflect.Indirect(keyword)))
	return n
}
