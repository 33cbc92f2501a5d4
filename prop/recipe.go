package prop

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
)

// A Recipe tells Fill how to make the values of one type. Several recipes for
// a type are alternatives, and one for *T also serves T, and the reverse.
type Recipe struct {
	typ   reflect.Type
	base  reflect.Type // typ without its pointer, set by addRecipes
	id    any          // with gen, distinguishes alternatives from duplicates
	gen   uintptr      // the code of From's generator
	parts reflect.Type // what the value is built from, if known
	make  func(*Source) reflect.Value
}

func valueOf[V any](v V) reflect.Value { return reflect.ValueOf(&v).Elem() }

// From makes values with a generator.
func From[V any](gen func(*Source) V) Recipe {
	return Recipe{typ: reflect.TypeFor[V](), gen: reflect.ValueOf(gen).Pointer(), make: func(s *Source) reflect.Value {
		return valueOf(gen(s))
	}}
}

// Enum makes one of the values.
func Enum[V any](values ...V) Recipe {
	return Recipe{typ: reflect.TypeFor[V](), id: values, make: func(s *Source) reflect.Value {
		return s.drawNeighbor(valueOf(OneOf(s, values...)))
	}}
}

// Flags makes any of the bits, ORed together.
func Flags[N Integer](bits ...N) Recipe {
	return Recipe{typ: reflect.TypeFor[N](), id: bits, make: func(s *Source) reflect.Value {
		var n N
		chance := oneOf(&s.rng, 15, 50, 50, 90)
		for _, bit := range bits {
			if s.chooseBool(s.percent(chance)) {
				n |= bit
			}
		}
		return valueOf(n)
	}}
}

// Value makes one fixed value, which reports print as code.
func Value[V any](code string, v V) Recipe {
	return Recipe{typ: reflect.TypeFor[V](), id: code, make: func(s *Source) reflect.Value {
		s.reproducer.bindName(valueOf(v), code)
		return valueOf(v)
	}}
}

// As serves the interface I with a drawn V.
func As[I, V any]() Recipe {
	iface, t := reflect.TypeFor[I](), reflect.TypeFor[V]()
	return Recipe{typ: iface, id: t, parts: t, make: func(s *Source) reflect.Value {
		return adapt(s.draw(t), iface)
	}}
}

// Fields lets Fill set the unexported fields of V.
func Fields[V any]() Recipe { return Recipe{typ: reflect.TypeFor[V]()} }

// Made makes the first result of a constructor, called with drawn arguments.
// After an error, a false, a nil or a panic it tries other arguments.
func Made(name string, constructor any) Recipe {
	c := newFunction(name, constructor, nil)
	t := c.fn.Type()
	return Recipe{typ: t.Out(0), id: name, parts: t, make: func(s *Source) reflect.Value {
		v, _ := s.construct([]function{c}, true)
		return v
	}}
}

// Earlier makes a V only by passing on one that an earlier call returned.
func Earlier[V any]() Recipe {
	t := reflect.TypeFor[V]()
	return Recipe{typ: t, id: "earlier", make: func(s *Source) reflect.Value {
		var same []reflect.Value
		for _, v := range s.reusable {
			if baseType(v.Type()) == baseType(t) {
				same = append(same, v)
			}
		}
		return same[Index(s, len(same))]
	}}
}

// Forget keeps handles that earlier calls returned from being passed again:
// the pointers given, or else all.
func (s *Source) Forget(handles ...any) {
	for i, v := range s.reusable {
		if len(handles) == 0 || v.Kind() == reflect.Pointer && slices.Contains(handles, v.Interface()) {
			s.reusable[i] = reflect.ValueOf(struct{}{})
		}
	}
}

// Zero makes the zero value of V.
func Zero[V any]() Recipe {
	return Recipe{typ: reflect.TypeFor[V](), id: "zero", make: func(*Source) reflect.Value {
		return reflect.New(reflect.TypeFor[V]()).Elem()
	}}
}

// Plain makes a V part by part.
func Plain[V any]() Recipe {
	return Recipe{typ: reflect.TypeFor[V](), id: "plain", make: func(s *Source) reflect.Value {
		v := reflect.New(reflect.TypeFor[V]()).Elem()
		s.build(v, false)
		return v
	}}
}

func (s *Source) addRecipes(recipes []Recipe) {
	for _, r := range recipes {
		if !slices.ContainsFunc(s.recipes, r.isDuplicate) {
			r.base = baseType(r.typ)
			s.recipes = append(s.recipes, r)
		}
	}
}

func (r *Recipe) isDuplicate(k Recipe) bool {
	if k.gen != r.gen || k.typ != r.typ {
		return false
	}
	if reflect.ValueOf(r.id).Kind() == reflect.Slice {
		return reflect.DeepEqual(k.id, r.id)
	}
	return k.id == r.id
}

// canMake reports whether r makes a t, whose base type is given.
func (r *Recipe) canMake(t, base reflect.Type) bool {
	return r.make != nil && (r.base == base || r.base == t || r.typ == base)
}

