package prop

// Saved tests get a copy of this file's declarations, so it uses no other file but same.go.

import "reflect"

// Copy returns a deep copy of v, unexported fields included, to compare with v later.
// Functions, channels, times and the types of package sync are shared.
func Copy[V any](v V) V {
	new(copier).replaceReferences(reflect.ValueOf(&v).Elem())
	return v
}

type copier struct {
	// copies holds that of each pointer, map and slice so far, which ends the recursion on a cycle.
	copies       map[referencePair]reflect.Value
	elementCount int
}

// replaceReferences makes all that the addressable value v refers to a copy.
func (c *copier) replaceReferences(v reflect.Value) {
	c.elementCount += 8 // a value costs several times an element of a flat slice
	switch t := v.Type(); {
	case t.PkgPath() == "sync" || t.PkgPath() == "time":
	case t.Kind() == reflect.Struct:
		for i := range v.NumField() {
			c.replaceReferences(exposeField(v, i))
		}
	case t.Kind() == reflect.Array:
		c.replaceElements(v)
	case t.Kind() == reflect.Interface && !v.IsNil():
		v.Set(c.copyValue(v.Elem()))
	case (t.Kind() == reflect.Pointer || t.Kind() == reflect.Map || t.Kind() == reflect.Slice) && !v.IsNil():
		v.Set(c.copyReference(v))
	}
}

func (c *copier) replaceElements(list reflect.Value) {
	c.elementCount += list.Len()
	for i := 0; i < list.Len() && list.Type().Elem().Kind() > reflect.Complex128; i++ {
		c.replaceReferences(list.Index(i))
	}
}

func (c *copier) copyValue(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	c.replaceReferences(copied)
	return copied
}

func (c *copier) copyReference(v reflect.Value) reflect.Value {
	key := referencePair{addresses: [2]uintptr{v.Pointer()}, typ: v.Type()}
	if v.Kind() == reflect.Slice {
		key.lengths[0] = v.Len()
	}
	if known, ok := c.copies[key]; ok {
		return known
	}
	if c.copies == nil {
		c.copies = map[referencePair]reflect.Value{}
	}
	switch v.Kind() {
	case reflect.Pointer:
		c.copies[key] = reflect.New(v.Type().Elem())
		c.copies[key].Elem().Set(v.Elem())
		c.replaceReferences(c.copies[key].Elem())
	case reflect.Slice:
		c.copies[key] = reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(c.copies[key], v)
		c.replaceElements(c.copies[key])
	default:
		c.copies[key] = reflect.MakeMap(v.Type())
		for mapKey, element := range v.Seq2() {
			c.copies[key].SetMapIndex(mapKey, c.copyValue(element))
		}
	}
	return c.copies[key]
}
