package prop

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestIsDetached(t *testing.T) {
	type tree struct{ root any }
	type node struct {
		children []*node
		owner    *tree
	}
	owner := &tree{}
	leaf := &node{owner: owner}
	root := &node{children: []*node{leaf}, owner: owner}
	owner.root = root
	tests := []struct {
		name     string
		node     *node
		tree     any
		expected bool
	}{
		{"new node with the same owner", &node{owner: owner}, root, true},
		{"itself", root, root, false},
		{"descendant", leaf, root, false},
		{"ancestor", root, leaf, false},
		{"shared descendant", &node{children: []*node{leaf}}, owner, false},
	}
	for _, test := range tests {
		if actual := IsDetached(test.node, test.tree); actual != test.expected {
			t.Errorf("%s: IsDetached = %t, expected %t", test.name, actual, test.expected)
		}
	}
}

func TestCausedErrorNeedsAnEmptyRead(t *testing.T) {
	r := &Reader{Data: []byte("ab"), Sizes: []int{1, 0}}
	for _, hadEmptyRead := range []bool{false, true} {
		if _, err := r.Read(make([]byte, 2)); err != nil {
			t.Fatal(err)
		}
		for _, err := range []error{io.ErrNoProgress, fmt.Errorf("header: %w", io.ErrNoProgress), errors.New("header: " + io.ErrNoProgress.Error())} {
			if actual := r.CausedError(err); actual != hadEmptyRead {
				t.Errorf("CausedError(%q) = %t, expected %t", err, actual, hadEmptyRead)
			}
		}
		if r.CausedError(nil) || r.CausedError(io.ErrUnexpectedEOF) {
			t.Error("CausedError is true for nil or io.ErrUnexpectedEOF")
		}
	}
}

func TestDivisionByZeroUnderOftenDiscardsTheCase(t *testing.T) {
	type args struct {
		List  []int
		Count int
	}
	generate := func(s *Source) (in args) {
		s.Fill(&in)
		if s.Often() {
			in.Count = AtMost(s, in.Count, 1000/len(in.List))
		}
		return in
	}
	hasEmptyList := false
	Check(t, generate, func(_ *T, in args) { hasEmptyList = hasEmptyList || len(in.List) == 0 })
	if !hasEmptyList {
		t.Error("no case had an empty list")
	}
}
