package ecma

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

var (
	everything = runeSet{0, unicode.MaxRune}
	surrogates = runeSet{0xd800, 0xdfff} // no valid text holds one
	lineEnds   = runeSet{'\n', '\n', '\r', '\r', 0x2028, 0x2029}
	shorthands = map[rune]runeSet{
		'd': {'0', '9'},
		'w': {'0', '9', 'A', 'Z', '_', '_', 'a', 'z'},
		's': {
			'\t', '\r', ' ', ' ', 0xa0, 0xa0, 0x1680, 0x1680, 0x2000, 0x200a, 0x2028, 0x2029,
			0x202f, 0x202f, 0x205f, 0x205f, 0x3000, 0x3000, 0xfeff, 0xfeff,
		},
	}
	controls = map[rune]rune{'t': '\t', 'n': '\n', 'v': '\v', 'f': '\f', 'r': '\r', 'b': '\b', '0': 0}
)

func (t *translator) literal(r rune) string {
	switch {
	case r < utf8.RuneSelf && strings.ContainsRune(`\.+*?()|[]{}^$`, r):
		return `\` + string(r)
	case r == '-' && !t.extended:
		return `\-`
	case r >= ' ' && r <= '~' && r != '-' && r != ':':
		return string(r)
	case t.extended:
		return fmt.Sprintf(`\u{%X}`, r)
	}
	return fmt.Sprintf(`\x{%X}`, r)
}

// ranges spells set for the inside of a class.
func (t *translator) ranges(set runeSet) string {
	var b strings.Builder
	for i := 0; i < len(set); i += 2 {
		if b.WriteString(t.literal(set[i])); set[i+1] > set[i] {
			b.WriteString("-" + t.literal(set[i+1]))
		}
	}
	return b.String()
}

func (t *translator) class() error {
	negated := t.eat("^")
	var inside strings.Builder
	for !t.eat("]") {
		if t.rest == "" {
			return errors.New(`missing "]"`)
		}
		first, set, err := t.character()
		if err != nil {
			return err
		}
		if set != "" || !strings.HasPrefix(t.rest, "-") || strings.HasPrefix(t.rest, "-]") || t.rest == "-" {
			if set == "" {
				set = t.literal(first)
			}
			inside.WriteString(set)
			continue
		}
		t.eat("-")
		last, set, err := t.character()
		switch {
		case err != nil:
			return err
		case set != "":
			inside.WriteString(t.literal(first) + t.literal('-') + set)
		case last < first:
			return fmt.Errorf("range %q to %q is out of order", first, last)
		default:
			inside.WriteString(t.ranges([]rune{first, last}))
		}
	}
	if inside.Len() == 0 {
		inside.WriteString(t.ranges(everything))
		negated = !negated
	}
	if t.out.WriteByte('['); negated {
		t.out.WriteByte('^')
	}
	t.out.WriteString(inside.String() + "]")
	return nil
}

func (t *translator) rune() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

var (
	codePoint     = regexp.MustCompile(`^\\(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|u\{0*([[:xdigit:]]{1,6})\})`)
	surrogatePair = regexp.MustCompile(`^\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
	control       = regexp.MustCompile(`^\\c[A-Za-z]`)
	property      = regexp.MustCompile(`^\\([pP])\{((?:\w+=)?\w+)\}`)
	octal         = regexp.MustCompile(`^\\0\d`)
)

// character reads one character, or an escape that stands for a set of them.
func (t *translator) character() (r rune, set string, err error) {
	paired := surrogatePair.MatchString(t.rest)
	if r, ok := t.codePoint(); ok {
		if paired {
			low, _ := t.codePoint()
			r = utf16.DecodeRune(r, low)
		}
		return r, "", nil
	}
	if escape := control.FindString(t.rest); escape != "" {
		t.eat(escape)
		return rune(escape[2] % 32), "", nil
	}
	if parts := property.FindStringSubmatch(t.rest); parts != nil {
		t.eat(parts[0])
		set, err := t.property(parts[1], parts[2])
		return 0, set, err
	}
	if octal.MatchString(t.rest) {
		return 0, "", errors.New("octal escapes are not allowed")
	}
	if !t.eat(`\`) {
		return t.rune(), "", nil
	}
	if t.rest == "" {
		return 0, "", errors.New(`ends in "\"`)
	}
	r = t.rune()
	if plain, ok := controls[r]; ok {
		return plain, "", nil
	}
	switch {
	case r >= utf8.RuneSelf:
	case shorthands[r] != nil:
		return 0, t.ranges(shorthands[r]), nil
	case shorthands[unicode.ToLower(r)] != nil:
		return 0, t.ranges(shorthands[unicode.ToLower(r)].complement()), nil
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return 0, "", fmt.Errorf(`\%c is not an ECMA-262 escape here`, r)
	}
	return r, "", nil
}

func (t *translator) codePoint() (rune, bool) {
	parts := codePoint.FindStringSubmatch(t.rest)
	if parts == nil {
		return 0, false
	}
	n, _ := strconv.ParseInt(parts[1]+parts[2]+parts[3], 16, 32)
	if n > unicode.MaxRune {
		return 0, false
	}
	t.eat(parts[0])
	return rune(n), true
}

// property spells \p{name}, or \P{name}, for the inside of a class.
func (t *translator) property(letter, name string) (string, error) {
	if key, ok := category(name); ok {
		return `\` + letter + "{" + key + "}", nil
	}
	set, ok := propertySet(name)
	if !ok {
		return "", fmt.Errorf("unknown Unicode property %s", name)
	}
	if letter == "P" {
		set = set.complement()
	}
	if len(set) == 0 {
		set = surrogates
	}
	return t.ranges(set), nil
}
