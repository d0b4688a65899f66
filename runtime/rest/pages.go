package rest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/origin"
	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// Pages is Stream for an operation whose result is a page. The function that it returns decodes each page in turn.
func (c *Client) Pages(ctx context.Context, op *reststubs.Operation, params, body any) func(page any, next func() bool) error {
	first, err := c.newRequest(op, params, body, false)
	return func(page any, next func() bool) error {
		if err != nil {
			return err
		}
		p := pager{Paging: op.Paging, request: *first, seen: map[string]bool{}}
		for more := true; more; {
			var turnErr error
			reflect.ValueOf(page).Elem().SetZero()
			more = false
			err := c.exchange(ctx, new(p.request), func(response *http.Response) error {
				return c.readResult(op, response, page, func(body []byte) { more, turnErr = p.turn(response, body) })
			})
			if err != nil || !next() {
				return err
			}
			if turnErr != nil {
				return fmt.Errorf("%s: %w", nameOf(op), turnErr)
			}
		}
		return nil
	}
}

// A pager holds the request for the next page.
type pager struct {
	*reststubs.Paging
	request request
	// home is the URL of the first page, and seen holds the cursors and URLs so far.
	home *url.URL
	seen map[string]bool
}

var tokenEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// at returns the value at a JSON Pointer that leads through objects, or nil.
func at(value []byte, pointer string) []byte {
	for _, token := range strings.Split(pointer, "/")[1:] {
		value = rawjson.Get(value, tokenEscapes.Replace(token))
	}
	return value
}

// turn changes the request to that for the page after this one, and reports whether there is such a page.
func (p *pager) turn(response *http.Response, body []byte) (more bool, err error) {
	promised := p.More != "" && string(at(body, p.More)) == "true"
	if p.More != "" && !promised {
		return false, nil
	}
	cursor := p.cursor(response.Header, body)
	switch text := string(params.Text(cursor)); {
	case text == "" && promised:
		return false, errors.New("a page says that more follow, and has no cursor for them")
	case text == "":
		return false, nil
	case p.seen[text] || (p.Param != "" && text == string(params.Text(rawjson.Get(*p.holder(), p.Param)))):
		return false, errors.New("a page leads back to an earlier one, so the list would never end")
	case p.Param == "":
		p.seen[text] = true
		return true, p.follow(response, text)
	default:
		p.seen[text], *p.holder() = true, withKey(*p.holder(), p.Param, cursor)
	}
	return true, nil
}

// holder returns the JSON that has the cursor.
func (p *pager) holder() *[]byte {
	if p.InBody {
		return &p.request.body
	}
	return &p.request.params
}

// cursor returns the next page's cursor or URL as JSON, or nil.
func (p *pager) cursor(header http.Header, body []byte) []byte {
	switch {
	case p.Link:
		return rawjson.AppendQuote(nil, nextLink(header))
	case p.Next != "":
		return at(body, p.Next)
	case p.CursorHeader != "":
		return rawjson.AppendQuote(nil, header.Get(p.CursorHeader))
	case p.Cursor != "" && (p.ItemCursor == "" || !rawjson.IsNothing(at(body, p.Cursor))):
		return bytes.Clone(at(body, p.Cursor))
	}
	var last []byte
	count := int64(0)
	rawjson.Elements(at(body, p.Items), func(item []byte) { last, count = item, count+1 })
	if p.Count == "" || count == 0 {
		return bytes.Clone(at(last, p.ItemCursor))
	}
	position, err := strconv.ParseInt(string(params.Text(rawjson.Get(*p.holder(), p.Param))), 10, 64)
	if p.Count == "page" {
		if count = 1; err != nil && !p.FromZero {
			position = 1
		}
	}
	return strconv.AppendInt(nil, position+count, 10)
}

func (p *pager) follow(response *http.Response, link string) error {
	asked := response.Request
	for asked.Response != nil { // back through any redirects
		asked = asked.Response.Request
	}
	if p.home == nil {
		p.home = asked.URL
	}
	next, err := response.Request.URL.Parse(link)
	if err != nil || (next.Scheme != "http" && next.Scheme != "https") {
		return fmt.Errorf("the next page is at %.200q, which is no http or https URL", origin.Redact(link))
	}
	next.User, p.request.next, p.request.foreign = nil, next, !origin.Same(p.home, next)
	if p.request.foreign {
		dropKeys(next, p.home, p.request.op.Security)
	}
	return nil
}

var (
	linkValue     = regexp.MustCompile(`<([^>]*)>((?:[^<",]|"[^"]*")*)`)
	linkRelations = regexp.MustCompile(`(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))`)
)

// nextLink returns the target of the Link header whose relation is "next", or "".
func nextLink(header http.Header) string {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		if rel := linkRelations.FindStringSubmatch(link[2]); rel != nil && slices.Contains(strings.Fields(strings.ToLower(rel[1]+rel[2])), "next") {
			return link[1]
		}
	}
	return ""
}
