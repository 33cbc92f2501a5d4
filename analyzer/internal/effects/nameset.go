package effects

import (
	"math/big"
	"slices"
)

// A nameSet is an immutable set of the names in a nameTable. The zero value is empty.
// Most nodes of the graph share the set of a successor.
type nameSet struct{ bits *big.Int }

// union returns s itself if other adds nothing to it.
func (s nameSet) union(other nameSet) nameSet {
	switch {
	case other.bits == nil || other == s:
		return s
	case s.bits == nil:
		return other
	}
	bits := new(big.Int).Or(s.bits, other.bits)
	if bits.Cmp(s.bits) == 0 {
		return s
	}
	if bits.Cmp(other.bits) == 0 {
		return other
	}
	return nameSet{bits}
}

// A nameTable assigns a bit to each name.
type nameTable struct {
	names   []string
	indexes map[string]int
	lists   map[nameSet][]string // the results of listNames
}

func (t *nameTable) makeSet(names ...string) nameSet {
	if len(names) == 0 {
		return nameSet{}
	}
	if t.indexes == nil {
		t.indexes = map[string]int{}
		t.lists = map[nameSet][]string{}
	}
	bits := new(big.Int)
	for _, name := range names {
		index, known := t.indexes[name]
		if !known {
			index = len(t.names)
			t.indexes[name] = index
			t.names = append(t.names, name)
		}
		bits.SetBit(bits, index, 1)
	}
	return nameSet{bits}
}

// listNames returns the members of s in sorted order. The caller must not modify the result.
func (t *nameTable) listNames(s nameSet) (names []string) {
	if s.bits == nil {
		return nil
	}
	if names, known := t.lists[s]; known {
		return names
	}
	for index := range s.bits.BitLen() {
		if s.bits.Bit(index) != 0 {
			names = append(names, t.names[index])
		}
	}
	slices.Sort(names)
	names = slices.Clip(names)
	t.lists[s] = names
	return names
}

// mergeNames returns the union of two sorted lists.
func mergeNames(x, y []string) []string {
	if len(x) < len(y) {
		x, y = y, x
	}
	if containsAll(x, y) {
		return x
	}
	merged := slices.Concat(x, y)
	slices.Sort(merged)
	return slices.Compact(merged)
}

func (t *nameTable) containsAny(s nameSet, names []string) bool {
	return findCommonName(t.listNames(s), names) != ""
}

// findCommonName returns the first name that is in both sorted lists, or "".
func findCommonName(x, y []string) string {
	for _, name := range x {
		if _, found := slices.BinarySearch(y, name); found {
			return name
		}
	}
	return ""
}

// containsAll reports whether the sorted list names has every member of subset.
func containsAll(names, subset []string) bool {
	return !slices.ContainsFunc(subset, func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return !found
	})
}
