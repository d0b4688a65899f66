package show_test

import (
	"encoding/json"
	"testing"

	"github.com/protogen/protogen/runtime/impl/show"
	"github.com/protogen/protogen/runtime/wire"
)

type secret string

func (secret) String() string { return "[hidden]" }

type login struct{ Password string }

func (*login) String() string { return "[login]" }

type account struct {
	Key    wire.Optional[secret]
	Logins []login
	Raw    json.RawMessage
	Next   *account
}

func (v account) String() string { return show.String(v) }

func TestPartsPrintThemselves(t *testing.T) {
	inner := account{Key: wire.Some[secret]("pw"), Logins: []login{{"pw"}}, Raw: []byte("1")}
	const want = `account{Logins: [], Raw: "", Next: account{Key: [hidden], Logins: [[login]], Raw: "1", Next: nil}}`
	if got := (account{Next: &inner}).String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACycleEnds(t *testing.T) {
	var a account
	a.Next = &a
	if got, want := a.String(), `account{Logins: [], Raw: "", Next: account{Logins: [], Raw: "", Next: <cyclic>}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
