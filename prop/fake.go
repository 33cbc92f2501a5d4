package prop

// Saved tests get a copy of this file's declarations, so it uses no other file but same.go and stream.go.

import (
	"fmt"
	"reflect"
	"sync"
	"time"
)

// A Result is what one call of a fake's method returns, if that can fail.
type Result[V any] struct {
	Value V
	Err   error
}

// An Optional is what one call of a fake's method returns, if that reports whether there is a value.
type Optional[V any] struct {
	Value V
	OK    bool
}

// Calls selects the result for each call of a fake's methods. An empty list of
// results stands for the zero value. It is safe for concurrent use.
type Calls struct {
	mutex   sync.Mutex
	counts  map[any]int     // of calls or of distinct arguments, by the address of a method's results
	indexes map[callKey]int // see Lookup
	onCall  func(exit bool) // nil unless drawn
}

type callKey struct {
	method    any
	arguments string
}

// Next returns results in order, and starts again after the last.
func (c *Calls) Next[V any](results []V) V {
	return c.selectResult(results, func(_ any, count int) int { return count % len(results) })
}

// Take returns results in order, and repeats the last.
func (c *Calls) Take[V any](results []V) V {
	return c.selectResult(results, func(_ any, count int) int { return min(count, len(results)-1) })
}

// Lookup is Next for new arguments, and returns the earlier result for the same arguments.
func (c *Calls) Lookup[V any](results []V, arguments ...any) V {
	text := fmt.Sprintf("%#v", arguments)
	return c.selectResult(results, func(method any, count int) int {
		key := callKey{method, text}
		if _, isKnown := c.indexes[key]; isKnown {
			c.counts[method]--
		} else {
			c.indexes[key] = count % len(results)
		}
		return c.indexes[key]
	})
}

func (c *Calls) selectResult[V any](results []V, getIndex func(method any, count int) int) (result V) {
	if c.onCall != nil {
		c.onCall(false)
	}
	if len(results) == 0 {
		return result
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.counts == nil {
		c.counts, c.indexes = map[any]int{}, map[callKey]int{}
	}
	method := &results[0]
	c.counts[method]++
	result = results[getIndex(method, c.counts[method]-1)]
	cloneData(reflect.ValueOf(&result).Elem())
	return result
}

// Exit does not return, like a logger's Fatal. It discards the case.
func (c *Calls) Exit() {
	if c.onCall != nil {
		c.onCall(true)
	}
	panic("the fake's method does not return")
}

// cloneData replaces the slices, maps and pointers in v by copies, since a caller may change
// a result that is returned again. Interfaces and structs with private state keep their identity.
func cloneData(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct && isPlainData(v.Type()):
		for i := range v.NumField() {
			cloneData(v.Field(i))
		}
	case kind == reflect.Pointer && !v.IsNil() && isPlainData(v.Type().Elem()):
		clone := reflect.New(v.Type().Elem())
		clone.Elem().Set(v.Elem())
		cloneData(clone.Elem())
		v.Set(clone)
	case kind == reflect.Slice && !v.IsNil():
		clone := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(clone, v)
		for i := 0; i < clone.Len() && v.Type().Elem().Kind() > reflect.Complex128; i++ {
			cloneData(clone.Index(i))
		}
		v.Set(clone)
	case kind == reflect.Map && !v.IsNil():
		clone := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			clone.SetMapIndex(key, element)
		}
		v.Set(clone)
	}
}

func isPlainData(t reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if !t.Field(i).IsExported() {
			return false
		}
	}
	return true
}

// Head returns the first limit elements of list, or all of them if limit is not positive.
func Head[S ~[]E, E any](list S, limit int) S {
	if limit <= 0 || limit >= len(list) {
		return list
	}
	return list[:limit:limit]
}

// Cycle repeats the elements of list until there are count. An empty list stays empty.
func Cycle[S ~[]E, E any](list S, count int) (cycled S) {
	for i := 0; i < count && len(list) > 0; i++ {
		cycled = append(cycled, list[i%len(list)])
	}
	return cycled
}

// Digest returns a hash of arguments as a V, which is a string, a byte slice or an integer that is not negative.
func Digest[V any](arguments ...any) V {
	return computeDigest(reflect.TypeFor[V](), arguments).Interface().(V)
}

func computeDigest(t reflect.Type, arguments []any) reflect.Value {
	var sum uint64
	for _, argument := range arguments {
		if v := reflect.ValueOf(argument); v.Kind() == reflect.Slice && v.Len() == 0 {
			argument = "" // a nil slice and an empty slice are the same text
		}
		for _, c := range fmt.Appendf(nil, "%#v,", argument) {
			sum = (sum + uint64(c)) * 0x9e3779b97f4a7c15
			sum ^= sum >> 29
		}
	}
	switch zero := reflect.Zero(t); {
	case zero.CanUint():
		return reflect.ValueOf(sum).Convert(t)
	case zero.CanInt():
		return reflect.ValueOf(sum >> (65 - t.Bits())).Convert(t)
	}
	return reflect.ValueOf(fmt.Sprintf("%016x%016x", sum, ^sum)).Convert(t)
}

// A Conn is a connection in memory. A *Conn[net.Addr] is a net.Conn; importing net here would slow every build.
type Conn[Address any] struct {
	Reader
	Output        Writer
	Local, Remote Address
}

// Write writes to c.Output.
func (c *Conn[Address]) Write(p []byte) (int, error) { return c.Output.Write(p) }

// LocalAddr returns c.Local.
func (c *Conn[Address]) LocalAddr() Address { return c.Local }

// RemoteAddr returns c.Remote.
func (c *Conn[Address]) RemoteAddr() Address { return c.Remote }

// SetDeadline does nothing, since no call blocks.
func (c *Conn[Address]) SetDeadline(time.Time) error { return nil }

// SetReadDeadline does nothing.
func (c *Conn[Address]) SetReadDeadline(time.Time) error { return nil }

// SetWriteDeadline does nothing.
func (c *Conn[Address]) SetWriteDeadline(time.Time) error { return nil }
