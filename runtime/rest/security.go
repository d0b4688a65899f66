package rest

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/params"
)

// A credential is one of a client's. It is for the scheme with that name, or else for any of that type.
type credential struct{ scheme, kind, secret string }

func withCredential(option string, c credential) Option {
	return Option{option, clientSide, func(s *settings) {
		if !params.IsHeaderValue(c.secret) {
			s.err = fmt.Errorf("rest.%s: the credential has a character that a header cannot carry, or space at an end", option)
		}
		s.credentials = append(s.credentials, c)
	}}
}

// WithBearer gives a client a bearer token, which OAuth and OpenID Connect use too. An empty one is not sent.
func WithBearer(token string) Option {
	return withCredential("WithBearer", credential{"", "bearer", token})
}

// WithBasicAuth gives a client a user's name and password.
func WithBasicAuth(user, password string) Option {
	return withCredential("WithBasicAuth", credential{"", "basic", base64.StdEncoding.EncodeToString([]byte(user + ":" + password))})
}

// WithAPIKey gives a client a key, which it sends in the header, query parameter or cookie that the document names.
func WithAPIKey(key string) Option {
	return withCredential("WithAPIKey", credential{"", "apiKey", key})
}

// WithCredential gives a client the token or key for one security scheme, by its name in the document. Use it where there are several of one type.
func WithCredential(scheme, secret string) Option {
	return withCredential("WithCredential", credential{scheme, "", secret})
}

// checkCredentials reports a credential that the API has no place for.
func (s *settings) checkCredentials(api *reststubs.API) error {
	for _, c := range s.credentials {
		if slices.ContainsFunc(api.Schemes, c.isFor) {
			continue
		}
		if c.scheme != "" {
			return fmt.Errorf("rest.WithCredential: no operation uses a security scheme named %q", c.scheme)
		} else if c.kind == "apiKey" {
			return errors.New("rest.WithAPIKey: no operation takes an API key; use rest.WithBearer, or rest.WithHeader for a header that the document does not name")
		}
	}
	return nil
}

func (c credential) isFor(scheme *reststubs.Scheme) bool {
	return c.kind == scheme.Type || (c.scheme != "" && c.scheme == scheme.Name)
}

// secretFor returns the last credential that is for a scheme by name, or else by type, or "".
func (s *settings) secretFor(scheme *reststubs.Scheme) (secret string) {
	byName := false
	for _, c := range s.credentials {
		if c.isFor(scheme) && (c.scheme != "" || !byName) {
			secret, byName = c.secret, c.scheme != ""
		}
	}
	return secret
}

// secrets returns the credentials as they may show in a message.
func (s *settings) secrets() (secrets []string) {
	for _, c := range s.credentials {
		secrets = append(secrets, c.secret, string(params.AppendEscaped(nil, c.secret, "")))
		if pair, err := base64.StdEncoding.DecodeString(c.secret); err == nil && c.kind == "basic" {
			_, password, _ := strings.Cut(string(pair), ":")
			secrets = append(secrets, password)
		}
	}
	return secrets
}

// authorize gives a request the credentials of the first alternative that the client has all of, or else those that it has of
// the first. A token or password for which the document has no scheme at all goes with every request, since the user has asked for it.
func (c *Client) authorize(r *http.Request, security reststubs.Security) {
	if c.credentials == nil {
		return
	}
	for _, own := range c.credentials {
		if own.kind != "" && !slices.ContainsFunc(c.api.Schemes, own.isFor) {
			present(r, &reststubs.Scheme{Type: own.kind}, own.secret)
		}
	}
	lacks := func(use reststubs.SchemeUse) bool {
		return c.secretFor(use.Scheme) == "" && use.Scheme.Type != "mutualTLS"
	}
	chosen := slices.IndexFunc(security, func(all []reststubs.SchemeUse) bool { return len(all) > 0 && !slices.ContainsFunc(all, lacks) })
	if len(security) > 0 {
		for _, use := range security[max(chosen, 0)] {
			present(r, use.Scheme, c.secretFor(use.Scheme))
		}
	}
}

// dropKeys removes from next the API keys that the query of sent had, which a server may have repeated in a redirect or a link.
func dropKeys(next, sent *url.URL, security reststubs.Security) {
	query := sent.Query()
	for _, use := range slices.Concat(security...) {
		if key := query.Get(use.Scheme.Key); use.Scheme.In == "query" && key != "" {
			next.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(next.RawQuery, "&"), func(pair string) bool {
				values, _ := url.ParseQuery(pair)
				return values.Get(use.Scheme.Key) == key
			}), "&")
		}
	}
}

// authorizationWord returns what comes first in the Authorization header, or "" for a scheme that does not use that.
func authorizationWord(scheme *reststubs.Scheme) string {
	switch scheme.Type {
	case "bearer":
		return "Bearer"
	case "basic":
		return "Basic"
	case "apiKey":
		return ""
	}
	return scheme.Key
}

