//go:build interop

package peers_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
)

func outputIn(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
	return string(out)
}

func TestTheExportedClientInChromium(t *testing.T) {
	dir, tools := t.TempDir(), testenv.Root(t, "interop/node_modules/.bin")
	if err := os.CopyFS(filepath.Join(dir, "web"), os.DirFS(testenv.Root(t, "examples/builder/web"))); err != nil {
		t.Fatal(err)
	}
	outputIn(t, dir, filepath.Join(tools, "tsc"), "--strict", "--noEmit", "web/page.ts")
	outputIn(t, dir, filepath.Join(tools, "esbuild"), "web/page.ts", "--bundle", "--outfile=web/page.js", "--log-level=error")
	outputIn(t, testenv.Root(t), "go", "build", "-o", filepath.Join(dir, "builder"), "./examples/builder")
	server := exec.CommandContext(t.Context(), "./builder", "-listen", "127.0.0.1:0")
	server.Dir = dir
	out := must(server.StdoutPipe())
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	url := strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))

	const want = `100% main.c
app has 3 lines
lib.c is missing
slow notifications: 33 66 100 done
a bad target: -32602 {"pointer":"/target"}
an abort: AbortError, and the editor's own call is aborted
a handler that throws: -32603 internal error, reported: hunter2
a large integer out: RangeError
a large integer in: RangeError
a closed socket: RPCClosedError RPCClosedError
`
	if got := outputIn(t, ".", "node", "builder.mjs", must(exec.LookPath("chromium")), url); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestExportedTablesPassTheCompiler(t *testing.T) {
	dir, files := t.TempDir(), []string{"--strict", "--noEmit", "--noUnusedLocals", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess"}
	const awkward = `x-rpc:
  sides: [a, b]
  methods:
    then: {from: both, params: {$ref: "#/$defs/Promise"}, positional: [x], result: null, errors: {Error: {code: -1}, Range: {code: 2, data: {$ref: "#/$defs/RPCError"}}}}
    "1 */": {from: a, description: "*/ ends a comment"}
    constructor: {from: a, result: {$ref: "#/$defs/Error"}}
$defs: {Promise: {type: object, properties: {x: {}}}, Error: {type: string}, RPCError: {type: "null"}, AHandler: {}, Map: {}}`
	if err := os.WriteFile(filepath.Join(dir, "awkward.yaml"), []byte(awkward), 0o600); err != nil {
		t.Fatal(err)
	}
	exports := [][]string{{filepath.Join(dir, "awkward.yaml")}, {testenv.Root(t, "schema/pi/rpc.yaml")}}
	if shared := os.Getenv("PROTOGEN_SHARED"); shared != "" {
		exports = append(exports, []string{"-rpc", "mcp", filepath.Join(shared, "outside/protocols/mcp.schema.json")}, []string{"-rpc", "acp", filepath.Join(shared, "outside/protocols/acp.schema.json")})
	}
	for i, args := range exports {
		files = append(files, filepath.Join(dir, strconv.Itoa(i)+".ts"))
		outputIn(t, testenv.Root(t), "go", append([]string{"run", "./cmd/protogen", "export", "-out", files[len(files)-1]}, args...)...)
	}
	outputIn(t, dir, testenv.Root(t, "interop/node_modules/.bin/tsc"), files...)
}
