package http_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/interop/http/apis/typespec/authenticationapikey"
	"github.com/protogen/protogen/interop/http/apis/typespec/authenticationhttpcustom"
	"github.com/protogen/protogen/interop/http/apis/typespec/authenticationnoauthunion"
	"github.com/protogen/protogen/interop/http/apis/typespec/authenticationoauth2"
	"github.com/protogen/protogen/interop/http/apis/typespec/authenticationunion"
	"github.com/protogen/protogen/interop/http/apis/typespec/parametersbasic"
	"github.com/protogen/protogen/interop/http/apis/typespec/parametersbodyoptionality"
	"github.com/protogen/protogen/interop/http/apis/typespec/parametersbodyroot"
	"github.com/protogen/protogen/interop/http/apis/typespec/parameterscollectionformat"
	"github.com/protogen/protogen/interop/http/apis/typespec/parameterspath"
	"github.com/protogen/protogen/interop/http/apis/typespec/parametersquery"
	"github.com/protogen/protogen/interop/http/apis/typespec/parametersspread"
	"github.com/protogen/protogen/interop/http/apis/typespec/payloadmultipart"
	"github.com/protogen/protogen/interop/http/apis/typespec/payloadpageable"
	"github.com/protogen/protogen/interop/http/apis/typespec/routes"
	"github.com/protogen/protogen/interop/http/apis/typespec/streamingjsonl"
	"github.com/protogen/protogen/interop/http/apis/typespec/streamingsse"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

const specs = "../typespec/node_modules/@typespec/http-specs"

// inexpressible holds the starts of the names of scenarios that no client of the emitted documents can pass, with the reason.
var inexpressible = map[string]string{
	"Routes_PathParameters_ReservedExpansion":         "the documents lose reserved expansion",
	"Routes_PathParameters_PathExpansion":             "the documents lose the style of a path parameter",
	"Routes_PathParameters_LabelExpansion":            "the documents lose the style of a path parameter",
	"Routes_PathParameters_MatrixExpansion":           "the documents lose the style of a path parameter",
	"Routes_QueryParameters_QueryContinuation":        "OpenAPI has no query in a path",
	"Payload_Pageable_XmlPagination_listWithNextLink": "XML is not read, and the next link is no operation",
	"Parameters_Path_optional":                        "OpenAPI has no optional path parameter",
	"Streaming_Sse_Protocol_reconnect":                "the document has no parameter for Last-Event-ID",
}

// The mock answers 400 to a request that is not as its scenario has it, and records those that have passed.
func TestTypeSpecScenarios(t *testing.T) {
	coverage := filepath.Join(t.TempDir(), "coverage.json")
	url := startOnPort(t, "../typespec", os.Getenv("NODE24"), "--import", "./loopback.mjs", "node_modules/@typespec/spector/cmd/cli.mjs",
		"serve", "node_modules/@typespec/http-specs/specs", "--port", "PORT", "--coverageFile", coverage)
	for _, group := range []func(*testing.T, string){authenticate, sendParameters, route, sendForms, page, stream} {
		group(t, url)
	}
	_ = must(http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), "POST", url+"/.admin/stop", nil)))).Body.Close() //nolint:bodyclose // it is closed on this line
	var reports []struct{ Results map[string]string }
	for i := 0; i < 200 && reports == nil; i++ {
		time.Sleep(50 * time.Millisecond)
		text, _ := os.ReadFile(coverage)
		_ = json.Unmarshal(text, &reports) // it may be half written
	}
	passed, total := 0, 0
	for name, result := range reports[0].Results {
		startsWith := func(start string) bool { return strings.HasPrefix(name, start) }
		if !slices.ContainsFunc([]string{"Authentication", "Parameters", "Routes", "Payload_MultiPart", "Payload_Pageable", "Streaming"}, startsWith) {
			continue
		}
		if total++; result == "pass" {
			passed++
		} else if !slices.ContainsFunc(slices.Collect(maps.Keys(inexpressible)), startsWith) {
			t.Errorf("%s: %s", name, result)
		}
	}
	t.Logf("%d of %d scenarios pass", passed, total)
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	equal(t, errors.Join(errs...), nil)
}

