package board

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/protogen/protogen/runtime/impl"
)

// Inlined code keeps the first strings of a list on the stack, and the rest in a buffer.
func TestListsOfStringsOfEveryLength(t *testing.T) {
	for want := []string{}; len(want) < 20; want = append(want, strconv.Itoa(len(want))) {
		list, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		note, err := NoteListCodec.DecodeJSON(fmt.Appendf(nil, `{"kind":"list","text":%s}`, list), impl.ShortcutOnly())
		if err != nil || note.Text == nil || !slices.Equal(note.Text, want) || cap(note.Text) != len(want) {
			t.Errorf("%s is read as %#v with capacity %d: %v", list, note.Text, cap(note.Text), err)
		}
		if _, err := NoteListCodec.DecodeJSON(fmt.Appendf(nil, `{"kind":"list","text":%s,1]}`, list[:len(list)-1])); err == nil {
			t.Errorf("a number is accepted after %s", list)
		}
	}
}
