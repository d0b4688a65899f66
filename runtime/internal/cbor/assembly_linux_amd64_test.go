//go:build !purego

package cbor

import (
	"math/rand/v2"
	"os"
	"syscall"
	"testing"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// The page after the item cannot be read, so a vector that reaches into it ends the test.
func TestNothingIsReadBeyondAPage(t *testing.T) {
	size := os.Getpagesize()
	pages, err := syscall.Mmap(-1, 0, 2*size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(pages[size:], syscall.PROT_NONE)
	}
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		item := randomItem(r, []byte{MajorMap | 1, MajorText | 1, 'k'}, 2)
		item = item[:min(pick(r, len(item), 1+r.IntN(len(item))), size/2)]
		place := pages[size-r.IntN(40)-len(item):][:len(item)]
		copy(place, item)
		sameWithoutAssembly(t, mem.Borrow(place), syntax.Defaults(true))
	}
	if err := syscall.Munmap(pages); err != nil {
		t.Error(err)
	}
}
