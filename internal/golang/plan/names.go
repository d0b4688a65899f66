package plan

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/model"
)

// renamePointers applies the overrides that name a schema, as if it had an x-go-name.
// It also lets a field be renamed under its type's old name.
func (p *planner) renamePointers() {
	renames, targets := map[string]string{}, slices.Collect(maps.Values(p.Rename))
	for old, name := range p.Rename {
		if owner, field, ok := strings.Cut(old, "."); ok && old[0] != '#' && p.Rename[owner] != "" && !slices.Contains(targets, owner) {
			old = p.Rename[owner] + "." + field
		}
		renames[old] = name
	}
	p.Rename = renames
	for _, s := range p.doc.All {
		if name, ok := p.Rename["#"+s.Pointer]; ok && s.File == p.doc.File {
			s.GoName, p.renamed["#"+s.Pointer] = name, true
		}
	}
}

// overridable lets the user decide c's name: by chosen, which comes from the schema, or by
// renaming prefix plus the name that c is granted. Not getting such a name is an error.
func (p *planner) overridable(c naming.Claim, prefix, chosen string, at diag.Pos) naming.Claim {
	if chosen != "" {
		c.Choices, c.Rank = []string{chosen}, min(c.Rank, -1)
	}
	grant, companions := c.Grant, c.Companions
	c.Grant = func(name string) {
		free := chosen == "" || name == chosen
		want := cmp.Or(chosen, name)
		if renamed, ok := p.Rename[prefix+name]; ok {
			p.renamed[prefix+name], want, name = true, renamed, renamed
		}
		if prefix != unnamedStruct && !p.final.Take(prefix+name, companions) || !free {
			p.problems.Addf(at, "the name %s, or one derived from it, is already taken", want)
		}
		grant(name)
	}
	return c
}

// takeSpare takes a name that nothing needs, if it is free before and after renaming.
func (p *planner) takeSpare(name string, companions func(string) []string) bool {
	return p.scope.Take(name, companions) && p.final.Take(name, companions)
}

func companionsOf(t *Type) func(string) []string {
	return func(name string) []string {
		if t.Form == Union {
			return []string{name + "Codec", "Match" + name}
		}
		return []string{name + "Codec"}
	}
}

func (p *planner) chosenFor(s *model.Schema) string {
	if s == p.doc.Root && p.Name != "" {
		return p.Name
	}
	return cmp.Or(s.GoTypeName, s.GoName)
}

func (p *planner) definitionText(s *model.Schema) string {
	switch {
	case s.Name != "":
		return naming.Plain(s.Name)
	case usableTitle(s.Title) != "":
		return s.Title
	case s == p.doc.Root:
		return model.Stem(p.doc.File)
	}
	return s.Pointer[strings.LastIndexByte(s.Pointer, '/')+1:]
}

func (p *planner) definitionName(s *model.Schema) string {
	return cmp.Or(p.chosenFor(s), naming.Exported(naming.Part(p.definitionText(s))))
}

func (p *planner) nameDefinitions() {
	var claims []naming.Claim
	namesakes := map[string][]*model.Schema{} // of other files
	for _, d := range p.plan.Decls {
		if s := d.schema; d.Role != Uses && p.isOfOtherFile(s) {
			namesakes[p.definitionName(s)] = append(namesakes[p.definitionName(s)], s)
		}
	}
	for _, d := range p.plan.Decls {
		if d.Role == Uses {
			continue
		}
		s, t := d.schema, d.Ref.Type
		text := p.definitionText(s)
		c := naming.Claim{Source: strings.Join(append(slices.Clone(s.Scope), text), "/"), Companions: companionsOf(t), Rank: 1 + len(s.Scope)}
		choices := naming.Choices(text)
		switch {
		case s == p.doc.Root:
			c.Rank, choices = 100, append(choices, choices[0]+"Root")
			if p.Name != "" {
				c.Rank = -2
			}
		case len(s.Scope) > 0 && (!p.isOfOtherFile(s) || len(namesakes[p.definitionName(s)]) == 1):
			qualifier := naming.Part(s.Scope[len(s.Scope)-1])
			choices = slices.Insert(choices, 1, qualifier+choices[0])
		case s.File != p.doc.File:
			path, err := filepath.Rel(filepath.Dir(p.doc.File), s.File)
			if err == nil {
				c.Source = filepath.ToSlash(path) + "#" + c.Source
			}
			qualifier := fileQualifier(s, err == nil && filepath.Dir(path) == ".")
			choices, c.Rank = slices.Insert(choices, 1, qualifier+choices[0]), 50
			if rivals := namesakes[p.definitionName(s)]; len(rivals) > 1 { // none has a better right to the plain name
				choices[0] = naming.Join(distinguisher(s, rivals), choices[0])
			}
		}
		for _, choice := range slices.Insert(choices, len(choices)-len(naming.Choices(text))+2, choices[0]+"Type") {
			c.Choices = append(c.Choices, naming.Exported(choice))
		}
		c.Grant = func(name string) {
			if d.Name, p.definitions[name] = name, true; d.Role == Defines {
				t.Name, t.stems, t.segment, t.home = name, []string{name}, name, p.homeOf(s, name)
			}
		}
		switch {
		case s == p.doc.Root:
			d.Doc.Summary = "the schema's root"
		case !strings.EqualFold(strings.Join(naming.Words(text), ""), p.definitionName(s)):
			d.Doc.Summary = TextValue(text).String() + " in the schema"
		}
		claims = append(claims, p.overridable(c, "", p.chosenFor(s), s.Pos))
	}
	p.scope.Settle(claims)
}

