package stubs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// The usual names in a page and among the parameters, in lower case and without separators. The earlier ones are preferred.
var (
	listNames  = strings.Fields("data items value results records entries values elements content")
	moreNames  = strings.Fields("hasmore hasnext hasnextpage hasmoreitems moreavailable")
	urlNames   = strings.Fields("nextlink odatanextlink nexturl nextpageurl nextpageuri nextpagelink nexthref next nextpage")
	groupNames = strings.Fields("meta metadata pagination paging pageinfo responsemetadata links cursors")
	// cursorNames gives the parameters that may take each key of a page.
	cursorNames = []struct{ key, parameters string }{
		{"nextpagetoken", "pagetoken nextpagetoken"}, {"nexttoken", "nexttoken token pagetoken paginationtoken"},
		{"nextcursor", "cursor startcursor after pagecursor"}, {"nextmarker", "marker"}, {"continuationtoken", "continuationtoken"},
		{"nextcontinuationtoken", "continuationtoken"}, {"endcursor", "after cursor"}, {"continue", "continue"}, {"nextpage", "page pagetoken cursor"},
		{"nextoffset", "offset"}, {"next", "after cursor pagetoken"},
	}
)

func folded(key string) string { return strings.ToLower(strings.Join(naming.Words(key), "")) }

// A pager finds the paging of one operation.
type pager struct {
	*builder
	op *plan.Operation
	plan.Paging
}

// pagingOf returns what x-pagination or x-ms-pageable states, or else a common form that the operation has, or nil.
func (p *builder) pagingOf(o *plan.Operation) *plan.Paging {
	g := &pager{builder: p, op: o}
	switch stated := o.Pagination; {
	case stated != nil && stated.Kind == doc.Bool && !stated.IsTrue():
		return nil
	case stated.Get("items").Content() != "" && stated.Get("items").Text[0] == '/', stated.Get("items") != nil && stated.Get("items").Content() == "" && stated.Get("items").Kind == doc.String:
		return g.read(stated)
	case stated != nil:
		p.Plan.Warnings.Addf(stated.Pos, `this "x-pagination" is ignored, since it has no "items" with the JSON Pointer of a page's list`)
	}
	if o.Result == nil || o.Endpoint.Result != nil || o.Result.Ref.Nullable {
		return nil
	}
	if next := o.Pageable.Get("nextLinkName").Content(); next != "" {
		g.Items, g.Next = "/"+model.Token(cmp.Or(o.Pageable.Get("itemName").Content(), "value")), "/"+model.Token(next)
		if g.followItems() {
			return &g.Paging
		}
	}
	if g.Paging = (plan.Paging{}); g.findItems() && g.followItems() && g.findNext() {
		return &g.Paging
	}
	return nil
}

var paginationKeys = []string{"items", "link", "next", "cursor", "cursorHeader", "itemCursor", "count", "param", "more"}

// read takes the paging from x-pagination.
func (g *pager) read(stated *doc.Node) *plan.Paging {
	pointer := func(key string) string {
		text := stated.Get(key).Content()
		if _, err := doc.Tokens(text); err != nil || text != "" && text[0] != '/' {
			g.Problems.Addf(stated.Get(key).Pos, "%q must be a JSON Pointer, such as /%[1]s", key)
		}
		return text
	}
	for _, m := range stated.Members {
		if !slices.Contains(paginationKeys, m.Key) {
			g.Problems.Addf(m.Pos, `"x-pagination" has no key %q%s`, m.Key, diag.Suggest(m.Key, paginationKeys))
		}
	}
	g.Items, g.Next, g.Cursor, g.ItemCursor, g.More = pointer("items"), pointer("next"), pointer("cursor"), pointer("itemCursor"), pointer("more")
	g.Link, g.CursorHeader, g.Count = stated.Get("link").IsTrue(), stated.Get("cursorHeader").Content(), stated.Get("count").Content()
	param, byURL := stated.Get("param").Content(), g.Link || g.Next != ""
	switch hasCursor := g.Cursor+g.CursorHeader+g.ItemCursor+g.Count != ""; {
	case g.op.Result == nil || g.op.Endpoint.Result != nil || g.op.Result.Ref.Nullable || !g.followItems():
		g.Problems.Addf(stated.Get("items").Pos, "the operation's result has no array at %q", g.Items)
	case g.Count != "" && g.Count != "page" && g.Count != "offset":
		g.Problems.Addf(stated.Get("count").Pos, `"count" must be page or offset`)
	case byURL == hasCursor || byURL == (param != ""):
		g.Problems.Addf(stated.Pos, `"x-pagination" needs "link" or "next", or else "param" with one of "cursor", "cursorHeader", "itemCursor" and "count"`)
	case hasCursor && !g.takes(folded(param)):
		g.Problems.Addf(stated.Get("param").Pos, "the operation has no parameter, and its body no property, named %q", param)
	}
	for _, key := range []string{"next", "cursor", "more"} {
		if tokens, _ := doc.Tokens(pointer(key)); len(g.Problems) == 0 && len(tokens) > 0 && fieldsAlong(g.op.Result.Ref.Type, tokens) == nil {
			g.Plan.Warnings.Addf(stated.Get(key).Pos, "the operation's result declares nothing at %q", pointer(key))
		}
	}
	return &g.Paging
}

