// Package naming makes Go identifiers of a schema's words, and settles clashes between them
// without regard to the order they come in.
package naming

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/gertd/go-pluralize"
)

var initialisms = map[string]bool{}

func init() {
	for word := range strings.FieldsSeq(`ACL API ASCII CBOR CPU CSS CSV DNS EOF GUID HTML HTTP HTTPS ID IP JSON JSONRPC
		JWT MCP OK RAM RPC SDK SMTP SQL SSE SSH TCP TLS TTL UDP UI UID URI URL UTF8 UUID VM XML YAML`) {
		initialisms[word] = true
	}
}

// maxWord is the most characters that one key or value adds to a name.
const maxWord = 160

// Words splits text at punctuation and at changes of case.
func Words(text string) []string {
	var words []string
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !inWord(r) }) {
		runes, start := []rune(field), 0
		for i := 1; i < len(runes); i++ {
			if unicode.IsUpper(runes[i]) && !unicode.IsUpper(runes[i-1]) {
				words, start = append(words, string(runes[start:i])), i
			}
		}
		words = append(words, string(runes[start:]))
	}
	return words
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Part returns text in Go's mixed caps. It may start with a digit, so it suits the end of a name.
func Part(text string) string {
	words := Words(text)
	if len(words) == 0 {
		return Spelled(text)
	}
	shouting := !strings.ContainsFunc(text, unicode.IsLower)
	var b strings.Builder
	for i, word := range words {
		if shouting {
			word = strings.ToLower(word)
		}
		if i > 0 && endsInDigit(words[i-1]) && unicode.IsDigit([]rune(word)[0]) {
			b.WriteByte('_')
		}
		b.WriteString(capitalise(word))
	}
	return shorten(b.String())
}

func endsInDigit(word string) bool {
	r, _ := utf8.DecodeLastRuneInString(word)
	return unicode.IsDigit(r)
}

func capitalise(word string) string {
	upper := strings.ToUpper(word)
	if initialisms[upper] {
		return upper
	}
	if stem := strings.TrimSuffix(upper, "S"); strings.HasSuffix(word, "s") && initialisms[stem] {
		return stem + "s"
	}
	r, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(r)) + word[size:]
}

func shorten(name string) string {
	if runes := []rune(name); len(runes) > maxWord {
		return string(runes[:maxWord])
	}
	return name
}

var symbols = map[rune]string{
	' ': "Space", '!': "Bang", '"': "Quote", '#': "Hash", '$': "Dollar", '%': "Percent", '&': "Ampersand",
	'\'': "Apostrophe", '(': "Open", ')': "Close", '*': "Star", '+': "Plus", ',': "Comma", '-': "Minus", '.': "Dot",
	'/': "Slash", ':': "Colon", ';': "Semicolon", '<': "Less", '=': "Equal", '>': "Greater", '?': "Question", '@': "At",
	'[': "OpenBracket", '\\': "Backslash", ']': "CloseBracket", '^': "Caret", '_': "Underscore", '`': "Backtick",
	'{': "OpenBrace", '|': "Bar", '}': "CloseBrace", '~': "Tilde", '\n': "LF", '\r': "CR", '\t': "Tab",
}

// Spelled is Part with a word for each character that Part drops.
func Spelled(text string) string {
	if text == "" {
		return "Empty"
	}
	var b strings.Builder
	for text != "" && b.Len() < maxWord*utf8.UTFMax {
		end := strings.IndexFunc(text, func(r rune) bool { return !inWord(r) })
		switch {
		case end < 0:
			end = len(text)
			fallthrough
		case end > 0:
			b.WriteString(Part(text[:end]))
		default:
			var r rune
			if r, end = utf8.DecodeRuneInString(text); symbols[r] != "" {
				b.WriteString(symbols[r])
			} else {
				fmt.Fprintf(&b, "U%04X", r)
			}
		}
		text = text[end:]
	}
	return shorten(b.String())
}

