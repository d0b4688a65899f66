package gen_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/generated/older"
	"github.com/protogen/protogen/internal/test/generated/typed"
	"github.com/protogen/protogen/runtime/wire"
)

// writesBack checks that text decodes, and is then written as want.
func writesBack[T any](t *testing.T, c *wire.Codec[T], text, want string) {
	t.Helper()
	if got, err := c.AppendJSON(nil, decode(t, c, text)); err != nil || string(got) != want {
		t.Errorf("%s is written as %s, %v; want %s", text, got, err, want)
	}
}

func TestTypedFormatsChangeNoValueInSilence(t *testing.T) {
	t.Parallel()
	writesBack(t, typed.DigestCodec, `"aGk="`, `"aGk="`)
	refuses(t, typed.BlobCodec, `"null\n"`, "is not base64")
	refuses(t, typed.BlobCodec, `"aGl="`, "is not base64")
	refuses(t, typed.FloatsCodec, `[0.1,0.100000001]`, "/1: repeats element 0")
	writesBack(t, typed.CondCodec, `{"k":"b","f":1234567890123}`, `{"k":"b","f":1234567890123}`)
	writesBack(t, typed.CondCodec, `{"k":"b","f":0.123456789}`, `{"k":"b","f":0.123456789}`)
	writesBack(t, typed.CondCodec, `{"f":0.123456789,"k":"a"}`, `{"k":"a","f":0.12345679}`)
	writesBack(t, typed.PowCodec, `4294967296`, `4294967296`)
	writesBack(t, typed.PowCodec, `1e11`, `100000000000`)
	refuses(t, typed.PowCodec, `1234567891`, "does not fit in a float32")
	writesBack(t, typed.StampCodec, `"2026-01-02T03:04:05.000Z"`, `"2026-01-02T03:04:05.000Z"`)
	writesBack(t, typed.LenientReqCodec, `{"t":"soon"}`, `{"t":"0001-01-01T00:00:00Z"}`)
}

func TestAFilledDefaultIsReadAndWritten(t *testing.T) {
	t.Parallel()
	if got := decode(t, typed.ResultCodec, `{"text":"a"}`); got.Kind != "complete" {
		t.Errorf("got %v", got)
	}
	if got, err := typed.ResultCodec.AppendJSON(nil, typed.Result{}); string(got) != `{"kind":"complete","text":""}` {
		t.Errorf("got %s, %v", got, err)
	}
	cannotWrite(t, typed.ResultCodec, typed.Result{Kind: "other"}, `/kind: must be "complete"`)
}

func TestASloppyPeersNullsAndTextAreTolerated(t *testing.T) {
	t.Parallel()
	tolerates[older.Event](t, older.EventCodec, `{"type":"alert","level":"low","code":null}`, &older.EventAlert{Level: "low"}, "/code: must be an integer, not null")
	refuses(t, older.EventCodec, `{"type":"alert","level":null}`, "/level: must be a string, not null")
	refuses(t, older.EventCodec.With(wire.Strict()), `{"type":"alert","level":"low","code":null}`, "/code")

	var reports []wire.Toleration
	note := wire.OnTolerate(func(each wire.Toleration) { reports = append(reports, each) })
	got, isNote := decode(t, older.EventCodec, "{\"type\":\"note\",\"text\":\"a\xff\xc3b\"}", note).(*older.EventNote)
	if !isNote || got.Text != "a\ufffd\ufffdb" || len(reports) != 1 || reports[0].Kind != wire.BadUTF8 || reports[0].Path != "/text" {
		t.Errorf("got %v, with the reports %v", got, reports)
	}
	text := "{\"text\":\"\xff\",\"type\":1}"
	_, err := older.EventCodec.DecodeJSON([]byte(text))
	if own, ok := errors.AsType[*wire.Error](err); !ok || own.Offset != int64(strings.Index(text, "1")) {
		t.Errorf("a fault after mended text is placed at %#v", err)
	}
}