// isOfOtherFile reports whether s is another file, or one of the definitions at the top of one.
func (p *planner) isOfOtherFile(s *model.Schema) bool {
	return s.File != p.doc.File && (len(s.Scope) == 0 || slices.Equal(s.Scope, []string{model.Stem(s.File)}))
}

// homeOf returns the name of the component or the operation that a definition is, or is a part of.
func (p *planner) homeOf(s *model.Schema, name string) home {
	at := home{name: name, room: mostAdded}
	if strings.HasPrefix(s.Pointer, "/paths/") || strings.HasPrefix(s.Pointer, "/webhooks/") {
		at.room -= len(bodySuffix.FindString(name))
	}
	return at
}

var bodySuffix = regexp.MustCompile(`(Request|Response|Params|Event|Item|Result)(\d\w\w|Default)?$`)

// distinguisher returns the last part of the path of s that none of its namesakes in other files has in that place.
func distinguisher(s *model.Schema, namesakes []*model.Schema) string {
	parts := func(s *model.Schema) []string {
		all := append(strings.Split(filepath.ToSlash(filepath.Dir(s.File)), "/"), model.Stem(s.File))
		slices.Reverse(all)
		return all
	}
	own := parts(s)
	for i, part := range own {
		if naming.Words(part) != nil && !slices.ContainsFunc(namesakes, func(other *model.Schema) bool {
			theirs := parts(other)
			return other != s && i < len(theirs) && theirs[i] == part
		}) {
			return naming.Part(part)
		}
	}
	return ""
}

// fileQualifier tells s, from another file, from a definition of the same name. A whole file is
// named after itself already, so it takes its folder's name, unless that is the main file's folder.
func fileQualifier(s *model.Schema, besideMain bool) string {
	switch {
	case s.Pointer != "":
		return naming.Part(model.Stem(s.File))
	case besideMain:
		return "File"
	}
	return naming.Part(filepath.Base(filepath.Dir(s.File)))
}

// nameRest names the nameless types, and then what hangs on a type's name.
func (p *planner) nameRest() {
	for _, t := range p.types {
		p.nameFields(t, unnamedStruct)
	}
	p.collectPlaces()
	p.nameNameless()
	p.nameUnknowns()
	for _, t := range p.types {
		if len(p.Rename) > 0 && t.Name != "" {
			p.nameFields(t, t.Name+".")
		}
		slices.SortFunc(t.Unions, byName)
		slices.SortFunc(t.Leaves, byName)
	}
	for _, d := range p.plan.Decls {
		if d.Role == Uses {
			d.Name = d.hint
		}
	}
	slices.SortStableFunc(p.plan.Decls, func(a, b *Decl) int { return cmp.Compare(a.Name, b.Name) })
	p.nameConstants()
	for _, d := range p.plan.Decls {
		p.nameCompanions(d)
	}
	for _, old := range slices.Sorted(maps.Keys(p.Rename)) {
		if !p.renamed[old] {
			p.problems.Addf(diag.Pos{File: p.doc.File, Line: 1, Col: 1}, "cannot rename %q: %s", old, p.whyNotRenamed(old))
		}
	}
}

func byName(a, b *Type) int { return cmp.Compare(a.Name, b.Name) }

func (p *planner) whyNotRenamed(old string) string {
	if p.scope[old] || p.final[old] {
		return "it is fixed, or follows from the name of a type"
	}
	return "nothing generated has that name or place" + diag.Suggest(old, slices.Collect(maps.Keys(p.scope)))
}

func (p *planner) nameCompanions(d *Decl) {
	t := d.Ref.Type
	if d.Role == Uses {
		if d.inCalls {
			d.Codec = p.scope.Fresh("codec" + d.Name)
		}
		return
	}
	d.Codec = d.Name + "Codec"
	if t.Form == Union && (d.Role == Defines || d.schema == nil) {
		d.Match = "Match" + d.Name
	}
	constrained := t.Form.IsScalar() && (t.Tests != nil || t.Check != nil)
	if constrained && d.schema != nil && d.Role != Aliases && p.takeSpare("Is"+d.Name, nil) {
		d.Predicate = "Is" + d.Name
	}
}

