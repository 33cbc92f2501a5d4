package prop

import (
	"fmt"
	"reflect"
	"strings"
)

// This file draws types as well as values, for code that reflects on its input. Package reflect
// never frees a type, so the choices allow only a few thousand.

const maxFieldWrappers = 2

// Embedded is the type of the embedded field in a result of [Struct].
type Embedded struct {
	C int
	D string
}

// fieldSamples have the types at the core of a field, the simplest first. The nil stands for any.
var fieldSamples = []any{0, "", false, 0.0, uint8(0), int8(0), uint32(0), int64(0), uint64(0), float32(0), []byte(nil), nil}

// fieldWrappers each build a composite type around t.
var fieldWrappers = []func(t reflect.Type) reflect.Type{
	reflect.SliceOf,
	func(t reflect.Type) reflect.Type { return reflect.ArrayOf(2, t) },
	func(t reflect.Type) reflect.Type { return reflect.MapOf(reflect.TypeFor[string](), t) },
	func(t reflect.Type) reflect.Type {
		return reflect.StructOf([]reflect.StructField{{Name: "A", Type: t}})
	},
	func(t reflect.Type) reflect.Type {
		if t.Kind() > reflect.Array && t.Kind() != reflect.String && t.Kind() != reflect.Struct {
			return t // few formats tell a nil pointer from a pointer to nil
		}
		return reflect.PointerTo(t)
	},
}

// Struct draws a struct type, whose first field may have a tag with the key tagKey, and returns a value of it.
// Its strings are valid UTF-8, its maps have at most one entry, and no element of a list or a map is nil.
func Struct(s *Source, tagKey string) any {
	return s.varyObserved(func() any { return s.drawStruct(tagKey).Interface() })
}

// StructPointer is [Struct], but returns a pointer to the value.
func StructPointer(s *Source, tagKey string) any {
	return s.varyObserved(func() any { return s.drawStruct(tagKey).Addr().Interface() })
}

func (s *Source) drawStruct(tagKey string) reflect.Value {
	field := reflect.StructField{Name: "A", Type: reflect.TypeFor[any]()}
	if s.chooseBool(s.percent(12)) {
		field = reflect.StructField{Name: "Embedded", Type: s.chooseEvenly(reflect.TypeFor[Embedded](), reflect.TypeFor[*Embedded]()), Anonymous: true}
	} else if sample := s.chooseEvenly(fieldSamples...); sample != nil {
		field.Type = reflect.TypeOf(sample)
	}
	for i := 0; i < maxFieldWrappers && !field.Anonymous && s.chooseBool(s.percent(60)); i++ {
		field.Type = s.chooseEvenly(fieldWrappers...)(field.Type)
	}
	if tag := s.chooseEvenly("", "a", "a,omitempty"); tag != "" {
		field.Tag = reflect.StructTag(fmt.Sprintf("%s:%q", tagKey, tag))
	}
	fields := []reflect.StructField{field, {Name: "B", Type: reflect.TypeFor[string]()}}
	v := reflect.New(reflect.StructOf(fields[:s.chooseEvenly(1, 2)])).Elem()
	s.fillField(v)
	return v
}

func (s *Source) chooseEvenly[V any](values ...V) V {
	return values[s.chooseIndex(len(values), s.below(len(values)))]
}

// fillField draws v, which is a part of a result of Struct. Only the fields of a struct may stay nil.
func (s *Source) fillField(v reflect.Value) {
	switch t := v.Type(); {
	case t.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			if s.chooseBool(s.percent(85)) {
				s.fillField(field)
			}
		}
	case t.Kind() == reflect.Interface: // a number might be decoded as another type
		v.Set(reflect.ValueOf("a"))
	case t.Kind() == reflect.String:
		v.SetString(strings.ToValidUTF8(s.draw(t).String(), ""))
	case isScalar(t) || isText(t):
		s.fill(v, false)
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		s.fillField(v.Elem())
	case t.Kind() == reflect.Map:
		key, element := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		s.fillField(key)
		s.fillField(element)
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, element)
	default:
		if t.Kind() == reflect.Slice {
			length := s.chooseEvenly(1, 2, 3)
			v.Set(reflect.MakeSlice(t, length, length))
		}
		for i := range v.Len() {
			s.fillField(v.Index(i))
		}
	}
}
