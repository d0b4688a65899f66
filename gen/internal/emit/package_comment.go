package emit

import (
	"fmt"
	"go/token"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

func (e *emitter) documentPackage(f *jen.File) {
	about := e.Source
	if title := strings.Join(strings.Fields(e.Title), " "); title != "" {
		about = title
	}
	paragraphs := append([]string{fmt.Sprintf("Package %s holds the types of %s.", e.Package, strings.TrimSuffix(about, "."))}, e.stubExamples()...)
	for _, line := range commentLines(append(paragraphs, e.codecExample(), e.Description)...) {
		f.PackageComment(line)
	}
}

// example returns a sentence and some lines of code, in which a dot at the start of a word stands for the package.
func (e *emitter) example(sentence string, code ...string) string {
	return sentence + "\n\n\t" + strings.ReplaceAll(strings.Join(code, "\n\t"), " .", " "+e.Package+".")
}

// stubExamples shows where a program starts with each kind of stub that the package has.
func (e *emitter) stubExamples() (examples []string) {
	if h := e.plan.HTTP; h != nil && h.Client != "" {
		examples = append(examples, e.example("Call the API through a ["+h.Client+"]:", "client, err := ."+h.NewClient+"(baseURL, options...)"))
	}
	if h := e.plan.HTTP; h != nil && h.NewServer != "" {
		examples = append(examples, e.example("Serve the API with your own ["+h.Handler+"]:", "server, err := ."+h.NewServer+"(handler, options...)"))
	}
	if r := e.plan.RPC; r != nil {
		examples = append(examples, e.example("Each side serves its own handler, and calls the other side:",
			"conn := rpc.NewConn(transport, ."+r.Sides[0].Serve()+"(handler))", "peer := ."+r.Sides[1].NewCaller()+"(conn)"))
	}
	return examples
}

// codecExample shows the codec of a union if there is one, since the messages of a schema usually are that.
func (e *emitter) codecExample() string {
	const does = ", which checks the whole schema as it encodes and decodes CBOR or JSON"
	var shown *plan.Decl
	for _, d := range e.plan.Decls {
		if token.IsExported(d.Codec) && (shown == nil || variantCount(d) > variantCount(shown)) {
			shown = d
		}
	}
	which := "Each type T has a TCodec"
	if shown == nil {
		return "With the flag -codecs a type T gets a TCodec" + does + "."
	} else if e.plan.SomeCodecs {
		which = "Some types T have a TCodec"
	}
	return e.example(which+does+":", "value, err := ."+shown.Codec+".DecodeJSON(text)", "payload, err := ."+shown.Codec+".AppendCBOR(nil, value)")
}

func variantCount(d *plan.Decl) int { return len(d.Ref.Type.Members) }
