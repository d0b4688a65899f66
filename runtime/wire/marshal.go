package wire

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"sync"

	"github.com/fxamacker/cbor/v2"

	strictcbor "github.com/protogen/protogen/runtime/internal/cbor"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// Check reports whether payload is exactly one item of strict CBOR. Byte strings are
// legal here, and numbers are narrow unless [WideNumbers] says otherwise.
func Check(payload []byte, options ...Option) error {
	limits, err := layerLimits(options)
	if err != nil {
		return err
	}
	return errorOf(checkCBOR(payload, limits))
}

// Marshal encodes a Go value as strict CBOR, under the rules of [Check].
//
// Values map as in fxamacker/cbor, which reads cbor and json struct tags. Nil slices
// and maps are empty ones, whole floats are integers, a time.Time is RFC 3339 text, and
// text and JSON marshalers are honoured. Struct fields keep their order, except in a
// value that holds a Go map of several entries: then all keys are sorted, so that the
// bytes are always the same. A cyclic value is an error. For the rules of encoding/json, use [ValueOf].
func Marshal(v any, options ...Option) ([]byte, error) {
	limits, err := layerLimits(options)
	if err != nil {
		return nil, err
	}
	payload, err := marshal(v, limits)
	if err != nil {
		return nil, err
	}
	if f := checkCBOR(payload, limits); f != nil {
		return nil, newError(f)
	}
	return payload, nil
}

// Unmarshal checks payload as [Check] does and stores it in what target points to.
// Keys match fields in their exact case, and keys without a field are ignored. An empty
// interface gets a map[string]any, []any, string, []byte, bool, float64, int64, or a
// big.Int above the range of that.
func Unmarshal(payload []byte, target any, options ...Option) error {
	if err := Check(payload, options...); err != nil {
		return err
	}
	return unmarshal(strictcbor.AppendShortest(nil, mem.Borrow(payload)), target)
}

func layerLimits(options []Option) (*syntax.Limits, *Error) {
	defaults := *narrowDefaults
	defaults.ByteStrings = true
	return limitsOf(&defaults, options)
}

func checkCBOR(payload []byte, limits *syntax.Limits) *syntax.Fault {
	_, _, f := tree.CheckCBOR(mem.Borrow(payload), limits)
	return f
}

// marshal returns v in its shortest form, which is what the limits are then checked on.
func marshal(v any, limits *syntax.Limits) ([]byte, *Error) {
	hasMap, boundsErr := checkBounds(v, limits)
	if boundsErr != nil {
		return nil, boundsErr
	}
	mode := modes().declared
	if hasMap {
		mode = modes().sorted
	}
	payload, err := mode.Marshal(v)
	if err != nil {
		return nil, conversionError(err)
	}
	loosest := syntax.Loosest
	loosest.ByteStrings = true
	if f := checkCBOR(payload, &loosest); f != nil {
		return nil, newError(f)
	}
	return strictcbor.AppendShortest(nil, mem.Borrow(payload)), nil
}

func unmarshal(payload []byte, target any) error {
	if err := modes().decode.Unmarshal(payload, target); err != nil {
		return conversionError(err)
	}
	return nil
}

func conversionError(err error) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	return errorf(ErrSchema, "%v", err)
}

type modeSet struct {
	declared, sorted cbor.EncMode
	decode           cbor.DecMode
	diagnose         cbor.DiagMode
}

// modes sets every option whose default would bend a value. Limits are checked apart from them.
var modes = sync.OnceValue(func() modeSet {
	encoding := cbor.EncOptions{
		ShortestFloat:   cbor.ShortestFloatNone,
		NaNConvert:      cbor.NaNConvertReject,
		InfConvert:      cbor.InfConvertReject,
		Time:            cbor.TimeRFC3339Nano,
		IndefLength:     cbor.IndefLengthForbidden,
		NilContainers:   cbor.NilContainerAsEmpty,
		OmitEmpty:       cbor.OmitEmptyGoValue,
		BinaryMarshaler: cbor.BinaryMarshalerNone,
		TextMarshaler:   cbor.TextMarshalerTextString,
		JSONMarshalerTranscoder: transcoder(func(text []byte) ([]byte, error) {
			v, err := ParseJSON(text)
			if err != nil {
				return nil, err
			}
			return v.MarshalCBOR()
		}),
	}
	declared := must(encoding.EncMode())
	encoding.Sort = cbor.SortBytewiseLexical
	return modeSet{
		declared: declared,
		sorted:   must(encoding.EncMode()),
		decode: must(cbor.DecOptions{
			MaxNestedLevels:   syntax.DepthCeiling + 1,
			MaxArrayElements:  math.MaxInt32,
			MaxMapPairs:       math.MaxInt32,
			IntDec:            cbor.IntDecConvertSignedOrBigInt,
			DefaultMapType:    reflect.TypeFor[map[string]any](),
			FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
			BinaryUnmarshaler: cbor.BinaryUnmarshalerNone,
			TextUnmarshaler:   cbor.TextUnmarshalerTextString,
			JSONUnmarshalerTranscoder: transcoder(func(payload []byte) ([]byte, error) {
				v, err := ParseCBOR(payload)
				return v.AppendJSON(nil), err
			}),
		}.DecMode()),
		diagnose: must(cbor.DiagOptions{
			MaxNestedLevels:  syntax.DepthCeiling + 1,
			MaxArrayElements: math.MaxInt32,
			MaxMapPairs:      math.MaxInt32,
		}.DiagMode()),
	}
})

func must[T any](mode T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("wire: fxamacker/cbor refuses a fixed option: %v", err))
	}
	return mode
}

type transcoder func([]byte) ([]byte, error)

func (t transcoder) Transcode(dst io.Writer, src io.Reader) error {
	in, err := io.ReadAll(src)
	if err != nil {
		return err
	}
	out, err := t(in)
	if err != nil {
		return err
	}
	_, err = dst.Write(out)
	return err
}
