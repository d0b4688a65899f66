//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const protogen = "github.com/protogen/protogen"

// A cost is what a command has taken, with its children.
type cost struct {
	cpu    time.Duration
	memory int64
	lines  int
	note   string
}

func run(dir, name string, args ...string) (cost, string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return cost{}, "", fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, &stderr)
	}
	c := cost{cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		c.memory = int64(usage.Maxrss) //nolint:unconvert // it is an int32 on some systems
	}
	if runtime.GOOS != "darwin" {
		c.memory *= 1024
	}
	return c, string(out), nil
}

// least runs a job once for each round, and returns its least figures.
func (b *bench) least(job func() (cost, string, error)) (cost, error) {
	best := cost{cpu: math.MaxInt64, memory: math.MaxInt64}
	for range b.rounds {
		c, _, err := job()
		if err != nil {
			return c, err
		}
		best.cpu, best.memory = min(best.cpu, c.cpu), min(best.memory, c.memory)
	}
	return best, nil
}

// extractRelease returns a folder with the files of the release.
func (b *bench) extractRelease() (string, error) {
	dir := filepath.Join(b.dir, "release")
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	_, archive, err := run(b.checkout, "git", "archive", "--format=zip", "--end-of-options", b.release)
	if err != nil {
		return "", err
	}
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	if err != nil {
		return "", err
	}
	return dir, os.CopyFS(dir, files)
}

// A module is the folder of a user's module, whose generated package is p.
type module string

func (m module) write(name, text string) error {
	return os.WriteFile(filepath.Join(string(m), name), []byte(text), 0o600)
}

// generate makes a module that uses the protogen in source, and returns what generating has cost.
func (b *bench) generate(source, document string, flags ...string) (module, cost, error) {
	dir, dirErr := os.MkdirTemp(b.dir, "app")
	mod, modErr := os.ReadFile(filepath.Join(source, "go.mod"))
	sum, sumErr := os.ReadFile(filepath.Join(source, "go.sum"))
	mod = fmt.Appendf(bytes.Replace(mod, []byte(protogen), []byte("example.com/app"), 1), "\nrequire %s v0.0.0\nreplace %[1]s => %q\n", protogen, source)
	m := module(dir)
	if err := errors.Join(dirErr, modErr, sumErr, m.write("go.mod", string(mod)), m.write("go.sum", string(sum))); err != nil {
		return m, cost{}, err
	}
	if _, _, err := run(dir, "go", "build", "-trimpath", protogen+"/cmd/protogen"); err != nil {
		return m, cost{}, err
	}
	c, err := b.least(func() (cost, string, error) {
		return run(dir, filepath.Join(dir, "protogen"), append([]string{"generate", "-schema", document, "-out", "p"}, flags...)...)
	})
	return m, c, err
}

// compile generates a package, and returns what compiling it costs.
func (b *bench) compile(source, document string, flags ...string) (module, cost, error) {
	m, _, err := b.generate(source, document, flags...)
	if err != nil {
		return m, cost{}, err
	}
	c, err := b.build(m, "example.com/app/p", "example.com/app/p")
	files, globErr := filepath.Glob(filepath.Join(string(m), "p", "*.go"))
	for _, file := range files {
		text, readErr := os.ReadFile(file)
		c.lines, err = c.lines+linesOfCode(string(text)), errors.Join(err, readErr)
	}
	return m, c, errors.Join(err, globErr)
}

// linesOfCode counts the lines that are neither blank nor comments.
func linesOfCode(source string) (n int) {
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			n++
		}
	}
	return n
}

// compileSDK returns what it costs to compile the packages of a module that its main package and that of its responses need.
func (b *bench) compileSDK(version string) (cost, error) {
	if c, ok := b.costs[version]; ok {
		return c, nil
	}
	dir, err := os.MkdirTemp(b.dir, "sdk")
	if err != nil {
		return cost{}, err
	}
	path, _, _ := strings.Cut(version, "@")
	if err := module(dir).write("go.mod", "module example.com/app\n"); err != nil {
		return cost{}, err
	}
	if _, _, err := run(dir, "go", "get", version); err != nil {
		return cost{}, err
	}
	b.costs[version], err = b.build(module(dir), path, path+"/...")
	return b.costs[version], err
}

// build compiles afresh those of a package and its imports that match the pattern. The others are in the cache by then.
func (b *bench) build(m module, pkg, pattern string) (cost, error) {
	_, all, err := run(string(m), "go", "list", "-deps", pkg)
	if err != nil {
		return cost{}, err
	}
	others := slices.DeleteFunc(strings.Fields(all), func(path string) bool { return strings.HasPrefix(path, pkg) || strings.Contains(path, "internal") })
	if _, _, err := run(string(m), "go", append([]string{"build", "-trimpath"}, others...)...); err != nil {
		return cost{}, err
	}
	return b.least(func() (cost, string, error) { // a flag that changes nothing defeats the cache
		return run(string(m), "go", "build", "-trimpath", fmt.Sprintf("-gcflags=%s=-D=/%d", pattern, time.Now().UnixNano()), pkg)
	})
}

// linked builds a program with the given body. It returns the size of the package's symbols, and whether it has code that runs at start-up.
func (m module) linked(body string) (size int, runsAtStart bool, err error) {
	if err := m.write("main.go", "package main\n\nimport \"example.com/app/p\"\n\nfunc main() { "+body+" }\n"); err != nil {
		return 0, false, err
	}
	if _, _, err := run(string(m), "go", "build", "-trimpath", "-o", "program", "."); err != nil {
		return 0, false, err
	}
	_, symbols, err := run(string(m), "go", "tool", "nm", "-size", "program")
	for line := range strings.Lines(symbols) {
		if words := strings.Fields(line); len(words) > 3 && strings.Contains(line, "example.com/app/p.") {
			n, _ := strconv.Atoi(words[1])
			size, runsAtStart = size+n, runsAtStart || strings.HasSuffix(words[3], "/p.init")
		}
	}
	return size, runsAtStart, err
}
