//go:build !purego

package quoted

import "testing"

// eachPath runs test as this processor would, and as one without vectors.
func eachPath(t *testing.T, test func(*testing.T)) {
	t.Run("native", test)
	defer func(had bool) { vectors = had }(vectors)
	vectors = false
	t.Run("portable", test)
}
