package prop

// Saved tests get a copy of this file's declarations, in the user's package. It therefore
// uses no other file of this package, and not len, min or max, which packages often redeclare.

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Same reports whether a and b are deeply equal, unexported fields included.
// NaN equals NaN, nil equals empty, and two errors are equal unless only one is
// nil. Times and the numbers of math/big are compared by value. Functions,
// channels and the types of package sync are ignored.
func Same(a, b any) bool { return SameWithin(a, b, 0) }

// SameWithin is like Same, except that floats may differ by a relative or absolute tolerance.
func SameWithin(a, b any, tolerance float64) bool { return differ(a, b, tolerance) == nil }

// differ returns the first difference between got and want, or nil.
func differ(got, want any, tolerance float64) *difference {
	switch got.(type) {
	case int, bool, string: // what models mostly compare, and far cheaper without reflection
		if got == want {
			return nil
		}
	}
	c := comparison{tolerance: tolerance}
	return c.compareDynamic(reflect.ValueOf(got), reflect.ValueOf(want))
}

// A difference is a pair of unequal parts of two values, and the access path to them.
type difference struct {
	path       string
	pathLength int // in selectors
	got, want  reflect.Value
}

func differUnless(equal bool, a, b reflect.Value) *difference {
	if equal {
		return nil
	}
	return &difference{got: a, want: b}
}

// prependSelector extends the path by a field selector or an index. A nil difference stays nil.
func (d *difference) prependSelector(format string, selector any) *difference {
	const maxPathLength = 200
	if d != nil && d.pathLength < maxPathLength {
		d.path = fmt.Sprintf(format, selector) + d.path
		d.pathLength++
	}
	return d
}

type comparison struct {
	tolerance float64
	depth     int
	// visited holds the pairs that are equal or are being compared, which ends the recursion on a cycle.
	visited map[referencePair]bool
	// visits lists them, latest first.
	visits *visitNode
}

type referencePair struct {
	addresses [2]uintptr
	lengths   [2]int
	typ       reflect.Type
}

type visitNode struct {
	pair     referencePair
	previous *visitNode
}

// compareDynamic compares the contents of two interfaces.
func (c *comparison) compareDynamic(a, b reflect.Value) *difference {
	if !a.IsValid() || !b.IsValid() {
		return differUnless(isNilOrEmpty(a) && isNilOrEmpty(b), a, b)
	}
	areErrors := a.Type().Implements(reflect.TypeFor[error]()) && b.Type().Implements(reflect.TypeFor[error]())
	switch {
	case areErrors && a.Kind() == reflect.Pointer && b.Kind() == reflect.Pointer:
		return differUnless(a.IsNil() == b.IsNil(), a, b)
	case a.Type() != b.Type():
		return differUnless(areErrors, a, b)
	}
	return c.compareValues(a, b)
}

func isNilOrEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Pointer:
		return v.IsNil()
	}
	return !v.IsValid()
}

// compareValues compares two values of one type.
func (c *comparison) compareValues(a, b reflect.Value) *difference {
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return differUnless(c.areClose(a.Float(), b.Float()), a, b)
	case reflect.Complex64, reflect.Complex128:
		x, y := a.Complex(), b.Complex()
		return differUnless(c.areClose(real(x), real(y)) && c.areClose(imag(x), imag(y)), a, b)
	case reflect.String:
		return compareText(a.String() == b.String(), a, b)
	case reflect.Interface:
		if a.Type() == reflect.TypeFor[error]() {
			return differUnless(a.IsNil() == b.IsNil(), a, b)
		}
		return c.compareDynamic(a.Elem(), b.Elem())
	case reflect.Struct:
		return c.compareStructs(a, b)
	case reflect.Array:
		return c.compareElements(a, b)
	case reflect.Slice:
		if a.Type().Elem() == reflect.TypeFor[byte]() {
			return compareText(bytes.Equal(a.Bytes(), b.Bytes()), a, b)
		}
		return c.compareReferences(a, b)
	case reflect.Pointer, reflect.Map:
		return c.compareReferences(a, b)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return nil
	}
	return differUnless(a.Equal(b), a, b)
}

func (c *comparison) areClose(x, y float64) bool {
	if x == y || math.IsNaN(x) && math.IsNaN(y) {
		return true
	}
	distance := math.Abs(x - y)
	scale := math.Max(1, math.Max(math.Abs(x), math.Abs(y)))
	return !math.IsInf(distance, 0) && distance <= c.tolerance*scale
}

// compareText returns excerpts of two strings or byte slices from their first unequal byte, or nil if equal is set.
func compareText(equal bool, a, b reflect.Value) *difference {
	if equal {
		return nil
	}
	offset := 0
	for offset < a.Len() && offset < b.Len() && a.Index(offset).Uint() == b.Index(offset).Uint() {
		offset++
	}
	cutExcerpt := func(text reflect.Value) reflect.Value {
		const maxExcerptLength = 16
		text = text.Slice(offset, text.Len())
		if text.Len() > maxExcerptLength {
			text = text.Slice(0, maxExcerptLength)
		}
		return reflect.ValueOf(text.Convert(reflect.TypeFor[string]()).String())
	}
	return differUnless(false, cutExcerpt(a), cutExcerpt(b)).prependSelector("[%d:]", offset)
}