// of returns the value of some JSON.
func of[T any](text string) (v T) { return *must(&v, json.Unmarshal([]byte(text), &v)) }

// with calls a method with the parameters or the body in some JSON.
func with[T any](t *testing.T, method func(context.Context, T) error, text string) error {
	return method(t.Context(), of[T](text))
}

func withBoth[P, B any](t *testing.T, method func(context.Context, P, B) error, params, body string) error {
	return method(t.Context(), of[P](params), of[B](body))
}

func authenticate(t *testing.T, url string) {
	ctx, bearer := t.Context(), rest.WithBearer("https://security.microsoft.com/.default")
	succeed(t,
		must(authenticationapikey.NewClient(url, rest.WithAPIKey("valid-key"))).Valid(ctx),
		must(authenticationoauth2.NewClient(url, bearer)).Valid(ctx),
		must(authenticationhttpcustom.NewClient(url, rest.WithCredential("http", "valid-key"))).Valid(ctx),
		must(authenticationunion.NewClient(url, rest.WithAPIKey("valid-key"))).ValidKey(ctx),
		must(authenticationunion.NewClient(url, bearer)).ValidToken(ctx),
		must(authenticationnoauthunion.NewClient(url)).ValidNoAuth(ctx),
		must(authenticationnoauthunion.NewClient(url, bearer)).ValidToken(ctx))
	for _, err := range []error{
		must(authenticationapikey.NewClient(url, rest.WithAPIKey("invalid-key"))).Invalid(ctx),
		must(authenticationoauth2.NewClient(url, bearer)).Invalid(ctx),
		must(authenticationhttpcustom.NewClient(url, rest.WithCredential("http", "invalid-key"))).Invalid(ctx),
	} {
		if failure, ok := errors.AsType[*rest.Error](err); !ok || failure.Status != 403 || failure.Value == nil {
			t.Errorf("got %v, want a 403 with its declared body", err)
		}
	}
}

func sendParameters(t *testing.T, url string) {
	const foo, colors, named, withID = `{"name":"foo"}`, `{"colors":["blue","red","green"]}`, `{"name":"foo","test-header":"bar"}`, `{"id":"1","x-ms-test-header":"bar"}`
	basic, optional, lists := must(parametersbasic.NewClient(url)), must(parametersbodyoptionality.NewClient(url)), must(parameterscollectionformat.NewClient(url))
	path, query, spread := must(parameterspath.NewClient(url)), must(parametersquery.NewClient(url)), must(parametersspread.NewClient(url))
	succeed(t,
		with(t, basic.ExplicitBodySimple, foo), with(t, basic.ImplicitBodySimple, foo),
		with(t, optional.RequiredExplicit, foo), with(t, optional.RequiredImplicit, foo), with(t, optional.OptionalExplicitSet, foo),
		optional.OptionalExplicitOmit(t.Context(), wire.Optional[parametersbodyoptionality.BodyModel]{}),
		with(t, must(parametersbodyroot.NewClient(url)).Nested, `{"category":"widget","linkType":"hard","wasSuccessful":true}`),
		with(t, lists.HeaderCSV, colors), with(t, lists.QueryCSV, colors), with(t, lists.QueryMulti, colors), with(t, lists.QueryPipes, colors), with(t, lists.QuerySsv, colors),
		with(t, path.Normal, foo), query.ConstantPost(t.Context(), parametersquery.ConstantPostParams{}), with(t, query.SpecialCharDollarSign, `{"$filter":"status eq 'active'"}`),
		with(t, spread.AliasSpreadAsRequestBody, foo), with(t, spread.ModelSpreadAsRequestBody, foo), with(t, spread.ModelSpreadCompositeRequestOnlyWithBody, foo),
		with(t, spread.ModelSpreadCompositeRequestWithoutBody, named), withBoth(t, spread.ModelSpreadCompositeRequest, named, foo),
		withBoth(t, spread.ModelSpreadCompositeRequestMix, named, `{"prop":"foo"}`), withBoth(t, spread.AliasSpreadAsRequestParameter, withID, foo),
		withBoth(t, spread.AliasSpreadParameterWithInnerModel, withID, foo), withBoth(t, spread.AliasSpreadParameterWithInnerAlias, withID, `{"name":"foo","age":1}`),
		withBoth(t, spread.AliasSpreadWithMultipleParameters, withID, `{"requiredString":"foo","optionalInt":1,"requiredIntList":[1,2],"optionalStringList":["foo","bar"]}`))
}

