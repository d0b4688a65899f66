package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"io"
	"strconv"

	"github.com/protogen/protogen/generated/piv1"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/runtime/wire"
)

// A dialect is one direction of one version of the protocol.
type dialect struct {
	check    func(payload []byte, options ...wire.Option) error
	maxFrame int64
}

func dialectCheck[T any](codec *wire.Codec[T]) func([]byte, ...wire.Option) error {
	return func(payload []byte, options ...wire.Option) error {
		_, err := codec.DecodeCBOR(payload, options...)
		return err
	}
}

var dialectChecks = map[[2]string]func([]byte, ...wire.Option) error{
	{"8", "client"}: dialectCheck(piv8.ClientMessageCodec),
	{"8", "server"}: dialectCheck(piv8.ServerMessageCodec),
	{"1", "client"}: dialectCheck(piv1.ClientMessageCodec),
	{"1", "server"}: dialectCheck(piv1.ServerMessageCodec),
}

// streamFlags declares the flags that decode and encode share, and returns a command that
// runs convert from the file named, or standard input, to standard output.
func streamFlags(flags *flag.FlagSet, convert func(d dialect, in io.Reader, out io.Writer) error) cli.Run {
	from := cli.Choice(flags, "from", "", "the `SIDE` that sends the messages, client or server (required)", "client", "server")
	protocol := cli.Choice(flags, "protocol", "8", "the protocol's `VERSION`, 8 or 1", "8", "1")
	maxFrame := int64(wire.DefaultMaxBytes)
	flags.Func("max-frame", "the most `BYTES` in one frame (default "+strconv.FormatInt(maxFrame, 10)+")", func(text string) error {
		n, err := strconv.ParseUint(text, 10, 32)
		if maxFrame = int64(n); err != nil {
			return errors.New("it must be a number from 0 to 4294967295")
		}
		return nil
	})
	return func(ctx context.Context, env cli.Env, args []string) error {
		if *from == "" {
			return cli.Usagef("-from client or -from server is required")
		}
		file := ""
		if len(args) > 0 {
			file, args = args[0], args[1:]
		}
		if err := cli.NoArgs(args); err != nil {
			return err
		}
		in, err := env.Open(ctx, file)
		if err != nil {
			return err
		}
		defer in.Close()
		out := bufio.NewWriter(env.Stdout)
		err = convert(dialect{dialectChecks[[2]string{*protocol, *from}], maxFrame}, flushingReader{in, out}, out)
		if failure := out.Flush(); failure != nil {
			return failure
		}
		return err
	}
}

// A flushingReader sends what has been written before it waits for more input, so that a live stream shows at once.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(p)
}
