package main

import (
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/runtime/wire"
)

func init() {
	program.Add(cli.Command{
		Name:    "decode",
		Usage:   "-from client|server [flags] [FILE]",
		Summary: "print a stream of frames as JSON lines",
		Help: `Decode reads frames from FILE or standard input, checks each message against the protocol, and
prints it as one line of JSON with its keys in wire order. At a bad frame it stops, names the
frame, its offset and the cause, and exits with status 1.`,
		Example: "pictl decode -from server recording.bin\npictl decode -from client -protocol 1 -diag < recording.bin",
		Setup: func(flags *flag.FlagSet) cli.Run {
			diag := flags.Bool("diag", false, "print CBOR diagnostic notation instead of JSON")
			return streamFlags(flags, func(d dialect, in io.Reader, out io.Writer) error { return decodeStream(d, in, out, *diag) })
		},
	})
}

func decodeStream(d dialect, in io.Reader, out io.Writer, diag bool) error {
	const headerBytes = 4
	limit := wire.MaxBytes(d.maxFrame)
	frames := wire.NewFrameReader(in, limit)
	var line []byte
	for frame, offset := int64(1), int64(0); ; frame++ {
		payload, err := frames.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = d.check(payload, limit)
		}
		var message wire.Value // unlike the typed message, it keeps the order of the keys
		if err == nil {
			message, err = wire.ParseCBOR(payload, limit)
		}
		if fault, ok := errors.AsType[*wire.Error](err); ok {
			if fault.Offset > 0 {
				err = fmt.Errorf("%w (at offset %d)", err, offset+headerBytes+fault.Offset)
			}
			return cli.Findings(fmt.Errorf("frame %d at offset %d: %w", frame, offset, err))
		}
		if err != nil {
			return err
		}
		if diag {
			line = append(line[:0], message.Diagnostic()...)
		} else {
			line = message.AppendJSON(line[:0])
		}
		line = append(line, '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
		offset += headerBytes + int64(len(payload))
	}
}
