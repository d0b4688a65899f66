// Package downstream_test uses protogen as another module does, through the go command.
// Modules come from the local cache and git may only read files, so nothing here uses the network.
package downstream_test

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/test/testenv"
)

const module = "github.com/protogen/protogen"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a command line in dir and returns its output.
func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func fileURL(path string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/") }

// offline makes the module cache the only source of modules.
func offline(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds programs")
	}
	cache := strings.TrimSpace(run(t, ".", "go", "env", "GOMODCACHE"))
	t.Setenv("GOPROXY", fileURL(filepath.Join(cache, "cache", "download")))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOWORK", "off")
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
}

// files returns the content of each regular file below dir, outside folders that hold no source.
func files(t *testing.T, dir string) map[string]string {
	t.Helper()
	untracked := []string{".git", ".tools", "node_modules", "protocols", "apis", "oas"} // installed, or generated from other people's documents
	found := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.Contains(untracked, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && entry.Name() != ".git":
			found[path] = string(testenv.Read(t, filepath.Join(dir, path)))
		}
		return err
	}))
	return found
}

func write(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for path, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o666))
	}
	return dir
}

// newApp returns a module that has the chat example's source, with command in its go:generate line.
func newApp(t *testing.T, command string) (dir string) {
	t.Helper()
	example := files(t, testenv.Root(t, "examples", "chat"))
	dir = write(t, map[string]string{
		"chat.yaml":   example["chat.yaml"],
		"go.generate": example["go.generate"],
		"main.go":     strings.NewReplacer(module+"/examples/chat", "example.com/app", "go run "+module+"/cmd/protogen", command).Replace(example["main.go"]),
	})
	run(t, dir, "go", "mod", "init", "example.com/app")
	return dir
}

// useApp generates, checks and runs the app.
func useApp(t *testing.T, dir string, protogen ...string) {
	t.Helper()
	run(t, dir, "go", "generate", "./...")
	run(t, dir, append(protogen, "check")...)
	if out := run(t, dir, "go", "run", "."); !strings.Contains(out, `received  ada said "hello" to grace`) {
		t.Errorf("the app printed:\n%s", out)
	}
	if !maps.Equal(files(t, filepath.Join(dir, "chat")), files(t, testenv.Root(t, "examples", "chat", "chat"))) {
		t.Error("the output differs from that in examples/chat")
	}
}

func TestToolThroughReplace(t *testing.T) {
	offline(t)
	app := newApp(t, "go tool protogen")
	run(t, app, "go", "mod", "edit", "-replace", module+"="+testenv.Root(t))
	run(t, app, "go", "get", "-tool", module+"/cmd/protogen")
	useApp(t, app, "go", "tool", "protogen")
}

func TestToolThroughLocalGit(t *testing.T) {
	offline(t)
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	clone := write(t, files(t, testenv.Root(t)))
	for name, value := range map[string]string{
		"GOPRIVATE":          module,
		"GIT_CONFIG_COUNT":   "1",
		"GIT_CONFIG_KEY_0":   "url." + fileURL(clone) + ".insteadOf",
		"GIT_CONFIG_VALUE_0": "https://" + module,
		// These keep the user's module cache and git settings out of it.
		"GOMODCACHE":        t.TempDir(),
		"GOFLAGS":           "-modcacherw",
		"GIT_CONFIG_GLOBAL": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	run(t, clone, "git", "init")
	run(t, clone, "git", "add", ".")
	run(t, clone, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Test")
	app := newApp(t, "go tool protogen")
	run(t, app, "go", "get", "-tool", module+"/cmd/protogen")
	useApp(t, app, "go", "tool", "protogen")
}

func TestInstalledBinary(t *testing.T) {
	offline(t)
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	run(t, testenv.Root(t), "go", "install", "./cmd/...")
	if out := run(t, bin, "pictl", "version"); !strings.HasPrefix(out, "pictl ") {
		t.Errorf("pictl version printed %q", out)
	}
	app := newApp(t, "protogen")
	run(t, app, "go", "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+testenv.Root(t))
	run(t, app, "protogen")
	run(t, app, "go", "mod", "tidy", "-e")
	useApp(t, app, "protogen")
}

func TestGoGenerateRestoresDeletedCode(t *testing.T) {
	offline(t)
	want := files(t, testenv.Root(t))
	sources := maps.Clone(want)
	maps.DeleteFunc(sources, func(path, content string) bool {
		return !strings.Contains(path, "testdata/") && gen.IsGenerated([]byte(content)) || path == "examples/gofirst/jobs.schema.json"
	})
	if len(want)-len(sources) < 2 {
		t.Fatal("found no generated code to delete")
	}
	dir := write(t, sources)
	run(t, dir, "go", "generate", "./...")
	got := files(t, dir)
	for path, content := range want {
		if got[path] != content {
			t.Errorf("%s is not restored as it is in the repository", path)
		}
	}
	if len(got) > len(want) {
		t.Errorf("go generate made %d files that the repository lacks", len(got)-len(want))
	}
}

func TestWhatIsLinked(t *testing.T) {
	offline(t)
	for pkg, banned := range map[string][]string{
		"./generated/piv8": {"dave/jennifer", "go-playground/validator", "invopop/jsonschema", module + "/gen\n"},
		"./cmd/protogen":   {module + "/generated/", module + "/pi\n", module + "/pi/"},
	} {
		deps := run(t, testenv.Root(t), "go", "list", "-deps", pkg)
		for _, name := range banned {
			if strings.Contains(deps, name) {
				t.Errorf("%s depends on %s", pkg, name)
			}
		}
	}
}
