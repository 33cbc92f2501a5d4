package prop

import (
	"cmp"
	"reflect"
	"slices"
	"time"
)

type entry struct{ key, value reflect.Value }

// entries returns the contents of a map in order.
func entries(m reflect.Value) (list []entry) {
	for it := m.MapRange(); it.Next(); {
		list = append(list, entry{it.Key(), it.Value()})
	}
	slices.SortFunc(list, func(a, b entry) int {
		if order := compare(a.key, b.key, 0); order != 0 {
			return order
		}
		return compare(a.value, b.value, 0)
	})
	return list
}

// Compare is the order that drawn comparison functions and [Sorted] use:
// numbers and text as usual, and other values part by part.
func Compare[V any](a, b V) int { return compare(valueOf(a), valueOf(b), 0) }

func compare(a, b reflect.Value, depth int) int {
	switch k := a.Kind(); {
	case k != b.Kind() || k == reflect.Invalid || depth > 6:
		return cmp.Compare(k, b.Kind())
	case a.Type() != b.Type():
		return cmp.Compare(a.Type().String(), b.Type().String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case k == reflect.Bool:
		return cmp.Compare(fingerprint(a, 0), fingerprint(b, 0))
	case k == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case k == reflect.Pointer || k == reflect.Interface:
		return compare(a.Elem(), b.Elem(), depth+1)
	case a.Type() == timeType && a.CanInterface():
		return a.Interface().(time.Time).Compare(b.Interface().(time.Time))
	case k == reflect.Struct:
		for i := range a.NumField() {
			if order := compare(a.Field(i), b.Field(i), depth+1); order != 0 {
				return order
			}
		}
	case k == reflect.Slice || k == reflect.Array:
		for i := range min(a.Len(), b.Len()) {
			if order := compare(a.Index(i), b.Index(i), depth+1); order != 0 {
				return order
			}
		}
		return cmp.Compare(a.Len(), b.Len())
	}
	return 0
}
