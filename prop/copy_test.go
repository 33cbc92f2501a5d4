package prop_test

import (
	"testing"

	"github.com/randgen/randgen/prop"
)

type copyNode struct {
	values []int
	byName map[string][]int
	boxed  any
	next   *copyNode
}

func TestCopySharesNoMemory(t *testing.T) {
	changes := map[string]func(*copyNode){
		"slice":     func(n *copyNode) { n.values[0]++ },
		"map":       func(n *copyNode) { n.byName["a"][0]++ },
		"interface": func(n *copyNode) { n.boxed.([]int)[0]++ },
		"pointer":   func(n *copyNode) { n.next.values = []int{1} },
	}
	for name, change := range changes {
		original := &copyNode{values: []int{1}, byName: map[string][]int{"a": {2}}, boxed: []int{3}}
		original.next = &copyNode{next: original}
		copied := prop.Copy(original)
		if !prop.Same(copied, original) || copied.next.next != copied {
			t.Fatalf("copy = %+v, expected one equal to %+v, with the same cycle", copied, original)
		}
		change(original)
		if prop.Same(copied, original) {
			t.Errorf("a change through the %s reached the copy", name)
		}
	}
}