func route(t *testing.T, url string) {
	const one, list, record = `{"param":"a"}`, `{"param":["a","b"]}`, `{"param":{"a":1,"b":2}}`
	c := must(routes.NewClient(url))
	succeed(t, c.Fixed(t.Context()), c.InInterfaceFixed(t.Context()),
		with(t, c.PathParametersAnnotationOnly, one), with(t, c.PathParametersExplicit, one), with(t, c.PathParametersTemplateOnly, one),
		with(t, c.QueryParametersAnnotationOnly, one), with(t, c.QueryParametersExplicit, one), with(t, c.QueryParametersTemplateOnly, one),
		with(t, c.StandardPrimitive, one), with(t, c.StandardArray, list), with(t, c.StandardRecord, record),
		with(t, c.ExplodePrimitive, one), with(t, c.ExplodeArray, list), with(t, c.ExplodeRecord, record),
		with(t, c.StandardPrimitive5, one), with(t, c.StandardArray5, list), with(t, c.StandardRecord5, record),
		with(t, c.ExplodePrimitive5, one), with(t, c.ExplodeArray5, list), with(t, c.ExplodeRecord5, record), with(t, c.ExplodeModel, `{"param":{"field":"status","value":"active"}}`))
}

func sendForms(t *testing.T, url string) {
	file := func(asset, name, contentType string) rest.File {
		return rest.File{Name: name, ContentType: contentType, Body: bytes.NewReader(must(os.ReadFile(filepath.Join(specs, "assets", asset))))}
	}
	jpg, hello, png, typedPNG := file("image.jpg", "", ""), file("image.jpg", "hello.jpg", "image/jpg"), file("image.png", "", ""), file("image.png", "image.png", "image/png")
	c, ctx, address := must(payloadmultipart.NewClient(url)), t.Context(), payloadmultipart.Address{City: "X"}
	succeed(t,
		c.ContentTypeImageJpegContentType(ctx, payloadmultipart.FileWithHTTPPartSpecificContentTypeRequest{ProfileImage: hello}),
		c.ContentTypeOptionalContentType(ctx, payloadmultipart.FileWithHTTPPartOptionalContentTypeRequest{ProfileImage: jpg}),
		c.ContentTypeRequiredContentType(ctx, payloadmultipart.FileWithHTTPPartRequiredContentTypeRequest{ProfileImage: jpg}),
		c.FileUploadFileArray(ctx, payloadmultipart.FileUploadFileArrayRequest{Files: []rest.File{typedPNG, typedPNG}}),
		c.FileUploadFileRequiredFilename(ctx, payloadmultipart.FileUploadFileRequiredFilenameRequest{File: typedPNG}),
		c.FileUploadFileSpecificContentType(ctx, payloadmultipart.FileUploadFileSpecificContentTypeRequest{File: typedPNG}),
		c.FormDataAnonymousModel(ctx, payloadmultipart.FormDataAnonymousModelRequest{ProfileImage: jpg}),
		c.FormDataBasic(ctx, payloadmultipart.MultiPartRequest{ID: "123", ProfileImage: jpg}),
		c.FormDataBinaryArrayParts(ctx, payloadmultipart.BinaryArrayPartsRequest{ID: "123", Pictures: []rest.File{png, png}}),
		c.FormDataCheckFileNameAndContentType(ctx, payloadmultipart.MultiPartRequest{ID: "123", ProfileImage: hello}),
		c.FormDataFileArrayAndBasic(ctx, payloadmultipart.ComplexPartsRequest{ID: "123", Address: address, ProfileImage: jpg, Pictures: []rest.File{png, png}}),
		c.FormDataJSONPart(ctx, payloadmultipart.JSONPartRequest{Address: address, ProfileImage: jpg}),
		c.FormDataMultiBinaryParts(ctx, payloadmultipart.MultiBinaryPartsRequest{ProfileImage: jpg}),
		c.FormDataMultiBinaryParts(ctx, payloadmultipart.MultiBinaryPartsRequest{ProfileImage: jpg, Picture: wire.Some(png)}),
		c.FormDataOptionalParts(ctx, payloadmultipart.MultiPartOptionalRequest{ID: wire.Some("123")}),
		c.FormDataOptionalParts(ctx, payloadmultipart.MultiPartOptionalRequest{ProfileImage: wire.Some(jpg)}),
		c.FormDataOptionalParts(ctx, payloadmultipart.MultiPartOptionalRequest{ID: wire.Some("123"), ProfileImage: wire.Some(jpg)}),
		c.FormDataWithWireName(ctx, payloadmultipart.MultiPartRequestWithWireName{ID: "123", ProfileImage: jpg}),
		c.HTTPPartsJSONArrayAndFileArray(ctx, payloadmultipart.ComplexHTTPPartsModelRequest{
			ID: "123", Address: address, ProfileImage: jpg, PreviousAddresses: []payloadmultipart.Address{{City: "Y"}, {City: "Z"}}, Pictures: []rest.File{png, png},
		}),
		c.NonStringFloat(ctx, payloadmultipart.NonStringFloatRequest{Temperature: 0.5}))
}

