package gen

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/planner"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
)

// A Config is one target: a schema and how to generate it.
type Config struct {
	// Schema is the path of a JSON or YAML file.
	Schema string
	// ReadFile reads Schema and the files it refers to. It is required.
	ReadFile func(path string) ([]byte, error)
	// ReadDir returns the names of a folder's files. With it, a reference is also looked up by $id
	// among the files beside the schema.
	ReadDir func(dir string) ([]string, error)
	// Package is the name of the Go package. It is required.
	Package string
	// Name names the document's root schema, in place of its title or the file's name.
	Name string
	// Profile is "pi", or "default" or empty.
	Profile string
	// Select names the definitions to generate, by key or #/pointer. Empty means all, and the root.
	Select []string
	// Rename overrides names. A key is a generated name (Type, Constant or Type.Field) or a #/pointer.
	Rename map[string]string
	// Strict makes errors of warnings.
	Strict bool
	// AssertFormats enforces the "format" keyword.
	AssertFormats bool
	// Refs maps a URL, or the prefix of one, to the file or folder that holds its documents.
	Refs map[string]string
	// Patches holds the paths of JSON Patch files, which are applied to Schema in order.
	Patches []string
	// RPC is the path of a method table, or the protocol by whose conventions one is derived: mcp, acp or dap.
	RPC string
	// HTTP is "client", "server" or "client,server", for those stubs of an OpenAPI or Swagger document. It implies TypedFormats.
	HTTP string
	// MCPTools adds functions that serve the requests of the method table, or the operations of HTTP, as MCP tools.
	MCPTools bool
	// Codecs names the types that get an exported codec, or is "all". Empty means all, or none beside HTTP.
	Codecs []string
	// Inline is "all", "none", or the names of the types that get inlined code, which is faster than
	// the engine and slower to compile. Where it is empty, a package of up to 150 types gets that for all.
	Inline []string
	// Verbose lists every warning. Otherwise the first of each kind stands for the others.
	Verbose bool
	// Tolerant makes decoders accept what a peer with a newer schema sends.
	Tolerant bool
	// TypedFormats gives time.Time, []byte and sized numbers to the formats that ask for them.
	TypedFormats bool
	// Types binds Go types. A key is format:NAME, a definition's name or a #/pointer, and a value import/path.Type.
	Types map[string]string
	// Imports maps the import path of another generated package to its own target, whose types
	// references into its Schema then use. Its Package, ReadFile and ReadDir are not used.
	Imports map[string]*Config
	// Tags adds struct tags: KEY, with each field's key for a value, or Type.Field=KEY:VALUE.
	Tags []string
	// Schemas names the types that get a constant with their JSON Schema, or is "all".
	Schemas []string
	// Declared holds the names, and each Type.Method, that the package's other files declare. A method for
	// printing, or the struct that holds a union, gives way to one of them.
	Declared []string

	_ struct{} // forces keyed literals, so that fields can be added
}

func (c *Config) validate() error {
	switch {
	case c.ReadFile == nil:
		return errors.New("Config.ReadFile is not set")
	case !token.IsIdentifier(c.Package) || c.Package == "_":
		return fmt.Errorf("package name %q is not a Go identifier", c.Package)
	case c.Name != "" && !model.IsGoName(c.Name):
		return fmt.Errorf("name %q is not an exported Go identifier", c.Name)
	case c.Name != "" && len(c.Select) > 0 && !slices.Contains(c.Select, "#"):
		return errors.New(`a name for the root has no use beside a selection; select "#" to keep the root`)
	case !slices.Contains([]string{"", "client", "server", "client,server", "server,client"}, c.HTTP):
		return fmt.Errorf("-http takes client, server or client,server, not %q", c.HTTP)
	case c.Profile != "" && c.Profile != "default" && c.Profile != "pi":
		return fmt.Errorf("unknown profile %q; the profiles are default and pi", c.Profile)
	}
	for _, old := range slices.Sorted(maps.Keys(c.Rename)) {
		if !model.IsGoName(c.Rename[old]) {
			return fmt.Errorf("cannot rename %q: %q is not an exported Go identifier", old, c.Rename[old])
		}
	}
	return c.validateImports(nil)
}

