//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const module = "github.com/protogen/protogen"

// A target is one generated package, in a module of its own, and what it has cost.
type target struct {
	name           string
	source         string // the folder of protogen's module
	schema, codecs string
	large          bool

	dir                         string
	cpu                         time.Duration
	memory, enumSize, codecSize int64
}

func run(dir, name string, args ...string) (*os.ProcessState, []byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, nil, fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, &stderr)
	}
	return cmd.ProcessState, out, nil
}

// extract writes the files of a commit to dir.
func extract(checkout, commit, dir string) error {
	_, archive, err := run(checkout, "git", "archive", "--format=zip", "--end-of-options", commit)
	if err != nil {
		return err
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

// writeCopies writes a schema with each definition of the one at from five times: once as it is, and then with a prefix.
func writeCopies(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	all := map[string]json.RawMessage{}
	for _, prefix := range []string{"", "Second", "Third", "Fourth", "Fifth"} {
		var schema struct {
			Defs map[string]json.RawMessage `json:"$defs"`
		}
		if err := json.Unmarshal(bytes.ReplaceAll(text, []byte(`"#/$defs/`), []byte(`"#/$defs/`+prefix)), &schema); err != nil {
			return fmt.Errorf("%s: %w", from, err)
		}
		for name, definition := range schema.Defs {
			all[prefix+name] = definition
		}
	}
	if text, err = json.Marshal(map[string]map[string]json.RawMessage{"$defs": all}); err != nil {
		return err
	}
	return os.WriteFile(to, text, 0o600)
}

// generate makes the module in dir, and compiles what its package imports.
func (t *target) generate(dir string) error {
	t.dir, t.cpu, t.memory = dir, math.MaxInt64, math.MaxInt64
	schema, err := filepath.Abs(t.schema)
	if err != nil {
		return err
	}
	mod, modErr := os.ReadFile(filepath.Join(t.source, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(t.source, "go.sum"))
	mod = fmt.Appendf(bytes.Replace(mod, []byte(module), []byte("example.com/app"), 1), "\nrequire %s v0.0.0\nreplace %[1]s => %q\n", module, t.source)
	if err := errors.Join(modErr, sumErr, t.write("go.mod", string(mod)), t.write("go.sum", string(sum))); err != nil {
		return err
	}
	args := []string{"run", "-trimpath", module + "/cmd/protogen", "generate", "-schema", schema, "-out", "p"}
	if t.codecs != "" {
		args = append(args, "-codecs", t.codecs)
	}
	if _, _, err := run(dir, "go", args...); err != nil {
		return err
	}
	_, imports, err := run(dir, "go", "list", "-f", `{{join .Imports " "}}`, "./p")
	if err == nil {
		_, _, err = run(dir, "go", append([]string{"build", "-trimpath"}, strings.Fields(string(imports))...)...)
	}
	return err
}

func (t *target) write(name, text string) error {
	path := filepath.Join(t.dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600))
}

// compile builds the package afresh. The figures are those of the go command with the compiler.
func (t *target) compile() error {
	if err := t.write("p/uncached.go", fmt.Sprintf("package p // %d\n", time.Now().UnixNano())); err != nil {
		return err
	}
	state, _, err := run(t.dir, "go", "build", "-trimpath", "./p")
	if err != nil {
		return err
	}
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return errors.New("this system does not report a process's memory")
	}
	memory := int64(usage.Maxrss) //nolint:unconvert // it is an int32 on some systems
	if runtime.GOOS != "darwin" {
		memory *= 1024
	}
	t.cpu, t.memory = min(t.cpu, state.UserTime()+state.SystemTime()), min(t.memory, memory)
	return nil
}

func (t *target) link(s settings) error {
	var enumErr, codecErr error
	t.enumSize, enumErr = t.programSize("println(p." + s.constant + ")")
	t.codecSize, codecErr = t.programSize("_, err := p." + s.codecs[strings.LastIndexByte(s.codecs, ',')+1:] + "Codec.DecodeJSON(nil); println(err)")
	return errors.Join(enumErr, codecErr)
}

// programSize links a program with the given body, without symbols or debugging information.
func (t *target) programSize(body string) (int64, error) {
	if err := t.write("main.go", "package main\n\nimport \"example.com/app/p\"\n\nfunc main() { "+body+" }\n"); err != nil {
		return 0, err
	}
	if _, _, err := run(t.dir, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", "program", "."); err != nil {
		return 0, err
	}
	info, err := os.Stat(filepath.Join(t.dir, "program"))
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
