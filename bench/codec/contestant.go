package codec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/protogen/protogen/runtime/wire"
)

// A Name tells a contestant.
type Name string

// The contestants.
const (
	Protogen     Name = "protogen"
	Reversed     Name = "keys reversed"
	Msgp         Name = "msgp"
	VTProtobuf   Name = "vtprotobuf"
	Careful      Name = "careful"
	TypeScript   Name = "TypeScript"
	ProtogenJSON Name = "protogen JSON"
	EncodingJSON Name = "encoding/json"
)

// A Run does one job n times, and returns how long that took.
type Run func(n int) (time.Duration, error)

// A Contestant is a codec that is ready for one workload.
type Contestant struct {
	Name Name
	// Decode makes new values that own their memory.
	Decode Run
	// Encode writes into a reused buffer. It is nil where only decoding is compared.
	Encode Run

	// carried returns the messages as they are after the timed functions.
	carried func() ([]wire.Value, error)
}

type setup interface {
	prepare(messages []wire.Value, stream bool) (Contestant, error)
}

// A format is a contestant whose messages have the Go type T.
type format[T any] struct {
	name   Name
	decode func(payload []byte) (T, error)
	encode func(dst []byte, v T) ([]byte, error) // may be nil
	// read decodes a stream. Where it is nil, readFrames does that.
	read func(r io.Reader, use func(T)) error

	// These are not timed.
	payload func(wire.Value) ([]byte, error)
	value   func(T) (wire.Value, error)
}

func (f format[T]) prepare(messages []wire.Value, stream bool) (Contestant, error) {
	payloads, err := each(messages, f.payload)
	if err != nil {
		return Contestant{}, fmt.Errorf("%s: %w", f.name, err)
	}
	values, err := each(payloads, f.decode)
	if err != nil {
		return Contestant{}, fmt.Errorf("%s: %w", f.name, err)
	}
	if f.read == nil {
		f.read = f.readFrames
	}
	var frames []byte
	for _, payload := range payloads {
		frames = append(binary.BigEndian.AppendUint32(frames, uint32(len(payload))), payload...)
	}
	c := Contestant{Name: f.name, carried: func() ([]wire.Value, error) { return f.roundTrip(values, frames) }}
	if stream {
		c.Decode, c.Encode = f.streamRuns(values, frames)
	} else {
		c.Decode, c.Encode = f.messageRuns(values[0], payloads[0])
	}
	if f.encode == nil {
		c.Encode = nil
	}
	return c, nil
}

func (f format[T]) messageRuns(v T, payload []byte) (decode, encode Run) {
	buffer := make([]byte, 0, 2*len(payload))
	decode = timed(func(n int) (err error) {
		var got T
		for ; n > 0 && err == nil; n-- {
			got, err = f.decode(payload)
		}
		runtime.KeepAlive(got)
		return err
	})
	return decode, timed(func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			_, err = f.encode(buffer, v)
		}
		return err
	})
}

func (f format[T]) streamRuns(values []T, frames []byte) (decode, encode Run) {
	buffer := make([]byte, 0, 2*len(frames))
	decode = timed(func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			err = f.read(bytes.NewReader(frames), func(T) {})
		}
		return err
	})
	return decode, timed(func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			_, err = f.appendFrames(buffer, values)
		}
		return err
	})
}

func timed(loop func(n int) error) Run {
	return func(n int) (time.Duration, error) {
		began := time.Now()
		err := loop(n)
		return time.Since(began), err
	}
}

func (f format[T]) appendFrames(dst []byte, values []T) (_ []byte, err error) {
	for _, v := range values {
		at := len(dst)
		if dst, err = f.encode(append(dst, 0, 0, 0, 0), v); err != nil {
			return nil, err
		}
		binary.BigEndian.PutUint32(dst[at:], uint32(len(dst)-at-4))
	}
	return dst, nil
}

// readFrames gives a rival Pi's framing: a buffered reader and one reused payload.
func (f format[T]) readFrames(r io.Reader, use func(T)) error {
	source, payload := bufio.NewReader(r), make([]byte, 4)
	for {
		if _, err := io.ReadFull(source, payload[:4]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		size := int(binary.BigEndian.Uint32(payload[:4]))
		payload = slices.Grow(payload[:0], size)[:size]
		if _, err := io.ReadFull(source, payload); err != nil {
			return err
		}
		v, err := f.decode(payload)
		if err != nil {
			return err
		}
		use(v)
	}
}

func (f format[T]) roundTrip(values []T, frames []byte) (_ []wire.Value, err error) {
	if f.encode != nil {
		if frames, err = f.appendFrames(nil, values); err != nil {
			return nil, err
		}
	}
	var again []T
	if err := f.read(bytes.NewReader(frames), func(v T) { again = append(again, v) }); err != nil {
		return nil, err
	}
	return each(again, f.value)
}
