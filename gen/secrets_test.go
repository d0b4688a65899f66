package gen_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/test/generated/secrets"
	"github.com/protogen/protogen/runtime/wire"
)

const userWithSecrets = `{"name":"ann","password":"hunter2","pin":4321,"role":"a","maybe":"hunter2","token":"hunter2","tokens":["hunter2"],` +
	`"keys":{"public":"hunter2"},"old":["hunter2"],"env":{"A":"hunter2"},"either":"hunter2","pair":["open","hunter2"],"any":{"hunter2":1},` +
	`"address":"10.43.21.1","checked":{"a":"hunter2"}}`

func showsSecret(text string) bool {
	return strings.Contains(text, "hunter2") || strings.Contains(text, "4321") || strings.Contains(text, "43.21")
}

func TestSecretsTravelButAreNotPrinted(t *testing.T) {
	text := fmt.Sprintf(`{"login":{"kind":"user","user":%s},"user":%[1]s,"others":[%[1]s],"byName":{"a":%[1]s}}`, userWithSecrets)
	session, err := secrets.SessionCodec.DecodeJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if back, err := secrets.SessionCodec.AppendJSON(nil, session); err != nil || string(back) != text {
		t.Errorf("it is written as %s, %v", back, err)
	}
	user := session.User.Value
	if back, err := json.Marshal([]secrets.User{user}); err != nil || string(back) != "["+userWithSecrets+"]" {
		t.Errorf("encoding/json writes %s, %v", back, err)
	}
	for i, v := range []any{
		session, &session, session.Login, session.Login.Value, session.Others, session.ByName, session.User, user, &user,
		[]secrets.User{user}, map[string]*secrets.User{"a": &user}, struct{ Own secrets.User }{user},
		user.Token, user.Token.Value, user.Tokens.Value, user.Keys.Value, user.Either.Value, user.Pair.Value,
	} {
		var out strings.Builder
		fmt.Fprintf(&out, "%v %+[1]v %#[1]v %[1]s %[1]q\n%[2]v %#[2]v\n", v, struct{ Own any }{v})
		for _, handler := range []slog.Handler{slog.NewTextHandler(&out, nil), slog.NewJSONHandler(&out, nil)} {
			slog.New(handler).Info("", "value", v)
		}
		// A time stamp may well hold the digits.
		shown := timeStamp.ReplaceAllString(out.String(), "")
		if showsSecret(shown) || strings.Contains(shown, "ERROR") || (i < 12 && strings.Count(shown, "ann") < 7) {
			t.Errorf("a %T shows a secret, or hides the name:\n%s", v, shown)
		}
	}
	if got := user.String(); !strings.HasPrefix(got, `User{Name: "ann", Password: <redacted>, Pin: <redacted>, `) {
		t.Errorf("it prints as %s", got)
	}
}

var timeStamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+`)

func TestNoErrorQuotesASecret(t *testing.T) {
	for _, property := range []string{
		`"role":"hunter2"`, `"address":"hunter2"`, `"checked":{"hunter2":1}`, `"env":{"hunter2":1}`, `"any":{"hunter2":1,"hunter2":2}`,
		`"keys":{"public":["hunter2"]}`, `"password":"a"hunter2"`, `"any":[hunter2]`,
	} {
		text := `{"others":[{"name":"ann",` + property + `}]}`
		_, err := secrets.SessionCodec.DecodeJSON([]byte(text))
		if err == nil || showsSecret(err.Error()) || (strings.Contains(err.Error(), `"h"`) && strings.HasPrefix(property, `"any"`)) {
			t.Errorf("%s: got %v", property, err)
		}
	}
	user := secrets.User{Role: wire.Some[secrets.UserRole]("hunter2")}
	if _, err := secrets.SessionCodec.AppendCBOR(nil, secrets.Session{User: wire.Some(user)}); err == nil || err.Error() != `/user/role: must be one of "a", "b"` {
		t.Errorf("got %v", err)
	}
	d := catalogtest.Parse(t, `{properties: {a: {items: {enum: [x], writeOnly: true}}, b: {enum: [x]}}}`)
	for text, want := range map[string]string{`{"a":["hunter2"]}`: `/a/0: must be "x"`, `{"b":"y"}`: `/b: must be "x", not "y"`} {
		if err := check.Value(d.Root, value(t, text)); err == nil || err.Error() != want {
			t.Errorf("without generated code: got %v, want %s", err, want)
		}
	}
}
