package gen_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/generated/edges"
	"github.com/protogen/protogen/runtime/wire"
)

// In numberTrips, want is what is written back, or the path at which the value is refused.
var numberTrips = []struct{ key, value, want string }{
	{"wei", `100000000000000000001`, `100000000000000000001`},
	{"wei", `{"a":[1,-100000000000000000001.0]}`, `{"a":[1,-100000000000000000001.0]}`},
	{"wei", `12345678901234567.89`, `12345678901234567.89`},
	{"wei", `1.152921504606847e+18`, `1.152921504606847e+18`},
	{"wei", `0.10000000000000001`, `0.10000000000000001`},

	{"exact", `9007199254740993`, "/exact"},
	{"exact", `4611686018427387904`, `4611686018427387904`},
	{"exact", `0.5`, `0.5`},
	{"typed", `9007199254740993`, "/typed"},
	{"mixed", `9007199254740993`, `9007199254740993`},
	{"mixed", `100000000000000000001`, "/mixed"},

	{"integer", `1234567890123456789e0`, `1234567890123456789`},
	{"integer", `12345678901234567890e-1`, `1234567890123456789`},
	{"integer", `-1.152921504606847e18`, `-1152921504606847000`},
	{"integer", `9007199254740993.000`, `9007199254740993`},
	{"integer", `0.` + strings.Repeat("0", 200_000) + `7e200001`, `7`},
	{"integer", `-0.0`, `0`},
	{"integer", `9007199254740993.5`, "/integer"},
	{"integer", `1.0000000000000000001`, "/integer"},
	{"integer", `1e-400`, "/integer"},
	{"integer", `-9223372036854775809`, "/integer"},
	{"integer", `-9.223372036854776e18`, "/integer"},
	{"either", `1.0000000000000000001`, "/either"},
	{"either", `1.152921504606847e18`, `1152921504606847000`},
	{"natural", `1.8446744073709551615e19`, `18446744073709551615`},
	{"natural", `18446744073709551616`, "/natural"},
	{"bounded", `1234567890123456789e0`, "/bounded"},
	{"bounded", `1.2345678901234568e18`, "/bounded"},
	{"bounded", `123456789012345678e1`, `1234567890123456780`},

	{"number", `100000000000000000001`, `1e+20`},
	{"number", `9007199254740993`, `9.007199254740992e+15`},
	{"number", `-9223372036854775892`, `-9.223372036854776e+18`},
	{"number", `1e999`, "/number"},
	{"below", `9007199254740992`, `9.007199254740992e+15`},
	{"below", `9007199254740993`, "/below"},
	{"above", `9007199254740993`, "/above"}, // its float64 is the bound
	{"above", `9007199254740994`, `9.007199254740994e+15`},
	{"atMost", `9223372036854775807`, `9223372036854775807`},
	{"atMost", `9223372036854775808`, "/atMost"},
	{"atLeast", `9007199254740993`, `9007199254740993`},
	{"atLeast", `9007199254740992`, "/atLeast"},
	{"listed", `9007199254740993`, `9007199254740993`},
	{"listed", `9007199254740992`, "/listed"},
	{"unique", `[9007199254740992,9007199254740993]`, "/unique/1"},
	{"unique", `[9007199254740993,9007199254740994]`, `[9.007199254740992e+15,9.007199254740994e+15]`},
	{"odd", `9007199254740993`, "/odd"},
}

func TestNumbersAreKeptOrRefusedWithTheirPath(t *testing.T) {
	t.Parallel()
	for _, c := range numberTrips {
		message := func(value string) string { return `{"` + c.key + `":` + value + `}` }
		v, err := edges.NumbersCodec.DecodeJSON([]byte(message(c.value)))
		if strings.HasPrefix(c.want, "/") {
			if own, ok := errors.AsType[*wire.Error](err); !ok || own.Path != c.want {
				t.Errorf("%.80s: got %v, want an error at %s", message(c.value), err, c.want)
			}
			continue
		}
		out, encodeErr := edges.NumbersCodec.AppendJSON(nil, v)
		_, againErr := edges.NumbersCodec.DecodeJSON(out)
		if err = errors.Join(err, encodeErr, againErr); err != nil || string(out) != message(c.want) {
			t.Errorf("%.80s: got %s, %v; want %s", message(c.value), out, err, c.want)
		}
	}
}

func TestCBORThatRoundsAlikeIsRefused(t *testing.T) {
	t.Parallel()
	payload := value(t, `{"unique":[9007199254740992,9007199254740993]}`).AppendCBOR(nil)
	const want = "/unique/1: repeats element 0 once it is converted to its Go type"
	if _, err := edges.NumbersCodec.DecodeCBOR(payload); !errors.Is(err, wire.ErrSchema) || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestRoundNumbersConcernsOnlyOpaqueValues(t *testing.T) {
	t.Parallel()
	rounding := edges.NumbersCodec.With(wire.RoundNumbers(true))
	if v, err := rounding.DecodeJSON([]byte(`{"wei":100000000000000000001}`)); err != nil || v.Extra["wei"].String() != "1e+20" {
		t.Errorf("got %v, %v", v.Extra, err)
	}
	if _, err := rounding.DecodeJSON([]byte(`{"integer":-9223372036854775809}`)); !errors.Is(err, wire.ErrSchema) {
		t.Errorf("got %v", err)
	}
}
