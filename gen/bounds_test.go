package gen_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/test/generated/golden"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

func nested(depth int, opener, core, closer string) string {
	return strings.Repeat(opener, depth) + core + strings.Repeat(closer, depth)
}

func decoder[T any](c *wire.Codec[T]) func([]byte) error {
	return func(payload []byte) error {
		_, err := c.DecodeCBOR(payload, wire.MaxDepth(512))
		return err
	}
}

// hardInputs would each take exponential or quadratic time in a plain decoder. size is the usual size.
var hardInputs = []struct {
	name   string
	size   int
	text   func(size int) string
	decode func([]byte) error
	want   error
}{
	{"tag-last", 50, func(n int) string { return nested(n, `{"next":`, `{"data":[],"tag":"end"}`, `,"tag":"more"}`) }, decoder(golden.NestCodec), nil},
	{"overlapping-anyOf", 50, func(n int) string { return nested(n, `{"next":`, `{}`, `,"last":1}`) }, decoder(golden.OverlapCodec), nil},
	{"overlapping-anyOf-invalid", 50, func(n int) string { return nested(n, `{"next":`, `{"last":true}`, `,"last":1}`) }, decoder(golden.OverlapCodec), wire.ErrSchema},
	{"counted-oneOf", 50, func(n int) string { return nested(n, `{"next":`, `{"last":1}`, `,"last":1}`) }, decoder(golden.CountedCodec), nil},
	{"uniqueItems", 10_000, func(n int) string {
		return "[" + joined(n, func(i int) string { return fmt.Sprintf(`{"b":%d,"a":""}`, i) }) + "]"
	}, decoder(golden.SetCodec), nil},
	{"backtracking", 100, func(n int) string {
		return "[" + joined(n, func(int) string { return `"` + strings.Repeat("a", n) + `"` }) + "]"
	}, decoder(golden.SlowsCodec), wire.ErrSchema},
}

func TestHardInputsEnd(t *testing.T) {
	t.Parallel()
	for _, input := range hardInputs {
		if err := input.decode(value(t, input.text(10*input.size)).AppendCBOR(nil)); !errors.Is(err, input.want) {
			t.Errorf("%s: got %v, want %v", input.name, err, input.want)
		}
	}
}