var importPath = regexp.MustCompile(`^[\w~+-][\w.~+-]*(/[\w.~+-]+)*$`)

// validateImports holds the imported targets to the flags that their codecs must share with c's.
// above holds the targets that import c.
func (c *Config) validateImports(above []*Config) error {
	for _, path := range slices.Sorted(maps.Keys(c.Imports)) {
		other := c.Imports[path]
		switch {
		case other == nil || !importPath.MatchString(path):
			return fmt.Errorf("cannot import %q: it needs an import path and a target", path)
		case slices.Contains(above, other) || other.Schema == c.Schema:
			return fmt.Errorf("cannot import %s: %s would import itself, and Go has no import cycles", path, other.Schema)
		}
		for _, flag := range []struct {
			name string
			same bool
		}{
			{"profile", cmp.Or(c.Profile, "default") == cmp.Or(other.Profile, "default")},
			{"tolerant", c.Tolerant == other.Tolerant},
			{"assert-formats", c.AssertFormats == other.AssertFormats},
			{"typed-formats", c.typesFormats() == other.typesFormats()},
		} {
			if !flag.same {
				return fmt.Errorf("cannot import %s: the targets for %s and %s differ in -%s; give both the same", path, c.Schema, other.Schema, flag.name)
			}
		}
		if err := other.validateImports(append(above, c)); err != nil {
			return err
		}
	}
	return nil
}

// importedPatches returns the patches of the targets that c imports, directly or not, by their schemas.
func (c *Config) importedPatches() map[string][]string {
	patches := map[string][]string{}
	for _, path := range slices.Sorted(maps.Keys(c.Imports)) {
		other := c.Imports[path]
		maps.Copy(patches, other.importedPatches())
		patches[filepath.Clean(other.Schema)] = other.Patches
	}
	return patches
}

func (c *Config) typesFormats() bool { return c.TypedFormats || c.HTTP != "" }

// load reads c's schema, and those that it imports.
func (c Config) load() (*model.Document, plan.Options, error) {
	options := plan.Options{
		Name: c.Name, Rename: c.Rename, Codecs: c.Codecs, Inline: c.Inline, Tolerant: c.Tolerant,
		TypedFormats: c.typesFormats(), Types: c.Types, Tags: c.Tags, Schemas: c.Schemas, Declared: c.Declared,
		HTTPClient: strings.Contains(c.HTTP, "client"), HTTPServer: strings.Contains(c.HTTP, "server"), Tools: c.MCPTools,
	}
	for _, path := range slices.Sorted(maps.Keys(c.Imports)) {
		other := *c.Imports[path]
		other.ReadFile, other.ReadDir = c.ReadFile, c.ReadDir
		d, planning, err := other.load()
		if err != nil {
			return nil, options, err
		}
		options.Imports = append(options.Imports, plan.Import{Path: path, Document: d, Options: planning})
	}
	d, err := load.File(c.Schema, load.Options{
		ReadFile: c.ReadFile, ReadDir: c.ReadDir, Select: c.Select, AssertFormats: c.AssertFormats, Refs: c.Refs, Patches: c.Patches, RPC: c.RPC,
		OtherPatches: c.importedPatches(), WholeOperations: c.HTTP != "",
	})
	return d, options, err
}

// Plan returns the generator's decisions for a target, without writing any code. It is for the protogen
// command, which compares two of them. The result's type is internal, and may change in any release.
func Plan(c Config) (*plan.Plan, error) {
	if err := c.validateImports(nil); err != nil {
		return nil, err
	}
	d, options, err := c.load()
	if err != nil {
		return nil, err
	}
	return planner.Make(d, options)
}
