package export

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/protogen/protogen/internal/schema/bundle"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// TypeScript returns a module that declares a type for each named schema. Every valid
// value has its type; what types cannot say, such as a pattern, is in the comments.
// root names the root's type, unless it is empty. A method table adds the methods of each side, and for JSON-RPC a client.
func TypeScript(c *catalog.Catalog, root string) []byte {
	w := typeWriter{c.Spell(root, func(name string) string {
		if name = typeName(name); hasClient(c.RPC) && slices.Contains(clientNames, name) {
			return name + "Type"
		}
		return name
	})}
	var b strings.Builder
	b.WriteString("// " + notice(c) + "\n")
	if hasClient(c.RPC) {
		b.WriteString("/// <reference lib=\"es2020\" />\n")
	}
	for _, p := range declared(c) {
		b.WriteString("\n" + comment(p) + "export type " + w.names[p] + " =" + w.body(p, impl.AnyKind).after() + ";\n")
	}
	if c.RPC != nil {
		w.writeTable(&b, c.RPC)
	}
	return []byte(b.String())
}

// typeName starts with a capital, so it is never a keyword.
func typeName(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		if letters[0] = unicode.ToUpper(letters[0]); b.Len() == 0 && unicode.IsDigit(letters[0]) {
			b.WriteString("T")
		}
		b.WriteString(string(letters))
	}
	if b.Len() == 0 {
		return "Type"
	}
	return b.String()
}

func comment(p *model.Schema) string {
	text := lines(p.Description)
	for _, f := range facts(p) {
		text = append(text, lines("@"+f.Keyword+" "+f.Value)...)
	}
	if p.Deprecated {
		text = append(text, "@deprecated")
	}
	for i, line := range text {
		text[i] = strings.TrimRight(" "+strings.ReplaceAll(line, "*/", `*\/`), " ")
	}
	switch len(text) {
	case 0:
		return ""
	case 1:
		return "/**" + text[0] + " */\n"
	}
	return "/**\n *" + strings.Join(text, "\n *") + "\n */\n"
}

// A union is a type as its alternatives. Without any it is never.
type union []string

var unknown = union{"unknown"}

func (u union) with(more ...string) union {
	seen := map[string]bool{}
	all := slices.DeleteFunc(slices.Concat(u, more), func(t string) bool {
		defer func() { seen[t] = true }()
		return seen[t]
	})
	if seen[unknown[0]] {
		return unknown
	}
	return all
}

func (u union) String() string {
	if len(u) == 0 {
		return "never"
	}
	return strings.Join(u, " | ")
}

// after writes u to follow a colon or an equals sign.
func (u union) after() string {
	const width = 80
	if line := u.String(); len(u) < 2 || len(line) <= width {
		return " " + line
	}
	var b strings.Builder
	for _, t := range u {
		b.WriteString("\n  | " + strings.ReplaceAll(t, "\n", "\n    "))
	}
	return b.String()
}

var simpleType = regexp.MustCompile(`^[\pL\d]+(\[\])*$`)

func (u union) array() string {
	if simpleType.MatchString(u.String()) {
		return u.String() + "[]"
	}
	return "(" + u.String() + ")[]"
}

type typeWriter struct{ names map[*model.Schema]string }

// use returns the type of p, for a value that is known to be of kinds.
func (w typeWriter) use(p *model.Schema, kinds impl.Kind) union {
	switch {
	case p == nil:
		return unknown
	case w.names[p] != "":
		return union{w.names[p]}
	}
	return w.body(p, kinds)
}

func (w typeWriter) body(p *model.Schema, known impl.Kind) union {
	shape, conditions := w.unconditional(p, known)
	kinds := known & p.Kinds
	if slices.Equal(shape, unknown) && slices.ContainsFunc(conditions, func(c condition) bool { return c.test.ConstrainedKinds()&impl.Object != 0 }) {
		shape = w.own(p, kinds) // which allows the keys that no case declares
	}
	return intersection(append([]union{shape}, w.conditionals(p, conditions, kinds)...)...)
}