func BenchmarkHardInputs(b *testing.B) {
	for _, input := range hardInputs {
		for _, size := range []int{input.size, 10 * input.size} {
			payload := value(b, input.text(size)).AppendCBOR(nil)
			b.Run(fmt.Sprint(input.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					if err := input.decode(payload); !errors.Is(err, input.want) {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestCyclicValuesAreEncodeErrors(t *testing.T) {
	t.Parallel()
	tree := &golden.Tree{}
	tree.Left, tree.Children = wire.Some(tree), wire.Some(make([]golden.Tree, 2))
	tree.Children.Value[0], tree.Children.Value[1] = *tree, *tree
	nest := &golden.NestMore{}
	nest.Next = nest
	// This one has no cycle, but 2^60 leaves.
	doubling := golden.Tree{}
	for range 30 {
		doubling = golden.Tree{Left: wire.Some(new(doubling)), Children: wire.Some([]golden.Tree{doubling, doubling, doubling})}
	}
	for i, err := range []error{encoding(golden.TreeCodec, *tree), encoding[golden.Nest](golden.NestCodec, nest), encoding(golden.TreeCodec, doubling)} {
		if !errors.Is(err, wire.ErrLimit) {
			t.Errorf("value %d: got %v", i, err)
		}
	}
}

// TestMemoryPerInputByte holds decoding to the bound in docs/limits.md, on the densest inputs there are.
func TestMemoryPerInputByte(t *testing.T) {
	const n = 100_000
	repeat := func(item string) []byte { return value(t, "["+strings.Repeat(item+",", n)+item+"]").AppendCBOR(nil) }
	var claims []byte // arrays in arrays, each of which claims all the bytes that follow
	for range 30 {
		claims = append(claims, "\x9a\x00\x01\x00\x00\xa1\x68children"...)
	}
	for name, test := range map[string]struct {
		payload []byte
		decode  func([]byte) error
		largest reflect.Type
	}{
		"empty structs": {repeat(`{}`), decoder(golden.BooksCodec), reflect.TypeFor[golden.Book]()},
		"one-key maps":  {repeat(`{"":0}`), decoder(golden.BooksCodec), reflect.TypeFor[golden.Book]()},
		"pointers":      {repeat(`{"left":{}}`), decoder(golden.TreesCodec), reflect.TypeFor[golden.Tree]()},
		"false claims":  {append(claims, make([]byte, 70_000)...), decoder(golden.TreesCodec), reflect.TypeFor[golden.Tree]()},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := test.decode(test.payload)
		runtime.ReadMemStats(&after)
		if (err != nil) != (name == "false claims") {
			t.Errorf("%s: %v", name, err)
		}
		if perByte, bound := (after.TotalAlloc-before.TotalAlloc)/uint64(len(test.payload)), 4*uint64(test.largest.Size())+128; perByte > bound {
			t.Errorf("%s: %d bytes for each byte of input, over the bound of %d", name, perByte, bound)
		}
	}
	if _, err := golden.BooksCodec.DecodeCBOR(repeat(`{}`), wire.MaxMemory(n)); !errors.Is(err, wire.ErrLimit) {
		t.Errorf("past MaxMemory: %v", err)
	}
}

// roundTrip decodes payload, and encodes the result again as JSON.
func roundTrip[T any](c *wire.Codec[T]) func(*testing.T, []byte) ([]byte, error) {
	return func(t *testing.T, payload []byte) ([]byte, error) {
		v, err := c.DecodeCBOR(payload, wire.WideNumbers(false))
		if err != nil {
			return nil, err
		}
		text, err := c.AppendJSON(nil, v)
		if err != nil {
			t.Fatalf("decoded, but does not encode: %v", err)
		}
		return text, nil
	}
}

// FuzzGeneratedDecoders compares generated code with santhosh-tekuri/jsonschema.
func FuzzGeneratedDecoders(f *testing.F) {
	tree, err := doc.Parse("shapes.yaml", testenv.Read(f, "../internal/test/generated/golden/shapes.yaml"))
	if err != nil {
		f.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	// The judge's regexp package has no lookahead, and knows nothing of the format that asks for a uint64.
	source := strings.NewReplacer(`^(?=(a+)+b)`, ``, `"format":"uint64"`, `"minimum":0`).Replace(string(tree.AppendJSON(nil)))
	if err := compiler.AddResource("mem:shapes", decoded(source)); err != nil {
		f.Fatal(err)
	}
	targets := []struct {
		name, seed string
		trip       func(*testing.T, []byte) ([]byte, error)
	}{
		{"States", `{"plain":"a","optional":"é","nullable":null,"both":-1,"count":1,"anything":[{"a":1.5}]}`, roundTrip(golden.StatesCodec)},
		{"Retries", `"forever"`, roundTrip(golden.RetriesCodec)},
		{"Shape", `{"label":"a","radius":1.5,"side":1,"kind":"circle"}`, roundTrip(golden.ShapeCodec)},
		{"Command", `{"Move":[1,2.5,3,"m"]}`, roundTrip(golden.CommandCodec)},
		{"Either", `{"left":1,"right":"a"}`, roundTrip(golden.EitherCodec)},
		{"Headers", `{"host":"h","x-a":"b","n":1}`, roundTrip(golden.HeadersCodec)},
		{"Scores", `{"a":1,"bbbbbbbb":0.5}`, roundTrip(golden.ScoresCodec)},
		{"Trees", `[{"left":{"children":[{}]}}]`, roundTrip(golden.TreesCodec)},
		{"Printed", `{"isbn":"1","pages":8,"year":2}`, roundTrip(golden.PrintedCodec)},
		{"Payment", `{"card":"1","cvc":"123","casi":true}`, roundTrip(golden.PaymentCodec)},
		{"Set", `[{"a":1,"b":2},1,{"b":2,"a":2}]`, roundTrip(golden.SetCodec)},
		{"Nest", `{"next":{"data":[1],"tag":"end"},"tag":"more"}`, roundTrip(golden.NestCodec)},
		{"Overlap", `{"next":{"last":"a"},"last":1}`, roundTrip(golden.OverlapCodec)},
		{"Counted", `{"next":{"last":"a"},"last":1}`, roundTrip(golden.CountedCodec)},
	}
	var judges []*jsonschema.Schema
	for i, target := range targets {
		judges = append(judges, compiler.MustCompile("mem:shapes#/$defs/"+target.name))
		f.Add(uint8(i), value(f, target.seed).AppendCBOR(nil))
	}
	f.Fuzz(func(t *testing.T, which uint8, payload []byte) {
		i := int(which) % len(targets)
		text, err := targets[i].trip(t, payload)
		v, malformed := wire.ParseCBOR(payload, wire.WideNumbers(false))
		if strings.Count(v.String(), `"next"`) > 12 {
			return // the judge takes exponential time
		}
		if valid := malformed == nil && judges[i].Validate(decoded(v.String())) == nil; valid != (err == nil) {
			t.Fatalf("%s %s: valid=%t, but got %v", targets[i].name, v, valid, err)
		}
		if err == nil && !sameJSON(string(text), v.String()) {
			t.Fatalf("%s came back as %s", v, text)
		}
	})
}