// unnamedStruct is a prefix that matches no override.
const unnamedStruct = "\x00"

// nameFields runs first with that prefix, since types are named after fields, and again
// once t has the name by which the user renames its fields.
func (p *planner) nameFields(t *Type, prefix string) {
	if t.Form != Struct && t.Form != Tuple {
		return
	}
	scope := naming.Scope{"MarshalJSON": true, "UnmarshalJSON": true, "MarshalCBOR": true, "UnmarshalCBOR": true, "Rest": t.Form == Tuple}
	if slices.Contains(p.Tags, yamlTag) {
		scope["MarshalYAML"], scope["UnmarshalYAML"] = true, true
	}
	if t.HoldsSecret { // without these methods the secret would be printed
		scope["String"], scope["GoString"], scope["LogValue"] = true, true, true
	}
	if prefix != unnamedStruct {
		for reserved, taken := range scope {
			p.final[prefix+reserved] = taken
		}
	}
	var claims []naming.Claim
	add := func(name *string, source string, rank int, choices []string, sources []*model.Schema) {
		c := naming.Claim{Source: source, Rank: rank, Grant: func(granted string) { *name = granted }}
		for _, choice := range choices {
			c.Choices = append(c.Choices, naming.Exported(choice))
		}
		chosen, at := "", p.working
		for _, s := range sources {
			if s.GoName != "" && (rank > 0 || !strings.HasSuffix(s.Pointer, "/additionalProperties")) {
				chosen, at = s.GoName, s.Pos
			}
		}
		claims = append(claims, p.overridable(c, prefix, chosen, at))
	}
	for _, f := range t.Fields {
		choices := append(naming.Choices(f.Key), naming.Part(f.Key)+"Field")
		if t.Form == Tuple {
			choices = []string{"Item" + f.Key}
			for _, s := range f.sources {
				if title := usableTitle(s.Title); title != "" {
					choices = slices.Insert(choices, 0, title)
				}
			}
		}
		if !f.Fixed && !f.Forbidden {
			add(&f.Name, f.Key, 0, choices, f.sources)
		}
	}
	for _, g := range t.Groups {
		switch {
		case g.Forbidden:
		case g.Pattern == nil:
			add(&g.Name, "", 1, []string{"Extra", "ExtraProperties"}, g.sources)
		default:
			add(&g.Name, g.Pattern.Source, 1, patternChoices(g.Pattern.Source, len(t.Groups) > 2), g.sources)
		}
	}
	scope.Settle(claims)
}

var leadingText = regexp.MustCompile(`^([^\\[(.*+?{|$]|\\[[:punct:]])*`)

// patternChoices names the map for a pattern's keys, after the text it starts with where it has company.
func patternChoices(source string, several bool) []string {
	literal := strings.ReplaceAll(leadingText.FindString(strings.TrimPrefix(source, "^")), `\`, "")
	qualified := "Matching" + naming.Part(cmp.Or(literal, source))
	if several {
		return []string{qualified, "Matching" + naming.Spelled(source)}
	}
	return []string{"Matching", qualified}
}

func (p *planner) nameConstants() {
	var claims []naming.Claim
	for _, d := range p.plan.Decls {
		t := d.Ref.Type
		if !t.Form.IsScalar() || (d.Role != Defines && d.schema != nil) {
			continue
		}
		d.Constants = make([]Constant, len(t.values))
		for i, l := range t.values {
			d.Constants[i].Value = l.value
			text, chosen := valueText(l.value), ""
			parts := append([]string{valuePart(l.value)}, naming.Choices(text)[1:]...)
			if len(l.source.Enum) == 1 && !slices.ContainsFunc(t.shape.atoms, func(a *atom) bool { return a.Schema == l.source }) {
				d.Constants[i].Doc = docOf(l.source)
				if title := usableTitle(l.source.Title); title != "" && t.Form != String {
					parts = slices.Insert(parts, 0, title)
				}
				if d.Role == Defines && l.source.Name == "" {
					chosen = l.source.GoName
				}
			}
			if name := l.source.EnumNames[l.value]; name != "" {
				parts = slices.Insert(parts, 0, naming.Part(name))
			}
			c := naming.Claim{Source: text, Rank: int(d.Role), Grant: func(name string) { d.Constants[i].Name = name }}
			if terse := naming.Join(d.Name, parts[0]); terse != d.Name && terse != d.Name+parts[0] {
				c.Choices = []string{terse}
			}
			for _, part := range append(parts, parts[0]+"Value") {
				c.Choices = append(c.Choices, d.Name+part)
			}
			claims = append(claims, p.overridable(c, "", chosen, l.source.Pos))
		}
	}
	p.scope.Settle(claims)
}