// fieldsAlong returns the fields that keys lead through, or nil.
func fieldsAlong(t *plan.Type, keys []string) (path []*plan.Field) {
	for _, key := range keys {
		f := t.Field(key)
		if f == nil {
			return nil
		}
		path, t = append(path, f), f.Ref.Type
	}
	return path
}

// followItems sets Path and List, and reports whether Items leads to a slice.
func (g *pager) followItems() bool {
	keys, _ := doc.Tokens(g.Items)
	if g.List, g.Path = g.op.Result.Ref.Type, fieldsAlong(g.op.Result.Ref.Type, keys); g.Path != nil {
		g.List = g.Path[len(g.Path)-1].Ref.Type
	}
	return len(g.Path) == len(keys) && g.List.Form == plan.Slice && !slices.ContainsFunc(g.Path, func(f *plan.Field) bool { return f.Ref.Pointer })
}

// findItems looks for a page's list: the page itself, or a field with a usual name, or the only one that there is.
func (g *pager) findItems() bool {
	page := g.op.Result.Ref.Type
	g.Items = listIn(page, 1)
	return g.Items != "" || page.Form == plan.Slice
}

// listIn returns the pointer to the list in a struct, which may be depth more structs down, or "".
func listIn(t *plan.Type, depth int) string {
	var lists, ofObjects, inner []string
	for _, f := range t.Fields {
		switch pointer := "/" + model.Token(f.Key); {
		case t.Form != plan.Struct || f.Forbidden || slices.Contains([]string{"errors", "warnings", "messages", "links"}, folded(f.Key)) && len(t.Fields) > 3:
		case f.Ref.Type.Form == plan.Slice && f.Ref.Type.Elem.Type.Kinds&impl.Object != 0:
			ofObjects, lists = append(ofObjects, pointer), append(lists, pointer)
		case f.Ref.Type.Form == plan.Slice:
			lists = append(lists, pointer)
		case depth > 0 && listIn(f.Ref.Type, depth-1) != "":
			inner = append(inner, pointer+listIn(f.Ref.Type, depth-1))
		}
	}
	for _, name := range listNames {
		if i := slices.IndexFunc(lists, func(pointer string) bool { return folded(pointer) == name }); i >= 0 {
			return lists[i]
		}
	}
	for _, found := range [][]string{ofObjects, lists, inner} {
		if len(found) == 1 {
			return found[0]
		} else if found != nil {
			break
		}
	}
	return ""
}

// inPage returns the pointer to a scalar of the given kinds with the first of names that a page has, at its top or in an object about paging.
func (g *pager) inPage(kinds impl.Kind, names ...string) (pointer string, found *plan.Field) {
	page := g.op.Result.Ref.Type
	for _, name := range names {
		if f := named(page, name, kinds); f != nil {
			return "/" + model.Token(f.Key), f
		}
		for _, group := range page.Fields {
			if f := named(group.Ref.Type, name, kinds); f != nil && (slices.Contains(groupNames, folded(group.Key)) || strings.HasPrefix(name, "next") && (name != "next" || isURL(f))) {
				return "/" + model.Token(group.Key) + "/" + model.Token(f.Key), f
			}
		}
	}
	return "", nil
}

// named returns the field of a struct that has a folded name and only the given kinds, or nil.
func named(t *plan.Type, name string, kinds impl.Kind) *plan.Field {
	for _, f := range t.Fields {
		if t.Form == plan.Struct && !f.Forbidden && f.Ref.Type.Kinds&^(kinds|impl.Null) == 0 && folded(f.Key) == name {
			return f
		}
	}
	return nil
}

