package ecma

import (
	"strings"
	"sync"
	"unicode"

	"github.com/dlclark/regexp2/v2"
)

// A runeSet is characters, as the first and last of each range in rising order.
type runeSet []rune

// complement returns the characters that are not in s.
func (s runeSet) complement() runeSet {
	var out runeSet
	next := rune(0)
	for i := 0; i < len(s); i += 2 {
		if s[i] > next {
			out = append(out, next, s[i]-1)
		}
		next = s[i+1] + 1
	}
	if next <= unicode.MaxRune {
		out = append(out, next, unicode.MaxRune)
	}
	return out
}

// category returns the key in [unicode.Categories] of a name such as Letter or gc=Lu.
func category(name string) (key string, ok bool) {
	key = valueOf(name, "gc", "General_Category")
	if short, ok := unicode.CategoryAliases[key]; ok {
		key = short
	}
	return key, unicode.Categories[key] != nil
}

// valueOf returns name without "short=" or "long=".
func valueOf(name, short, long string) string {
	if property, value, _ := strings.Cut(name, "="); property == short || property == long {
		return value
	}
	return name
}

// searched holds what search has found.
var searched struct {
	sync.Mutex
	sets map[string]runeSet
}

// propertySet returns the characters of a name such as Emoji, sc=Latn or scx=Han. The caller must not change them.
func propertySet(name string) (runeSet, bool) {
	if table := unicode.Properties[name]; table != nil {
		return ofTable(table), true
	}
	if script := valueOf(name, "sc", "Script"); script != name && unicode.Scripts[script] != nil {
		return ofTable(unicode.Scripts[script]), true
	}
	searched.Lock()
	defer searched.Unlock()
	if set, ok := searched.sets[name]; ok {
		return set, true
	}
	set, err := search(name)
	if err != nil {
		return nil, false
	}
	if searched.sets == nil {
		searched.sets = map[string]runeSet{}
	}
	searched.sets[name] = set
	return set, true
}

// search asks regexp2, which has the tables and aliases that package unicode lacks, and shows them only by matching.
func search(name string) (runeSet, error) {
	re, err := regexp2.Compile(`\p{`+name+`}+`, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	all := make([]rune, unicode.MaxRune+1)
	for i := range all {
		all[i] = rune(i)
	}
	var set runeSet
	match, err := re.FindRunesMatch(all)
	for ; match != nil; match, err = re.FindNextMatch(match) {
		set = append(set, all[match.RuneIndex], all[match.RuneIndex+match.RuneLength-1])
	}
	return set, err
}

func ofTable(table *unicode.RangeTable) runeSet {
	var set runeSet
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			set = append(set, lo, hi)
			return
		}
		for r := lo; r <= hi; r += stride {
			set = append(set, r, r)
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return set
}
