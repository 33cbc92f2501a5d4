package prop

import (
	"strings"
	"testing"
)

func TestNarrowBoundary(t *testing.T) {
	const label = "b == ',', f(a, b) > 2 in F, k > 56 in x.G, and 2 more"
	for _, test := range []struct {
		index, valueCount int
		expected          string
	}{{0, 5, "b == ',' in F"}, {1, 5, "f(a, b) > 2 in F"}, {2, 5, "k > 56 in x.G"}, {3, 5, ""}, {1, 4, label}} {
		r := &reproducer{boundaries: []string{label}}
		r.narrowBoundary(test.index, test.valueCount)
		if actual := strings.Join(r.boundaries, "; "); actual != test.expected {
			t.Errorf("%+v: the boundary is %q", test, actual)
		}
	}
}
