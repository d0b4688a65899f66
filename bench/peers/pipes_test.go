package peers_test

import (
	"io"
	"os"
	"testing"
)

// An end is one side's half of two pipes.
type end struct {
	r io.ReadCloser
	w io.WriteCloser
}

// A pipe is a way to join two ends.
type pipe struct {
	name string
	open func() (io.ReadCloser, io.WriteCloser, error)
}

var pipes = []pipe{
	{"io.Pipe", func() (io.ReadCloser, io.WriteCloser, error) {
		r, w := io.Pipe()
		return r, w, nil
	}},
	{"os.Pipe", func() (io.ReadCloser, io.WriteCloser, error) { return os.Pipe() }},
}

func (p pipe) ends(b *testing.B) (near, far end) {
	b.Helper()
	for _, way := range [][2]*end{{&near, &far}, {&far, &near}} {
		r, w, err := p.open()
		if err != nil {
			b.Fatal(err)
		}
		way[0].r, way[1].w = r, w
		b.Cleanup(func() { _, _ = w.Close(), r.Close() })
	}
	return near, far
}
