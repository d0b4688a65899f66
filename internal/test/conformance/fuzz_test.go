package conformance_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

// FuzzMessages holds the four generated decoders to an independent validator of their schemas.
func FuzzMessages(f *testing.F) {
	judges := map[side]*jsonschema.Schema{}
	for protocol, sides := range protocols {
		path := testenv.Root(f, "schema", "pi", protocol+".yaml")
		text := must(doc.Parse(path, testenv.Read(f, path))).AppendJSON(nil)
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("urn:pi", must(jsonschema.UnmarshalJSON(bytes.NewReader(text)))); err != nil {
			f.Fatal(err)
		}
		judges[sides["client"]] = compiler.MustCompile("urn:pi#/$defs/ClientMessage")
		judges[sides["server"]] = compiler.MustCompile("urn:pi#/$defs/ServerMessage")
	}
	for _, protocol := range []string{"v8", "v1"} {
		for i, v := range vectorsOf(f, protocol) {
			if stream := v.stream(); i%8 == 0 && len(stream) > 4 && len(stream) < 4096 {
				f.Add(stream[4:])
			}
		}
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		want, cborErr := wire.ParseCBOR(payload, wire.WideNumbers(false))
		instance := must(jsonschema.UnmarshalJSON(strings.NewReader(want.String())))
		for side, judge := range judges {
			valid := cborErr == nil && judge.Validate(instance) == nil
			if got, err := side.recode(payload); valid != (err == nil) || (valid && !got.Equal(want)) {
				t.Fatalf("%s: got %s, %v; want valid=%v for %s", judge.Location, got, err, valid, want)
			}
		}
	})
}