// unconditional returns the type of p without its conditions, and those with the ones of its allOf.
func (w typeWriter) unconditional(p *model.Schema, known impl.Kind) (union, []condition) {
	if p.Enum != nil {
		var literals []string
		for _, v := range allowed(p) {
			literals = append(literals, literalType(v))
		}
		return literals, nil
	}
	kinds, conditions := known&p.Kinds, conditionsOf(p)
	parts := []union{w.use(p.Ref, kinds)}
	// The type of a definition without "type" is a union of six, and the compiler cannot multiply many of those out.
	const few = 4
	isObject := func(part *model.Schema) bool { return part.Target().Kinds == impl.Object }
	crowded := kinds == impl.Object && len(slices.DeleteFunc(slices.Clone(p.AllOf), isObject)) > few
	for _, each := range p.AllOf {
		switch target := each.Target(); {
		case target.Has(model.Constraints) == model.KeyIf:
			conditions = append(conditions, conditionsOf(target)...)
		case crowded && !isObject(each) && w.names[target] != "":
			parts = append(parts, union{"globalThis.Exclude<" + w.names[target] + ", unknown[] | string | number | boolean | null>"})
		case w.names[each] == "":
			part, more := w.unconditional(each, kinds)
			parts, conditions = append(parts, part), append(conditions, more...)
		default:
			parts = append(parts, w.use(each, kinds))
		}
	}
	if kinds != known || p.ConstrainedKinds()&kinds&(impl.Array|impl.Object) != 0 {
		parts = append(parts, w.own(p, kinds))
	}
	for _, alternatives := range [][]*model.Schema{p.AnyOf, p.OneOf} {
		var members []string
		for _, each := range alternatives {
			members = append(members, w.use(each, kinds)...)
		}
		if alternatives != nil {
			parts = append(parts, union(members).with())
		}
	}
	return intersection(parts...), conditions
}

func literalType(v wire.Value) string {
	var parts []string
	switch v.Kind() {
	case wire.KindArray:
		for element := range v.Elements() {
			parts = append(parts, literalType(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case wire.KindObject:
		for key, value := range v.Entries() {
			parts = append(parts, propertyName(key)+": "+literalType(value))
		}
		if parts == nil {
			return emptyObject
		}
		return "{ " + strings.Join(parts, "; ") + " }"
	}
	return lineBreaks.Replace(v.String())
}

const (
	emptyObject = "{ [key: string]: never }"
	anyObject   = "{ [key: string]: unknown }"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	lineBreaks = strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`)
	// inherited holds the keys that every object has in TypeScript's eyes.
	inherited = []string{"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"}
)

func propertyName(key string) string {
	if identifier.MatchString(key) {
		return key
	}
	return lineBreaks.Replace(quote(key))
}

func (w typeWriter) own(p *model.Schema, kinds impl.Kind) union {
	var u union
	for _, name := range bundle.TypeNames(kinds) {
		switch name {
		case "object":
			u = append(u, w.object(p))
		case "array":
			u = append(u, w.array(p))
		case "integer":
			u = append(u, "number")
		default:
			u = append(u, name)
		}
	}
	return u
}

func (w typeWriter) array(p *model.Schema) string {
	rest := w.use(p.Items, impl.AnyKind)
	if p.PrefixItems == nil {
		return rest.array()
	}
	var elements []string
	for i, item := range p.PrefixItems {
		element := w.use(item, impl.AnyKind).String()
		if int64(i) >= p.MinItems && simpleType.MatchString(element) {
			element += "?"
		} else if int64(i) >= p.MinItems {
			element = "(" + element + ")?"
		}
		elements = append(elements, element)
	}
	if len(rest) > 0 && (p.MaxItems == nil || *p.MaxItems > int64(len(elements))) {
		elements = append(elements, "..."+rest.array())
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

func (w typeWriter) object(p *model.Schema) string {
	// An index signature must cover the named properties too.
	others := w.use(p.AdditionalProperties, impl.AnyKind)
	for _, each := range p.PatternProperties {
		others = others.with(w.use(each.Schema, impl.AnyKind)...)
	}
	var (
		members []string
		named   union
	)
	required := map[string]bool{}
	for _, key := range p.Required {
		required[key] = true
	}
	for _, property := range p.Properties {
		t, mark := w.use(property.Schema, impl.AnyKind), ":"
		if !required[property.Key] {
			if mark, named = "?:", append(named, "undefined"); slices.Contains(inherited, property.Key) {
				t = t.with("{}[" + quote(property.Key) + "]")
			}
		}
		delete(required, property.Key)
		name := propertyName(property.Key)
		if flag := property.Schema.Annotation("readOnly"); flag != nil && flag.Text == "true" {
			name = "readonly " + name
		}
		members, named = append(members, comment(property.Schema)+name+mark+t.after()+";"), append(named, t...)
	}
	for _, key := range p.Required {
		if required[key] {
			members = append(members, propertyName(key)+":"+others.after()+";")
		}
	}
	if len(others) > 0 {
		// To repeat a large type at each level of nesting would double the text each time.
		if others = others.with(named...); named != nil && strings.Contains(others.String(), "\n") {
			others = unknown
		}
		members = append(members, "[key: string]:"+others.after()+";")
	}
	switch {
	case members == nil:
		return emptyObject
	case len(members) == 1 && p.Properties == nil && !strings.Contains(members[0], "\n"):
		return "{ " + strings.TrimSuffix(members[0], ";") + " }"
	}
	return "{\n  " + strings.ReplaceAll(strings.Join(members, "\n"), "\n", "\n  ") + "\n}"
}
