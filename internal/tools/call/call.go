// Package call calls the methods of a table and the operations of an HTTP API from their schemas alone, with no generated code.
package call

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// A Printer shows what a peer sends, and where that breaks the schema. It is safe for concurrent use.
type Printer struct {
	Out, Log io.Writer

	mu     sync.Mutex
	broken bool
}

// print writes a value as a line of JSON, and then fault, which may be nil. what names the value.
func (p *Printer) print(v wire.Value, what string, fault error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := fmt.Fprintln(p.Out, catalog.PrintableJSON(v.String()))
	if fault != nil {
		p.broken = true
		fmt.Fprintln(p.Log, diag.Printable(fmt.Sprintf("%s breaks the schema: %v", what, fault)))
	}
	return err
}

// Broken reports whether anything has broken the schema.
func (p *Printer) Broken() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.broken
}

// A Refusal is the failure with which a peer has answered.
type Refusal struct{ error }

// Unwrap returns the peer's error.
func (r Refusal) Unwrap() error { return r.error }

// List writes a line for each method or operation.
func List(w io.Writer, d *model.Document) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name, kind, description string) {
		summary, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
		fmt.Fprintf(table, "%s\t%s\t%.100s\n", diag.Printable(name), diag.Printable(kind), diag.Printable(summary))
	}
	if d.RPC != nil {
		for _, m := range d.RPC.Methods {
			row(m.Name, map[bool]string{false: "request", true: "notification"}[m.Notification]+" from "+m.From, m.Description)
		}
	}
	for _, op := range operationsOf(d) {
		row(cmp.Or(op.HTTP.ID, op.HTTP.Stem), op.Name, op.Description)
	}
	return table.Flush()
}

// Names returns all by which the methods and operations of d may be called.
func Names(d *model.Document) (names []string) {
	if d.RPC != nil {
		for _, m := range d.RPC.Methods {
			names = append(names, m.Name)
		}
	}
	for _, op := range operationsOf(d) {
		names = append(names, cmp.Or(op.HTTP.ID, op.HTTP.Stem), op.Name)
	}
	return names
}

func operationsOf(d *model.Document) (operations []*model.Operation) {
	if d.API != nil {
		for _, op := range d.API.Operations {
			if op.HTTP != nil && op.HTTP.Served {
				operations = append(operations, op)
			}
		}
	}
	return operations
}

// OperationNamed returns the operation that one of Names stands for, or nil.
func OperationNamed(d *model.Document, name string) *model.Exchange {
	for _, op := range operationsOf(d) {
		if name == op.Name || name == cmp.Or(op.HTTP.ID, op.HTTP.Stem) {
			return model.ExchangeOf(op)
		}
	}
	return nil
}
