package doc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/diag"
)

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// Tokens splits a JSON Pointer into its keys and indexes.
func Tokens(pointer string) ([]string, error) {
	if pointer == "" {
		return nil, nil
	}
	if pointer[0] != '/' {
		return nil, fmt.Errorf("%q is not a JSON Pointer", pointer)
	}
	tokens := strings.Split(pointer[1:], "/")
	for i, escaped := range tokens {
		tokens[i] = pointerUnescaper.Replace(escaped)
	}
	return tokens, nil
}

// index returns the number that a token spells, or -1.
func index(token string) int {
	if i, err := strconv.Atoi(token); err == nil && i >= 0 && strconv.Itoa(i) == token {
		return i
	}
	return -1
}

// Child returns the member or element that a JSON Pointer token names, or nil.
func (n *Node) Child(token string) *Node {
	n.expand()
	if i := index(token); n.Kind == Array && i >= 0 && i < len(n.Items) {
		return n.Items[i]
	}
	return n.Get(token)
}

// Lacks returns the error for a token that names no child of n, which stands at pointer.
func (n *Node) Lacks(pointer, token string) error { return missingChildError{n, pointer, token} }

// A missingChildError looks for a similar key only when it is printed, since many look-ups are just a first attempt.
type missingChildError struct {
	parent         *Node
	pointer, token string
}

func (e missingChildError) Error() string {
	keys := make([]string, len(e.parent.Members))
	for i, m := range e.parent.Members {
		keys[i] = m.Key
	}
	return fmt.Sprintf("#%s has no %q%s", e.pointer, e.token, diag.Suggest(e.token, keys))
}
