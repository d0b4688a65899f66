//go:build !amd64 || purego

package quoted

import "testing"

func eachPath(t *testing.T, test func(*testing.T)) { test(t) }
