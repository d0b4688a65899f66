package call

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/schema/operation"
	"github.com/protogen/protogen/internal/tools/validate"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

// An HTTP is how to call an operation.
type HTTP struct {
	URL string
	// Credential is sent by the operation's security scheme, or as a bearer token where it has none. For basic authentication it is USER:PASSWORD.
	Credential string
	// Stream asks for the stream of an operation that has another answer too.
	Stream  bool
	Options []rest.Option
}

// anyValue is the table with which all is read and written. The schemas are applied apart from that, so that a reply is shown although it breaks them.
var anyValue = check.Codec(&model.Schema{Kinds: impl.AnyKind}, 0).Table

// Call checks the arguments of x, calls it, and prints the answer.
func (h HTTP) Call(ctx context.Context, p *Printer, x *model.Exchange, arguments wire.Value) error {
	schema, bodyKey := x.Arguments()
	if err := validate.Payload(schema, arguments); err != nil {
		return fmt.Errorf("invalid arguments for %s: %w", x.Name, err)
	}
	params, op := validate.Object(validate.Members(arguments, bodyKey)...), describe(x)
	var (
		body  any
		files openFiles
	)
	defer files.close()
	if value, given := arguments.Get(bodyKey); given && x.Bodies != nil {
		flag, _ := value.Get("stream")
		if body, h.Stream = &value, h.Stream || flag.String() == "true"; x.Stream != nil && x.Bodies[0].Schema != nil && validate.Declares(x.Bodies[0].Schema, "stream") {
			op.StreamKey = "stream"
		}
		if op.Bodies[0].Encoding == reststubs.File {
			file, err := files.body(x.Bodies[0], value)
			if body = &file; err != nil {
				return err
			}
		}
	} else {
		op.Bodies = nil
	}
	api, status := new(reststubs.API), 0
	options := append(h.credential(api, op, x), rest.OnResponse(func(r *http.Response) { status = r.StatusCode }))
	client, err := rest.NewClient(api, h.URL, append(options, h.Options...))
	if err != nil {
		return err
	}
	var (
		value wire.Value
		file  rest.File
	)
	switch {
	case x.Stream != nil && (h.Stream || !x.HasPlainAnswer()):
		var printErr error
		count := 0
		err = client.Stream(ctx, op, &params, body)(&value, func() bool {
			count++
			printErr = p.print(value, fmt.Sprint("item ", count), breach(x.Stream.Body, value))
			return printErr == nil
		})
		err = cmp.Or(err, printErr)
	case x.FileResult:
		if op.OptionalResult = false; !slices.ContainsFunc(op.Successes, func(r reststubs.Response) bool { return r.Status == 0 }) {
			op.Successes = append(op.Successes, reststubs.Response{Body: reststubs.Body{Encoding: reststubs.File, MediaType: "*/*"}})
		}
		if err = client.Call(ctx, op, &params, body, &file); err == nil {
			defer file.Close()
			_, err = io.Copy(p.Out, file.Body)
		}
	case x.HasResult():
		var result wire.Optional[wire.Value]
		if err = client.Call(ctx, op, &params, body, &result); result.Present {
			err = p.print(result.Value, "the response", breach(bodyFor(x.Successes, status), result.Value))
		} else if err == nil && !x.OptionalResult {
			err = Refusal{fmt.Errorf("%s: the response with the status %d has no body", x.Name, status)}
		}
	default:
		err = client.Call(ctx, op, &params, body, nil)
	}
	failure, ok := errors.AsType[*rest.Error](err)
	if !ok {
		return err
	}
	shown := failure.Body
	if h.Credential != "" {
		shown = bytes.ReplaceAll(shown, []byte(h.Credential), []byte("<redacted>"))
	}
	if value, invalid := parse(shown); invalid == nil && shown != nil {
		_ = p.print(value, "the response", breach(bodyFor(x.Failures, status), value)) // the failure matters more
	}
	return Refusal{err}
}

// describe returns x for the runtime. A multipart form is a file to that, which openFiles makes.
func describe(x *model.Exchange) *reststubs.Operation {
	op := &reststubs.Operation{ID: x.ID, Method: x.Method, Path: x.Path, Params: anyValue, Parameters: operation.Parameters(x), BodyRequired: true, OptionalResult: true}
	body := func(b *model.Body) (described reststubs.Body) {
		if b != nil {
			if described = operation.Body(b); described.Encoding == reststubs.Multipart {
				described.Encoding = reststubs.File
			} else if b.Schema != nil {
				described.Table = anyValue
			}
		}
		return described
	}
	if x.Bodies != nil {
		op.Bodies = []reststubs.Body{body(x.Bodies[0])}
	}
	for _, a := range x.Successes {
		op.Successes = append(op.Successes, reststubs.Response{Status: a.Code(), Body: body(a.Body)})
	}
	if x.Stream != nil {
		op.Stream = &reststubs.Response{Body: body(x.Stream.Body)}
	}
	return op
}

// credential gives api and op the scheme by which h.Credential travels, and returns the option that sends it.
func (h HTTP) credential(api *reststubs.API, op *reststubs.Operation, x *model.Exchange) []rest.Option {
	scheme, uses := &reststubs.Scheme{Type: "bearer"}, slices.Concat(x.Security...)
	if len(uses) > 0 && !slices.ContainsFunc(uses, func(use model.SchemeUse) bool { return use.Type == "bearer" }) {
		scheme = &reststubs.Scheme{Type: uses[0].Type, In: uses[0].In, Key: uses[0].Key}
	}
	scheme.Name, api.Schemes, op.Security = "given", []*reststubs.Scheme{scheme}, reststubs.Security{{{Scheme: scheme}}}
	if user, password, _ := strings.Cut(h.Credential, ":"); scheme.Type == "basic" && h.Credential != "" {
		return []rest.Option{rest.WithBasicAuth(user, password)}
	}
	return []rest.Option{rest.WithCredential(scheme.Name, h.Credential)}
}

func bodyFor(answers []model.Answer, status int) *model.Body {
	for _, a := range answers {
		if code := a.Code(); code == status || code == status/100 || code == 0 {
			return a.Body
		}
	}
	return nil
}

// breach returns how a value breaks the schema of a body, which may be nil. Text has no types to judge by.
func breach(b *model.Body, v wire.Value) error {
	if b == nil || b.Schema == nil || b.Encoding == model.Text {
		return nil
	}
	return check.Value(b.Schema, v)
}
