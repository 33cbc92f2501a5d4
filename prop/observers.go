package prop

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// maxCollectedRows ends an iteration that would never end.
const maxCollectedRows = 1 << 16

// Agree is Equal with the name of the call that returned got.
func (t *T) Agree(call string, got, want any) {
	d := differ(got, want, 0)
	if d == nil {
		return
	}
	if t.s.reproducer == nil {
		t.Fatalf("%s disagrees", call)
	}
	t.Fatalf("%s disagrees\n%s", call, t.s.reproducer.formatMismatch(got, want, d))
}

// AgreeUnordered is Agree for two slices whose order does not matter.
func (t *T) AgreeUnordered[E any](call string, got, want []E) {
	if !Same(got, want) {
		t.Agree(call, Sorted(got), Sorted(want))
	}
}

// Collect calls the function list with args, and returns one column of the rows that it produces.
// The function returns a map or an iterator, or it takes a callback as a further argument.
func Collect[E any](column int, list any, args ...any) (elements []E) {
	iterate := reflect.ValueOf(list)
	var in []reflect.Value
	for _, arg := range args {
		in = append(in, reflect.ValueOf(arg))
	}
	if iterate.Type().NumIn() == len(in) {
		iterate, in = iterate.Call(in)[0], nil
	}
	add := func(row []reflect.Value) {
		element, _ := reflect.TypeAssert[E](row[column]) // it fails only for a nil interface
		elements = append(elements, element)
	}
	if iterate.Kind() == reflect.Map {
		for key, value := range iterate.Seq2() {
			add([]reflect.Value{key, value})
		}
		return elements
	}
	callback := iterate.Type().In(len(in))
	run := func(proceed bool) {
		elements = nil
		iterate.Call(append(in, reflect.MakeFunc(callback, func(row []reflect.Value) (results []reflect.Value) {
			add(row)
			if callback.NumOut() == 0 {
				return nil
			}
			result := reflect.New(callback.Out(0)).Elem()
			if result.Kind() == reflect.Bool {
				result.SetBool(proceed == (len(elements) < maxCollectedRows))
			}
			return []reflect.Value{result}
		})))
	}
	// Some callbacks return true to stop.
	if run(true); len(elements) == 1 {
		run(false)
	}
	return elements
}

// Observe is After for a test that leaves the panics of the calls to the crash test. A panic in check is still a failure.
func (t *T) Observe(check func()) {
	s := t.s
	s.MayPanic("")
	t.onlyObserves = true
	t.After(func() {
		all := s.expectedPanics
		s.expectedPanics = slices.DeleteFunc(slices.Clone(all), func(p expectedPanic) bool { return slices.Contains(p.messages, "") })
		check()
		s.expectedPanics = all
	})
}

// spreadStride is the distance between consecutive arguments after SpreadKeys.
const spreadStride = 2

// SpreadKeys makes repeated calls count their arguments in steps of two, in most cases.
// A large collection then has an absent key after each present one.
func (t *T) SpreadKeys() { t.s.spreadsKeys = t.s.chooseBool(t.s.percent(60)) }

// Probes returns key, the sorted keys, and the values next to those that lie between two of them.
func Probes[K cmp.Ordered](sorted []K, key K) []K {
	probes := append([]K{key}, sorted...)
	for i := 1; i < len(sorted); i++ {
		for _, probe := range []K{stepKey(sorted[i-1], 1), stepKey(sorted[i], -1)} {
			if sorted[i-1] < probe && probe < sorted[i] {
				probes = append(probes, probe)
			}
		}
	}
	return probes
}

// stepKey returns an integer or a string just after key if step is 1, and one before it if step is -1.
// Spread returns increasing numbers from low to high: evenly spaced ones, and
// those next to the two ends, since a drawn value is often at a boundary.
func Spread[N Number](low, high N) []N {
	const intervalCount = 16
	values := []N{low, low + 1, high - 1, high}
	for i := 1.0; i < intervalCount; i++ {
		values = append(values, N(float64(low)+(float64(high)/intervalCount-float64(low)/intervalCount)*i))
	}
	values = slices.DeleteFunc(values, func(v N) bool { return !(low <= v && v <= high) })
	slices.Sort(values)
	return slices.Compact(values)
}

func stepKey[K cmp.Ordered](key K, step int) K {
	switch v := reflect.ValueOf(&key).Elem(); {
	case v.CanInt():
		v.SetInt(v.Int() + int64(step))
	case v.CanUint():
		v.SetUint(v.Uint() + uint64(step))
	case v.Kind() == reflect.String && step > 0:
		v.SetString(v.String() + "0")
	case v.Kind() == reflect.String:
		v.SetString(v.String()[:max(v.Len()-1, 0)])
	}
	return key
}

// Nearest returns the element of sorted that is nearest to key among those in the relation "<", "<=", ">=" or ">" to it.
func Nearest[K cmp.Ordered](sorted []K, relation string, key K) (nearest K, exists bool) {
	index, _ := slices.BinarySearchFunc(sorted, key, func(element, key K) int {
		if element == key && (relation == "<=" || relation == ">") {
			return -1
		}
		return cmp.Compare(element, key)
	})
	switch relation {
	case "<", "<=":
		index--
	case ">", ">=":
	default:
		panic(fmt.Sprintf("prop: Nearest: unknown relation %q", relation))
	}
	if index < 0 || index == len(sorted) {
		return nearest, false
	}
	return sorted[index], true
}

// Reversed returns a copy of list in the opposite order.
func Reversed[E any](list []E) []E {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

// CanObserve reports whether a collection of size elements is small enough to be listed after a call, and
// counts that as work if so. The checks take linear time, so a long sequence must not repeat them freely.
func (t *T) CanObserve(size int) bool {
	const maxSize, elementsPerWorkUnit = 1100, 2
	if size > maxSize {
		return false
	}
	t.s.spend(max(size, 0) / elementsPerWorkUnit)
	return true
}
