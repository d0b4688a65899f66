package ecma

import (
	"regexp"
	"strings"
)

// posixClasses holds the members of Java's classes that ECMA-262 lacks, as they are written between brackets.
var posixClasses = map[string]string{
	"Lower": "a-z", "Upper": "A-Z", "ASCII": `\x00-\x7f`, "Alpha": "a-zA-Z", "Digit": "0-9", "Alnum": "a-zA-Z0-9",
	"Punct": `\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e`, "Graph": `\x21-\x7e`, "Print": `\x20-\x7e`, "Blank": `\x20\t`,
	"Cntrl": `\x00-\x1f\x7f`, "XDigit": "0-9a-fA-F", "Space": `\x20\t\n\x0b\f\r`,
	"LD": `\p{L}\p{Nd}`, "all": `\s\S`, "javaLetterOrDigit": `\p{L}\p{Nd}`,
}

// javaProperties holds the properties that Java names otherwise, after any "Is".
var javaProperties = map[string]string{
	"Letter": "L", "Digit": "Nd", "Punctuation": "P", "Control": "Cc", "WhiteSpace": "White_Space", "HexDigit": "Hex_Digit",
	"javaLowerCase": "Lowercase", "javaUpperCase": "Uppercase", "javaWhitespace": "White_Space", "javaLetter": "L", "javaDigit": "Nd",
}

var javaToken = regexp.MustCompile(`(?s)\\[pP]\{\w+\}|\\[pP][A-Z]|\\Q.*?(?:\\E|$)|\\.|[*+?}]\+|.`)

// FromJava rewrites the classes, anchors and quoting of a pattern that is written for Java in the syntax of ECMA-262.
// A possessive quantifier becomes a greedy one. What has no counterpart stays as it is.
func FromJava(source string) string {
	inClass := false
	return javaToken.ReplaceAllStringFunc(source, func(token string) string {
		switch {
		case token == "[" || token == "]":
			inClass = token == "["
		case token == `\A` && !inClass:
			return "^"
		case (token == `\z` || token == `\Z`) && !inClass:
			return "$"
		case strings.HasPrefix(token, `\Q`):
			return regexp.QuoteMeta(strings.TrimSuffix(token[2:], `\E`))
		case len(token) > 2 && (token[1] == 'p' || token[1] == 'P'):
			return javaClass(strings.Trim(token[2:], "{}"), token[1] == 'P', inClass, token)
		case len(token) == 2 && token[1] == '+' && token[0] != '\\' && !inClass:
			return token[:1]
		}
		return token
	})
}

func javaClass(name string, negated, inClass bool, written string) string {
	members, isPOSIX := posixClasses[name]
	switch {
	case isPOSIX && negated && inClass:
		return written
	case isPOSIX && inClass:
		return members
	case isPOSIX && negated:
		return "[^" + members + "]"
	case isPOSIX:
		return "[" + members + "]"
	}
	name = strings.TrimPrefix(name, "Is")
	for _, property := range []string{javaProperties[name], name, "Script=" + name} {
		spelled := written[:2] + "{" + property + "}"
		if _, err := Compile(spelled); err == nil {
			return spelled
		}
	}
	return written
}
