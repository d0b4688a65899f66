package delta

import (
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/wire"
)

// A Verb is what an [Op] does.
type Verb uint8

// The verbs.
const (
	// Set puts Value at Path: as the whole value, under a key, over an element, or after the last.
	Set Verb = iota
	// Delete removes the element at Path, or the key, which need not be there.
	Delete
	// Append adds Text to the text at Path.
	Append
	// Truncate removes the first Count UTF-16 code units of the text at Path, or all there are.
	Truncate
	// Splice puts Items in place of Count elements from Index, both cut down to the array at Path.
	Splice
	// Move reorders the array at Path: element i is the one that was at Order[i].
	Move
)

// An Op is one change. Its Verb says which other fields count.
type Op struct {
	Verb         Verb
	Path         Path
	Value        wire.Value
	Text         string
	Index, Count int64
	Items        []wire.Value
	Order        []int64
}

// A Path leads from the top of a value to a part of it.
type Path []Segment

// String returns p as a JSON Pointer.
func (p Path) String() string {
	var b strings.Builder
	for _, s := range p {
		b.WriteString(syntax.Pointer(s.Key()))
	}
	return b.String()
}

// A Segment is one step of a Path: a key or an index.
type Segment struct {
	key     string
	index   int64
	isIndex bool
}

// Key returns the step to a key of an object. It does not apply to an array.
func Key(key string) Segment { return Segment{key: key} }

// Index returns the step to an element of an array. In an object it is the key with that decimal spelling.
func Index(i int64) Segment { return Segment{index: i, isIndex: true} }

// Key returns the key that s names in an object.
func (s Segment) Key() string {
	if s.isIndex {
		return strconv.FormatInt(s.index, 10)
	}
	return s.key
}

// Index returns the index that s is, if it is one.
func (s Segment) Index() (int64, bool) { return s.index, s.isIndex }