func (s *Source) hasRecipe(t reflect.Type) bool {
	base := baseType(t)
	return slices.ContainsFunc(s.recipes, func(r Recipe) bool { return r.canMake(t, base) })
}

func (s *Source) mayFill(t reflect.Type) bool {
	return slices.ContainsFunc(s.recipes, func(r Recipe) bool { return r.make == nil && r.base == t })
}

// applyRecipe sets v by a recipe, and reports whether there is one. Within the
// generator of v's own type, it leaves out generators.
func (s *Source) applyRecipe(v reflect.Value, inGenerator bool) bool {
	t, base := v.Type(), baseType(v.Type())
	ends, recurs := make([]*Recipe, 0, 16), make([]*Recipe, 0, 16)
	for i := range s.recipes {
		switch r := &s.recipes[i]; {
		case !r.canMake(t, base) || inGenerator && r.parts == nil:
		case r.parts != nil && contains(r.parts, base):
			recurs = append(recurs, r)
		default:
			ends = append(ends, r)
		}
	}
	all := append(ends, recurs...) // the simplest choice must end a recursion
	if len(all) == 0 {
		return false
	}
	if len(ends) == 0 && t.Kind() != reflect.Interface && s.recursion > 20 {
		rejectRecursiveType(t)
	}
	suggested := s.below(len(all))
	if len(ends) > 0 && len(recurs) > 0 {
		if suggested = s.below(len(ends)); s.suggestRecursion() {
			suggested = len(ends) + s.below(len(recurs))
		}
		if g := s.enumerator; g != nil && g.pending != nil && !g.pending.limits && s.nodes <= 2 && s.isFresh() {
			suggested = len(ends) + s.nextDigit(len(recurs)) // the pending constant was not for a depth, so it may be for a width
		}
	}
	r := all[s.chooseIndex(len(all), suggested)]

	outer, generator, enumerating := len(s.running), s.generator, s.enumerator != nil && s.enumerator.enumerating
	if !slices.Contains(s.running, base) && (t.Kind() != reflect.Interface || r.parts == nil) {
		s.running = append(s.running, base)
	}
	s.generator = r.gen
	defer func() {
		s.running, s.generator = s.running[:outer], generator
		if s.enumerator != nil {
			s.enumerator.enumerating = enumerating
		}
	}()
	v.Set(adapt(r.make(s), t))
	return true
}

var containments sync.Map // by pair of types

// contains reports whether drawing a t, or the arguments of a t, can draw a part.
func contains(t, part reflect.Type) bool {
	known, ok := containments.Load([2]reflect.Type{t, part})
	if !ok {
		known = leadsTo(t, part, nil)
		containments.Store([2]reflect.Type{t, part}, known)
	}
	return known.(bool)
}

func leadsTo(t, part reflect.Type, seen []reflect.Type) bool {
	if t == part {
		return true
	}
	if len(seen) > 5 || slices.Contains(seen, t) {
		return false
	}
	seen = append(seen, t)
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return leadsTo(t.Elem(), part, seen)
	case reflect.Struct:
		for i := range t.NumField() {
			if leadsTo(t.Field(i).Type, part, seen) {
				return true
			}
		}
	case reflect.Func:
		for i := range t.NumIn() {
			if len(seen) == 1 && leadsTo(t.In(i), part, seen) {
				return true
			}
		}
	}
	return false
}

// adapt returns v as a t, taking its address or following it if need be.
func adapt(v reflect.Value, t reflect.Type) reflect.Value {
	switch from := v.Type(); {
	case from == t || from.AssignableTo(t):
		return v
	case from.Kind() == reflect.Pointer && from.Elem().AssignableTo(t):
		if v.IsNil() {
			reject("a generator returned a nil %v", from)
		}
		return v.Elem()
	case reflect.PointerTo(from).AssignableTo(t):
		if !v.CanAddr() {
			v = copyAddressable(v)
		}
		return v.Addr()
	case from.Kind() == reflect.Interface && !v.IsNil():
		return adapt(v.Elem(), t)
	case from.ConvertibleTo(t):
		return v.Convert(t)
	}
	if field, _ := findEmbedded(v, t); field.IsValid() {
		return adapt(field, t)
	}
	panic(fmt.Sprintf("prop: cannot use a %v as a %v", v.Type(), t))
}

// findEmbedded returns the embedded field of v that has the base type of t, and its name. The field is invalid if there is none.
func findEmbedded(v reflect.Value, t reflect.Type) (field reflect.Value, name string) {
	if v = reflect.Indirect(v); v.Kind() != reflect.Struct || v.Type() == baseType(t) {
		return field, ""
	}
	for declared := range v.Type().Fields() {
		if !declared.Anonymous || baseType(declared.Type) != baseType(t) {
			continue
		}
		if !v.CanAddr() {
			v = copyAddressable(v)
		}
		if field = exposeField(v, declared.Index[0]); field.Kind() == reflect.Pointer && field.IsNil() {
			reject("the constructor left %s nil", declared.Name)
		}
		return field, declared.Name
	}
	return field, ""
}