func present(r *http.Request, scheme *reststubs.Scheme, secret string) {
	switch word := authorizationWord(scheme); {
	case secret == "":
	case word != "":
		r.Header["Authorization"] = []string{word + " " + secret}
	case scheme.In == "header":
		r.Header.Set(scheme.Key, secret)
	case scheme.In == "cookie":
		r.AddCookie(&http.Cookie{Name: scheme.Key, Value: secret})
	case scheme.In == "query" && !r.URL.Query().Has(scheme.Key):
		pair := params.AppendEscaped(append(params.AppendEscaped(nil, scheme.Key, ""), '='), secret, "")
		r.URL.RawQuery = strings.TrimPrefix(r.URL.RawQuery+"&", "&") + string(pair)
	}
}

// A Credential is what a request has sent for one of the document's security schemes.
type Credential struct {
	// Scheme is the scheme's name in the document.
	Scheme string
	// Secret is the token, the API key or the password, and User the name that goes with a password.
	// For mutual TLS both are empty, and the certificate is in Request.
	User, Secret string
	// Scopes holds those that the operation asks for.
	Scopes  []string
	Request *http.Request
}

// String names the scheme, and shows no secret.
func (c Credential) String() string { return "a credential for " + c.Scheme }

// GoString is String.
func (c Credential) GoString() string { return c.String() }

// LogValue is String.
func (c Credential) LogValue() slog.Value { return slog.StringValue(c.String()) }

// An Authenticator checks one credential, and returns the context for the handler, which may say who is calling.
// An [*Error] in what it returns is sent as it is, as for a status of 403. Any other error is answered with 401, and is not sent.
type Authenticator func(ctx context.Context, c Credential) (context.Context, error)

// WithAuthenticator gives a server the function that checks credentials. A document that requires any needs one.
func WithAuthenticator(a Authenticator) Option {
	return Option{"WithAuthenticator", serverSide, func(s *settings) { s.authenticate = a }}
}

func isOpen(security reststubs.Security) bool {
	return len(security) == 0 || slices.ContainsFunc(security, func(all []reststubs.SchemeUse) bool { return len(all) == 0 })
}

// credentialIn returns what r has for a scheme, and whether it has anything.
func credentialIn(r *http.Request, use reststubs.SchemeUse) (c Credential, found bool) {
	c, scheme := Credential{Scheme: use.Scheme.Name, Scopes: slices.Clone(use.Scopes), Request: r}, use.Scheme
	switch word := authorizationWord(scheme); {
	case scheme.Type == "basic":
		c.User, c.Secret, found = r.BasicAuth()
		return c, found
	case scheme.Type == "mutualTLS":
		return c, r.TLS != nil && len(r.TLS.PeerCertificates) > 0
	case word != "":
		if first, rest, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(first, word) {
			c.Secret = strings.TrimSpace(rest)
		}
	case scheme.In == "header":
		c.Secret = r.Header.Get(scheme.Key)
	case scheme.In == "query":
		c.Secret = r.URL.Query().Get(scheme.Key)
	case scheme.In == "cookie":
		if cookie, err := r.Cookie(scheme.Key); err == nil {
			c.Secret = cookie.Value
		}
	}
	return c, c.Secret != ""
}

// admit returns the context of the first alternative whose credentials are all there and accepted. Where
// anyone may call, a request with none is let in too, but not one whose credentials are refused.
func (s *Server) admit(ctx context.Context, w http.ResponseWriter, r *http.Request, security reststubs.Security) (context.Context, error) {
	var refusal error
	for _, all := range security {
		var sent []Credential
		for _, use := range all {
			if c, found := credentialIn(r, use); found {
				sent = append(sent, c)
			}
		}
		if len(all) == 0 || len(sent) < len(all) || s.authenticate == nil {
			continue
		}
		admitted, err := ctx, error(nil)
		for i := 0; i < len(sent) && err == nil; i++ {
			var next context.Context
			if next, err = s.authenticate(admitted, sent[i]); next != nil {
				admitted = next
			}
		}
		if err == nil {
			return admitted, nil
		}
		if _, own := errors.AsType[*Error](err); own || refusal == nil {
			refusal = err
		}
	}
	if _, own := errors.AsType[*Error](refusal); own || (refusal == nil && isOpen(security)) {
		return ctx, refusal
	}
	for _, all := range security {
		for _, use := range all {
			challenge := cmp.Or(authorizationWord(use.Scheme), "ApiKey") + ` realm="api"`
			if !slices.Contains(w.Header().Values("WWW-Authenticate"), challenge) {
				w.Header().Add("WWW-Authenticate", challenge)
			}
		}
	}
	if refusal != nil {
		return ctx, problemf(http.StatusUnauthorized, "the credentials are not accepted")
	}
	return ctx, problemf(http.StatusUnauthorized, "the operation needs credentials")
}
