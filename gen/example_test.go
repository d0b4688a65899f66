package gen_test

import (
	"encoding/json"
	"fmt"
	"log"
	"net/netip"
	"time"

	"github.com/protogen/protogen/internal/test/generated/forms"
	"github.com/protogen/protogen/internal/test/generated/older"
	"github.com/protogen/protogen/runtime/wire"
)

func Example_forms() {
	search, err := forms.SearchCodec.DecodeJSON([]byte(`{"query": "go", "cursor": null, "limit": 5}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(search.Cursor.IsNull(), search.SizeOrDefault())
	if n, ok := search.Limit.Value.(forms.LimitInteger); ok {
		fmt.Println("at most", n)
	}
	search.Cursor = wire.Just("next")
	fmt.Println(search)
	// Output:
	// true 20
	// at most 5
	// Search{Query: "go", Cursor: "next", Limit: 5}
}

func Example_tolerant() {
	codec := older.EventCodec.With(wire.OnTolerate(func(t wire.Toleration) { fmt.Println("tolerated", t) }))
	event, err := codec.DecodeJSON([]byte(`{"type": "poll", "question": "tea?"}`))
	if err != nil {
		log.Fatal(err)
	}
	switch e := event.(type) {
	case *older.EventAlert:
		fmt.Println("an alert; its level is known:", e.Level.Known())
	case *older.EventUnknown:
		fmt.Println("passing on a", e.Tag)
	}
	text, err := codec.AppendJSON(nil, event, wire.Forward())
	fmt.Println(string(text), err)
	// Output:
	// tolerated /type: must be one of "alert", "note", not "poll"
	// passing on a poll
	// {"type":"poll","question":"tea?"} <nil>
}

func Example_ownTypes() {
	upload := forms.Upload{
		At:   wire.Some(time.Date(2024, 2, 29, 12, 0, 0, 0, time.UTC)),
		Blob: wire.Some([]byte("hi")),
		From: wire.Some(netip.MustParseAddr("192.0.2.1")),
	}
	fmt.Println(wire.Validate(forms.UploadCodec, upload))
	// Output:
	// /from: does not match pattern /^10\./
}

func Example_unionField() {
	var owner struct {
		Name string         `json:"name"`
		Pet  forms.PetField `json:"pet,omitzero"`
	}
	err := json.Unmarshal([]byte(`{"name": "Ann", "pet": {"kind": "dog", "name": "Rex"}}`), &owner)
	fmt.Println(owner.Pet.Value, err)
	// Output:
	// Dog{Name: "Rex"} <nil>
}
