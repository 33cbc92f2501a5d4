package compare

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A kind is what the rules say about one type.
type kind struct {
	public   string // its name, if another package can write it
	standard bool
	fields   []reflect.StructField
	getters  []reflect.Method
}

func (r *Recorder) kind(t reflect.Type) *kind {
	if known, ok := r.kinds.Load(t); ok {
		return known.(*kind)
	}
	base := t
	for base.Name() == "" && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, base.Kind()) {
		base = base.Elem()
	}
	k := &kind{standard: t.PkgPath() != "" && !r.rules.Packages[t.PkgPath()]}
	if base.PkgPath() == "" || unicode.IsUpper([]rune(base.Name())[0]) {
		k.public = t.String()
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	name = t.PkgPath() + "." + name
	getters := r.rules.Getters[name]
	if k.standard && t.Kind() == reflect.Struct && reflect.PointerTo(t).Implements(reflect.TypeFor[fmt.Stringer]()) {
		getters = []string{"String"}
	}
	for _, getter := range getters {
		if m, ok := reflect.PointerTo(t).MethodByName(getter); ok {
			k.getters = append(k.getters, m)
		}
	}
	if shared, changed := r.rules.Fields[name]; changed {
		for _, field := range shared {
			f, _ := t.FieldByName(field)
			k.fields = append(k.fields, f)
		}
	} else if t.Kind() == reflect.Struct {
		for i := range t.NumField() {
			k.fields = append(k.fields, t.Field(i))
		}
	}
	r.kinds.Store(t, k)
	return k
}

// Field returns the index of the field of a struct to draw at position i, or -1 for none.
// So both revisions draw the fields that they share, in one order.
func (r *Recorder) Field(t reflect.Type, i int) int {
	if len(r.rules.Fields) == 0 {
		return i
	}
	if fields := r.kind(t).fields; i < len(fields) {
		return fields[i].Index[0]
	}
	return -1
}

type sentinel struct {
	name string
	err  error
}

var sentinels []sentinel

// Sentinel makes it observable whether an error is err.
func Sentinel(name string, err error) {
	if err != nil {
		sentinels = append(sentinels, sentinel{name, err})
	}
}
