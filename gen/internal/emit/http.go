package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

const (
	restPath      = runtimePath + "rest"
	restStubsPath = implPath + "/reststubs"
)

// http writes the client, the server and the descriptions of the operations that both use.
func (e *emitter) http() {
	h := e.plan.HTTP
	if h == nil {
		return
	}
	e.add("operations", "", operationDecls(h)...)
	if h.Client != "" {
		e.add("client", "", client(h)...)
	}
	if h.Handler != "" {
		e.add("server", "", handler(h)...)
	}
	if h.NewServer != "" {
		e.add("server", "", newServer(h))
	}
}

// valueType is the Go type of a body, which is a file where d is nil.
func valueType(d *plan.Decl, optional bool) *jen.Statement {
	t := jen.Qual(restPath, "File")
	if d != nil {
		t = goType(d.Ref)
	}
	if optional {
		return jen.Qual(wirePath, "Optional").Types(t)
	}
	return t
}

func resultType(o *plan.Operation) *jen.Statement { return valueType(o.Result, o.OptionalResult) }

func itemType(o *plan.Operation) *jen.Statement { return goType(o.Tables[o.Stream.Body.Schema].Ref) }

func iterator(item jen.Code) *jen.Statement { return jen.Qual("iter", "Seq2").Types(item, jen.Error()) }

// operationParams is the parameters of each of o's methods, with or without names.
func operationParams(o *plan.Operation, named bool) []jen.Code {
	name := func(text string) *jen.Statement {
		if named {
			return jen.Id(text)
		}
		return jen.Null()
	}
	in := []jen.Code{name("ctx").Qual("context", "Context")}
	if o.Params != nil {
		in = append(in, name("params").Add(goType(o.Params.Ref)))
	}
	if o.Bodies != nil {
		in = append(in, name("body").Add(valueType(o.Body, o.OptionalBody)))
	}
	return in
}

// plainSignature is that of the method that gives no stream. Its results have the given names, which may be empty.
func plainSignature(o *plan.Operation, named bool, result, err string) *jen.Statement {
	s := jen.Id(o.Name).Params(operationParams(o, named)...)
	if !o.HasResult() {
		return s.Error()
	}
	return s.Params(jen.Id(result).Add(resultType(o)), jen.Id(err).Error())
}

func streamSignature(o *plan.Operation, named bool) *jen.Statement {
	return jen.Id(o.StreamName).Params(operationParams(o, named)...).Add(iterator(itemType(o)))
}

// failuresOf says which types the failures of o have, or is empty.
func failuresOf(o *plan.Operation) string {
	var types []string
	statuses := map[string][]string{}
	for _, a := range o.Failures {
		if a.Body == nil || a.Body.Schema == nil {
			continue
		}
		ref := o.Tables[a.Body.Schema].Ref
		name := ref.Spelling()
		if ref.Type.Name == name {
			name = "[" + name + "]"
		}
		addOnce(&types, name)
		statuses[name] = append(statuses[name], strings.Replace(a.Status, "default", "any other status", 1))
	}
	if types == nil {
		return ""
	}
	return "The Value of a [*rest.Error] has the type " + strings.Replace(strings.Join(mapped(types, func(name string) string {
		return name + " for " + strings.Join(statuses[name], ", ")
	}), "; "), " for any other status", map[bool]string{false: " for any other status"}[len(o.Failures) == 1], 1) + "."
}

