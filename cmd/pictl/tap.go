package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/runtime/wire"
)

// tapLinger is how long one direction may go on after the other has ended.
const tapLinger = 5 * time.Second

func init() {
	program.Add(cli.Command{
		Name:    "tap",
		Usage:   "[flags] LISTEN TARGET",
		Summary: "relay connections and print their messages",
		Help: "Tap relays each connection to LISTEN on to TARGET, byte for byte, until Ctrl-C. It prints one\n" +
			"JSON line for each message, with the keys connection, from and message. A direction that\n" +
			"cannot be decoded gets one line with the key error, and is still relayed.\n\n" +
			"LISTEN and TARGET are addresses. " + addressHelp,
		Example: "# writes run-1-client.bin and run-1-server.bin for the first connection\n" +
			"pictl tap -record run /tmp/tap.sock /tmp/demo.sock",
		Setup: func(flags *flag.FlagSet) cli.Run {
			listening := newListenFlags(flags)
			record := flags.String("record", "", "save the bytes of connection N as `PREFIX`-N-client.bin and PREFIX-N-server.bin")
			return func(ctx context.Context, env cli.Env, args []string) error {
				if len(args) != 2 {
					return cli.Usagef("need the address to listen on and the target's")
				}
				t := &tap{target: args[1], prefix: *record, stdout: env.Stdout, log: slog.New(slog.NewTextHandler(env.Stderr, nil))}
				if err := t.check(args[0]); err != nil {
					return err
				}
				l, address, err := listening.listen(args[0], t.log)
				if err != nil {
					return err
				}
				t.log.Info("listening", "address", address)
				return t.run(ctx, l)
			}
		},
	})
}

type tap struct {
	target string
	prefix string // of recordings
	log    *slog.Logger
	fail   context.CancelCauseFunc

	mu     sync.Mutex
	stdout io.Writer
}

// A tapLine is one line of output.
type tapLine struct {
	Connection int         `json:"connection"`
	From       string      `json:"from"`
	Message    *wire.Value `json:"message,omitempty"`
	Error      string      `json:"error,omitempty"`
}

// check finds before listening what would fail at the first connection.
func (t *tap) check(listen string) error {
	if _, err := parseAddress(t.target); err != nil {
		return err
	}
	if filepath.Clean(listen) == filepath.Clean(t.target) {
		return cli.Usagef("the tap would relay to itself")
	}
	if t.prefix == "" {
		return nil
	}
	for _, from := range []string{"client", "server"} {
		file, err := t.create(1, from)
		if err == nil {
			err = errors.Join(file.Close(), os.Remove(file.Name()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// create makes a recording that only the user can read. It never replaces a file.
func (t *tap) create(connection int, from string) (*os.File, error) {
	file, err := os.OpenFile(fmt.Sprintf("%s-%d-%s.bin", t.prefix, connection, from), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	return file, nil
}

func (t *tap) run(interrupt context.Context, l net.Listener) error {
	ctx, fail := context.WithCancelCause(interrupt)
	t.fail = fail
	var running sync.WaitGroup
	running.Go(func() {
		<-ctx.Done()
		_ = l.Close()
	})
	for n := 1; ctx.Err() == nil; n++ {
		if client, err := l.Accept(); err != nil {
			fail(err)
		} else {
			running.Go(func() { t.relay(ctx, n, client) })
		}
	}
	running.Wait()
	select {
	case <-interrupt.Done():
		return nil
	default:
		return context.Cause(ctx)
	}
}

func (t *tap) relay(ctx context.Context, n int, client net.Conn) {
	defer client.Close()
	server, err := new(dialFlags).dial(ctx, t.target)
	if err != nil {
		t.log.Error("cannot reach the target", "connection", n, "error", err)
		return
	}
	defer server.Close()
	cut := func() { _, _ = client.Close(), server.Close() }
	defer context.AfterFunc(ctx, cut)()
	ended := make(chan struct{})
	go func() {
		tapDirection(t, tapLine{Connection: n, From: "client"}, piv8.ClientMessageCodec, client, server)
		ended <- struct{}{}
	}()
	go func() {
		tapDirection(t, tapLine{Connection: n, From: "server"}, piv8.ServerMessageCodec, server, client)
		ended <- struct{}{}
	}()
	<-ended
	defer time.AfterFunc(tapLinger, cut).Stop()
	<-ended
}

// tapDirection relays src to dst. Bytes are recorded and printed before they are passed on,
// so that no answer is printed ahead of its question.
func tapDirection[T any](t *tap, line tapLine, codec *wire.Codec[T], src, dst net.Conn) {
	recording := io.Discard
	if t.prefix != "" {
		file, err := t.create(line.Connection, line.From)
		if err != nil {
			t.fail(err)
			return
		}
		defer func() { t.must(file.Close()) }()
		recording = file
	}
	decoder, chunk := codec.NewDecoder(), make([]byte, 32<<10)
	var undecodable, err error
	for err == nil {
		var n int
		n, err = src.Read(chunk)
		_, unsaved := recording.Write(chunk[:n])
		t.must(unsaved)
		if undecodable == nil {
			var messages []T
			if messages, undecodable = decoder.Push(chunk[:n]); undecodable == nil && err != nil {
				undecodable = decoder.End()
			}
			for _, message := range messages {
				value, err := codec.EncodeValue(message)
				t.print(line, &value, err)
			}
			if undecodable != nil {
				t.print(line, nil, undecodable)
			}
		}
		if n > 0 {
			_, unsent := dst.Write(chunk[:n])
			err = errors.Join(err, unsent)
		}
	}
	if half, ok := dst.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	}
}

func (t *tap) print(line tapLine, message *wire.Value, err error) {
	if line.Message = message; err != nil {
		line.Message, line.Error = nil, err.Error()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.must(printJSON(t.stdout, line))
}

// must ends the tap where its own output is lost.
func (t *tap) must(err error) {
	if err != nil {
		t.fail(err)
	}
}