// count returns how many items there are.
func count[T any](items iter.Seq2[T, error]) int { return len(must(take(items, 100))) }

func countWith[P, T any](t *testing.T, method func(context.Context, P) iter.Seq2[T, error], text string) int {
	return count(method(t.Context(), of[P](text)))
}

func page(t *testing.T, url string) {
	const params = `{"foo":"foo","bar":"bar"}`
	c, ctx := must(payloadpageable.NewClient(url)), t.Context()
	equal(t, []int{
		count(c.ServerDrivenPaginationLinkAll(ctx)), count(c.ServerDrivenPaginationLinkStringAll(ctx)), count(c.ServerDrivenPaginationNestedLinkAll(ctx)),
		countWith(t, c.AlternateInitialVerbPostAll, `{"filter":"foo eq bar"}`),
		countWith(t, c.ContinuationTokenRequestHeaderNestedResponseBodyAll, params), countWith(t, c.ContinuationTokenRequestQueryNestedResponseBodyAll, params),
		countWith(t, c.ContinuationTokenRequestHeaderResponseBodyAll, params), countWith(t, c.ContinuationTokenRequestQueryResponseBodyAll, params),
		countWith(t, c.ContinuationTokenRequestHeaderResponseHeaderAll, params), countWith(t, c.ContinuationTokenRequestQueryResponseHeaderAll, params),
	}, slices.Repeat([]int{4}, 10))
	must(c.PageSizeListWithoutContinuation(ctx))
	for _, size := range []int32{2, 4} {
		equal(t, len(must(c.PageSizeListWithPageSize(ctx, payloadpageable.PageSizeListWithPageSizeParams{PageSize: wire.Some(size)})).Pets), int(size))
	}
	// XML travels as a file, so its pages are the user's to follow.
	for _, params := range []string{`{}`, `{"marker":"page2"}`} {
		succeed(t, must(c.XMLPaginationListWithContinuation(ctx, of[payloadpageable.XMLPaginationListWithContinuationParams](params))).Close())
	}
}

func stream(t *testing.T, url string) {
	lines, events, ctx := must(streamingjsonl.NewClient(url)), must(streamingsse.NewClient(url)), t.Context()
	succeed(t, lines.BasicSend(ctx, rest.File{Body: strings.NewReader("{\"desc\": \"one\"}\n{\"desc\": \"two\"}\n{\"desc\": \"three\"}")}))
	equal(t, []int{
		count(lines.BasicReceive(ctx)), count(events.UnnamedReceive(ctx)), count(events.NamedReceive(ctx)), countWith(t, events.RetrieveStream, `{"query":"what is typespec?"}`),
		count(events.DataWithEnvelope(ctx)), count(events.DataWithoutEnvelope(ctx)),
		count(events.ProtocolID(ctx)), count(events.ProtocolInvalidID(ctx)), count(events.ProtocolRetry(ctx)), count(events.ProtocolInvalidRetry(ctx)),
	}, []int{3, 3, 3, 3, 1, 1, 1, 1, 1, 1})
}