func (c *comparison) compareReferences(a, b reflect.Value) *difference {
	if a.Kind() == reflect.Pointer && (a.IsNil() || b.IsNil() || a.Pointer() == b.Pointer()) {
		return differUnless(a.Pointer() == b.Pointer(), a, b)
	}
	const maxUnrecordedDepth = 2 // shallow values are the common case, and need no cycle detection
	c.depth++
	defer func() { c.depth-- }()
	if c.depth > maxUnrecordedDepth && !c.recordVisit(a, b) {
		return nil
	}
	switch a.Kind() {
	case reflect.Pointer:
		return c.compareValues(a.Elem(), b.Elem())
	case reflect.Slice:
		return c.compareElements(a, b)
	}
	return c.compareMaps(a, b)
}

// recordVisit reports whether the pair of a and b is new.
func (c *comparison) recordVisit(a, b reflect.Value) bool {
	pair := referencePair{addresses: [2]uintptr{a.Pointer(), b.Pointer()}, typ: a.Type()}
	if a.Kind() == reflect.Slice {
		pair.lengths = [2]int{a.Len(), b.Len()}
	}
	if c.visited[pair] {
		return false
	}
	if c.visited == nil {
		c.visited = map[referencePair]bool{}
	}
	c.visited[pair] = true
	c.visits = &visitNode{pair, c.visits}
	return true
}

// tryValues is compareValues for a caller that goes on after a difference, when the pairs visited for it are not known to be equal.
func (c *comparison) tryValues(a, b reflect.Value) *difference {
	start := c.visits
	d := c.compareValues(a, b)
	for ; d != nil && c.visits != start; c.visits = c.visits.previous {
		c.visited[c.visits.pair] = false
	}
	return d
}

func compareLengths(a, b reflect.Value) *difference {
	if a.Len() == b.Len() {
		return nil
	}
	return &difference{path: " (length)", got: reflect.ValueOf(a.Len()), want: reflect.ValueOf(b.Len())}
}

func (c *comparison) compareElements(a, b reflect.Value) *difference {
	for i := 0; i < a.Len() && i < b.Len(); i++ {
		if d := c.compareValues(a.Index(i), b.Index(i)); d != nil {
			return d.prependSelector("[%d]", i)
		}
	}
	return compareLengths(a, b)
}

// An unmatchedEntry is a map entry for whose key the other map has no value, or an unequal one.
type unmatchedEntry struct {
	key, value reflect.Value
	keyText    string
	mismatch   *difference // from the other map's value for the key, if it has one
}

// compareMaps pairs entries by key lookup. It searches for the partners of the rest,
// since a lookup cannot find a NaN key, or a pointer to an equal value.
func (c *comparison) compareMaps(a, b reflect.Value) *difference {
	if d := compareLengths(a, b); d != nil {
		return d
	}
	var unmatched, candidates []unmatchedEntry
	for key, value := range a.Seq2() {
		other := b.MapIndex(key)
		if !other.IsValid() {
			unmatched = append(unmatched, unmatchedEntry{key: key, value: value})
		} else if d := c.tryValues(value, other); d != nil {
			unmatched = append(unmatched, unmatchedEntry{key: key, value: value, mismatch: d})
			candidates = append(candidates, unmatchedEntry{key: key, value: other})
		}
	}
	if unmatched == nil {
		return nil
	}
	for key, value := range b.Seq2() {
		if !a.MapIndex(key).IsValid() {
			candidates = append(candidates, unmatchedEntry{key: key, value: value})
		}
	}
	sortByKeyText(unmatched)
	sortByKeyText(candidates)
	for _, e := range unmatched {
		index, d := c.findPartner(e, candidates)
		if d != nil {
			return d
		}
		candidates = slices.Delete(candidates, index, index+1)
	}
	return nil
}

// sortByKeyText makes the reported difference independent of the iteration order.
func sortByKeyText(list []unmatchedEntry) {
	for i := range list {
		list[i].keyText = fmt.Sprintf("%#v", list[i].key)
	}
	slices.SortFunc(list, func(a, b unmatchedEntry) int { return strings.Compare(a.keyText, b.keyText) })
}

// findPartner returns the index of a candidate whose key and value equal those of e, or else a difference.
func (c *comparison) findPartner(e unmatchedEntry, candidates []unmatchedEntry) (int, *difference) {
	d := e.mismatch
	for i, candidate := range candidates {
		// The values under an identical key have been compared.
		if e.key.Equal(candidate.key) || c.tryValues(e.key, candidate.key) != nil {
			continue
		}
		d = c.tryValues(e.value, candidate.value)
		if d == nil {
			return i, nil
		}
	}
	if d == nil {
		return -1, &difference{path: " (key)", got: e.key, want: candidates[0].key}
	}
	return -1, d.prependSelector("[%s]", e.keyText)
}

func (c *comparison) compareStructs(a, b reflect.Value) *difference {
	t := a.Type()
	if t.PkgPath() == "sync" {
		return nil
	}
	a = ensureAddressable(a)
	b = ensureAddressable(b)
	if t == reflect.TypeFor[time.Time]() {
		return differUnless(a.Interface().(time.Time).Equal(b.Interface().(time.Time)), a, b)
	}
	if t.PkgPath() == "math/big" {
		if method := a.Addr().MethodByName("Cmp"); method.IsValid() {
			return differUnless(method.Call([]reflect.Value{b.Addr()})[0].Int() == 0, a.Addr(), b.Addr())
		}
	}
	for i := range t.NumField() {
		if d := c.compareValues(exposeField(a, i), exposeField(b, i)); d != nil {
			return d.prependSelector(".%s", t.Field(i).Name)
		}
	}
	return nil
}

// ensureAddressable returns v, or an addressable copy of it.
func ensureAddressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	addressable := reflect.New(v.Type()).Elem()
	addressable.Set(v)
	return addressable
}

// exposeField returns a field of an addressable struct as if it were exported.
func exposeField(v reflect.Value, index int) reflect.Value {
	f := v.Field(index)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}
