package main

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/cli/clitest"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

const (
	decodedHello = `{"type":"hello","version":8}` + "\n"
	encodedHello = "\x00\x00\x00\x15\xa2\x64type\x65hello\x67version\x08"
)

func TestStreamsSurviveDecodeAndEncode(t *testing.T) {
	for file, flags := range map[string]string{
		"recordings/a-client.bin":          "-from client",
		"recordings/a-server.bin":          "-from server",
		"workloads/v8-server-text.bin":     "-from server",
		"workloads/v1-server-snapshot.bin": "-from server -protocol 1",
	} {
		path := testenv.Root(t, "testdata", file)
		lines := clitest.Run(t, program, "", append(strings.Fields("decode "+flags), path)...).Want(t, 0).Stdout
		if clitest.Run(t, program, lines, strings.Fields("encode "+flags)...).Want(t, 0).Stdout != string(testenv.Read(t, path)) {
			t.Errorf("%s changed", file)
		}
	}
}

func TestDecodeAgreesWithTheVectors(t *testing.T) {
	for _, protocol := range []string{"8", "1"} {
		for line := range strings.Lines(string(testenv.Read(t, testenv.Root(t, "testdata", "vectors", "v"+protocol+".jsonl")))) {
			var vector struct {
				Name, From, Hex string
				OK              bool
				Message         wire.Value
			}
			if err := json.Unmarshal([]byte(line), &vector); err != nil {
				t.Fatal(err)
			}
			stream, _ := hex.DecodeString(vector.Hex)
			got := clitest.Run(t, program, string(stream), "decode", "-from", vector.From, "-protocol", protocol)
			message, _ := wire.ParseJSON([]byte(got.Stdout))
			if vector.OK && (got.Status != 0 || !message.Equal(vector.Message)) || !vector.OK && got.Status != 1 {
				t.Errorf("protocol %s, %s: got %.200v", protocol, vector.Name, got)
			}
		}
	}
}

func TestDecodeAndEncode(t *testing.T) {
	const reversed = "\x00\x00\x00\x15\xa2\x67version\x08\x64type\x65hello"
	for _, c := range []struct {
		command, stdin string
		status         int
		stdout, stderr string
	}{
		{"decode", "", 0, "", ""},
		{"decode", reversed, 0, `{"version":8,"type":"hello"}` + "\n", ""},
		{"decode -diag", encodedHello, 0, `{"type": "hello", "version": 8}` + "\n", ""},
		{"decode", encodedHello + encodedHello[:9], 1, decodedHello, "frame 2 at offset 25: truncated frame"},
		{"decode", encodedHello + encodedHello[:24] + "\xf6", 1, decodedHello, "frame 2 at offset 25: /version: "},
		{"decode", encodedHello + encodedHello[:24] + "\xf6", 1, decodedHello, "(at offset 49)"},
		{"decode -max-frame 20", encodedHello, 1, "", "exceeds the limit of 20"},
		{"decode no-such-file", "", 2, "", "no-such-file"},
		{"decode .", "", 2, "", "pictl decode: "},
		{"decode a b", "", 2, "", `unexpected argument "b"`},
		{"decode -protocol 7", "", 2, "", "8 or 1"},
		{"encode", "", 0, "", ""},
		{"encode", "\ufeff", 0, "", ""},
		{"encode", `{"version":8.0,"type":"hello"}`, 0, reversed, ""},
		{"encode", "\ufeff{\r\n\t\"type\": \"hello\",\r\n\t\"version\": 8\r\n}\r\n\r\n" + decodedHello, 0, encodedHello + encodedHello, ""},
		{"encode", decodedHello + "\n{\n\"type\":\"hello\",\"version\":-1}\n\n", 1, encodedHello, "line 3: /version: "},
		{"encode", decodedHello + "\n{\"type\":\n" + decodedHello + decodedHello, 1, encodedHello, "line 3: cannot read the message as UTF-8 JSON"},
		{"encode", decodedHello + `{"type":`, 1, encodedHello, "line 2: cannot read"},
		{"encode", strings.Repeat(decodedHello, 999) + "]", 1, strings.Repeat(encodedHello, 999), "line 1000: "},
		{"encode", `{"type":"hello","version":8,"version":8}`, 1, "", "duplicate"},
		{"encode", `{"type":"hello","version":9007199254740992}`, 1, "", "line 1: "},
		{"encode -max-frame 20", decodedHello, 1, "", "line 1: "},
		{"encode -max-frame 0", `"` + strings.Repeat("a", 2<<20), 1, "", "line 1: cannot read the message as UTF-8 JSON: it is longer than"},
	} {
		got := clitest.Run(t, program, c.stdin, append(strings.Fields(c.command), "-from", "client")...)
		if got.Status != c.status || got.Stdout != c.stdout || !strings.Contains(got.Stderr, c.stderr) {
			t.Errorf("%s on %.80q: got status %d, %.80q and %q", c.command, c.stdin, got.Status, got.Stdout, got.Stderr)
		}
	}
	clitest.Run(t, program, "", "decode").Want(t, 2, "-from client or -from server is required")
}

func TestLiveStreamsShowAtOnce(t *testing.T) {
	for command, c := range map[string][2]string{"decode": {encodedHello, decodedHello}, "encode": {decodedHello, encodedHello}} {
		stdin, feed := io.Pipe()
		shown, stdout := io.Pipe()
		status := make(chan int)
		go func() {
			status <- program.Run(t.Context(), cli.Env{Stdin: stdin, Stdout: stdout, Stderr: io.Discard}, []string{command, "-from", "client"})
		}()
		_, _ = io.WriteString(feed, c[0])
		got, err := bufio.NewReader(shown).Peek(len(c[1])) // with the input still open
		feed.Close()
		if <-status != 0 || err != nil || string(got) != c[1] {
			t.Errorf("%s showed %q, %v", command, got, err)
		}
	}
}