func client(h *plan.HTTP) []jen.Code {
	options := jen.Id("options").Op("...").Qual(restPath, "Option")
	receiver := func() jen.Code { return jen.Id("c").Op("*").Id(h.Client) }
	where := "The document names no server, so baseURL is required."
	if strings.Contains(h.Server, "://") {
		where = "Where that is empty it calls the document's first server, " + h.Server + "."
	}
	decls := []jen.Code{
		comment(h.Client+" calls the API. It checks each request before it sends it, and is safe for concurrent use.",
			"A response that is no success is returned as a [*rest.Error].").Type().Id(h.Client).Struct(jen.Id("rest").Op("*").Qual(restPath, "Client")),
		comment(h.NewClient+" returns a client of the API at baseURL. "+where).
			Func().Id(h.NewClient).Params(jen.Id("baseURL").String(), options).Params(jen.Op("*").Id(h.Client), jen.Error()).Block(
			jen.List(jen.Id("c"), jen.Err()).Op(":=").Qual(restPath, "NewClient").Call(address(h.API), jen.Id("baseURL"), jen.Id("options")),
			jen.If(jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
			jen.Return(jen.Op("&").Id(h.Client).Values(jen.Id("c")), jen.Nil())),
		comment("With returns a client that has more options, and leaves c as it is.").
			Func().Params(receiver()).Id("With").Params(options).Op("*").Id(h.Client).Block(
			jen.Return(jen.Op("&").Id(h.Client).Values(jen.Id("c").Dot("rest").Dot("With").Call(jen.Id("options"))))),
	}
	for _, o := range h.Operations {
		if o.HasPlainAnswer() {
			body := []jen.Code{jen.Return(restCall("Call", o, jen.Nil()))}
			if o.HasResult() {
				body = []jen.Code{jen.Err().Op("=").Add(restCall("Call", o, address("result"))), jen.Return(jen.Id("result"), jen.Err())}
			}
			decls = append(decls, describeStub(o.Name+" calls "+o.Label.Name+".", o.Doc, failuresOf(o)).Func().Params(receiver()).Add(plainSignature(o, true, "result", "err")).Block(body...))
		}
		if o.Stream != nil {
			decls = append(decls, describeStub(o.StreamName+" calls "+o.Label.Name+" when the loop starts, and yields each item of the stream as it comes.", o.Doc, failuresOf(o)).
				Func().Params(receiver()).Add(streamSignature(o, true)).Block(jen.Return(jen.Qual(restStubsPath, "Items").Types(itemType(o)).Call(restCall("Stream", o)))))
		}
		if o.AllName != "" {
			element := goType(o.Paging.List.Elem)
			decls = append(decls, describeStub(fmt.Sprintf("%s yields the items of every page of [%s.%s], and asks for each page when the loop reaches it.", o.AllName, h.Client, o.Name), plan.Doc{Deprecated: o.Doc.Deprecated}).
				Func().Params(receiver()).Id(o.AllName).Params(operationParams(o, true)...).Add(iterator(element)).Block(
				jen.Id("pages").Op(":=").Qual(restStubsPath, "Items").Types(resultType(o)).Call(restCall("Pages", o)),
				jen.Return(jen.Qual(restStubsPath, "Elements").Call(jen.Id("pages"),
					jen.Func().Params(jen.Id("page").Op("*").Add(resultType(o))).Index().Add(element).Add(oneLine(jen.Return(listOf(o))))))))
		}
	}
	return decls
}

// restCall calls a method of rest.Client with pointers to the parameters and the body of o.
func restCall(name string, o *plan.Operation, more ...jen.Code) *jen.Statement {
	args := []jen.Code{jen.Id("ctx"), address(o.Descriptor), jen.Nil(), jen.Nil()}
	if o.Params != nil {
		args[2] = address("params")
	}
	if o.Bodies != nil {
		args[3] = address("body")
	}
	return jen.Id("c").Dot("rest").Dot(name).Call(append(args, more...)...)
}

// listOf is the list in the page that the variable "page" points to.
func listOf(o *plan.Operation) jen.Code {
	list := jen.Id("page")
	if o.OptionalResult {
		list.Dot("Value")
	} else if o.Paging.Path == nil {
		return jen.Op("*").Add(list)
	}
	for _, f := range o.Paging.Path {
		if list.Dot(f.Name); !f.Always() || f.Ref.Nullable {
			list.Dot("Value")
		}
	}
	return list
}

func handler(h *plan.HTTP) []jen.Code {
	about := fmt.Sprintf("%s has a method for each operation, which gets parameters and a body that the document accepts. "+
		"A method answers with another status than a success by returning a [*rest.Error].", h.Handler)
	receiver := func(name string) *jen.Statement {
		return comment(name + " is not implemented.").Func().Params(jen.Id(h.Unimplemented))
	}
	notImplemented := jen.Qual(restPath, "ErrNotImplemented")
	var methods, stubs []jen.Code
	for _, o := range h.Operations {
		if o.HasPlainAnswer() {
			methods = append(methods, describeStub(o.Name+" handles "+o.Label.Name+".", o.Doc, failuresOf(o)).Add(plainSignature(o, true, "", "")).Line())
			results := []jen.Code{notImplemented}
			if o.HasResult() {
				results = []jen.Code{jen.Id("none"), notImplemented}
			}
			stubs = append(stubs, receiver(o.Name).Add(plainSignature(o, false, "none", "_")).Block(jen.Return(results...)))
		}
		if o.Stream != nil {
			methods = append(methods, describeStub(o.StreamName+" handles "+o.Label.Name+" with a stream. Each item is sent as it is yielded.", o.Doc, failuresOf(o)).Add(streamSignature(o, true)).Line())
			stubs = append(stubs, receiver(o.StreamName).Add(streamSignature(o, false)).Block(jen.Return(jen.Qual(restStubsPath, "Failure").Types(itemType(o)).Call(notImplemented))))
		}
	}
	return append([]jen.Code{
		comment(about, "Embed ["+h.Unimplemented+"] to implement only some of them.").Type().Id(h.Handler).Interface(methods...),
		comment(h.Unimplemented + " is the [" + h.Handler + "] that answers every operation with the status 501.").Type().Id(h.Unimplemented).Struct(),
	}, stubs...)
}

func newServer(h *plan.HTTP) jen.Code {
	var routes []jen.Code
	for _, o := range h.Operations {
		fields := []jen.Code{keyed("Operation", address(o.Descriptor))}
		if o.HasPlainAnswer() {
			fields = append(fields, keyed("Handle", handleFunc(o.Name, operationArgs(o), o.HasResult())))
		}
		if o.Stream != nil {
			fields = append(fields, keyed("Stream", jen.Func().Params(contextParam(), inputParam()).Add(iterator(jen.Any())).Block(
				jen.Return(jen.Qual(restStubsPath, "Pointers").Call(jen.Id("h").Dot(o.StreamName).Call(operationArgs(o)...))))))
		}
		routes = append(routes, jen.Values(fields...))
	}
	return comment(h.NewServer+" returns an [http.Handler] that checks each request, calls h, and checks the response. Its paths are relative to where it is mounted.",
		"It fails where the document requires credentials and options has no [rest.WithAuthenticator].").
		Func().Id(h.NewServer).Params(jen.Id("h").Id(h.Handler), jen.Id("options").Op("...").Qual(restPath, "Option")).Params(jen.Qual("net/http", "Handler"), jen.Error()).Block(
		jen.Return(jen.Qual(restPath, "NewServer").Call(jen.Index().Qual(restStubsPath, "Route").Custom(lines("{", "}"), routes...), jen.Id("options"))))
}

func inputParam() jen.Code { return jen.Id("in").Qual(restStubsPath, "Input") }

// fromInput is a field of the variable "in" as a value of the given type.
func fromInput(field string, t jen.Code) jen.Code {
	return jen.Op("*").Id("in").Dot(field).Assert(jen.Op("*").Add(t))
}

// operationArgs is the arguments of a handler's method, from the variables "ctx" and "in".
func operationArgs(o *plan.Operation) []jen.Code {
	args := []jen.Code{jen.Id("ctx")}
	if o.Params != nil {
		args = append(args, fromInput("Params", goType(o.Params.Ref)))
	}
	if o.OptionalBody {
		args = append(args, jen.Qual(restStubsPath, "OptionalBody").Types(valueType(o.Body, false)).Call(jen.Id("in")))
	} else if o.Bodies != nil {
		args = append(args, fromInput("Body", valueType(o.Body, false)))
	}
	return args
}

// handleFunc is a function that calls a method of the variable "h", and returns a pointer to its result.
func handleFunc(name string, args []jen.Code, hasResult bool) jen.Code {
	f, call := jen.Func().Params(contextParam(), inputParam()).Params(jen.Any(), jen.Error()), jen.Id("h").Dot(name).Call(args...)
	if !hasResult {
		return f.Block(jen.Return(jen.Nil(), call))
	}
	return f.Block(jen.List(jen.Id("result"), jen.Err()).Op(":=").Add(call), jen.Return(address("result"), jen.Err()))
}
