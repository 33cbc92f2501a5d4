package prop

import (
	"math"
	"reflect"
	"slices"
)

// ConstrainResult returns a drawn function of the same type as f, whose one integer result is from lo to hi.
func ConstrainResult[F any](s *Source, f F, lo, hi int) F {
	s.Assume(lo <= hi, "the range of a callback's result is not empty")
	t := reflect.TypeOf(f)
	fixed := Between(s, lo, hi)
	varies := t.NumIn() > 0 && OneOf(s, false, true)
	m := s.meter
	constrained := reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		m.addCallbackWork(2)
		m.countCallbackCall()
		result := fixed
		if varies {
			hash := uint64(fixed)
			for _, arg := range args {
				hash = mix(hash + fingerprint(arg, 0))
			}
			result = lo + int(hash%(min(uint64(hi-lo), math.MaxInt)+1))
		}
		return []reflect.Value{reflect.ValueOf(result).Convert(t.Out(0))}
	})
	if r := s.reproducer; r != nil {
		body := "return " + r.formatLiterals([]reflect.Value{valueOf(fixed)})
		if varies {
			body += " /* varies with the arguments; replay for the exact results */"
		}
		r.bindName(constrained, r.formatSignature(t)+" { "+body+" }")
	}
	return constrained.Interface().(F)
}

// CountDigits returns the number of ASCII digits in text.
func CountDigits[T ~string | ~[]byte](text T) (count int) {
	for _, c := range []byte(text) {
		if isASCIIDigit(c) {
			count++
		}
	}
	return count
}

// SetDigitCount replaces the ASCII digits of text by count drawn ones, in one run after any byte or at the start.
func SetDigitCount[T ~string | ~[]byte](s *Source, text T, count int) T {
	others := slices.DeleteFunc(slices.Clone([]byte(text)), isASCIIDigit)
	digits := make([]byte, count)
	for i := range digits {
		digits[i] = Between[byte](s, '0', '9')
	}
	return T(slices.Insert(others, Index(s, len(others)+1), digits...))
}

func isASCIIDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsDetached reports whether the subtree node shares no node with any of the trees.
// A node is a pointer that can be assigned to N. No other pointer is followed, except a tree itself.
func IsDetached[N any](node N, trees ...any) bool {
	subtree := nodeSet{reflect.TypeFor[N](), map[nodeKey]bool{}}
	subtree.addNodes(valueOf(node))
	for _, tree := range trees {
		others := nodeSet{subtree.nodeType, map[nodeKey]bool{}}
		others.addNodes(reflect.ValueOf(tree))
		others.addNodes(reflect.Indirect(reflect.ValueOf(tree)))
		for key := range subtree.members {
			if others.members[key] {
				return false
			}
		}
	}
	return true
}

// A nodeKey has the type too, since a struct and its first field have one address.
type nodeKey struct {
	typ     reflect.Type
	address uintptr
}

type nodeSet struct {
	nodeType reflect.Type
	members  map[nodeKey]bool
}

// addNodes adds the nodes that can be reached from v.
func (set nodeSet) addNodes(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		key := nodeKey{v.Type(), v.Pointer()}
		// All variables of size zero may have one address.
		if !v.IsNil() && v.Type().AssignableTo(set.nodeType) && v.Type().Elem().Size() > 0 && !set.members[key] {
			set.members[key] = true
			set.addNodes(v.Elem())
		}
	case reflect.Interface:
		set.addNodes(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			set.addNodes(v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		if !isScalar(v.Type().Elem()) {
			for i := range v.Len() {
				set.addNodes(v.Index(i))
			}
		}
	case reflect.Map:
		for _, element := range v.Seq2() {
			set.addNodes(element)
		}
	}
}

// A handleSource is a method of one receiver, which is a pointer.
type handleSource struct {
	receiver any
	method   string
}

// KeepHandles records the first result of each call of a method, for [ReturnedBy].
// A call of one of the invalidators drops those recorded so far.
func (m *Machine[X]) KeepHandles(method string, invalidators ...string) {
	if m.handleInvalidators == nil {
		m.handleInvalidators = map[string][]string{}
	}
	m.handleInvalidators[method] = invalidators
}

// updateHandles applies a call of f to the handles that KeepHandles asked for.
func (m *machine) updateHandles(f *method, results []reflect.Value) {
	for name, invalidators := range m.handleInvalidators {
		key := handleSource{m.receiver.Interface(), name}
		switch {
		case f.name == name && !f.hook.IsValid() && succeeded(results):
			if m.s.handles == nil {
				m.s.handles = map[handleSource][]reflect.Value{}
			}
			m.s.handles[key] = append(m.s.handles[key], results[0])
		case slices.Contains(invalidators, f.name):
			delete(m.s.handles, key)
		}
	}
}

// ReturnedBy returns a handle that a method of receiver has returned. It discards the case if there is none.
func ReturnedBy[V any](s *Source, receiver any, method string) V {
	handles := s.handles[handleSource{receiver, method}]
	s.Assume(len(handles) > 0, method+" has returned a handle")
	return handles[Index(s, len(handles))].Interface().(V)
}
