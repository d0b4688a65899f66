package pi

import (
	"crypto/rand"
	"fmt"

	"github.com/protogen/protogen/generated/piv8"
)

// AnyServer is the expected server id of a client that accepts whichever server answers.
const AnyServer piv8.ServerID = "*"

// NewServerID returns a random server id.
func NewServerID() piv8.ServerID { return piv8.ServerID(newUUID()) }

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func checkServerID(id piv8.ServerID) error {
	if !piv8.IsServerID(string(id)) {
		return fmt.Errorf("pi: server id %q is not a lowercase UUID of version 4", id)
	}
	return nil
}