// Value is Part for an enum value, where a sign at either end, as in "B+" or "-1", has a meaning.
func Value(text string) string {
	core := strings.TrimFunc(text, func(r rune) bool { return strings.ContainsRune("+-*#<>=!%", r) })
	if core == "" || core == text {
		return Part(text)
	}
	before, after, _ := strings.Cut(text, core)
	name := Part(core)
	if before != "" {
		name = Spelled(before) + name
	}
	if after != "" {
		name += Spelled(after)
	}
	return name
}

// Exported makes an exported identifier of a part.
func Exported(part string) string {
	if r, _ := utf8.DecodeRuneInString(part); !unicode.IsUpper(r) {
		return "X" + part
	}
	return part
}

// Unexported returns name with its first word in lower case.
func Unexported(name string) string {
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]); i++ {
		if i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) && runes[i+1] != 's' {
			break
		}
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}

var (
	english = sync.OnceValue(func() *pluralize.Client {
		c := pluralize.NewClient()
		c.AddSingularRule(`(?i)(cache|niche|lease|license|base|phase|purchase|response|use|size)s$`, "$1")
		c.AddSingularRule(`(?i)(status|bonus|campus|bus|virus)(es)?$`, "$1")
		c.AddUncountableRule("species")
		return c
	})
	singulars sync.Map
)

// Singular names one of what part names many of. A word that is no plural, or is its own singular, gets "Item" after it.
func Singular(part string) string {
	start := len(part)
	for at := range part {
		if startsWord(part, at) && (at == 0 || part[at+1:] != "s") { // the last capital of IDs starts no word
			start = at
		}
	}
	word := strings.ToLower(part[start:])
	if !strings.HasSuffix(word, "s") && word != "children" && word != "people" { // data is no list of datums
		return part + "Item"
	}
	known, ok := singulars.Load(word)
	if !ok {
		known = english().Singular(word)
		singulars.Store(word, known)
	}
	if singular, _ := known.(string); singular != word && len(singular) > 1 {
		if strings.HasPrefix(word, singular) {
			return part[:start+len(singular)]
		}
		return part[:start] + capitalise(singular)
	}
	return part + "Item"
}

var assemblyName = regexp.MustCompile("`\\d+|, [\\w.]+, Version=[^\\]]*")

// Plain words the name of a generic type as a person would: without what .NET says of its assembly, and with "List" for an array.
func Plain(text string) string {
	if !strings.ContainsAny(text, "`[") {
		return text
	}
	return strings.ReplaceAll(assemblyName.ReplaceAllString(text, ""), "[]", " List")
}

// Repeats reports whether a name has some word twice.
func Repeats(name string) bool {
	words := Words(name)
	return len(slices.Compact(slices.Sorted(slices.Values(words)))) < len(words)
}

// Choices lists the parts that text may become, best first. The later ones keep more of
// what tells text from its neighbours.
func Choices(text string) []string {
	spelled := Spelled(text)
	choices := []string{Part(text), spelled}
	if r, _ := utf8.DecodeRuneInString(text); unicode.IsUpper(r) {
		choices = append(choices, spelled+"Upper")
	}
	return choices
}

func fingerprint(text string) string {
	h := fnv.New32a()
	h.Write([]byte(text))
	return fmt.Sprintf("%04X", h.Sum32()&0xffff)
}

// Join appends part to name without what would say name, or the end of it, again. It returns
// name itself where nothing of part is left.
func Join(name, part string) string {
	if rest, ok := strings.CutSuffix(part, name); ok {
		part = rest
	}
	for at := range name {
		if rest, ok := strings.CutPrefix(part, name[at:]); ok && startsWord(name, at) && startsWord(part, len(part)-len(rest)) {
			return name + rest
		}
	}
	return name + part
}

// Opens reports whether name starts with the words of part, and goes on.
func Opens(name, part string) bool {
	return len(name) > len(part) && strings.HasPrefix(name, part) && startsWord(name, len(part))
}

// startsWord reports whether a word of a name in mixed caps starts at an offset, or the name ends there.
func startsWord(name string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(name[:at])
	r, size := utf8.DecodeRuneInString(name[at:])
	after, _ := utf8.DecodeRuneInString(name[at+size:])
	return at == 0 || size == 0 || (unicode.IsUpper(r) && (!unicode.IsUpper(before) || unicode.IsLower(after)))
}
