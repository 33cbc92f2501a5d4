package compare

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"reflect"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

type Box struct {
	Label string
	Next  *Box
	items []int
}

func (b *Box) Len() int { return len(b.items) }

type (
	loud  string
	quiet struct{ text string }
)

func (l loud) String() string  { return string(l) }
func (q quiet) String() string { return q.text }

// observed returns the digest of a case in which one call returns v.
func observed[V any](v V) Digest {
	path := reflect.TypeFor[Box]().PkgPath()
	o := &observer{rules: Rules{
		Packages: map[string]bool{path: true},
		Getters:  map[string][]string{path + ".Box": {"Len"}, path + ".loud": {"String"}, path + ".quiet": {"String"}},
	}}
	r := &Recorder{observer: o}
	r.Call(engine.Call{Name: "F"}, func() []reflect.Value { return []reflect.Value{reflect.ValueOf(&v).Elem()} })
	r.Finish()
	return r.Close(false).Digest
}

func TestOnlyWhatACallerSeesCounts(t *testing.T) {
	Sentinel("io.EOF", io.EOF)
	ring := func(label string) *Box {
		b := &Box{Label: label}
		b.Next = &Box{Next: b}
		return b
	}
	for _, c := range []struct {
		name string
		a, b Digest
		same bool
	}{
		{"nil and empty", observed([]int(nil)), observed([]int{}), true},
		{"NaN", observed(math.NaN()), observed(-math.NaN()), true},
		{"zeros", observed(0.0), observed(math.Copysign(0, -1)), true},
		{"private fields", observed(&Box{items: []int{1}}), observed(&Box{items: []int{2}}), true},
		{"getters", observed(&Box{items: []int{1}}), observed(&Box{}), false},
		{"exported fields", observed(Box{Label: "a"}), observed(Box{Label: "b"}), false},
		{"equal cycles", observed(ring("a")), observed(ring("a")), true},
		{"cycles", observed(ring("a")), observed(ring("b")), false},
		{"map order", observed(map[int]int{1: 2, 3: 4, 5: 6}), observed(map[int]int{5: 6, 3: 4, 1: 2}), true},
		{"map values", observed(map[int]int{1: 2, 3: 4}), observed(map[int]int{1: 4, 3: 2}), false},
		{"private types", observed[fmt.Stringer](loud("a")), observed[fmt.Stringer](quiet{"a"}), true},
		{"their methods", observed[fmt.Stringer](loud("a")), observed[fmt.Stringer](quiet{"b"}), false},
		{"dynamic types", observed[any](int32(1)), observed[any](int64(1)), false},
		{"equal errors", observed(errors.New("a 1")), observed(fmt.Errorf("a %d", 1)), true},
		{"error text", observed(errors.New("a")), observed(errors.New("b")), false},
		{"wrapping", observed(fmt.Errorf("%w", io.EOF)), observed(fmt.Errorf("%v", io.EOF)), false},
		{"big floats", observed(big.NewFloat(1)), observed(big.NewFloat(1 + 1e-14)), false},
	} {
		if same := c.a == c.b; same != c.same {
			t.Errorf("%s: same = %v, want %v", c.name, same, c.same)
		}
	}
}
