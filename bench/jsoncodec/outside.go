package jsoncodec

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/protogen/protogen/bench/codec"
)

// An outsider is a workload whose schema or message is other people's, and so not in the repository.
type outsider struct {
	name, pkg       string
	schema, message string // below the shared folder
	// definition is the message's, and its type in package plain. Where it is empty
	// the message is the schema's root, from which plain structs are written.
	definition string
}

var outsiders = []outsider{
	{"MCP call", "mcp", "outside/protocols/mcp.schema.json", "workloads/mcp-call.json", "CallToolRequest"},
	{"ACP chunk", "acp", "outside/protocols/acp.schema.json", "workloads/acp-chunk.json", "SessionNotification"},
	document("floats", "canada_geometry"),
	document("integers, maps", "citm_catalog"),
	document("non-ASCII text", "string_unicode"),
	document("deep records", "synthea_fhir"),
}

func document(name, file string) outsider {
	pkg := strings.ReplaceAll(file, "_", "")
	return outsider{name, pkg, "outside/json/" + file + ".schema.json", "outside/json/" + file + ".json.gz", ""}
}

// HasOutsiders is true in the build that [Overlay] describes.
var HasOutsiders bool

const importPath = "github.com/protogen/protogen/bench/jsoncodec"

// Overlay generates code in dir for the workloads of the shared folder whose names match, and returns
// a file for the go command's -overlay flag, with which [Workloads] has them too.
func Overlay(dir, shared string, names *regexp.Regexp) (string, error) {
	root, err := codec.Root()
	if err != nil {
		return "", err
	}
	if shared, err = filepath.Abs(shared); err != nil {
		return "", err
	}
	var imports, list, engines strings.Builder
	for _, o := range outsiders {
		if !names.MatchString(o.name) {
			continue
		}
		plainType, name, err := o.generate(root, shared, filepath.Join(dir, o.pkg))
		if err != nil {
			return "", fmt.Errorf("%s: %w", o.name, err)
		}
		fmt.Fprintf(&imports, "import %q\nimport %q\n", importPath+"/"+o.pkg, importPath+"/"+o.pkg+"engine")
		fmt.Fprintf(&list, "newWorkload[%s](%q, %q, %s.%sCodec),\n", plainType, o.name, filepath.Join(shared, o.message), o.pkg, name)
		fmt.Fprintf(&engines, "AddEngine(%q, %sengine.%sCodec)\n", o.name, o.pkg, name)
	}
	if err := generate(root, "-schema", "schema/pi/v1.yaml", "-profile", "pi", "-inline", "none", "-out", filepath.Join(dir, "piengine")); err != nil {
		return "", err
	}
	fmt.Fprintf(&imports, "import %q\n", importPath+"/piengine")
	for _, w := range Workloads {
		fmt.Fprintf(&engines, "AddEngine(%q, piengine.ServerMessageCodec)\n", w.Name)
	}
	source := fmt.Appendf(nil, "package jsoncodec\n%simport %q\nvar _ plain.PiEvent\nfunc init() {\nHasOutsiders = true\nWorkloads = append(Workloads,\n%s)\n%s}\n",
		&imports, importPath+"/plain", &list, &engines)
	if err := os.WriteFile(filepath.Join(dir, "outsiders.go"), source, 0o644); err != nil {
		return "", err
	}
	return writeOverlay(dir, filepath.Join(root, "bench", "jsoncodec"))
}

// generate runs protogen's generate command in the repository.
func generate(root string, flags ...string) error {
	command := exec.Command("go", append([]string{"run", "./cmd/protogen", "generate"}, flags...)...)
	command.Dir = root
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

// generate writes o's package with and without inlined code, and names the rivals' type and protogen's.
func (o outsider) generate(root, shared, dir string) (plainType, name string, err error) {
	schema := filepath.Join(shared, o.schema)
	name, choice := o.definition, "-select"
	if name == "" {
		name, choice = "Document", "-name"
	}
	for _, flags := range [][]string{{"-out", dir}, {"-out", dir + "engine", "-inline", "none"}} {
		if err := generate(root, append(flags, "-schema", schema, choice, name, "-codecs", name)...); err != nil {
			return "", "", err
		}
	}
	if o.definition != "" {
		return "plain." + name, name, nil
	}
	source, err := plainSource(o.pkg, schema)
	if err != nil {
		return "", "", err
	}
	return o.pkg + ".Plain", name, os.WriteFile(filepath.Join(dir, "plain.go"), source, 0o644)
}

// writeOverlay makes the Go files in and just below dir seem to be in target.
func writeOverlay(dir, target string) (string, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*", "*.go"))
	if err != nil {
		return "", err
	}
	replace := map[string]string{}
	for _, file := range append(files, filepath.Join(dir, "outsiders.go")) {
		replace[filepath.Join(target, strings.TrimPrefix(file, dir))] = file
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, text, 0o644)
}