// takes sets Param to the first of names that the request has a place for, and reports whether there is one.
func (g *pager) takes(names ...string) bool {
	for _, name := range names {
		for _, holder := range []*plan.Decl{g.op.Params, g.op.Body} {
			if holder == nil || holder == g.op.Body && (g.op.Bodies[0].Encoding == model.CBOR || g.op.Bodies[0].Encoding == model.Multipart) {
				continue
			}
			if f := named(holder.Ref.Type, name, impl.String|impl.Number); f != nil {
				g.Param, g.InBody, g.FromZero = f.Key, holder != g.op.Params, g.Count == "page" && startsAtZero(f)
				return true
			}
		}
	}
	return false
}

// startsAtZero reports whether a page's number has the default 0, or without a default the minimum 0.
func startsAtZero(f *plan.Field) (fromZero bool) {
	for queue := slices.Clone(f.Sources); len(queue) > 0; queue = append(queue[1:], queue[0].Conjuncts()...) {
		if first := queue[0].Default; first != nil {
			return first.Text == "0"
		}
		fromZero = fromZero || queue[0].Minimum == "0"
	}
	return fromZero
}

// findNext looks for the way to the next page.
func (g *pager) findNext() bool {
	reads := g.op.Method == "GET" || g.op.Method == "QUERY"
	g.More, _ = g.inPage(impl.Boolean, moreNames...)
	if g.Link = reads && g.hasLink(); g.Link {
		g.More = ""
		return true
	}
	for _, each := range cursorNames {
		if pointer, f := g.inPage(impl.String|impl.Integer, each.key); f != nil && !isURL(f) && g.takes(strings.Fields(each.parameters)...) {
			// Where a page may as well have a URL under this name, only has_more or a number speaks for a cursor.
			if !slices.Contains(urlNames, each.key) || g.More != "" || f.Ref.Type.Kinds == impl.Integer || !slices.Contains([]string{"page", "cursor", "after"}, folded(g.Param)) {
				g.Cursor = pointer
				return true
			}
		}
		if header := g.header(each.key, "x"+each.key); header != "" && g.takes(append(strings.Fields(each.parameters), folded(header))...) {
			g.CursorHeader = header
			return true
		}
	}
	if g.More != "" && g.takes("after", "afterid", "startingafter", "cursor") {
		g.Cursor, _ = g.inPage(impl.String|impl.Integer, "lastid")
		if g.Cursor == "" && folded(g.Param) == "cursor" {
			g.Cursor, _ = g.inPage(impl.String, "cursor")
		} else if slices.ContainsFunc(g.List.Elem.Type.Views(), func(t *plan.Type) bool { return t.Field("id") != nil }) {
			g.ItemCursor = "/id"
		}
		if g.Cursor+g.ItemCursor != "" {
			return true
		}
	}
	g.Param, g.InBody = "", false
	pointer, f := g.inPage(impl.String, urlNames...)
	g.Next = pointer
	return f != nil && (reads || isURL(f)) && (isURL(f) || g.More == "" && !g.takesCursor())
}

// takesCursor reports whether a page's "next" may be a cursor, for which the request has a place, as well as a URL.
func (g *pager) takesCursor() bool {
	other := *g
	return other.takes("after", "next", "pagetoken", "token", "marker")
}

// isURL reports whether a field says by its name, format or description that it is a URL.
func isURL(f *plan.Field) bool {
	words := naming.Words(strings.ToLower(strings.Join(naming.Words(f.Key), " ") + " " + f.Doc.Description))
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"url", "uri", "link", "href"}, word) }) ||
		slices.ContainsFunc(f.Sources, func(s *model.Schema) bool { return strings.HasPrefix(s.Format, "ur") })
}

// header returns the first of some folded names that a success declares as a header, as it is written there.
func (g *pager) header(names ...string) string {
	for _, r := range g.op.Responses {
		for _, h := range r.Headers {
			if r.Success && slices.Contains(names, folded(h.Name)) {
				return h.Name
			}
		}
	}
	return ""
}

// hasLink reports whether a success declares a Link header. Documents forget it, so it is
// enough that another operation with the same parameter for its pages declares one.
func (g *pager) hasLink() bool {
	pageParameter := func(o *plan.Operation) bool {
		return slices.ContainsFunc(o.Parameters, func(p *model.Parameter) bool {
			return p.In == "query" && slices.Contains([]string{"page", "per_page"}, p.Name)
		})
	}
	return g.header("link") != "" || pageParameter(g.op) && slices.ContainsFunc(g.Plan.HTTP.Operations, func(o *plan.Operation) bool {
		return pageParameter(o) && (&pager{op: o}).header("link") != ""
	})
}
