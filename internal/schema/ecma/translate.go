package ecma

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var errNeedsExtended = errors.New("is beyond package regexp")

// A translator rewrites a pattern so that nothing is left to an engine's own reading
// of ".", "$", "\s" and the like.
type translator struct {
	rest     string
	out      strings.Builder
	extended bool     // the output is for impl.Extended
	groups   []string // the names of the capturing groups, in order
}

const maxNesting = 200

var (
	braces     = regexp.MustCompile(`^\{(\d+)(?:,(\d*))?\}`)
	groupName  = regexp.MustCompile(`^<([\p{L}_$][\p{L}\p{N}_$]*)>`)
	groupToken = regexp.MustCompile(`(?s)\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?<[^=!][^>]*>|\?)?`)
)

func translate(source string, extended bool) (string, error) {
	t := &translator{rest: source, extended: extended}
	for _, token := range groupToken.FindAllString(source, -1) {
		if token[0] == '(' && token != "(?" {
			t.groups = append(t.groups, strings.Trim(token, "(?<>"))
		}
	}
	if err := t.alternatives(0); err != nil {
		return "", err
	}
	if t.rest != "" {
		return "", errors.New(`unmatched ")"`)
	}
	return t.out.String(), nil
}

func (t *translator) eat(prefix string) bool {
	rest, ok := strings.CutPrefix(t.rest, prefix)
	t.rest = rest
	return ok
}

func (t *translator) alternatives(depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("groups nested deeper than the limit of %d", maxNesting)
	}
	for t.rest != "" && t.rest[0] != ')' {
		if t.assertion() {
			continue
		}
		if t.quantifier() != "" {
			return errors.New("nothing to repeat")
		}
		if err := t.atom(depth); err != nil {
			return err
		}
		if err := t.repeat(); err != nil {
			return err
		}
	}
	return nil
}

// assertion copies what cannot be repeated.
func (t *translator) assertion() bool {
	const word = `[0-9A-Za-z_]`
	for _, each := range [][3]string{
		{"|", "|", "|"}, {"^", "^", "^"}, {"$", "$", "$"},
		{`\b`, `\b`, `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`},
		{`\B`, `\B`, `(?:(?<=` + word + `)(?=` + word + `)|(?<!` + word + `)(?!` + word + `))`},
	} {
		if !t.eat(each[0]) {
			continue
		}
		if t.extended {
			t.out.WriteString(each[2])
		} else {
			t.out.WriteString(each[1])
		}
		return true
	}
	return false
}

func (t *translator) quantifier() string {
	if t.rest != "" && strings.IndexByte("*+?", t.rest[0]) >= 0 {
		return t.rest[:1]
	}
	return braces.FindString(t.rest)
}

func (t *translator) repeat() error {
	quantifier := t.quantifier()
	if quantifier == "" {
		return nil
	}
	t.eat(quantifier)
	if parts := braces.FindStringSubmatch(quantifier); parts != nil {
		least, err := strconv.ParseInt(parts[1], 10, 32)
		quantifier = fmt.Sprintf("{%d}", least)
		if most, mostErr := strconv.ParseInt(parts[2], 10, 32); parts[2] != "" {
			if err = errors.Join(err, mostErr); most < least {
				return fmt.Errorf("numbers out of order in %s", parts[0])
			}
			quantifier = fmt.Sprintf("{%d,%d}", least, most)
		} else if strings.Contains(parts[0], ",") {
			quantifier = fmt.Sprintf("{%d,}", least)
		}
		if err != nil {
			return fmt.Errorf("count too large in %s", parts[0])
		}
	}
	if t.out.WriteString(quantifier); t.eat("?") {
		t.out.WriteByte('?')
	}
	return nil
}

func (t *translator) atom(depth int) error {
	switch {
	case t.eat("("):
		return t.group(depth)
	case t.eat("["):
		return t.class()
	case t.eat("."):
		t.out.WriteString("[^" + t.ranges(lineEnds) + "]")
		return nil
	}
	if isReference, err := t.backreference(); isReference {
		return err
	}
	r, set, err := t.character()
	switch {
	case set != "":
		t.out.WriteString("[" + set + "]")
	case unicode.Is(unicode.Cs, r): // no valid text holds half a surrogate pair
		t.out.WriteString("[^" + t.ranges(everything) + "]")
	default:
		t.out.WriteString(t.literal(r))
	}
	return err
}

func (t *translator) group(depth int) error {
	opener := "("
	switch {
	case t.eat("?:"):
		opener = "(?:"
	case strings.HasPrefix(t.rest, "?"):
		for _, look := range []string{"?=", "?!", "?<=", "?<!"} {
			if opener == "(" && t.eat(look) {
				opener += look
			}
		}
		if opener != "(" && !t.extended {
			return errNeedsExtended
		}
		if opener == "(" {
			name := groupName.FindString(t.rest[1:])
			if name == "" {
				return errors.New(`unsupported group after "(?"; inline flags are not part of JSON Schema patterns`)
			}
			t.eat("?" + name)
		}
	}
	t.out.WriteString(opener)
	if err := t.alternatives(depth + 1); err != nil {
		return err
	}
	if !t.eat(")") {
		return errors.New(`missing ")"`)
	}
	t.out.WriteByte(')')
	return nil
}

var reference = regexp.MustCompile(`^\\(?:([1-9]\d*)|k<([^>]+)>)`)

func (t *translator) backreference() (bool, error) {
	parts := reference.FindStringSubmatch(t.rest)
	if parts == nil {
		return false, nil
	}
	t.eat(parts[0])
	number, _ := strconv.Atoi(parts[1])
	for i, name := range t.groups {
		if name != "" && name == parts[2] {
			number = i + 1
		}
	}
	switch {
	case number < 1 || number > len(t.groups):
		return true, fmt.Errorf("%s names no group", parts[0])
	case !t.extended:
		return true, errNeedsExtended
	}
	fmt.Fprintf(&t.out, `(?:\%d)`, number)
	return true, nil
}
