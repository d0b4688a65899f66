package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/golang/plan"
)

const (
	rpcPath      = runtimePath + "rpc"
	rpcStubsPath = implPath + "/rpcstubs"
)

// rpc is the stubs of the method table, for rpc.gen.go.
func (e *emitter) rpc() []jen.Code {
	r := e.plan.RPC
	if r == nil {
		return nil
	}
	decls := methodDecls(r)
	for _, declared := range r.Errors {
		decls = append(decls, errorType(declared)...)
	}
	for i, s := range r.Sides {
		decls = slices.Concat(decls, []jen.Code{handlerInterface(s, r.Sides[1-i]), e.serveFunc(s)}, unimplementedType(s), callerType(s))
	}
	return decls
}

func methodDecls(r *plan.RPC) []jen.Code {
	var constants, descriptors []jen.Code
	for _, m := range r.Methods {
		constants = append(constants, jen.Id(m.Constant).Op("=").Lit(m.Key))
		descriptors = append(descriptors, jen.Id(m.Descriptor).Op("=").Add(descriptor(m)))
	}
	return []jen.Code{comment("The names of the methods.").Const().Defs(constants...), jen.Var().Defs(descriptors...)}
}

func keyed(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// withFlag adds a field that is true.
func withFlag(fields []jen.Code, name string, set bool) []jen.Code {
	if set {
		return append(fields, keyed(name, jen.True()))
	}
	return fields
}

func descriptor(m *plan.RPCMethod) jen.Code {
	fields := withFlag([]jen.Code{keyed("Name", jen.Id(m.Constant))}, "Notification", m.Notification)
	if m.Params != nil {
		fields = append(fields, keyed("Params", address(m.Params.Table)))
	}
	if m.Result != nil {
		fields = append(fields, keyed("Result", address(m.Result.Table)))
	}
	if m.Errors != nil {
		fields = append(fields, keyed("Errors", jen.Index().Op("*").Qual(rpcStubsPath, "Error").Add(compose(m.Errors, func(e *plan.RPCError) jen.Code { return address(e.Descriptor) }))))
	}
	if m.MethodKey != "" {
		fields = append(fields, keyed("MethodKey", jen.Lit(m.MethodKey)))
	}
	if fields = withFlag(fields, "Scalar", m.Scalar); m.Positions != nil {
		var positions []jen.Code
		for _, p := range m.Positions {
			positions = append(positions, jen.Values(withFlag([]jen.Code{keyed("Key", jen.Lit(p.Key))}, "NullIsAbsent", p.NullIsAbsent)...))
		}
		fields = append(withFlag(fields, "ByName", m.ByName), keyed("Positions", jen.Index().Qual(rpcStubsPath, "Position").Custom(lines("{", "}"), positions...)))
	}
	return jen.Qual(rpcStubsPath, "Method").Values(fields...)
}

// errorType declares the type of a failure that methods declare.
func errorType(e *plan.RPCError) []jen.Code {
	fields := []jen.Code{comment("Message may be left empty, and a default is then sent.").Id("Message").String()}
	described := withText([]jen.Code{keyed("Code", jen.Lit(e.Source.Code))}, "Message", cmp.Or(e.Source.Message, e.Source.Name))
	if described = append(described, keyed("Type", jen.Parens(jen.Op("*").Id(e.Name)).Call(jen.Nil()))); e.Data != nil {
		fields, described = append(fields, jen.Id("Data").Add(goType(e.Data.Ref))), append(described, keyed("Data", address(e.Data.Table)))
	}
	receiver := func(about string) *jen.Statement { return comment(about).Func().Params(jen.Id("e").Op("*").Id(e.Name)) }
	return []jen.Code{
		comment(fmt.Sprintf("%s is the failure with the code %d. A handler returns one, and a caller finds it with errors.As.", e.Name, e.Source.Code), e.Source.Description).
			Type().Id(e.Name).Struct(fields...),
		receiver("Error returns the message and the code.").Id("Error").Params().String().Add(oneLine(jen.Return(jen.Id("e").Dot("Unwrap").Call().Dot("Error").Call()))),
		receiver("GoString implements fmt.GoStringer, so that %#v shows no secret in the data.").Id("GoString").Params().String().Add(oneLine(jen.Return(jen.Id("e").Dot("Error").Call()))),
		receiver("Unwrap returns the [*rpc.Error] as which e travels.").Id("Unwrap").Params().Error().Add(oneLine(jen.Return(jen.Id(e.Descriptor).Dot("Encode").Call(jen.Id("e"))))),
		jen.Var().Id(e.Descriptor).Op("=").Qual(rpcStubsPath, "Error").Values(described...),
	}
}

func describeMethod(m *plan.RPCMethod, verb string) *jen.Statement {
	what := "request"
	if m.Notification {
		what = "notification"
	}
	var failures string
	if m.Errors != nil {
		failures = "It may fail with " + strings.Join(mapped(m.Errors, func(e *plan.RPCError) string { return "[*" + e.Name + "]" }), " or ") + "."
	}
	return describeStub(fmt.Sprintf("%s %s the %s %q.", m.Name, verb, what, m.Key), m.Doc, failures)
}

// methodSignature is the same for a handler, a caller and, without names, a method that is not implemented.
func methodSignature(m *plan.RPCMethod, named bool) *jen.Statement {
	ctx, params, result, err := jen.Id("ctx"), jen.Id("params"), jen.Null(), jen.Null()
	if !named {
		ctx, params, result, err = jen.Null(), jen.Null(), jen.Id("none"), jen.Id("_")
	}
	in := []jen.Code{ctx.Qual("context", "Context")}
	if m.Params != nil {
		in = append(in, params.Add(goType(m.Params.Ref)))
	}
	if m.Result == nil {
		return jen.Id(m.Name).Params(in...).Error()
	}
	return jen.Id(m.Name).Params(in...).Params(result.Add(goType(m.Result.Ref)), err.Error())
}

// stubCall calls the runtime's variant of a function for what m has. Its descriptor stands between the other arguments.
func stubCall(name string, m *plan.RPCMethod, before []jen.Code, after ...jen.Code) *jen.Statement {
	var types []jen.Code
	if name == "Call" && m.Result != nil {
		types = append(types, goType(m.Result.Ref))
	}
	switch {
	case m.Params == nil && m.Result == nil:
		name += "Bare"
	case m.Params == nil:
		name += "NoParams"
	case m.Result == nil:
		name += "NoResult"
	}
	return jen.Qual(rpcStubsPath, name).Types(types...).Call(slices.Concat(before, []jen.Code{address(m.Descriptor)}, after)...)
}

func embedMarker(s *plan.Side) *jen.Statement {
	return jen.Id("mustEmbed" + s.Unimplemented()).Params()
}

func handlerInterface(s, other *plan.Side) jen.Code {
	about := comment(
		fmt.Sprintf("%s is what the side %q implements. It must embed [%s].", s.Handler(), s.Key, s.Unimplemented()),
		fmt.Sprintf("Methods take turns in the order of the wire, as package rpc describes, and get parameters that the schema has accepted. "+
			"A method reaches the other side through %s(rpc.ConnFrom(ctx)).", other.NewCaller()),
	)
	return about.Type().Id(s.Handler()).InterfaceFunc(func(g *jen.Group) {
		for _, m := range s.Methods {
			g.Add(describeMethod(m, "handles").Add(methodSignature(m, true))).Line()
		}
		g.Add(embedMarker(s))
	})
}

func (e *emitter) serveFunc(s *plan.Side) jen.Code {
	args := []jen.Code{e.serviceLiteral(s)}
	for _, m := range s.Methods {
		args = append(args, stubCall("Handle", m, nil, jen.Id("h").Dot(m.Name)))
	}
	return comment(fmt.Sprintf("%s returns the side %q for [rpc.NewConn], answering with h. A nil h implements nothing.", s.Serve(), s.Key)).
		Func().Id(s.Serve()).Params(jen.Id("h").Id(s.Handler())).Op("*").Qual(rpcPath, "Service").BlockFunc(func(g *jen.Group) {
		if s.Methods != nil {
			g.If(jen.Id("h").Op("==").Nil()).Block(jen.Id("h").Op("=").Id(s.Unimplemented()).Values())
		}
		g.Return(jen.Qual(rpcStubsPath, "Serve").Custom(lines("(", ")"), args...))
	})
}

func unimplementedType(s *plan.Side) []jen.Code {
	receiver := func() *jen.Statement { return jen.Func().Params(jen.Id(s.Unimplemented())) }
	decls := []jen.Code{
		comment(fmt.Sprintf("%s is the [%s] that refuses every request as not found, and drops every notification. "+
			"A handler embeds it, and so still compiles when the protocol gains a method.", s.Unimplemented(), s.Handler())).
			Type().Id(s.Unimplemented()).Struct(),
		receiver().Add(embedMarker(s)).Block(),
	}
	for _, m := range s.Methods {
		results := []jen.Code{jen.Id("none"), jen.Qual(rpcStubsPath, "Unimplemented").Call(jen.Id(m.Constant))}
		if m.Result == nil {
			results = results[1:]
		}
		decls = append(decls, comment(m.Name+" is not implemented.").Add(receiver()).Add(methodSignature(m, false)).Block(jen.Return(results...)))
	}
	return decls
}

func callerType(s *plan.Side) []jen.Code {
	conn := func() jen.Code { return jen.Id("conn").Op("*").Qual(rpcPath, "Conn") }
	decls := []jen.Code{
		comment(fmt.Sprintf("%s calls the side %q, and checks parameters and results against the schema. "+
			"A failure there is an [*rpc.Error].", s.Caller(), s.Key)).Type().Id(s.Caller()).Struct(conn()),
		comment(fmt.Sprintf("%s returns a caller of the other end of conn.", s.NewCaller())).
			Func().Id(s.NewCaller()).Params(conn()).Op("*").Id(s.Caller()).Block(jen.Return(jen.Op("&").Id(s.Caller()).Values(jen.Id("conn")))),
	}
	for _, m := range s.Methods {
		var params []jen.Code
		if m.Params != nil {
			params = append(params, jen.Id("params"))
		}
		decls = append(decls, describeMethod(m, "sends").Func().Params(jen.Id("c").Op("*").Id(s.Caller())).Add(methodSignature(m, true)).
			Block(jen.Return(stubCall("Call", m, []jen.Code{jen.Id("ctx"), jen.Id("c").Dot("conn")}, params...))))
	}
	return decls
}
