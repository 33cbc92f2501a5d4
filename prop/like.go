package prop

import "reflect"

// Like returns a copy of v that is equal or differs a little. Between two
// integers, every Hamming distance is equally likely.
func Like[V any](s *Source, v V) V {
	c := valueOf(v)
	s.deepCopy(c, 0)
	chance := 75
	if c.CanInt() || c.CanUint() {
		chance = 100 // a distance of zero is among the distances
	}
	differ := s.percent(chance)
	if s.isEnumerating() {
		differ = s.nextDigit(3) > 0
	}
	if s.chooseBool(differ) {
		s.mutate(c)
	}
	return *c.Addr().Interface().(*V)
}

// members returns the fields of a struct that may be changed.
func (s *Source) members(v reflect.Value) (members []reflect.Value) {
	for i := range v.NumField() {
		if v.Field(i).CanSet() || s.mayFill(v.Type()) {
			members = append(members, exposeField(v, i))
		}
	}
	return members
}

// deepCopy replaces what v refers to by copies, except for values that only a recipe can make.
func (s *Source) deepCopy(v reflect.Value, depth int) {
	t := v.Type()
	if isScalar(t) || s.hasRecipe(t) && t.Kind() == reflect.Pointer || depth > 16 || v.IsZero() {
		return
	}
	s.spend(1)
	switch t.Kind() {
	case reflect.Pointer:
		v.Set(copyAddressable(v.Elem()).Addr())
		s.deepCopy(v.Elem(), depth+1)
	case reflect.Struct:
		for _, f := range s.members(v) {
			s.deepCopy(f, depth+1)
		}
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Slice {
			v.Set(prefix(v, v.Len()))
		}
		for i := 0; i < v.Len() && !isScalar(t.Elem()); i++ {
			s.deepCopy(v.Index(i), depth+1)
		}
	case reflect.Map:
		v.Set(prefix(v, v.Len()))
	}
}

// mutate changes one part of v.
func (s *Source) mutate(v reflect.Value) {
	t := v.Type()
	flips := func() uint64 { return s.choose(intTypeOf(t).mask(), s.flipMask(t.Bits())) }
	switch k := t.Kind(); {
	case s.hasRecipe(t):
		s.fill(v, false)
	case t == byteType && s.chooseBool(s.percent(60)): // the next letter, or its other case
		v.SetUint(v.Uint() + OneOf[uint64](s, 1, 255, 32, 224))
	case v.CanInt() || v.CanUint():
		setInt(v, intBits(v)^flips())
	case v.CanFloat() && v.Float() == 0 && s.chooseBool(s.percent(75)): // equal, but with other bits
		v.SetFloat(-v.Float())
	case v.CanFloat():
		v.SetFloat(flipFloat(v.Float(), s.choose(intTypeOf(t).mask(), s.ofLength(t.Bits())), t.Bits()))
	case k == reflect.String:
		text := valueOf([]byte(v.String()))
		s.mutate(text)
		v.SetString(string(text.Bytes()))
	case k == reflect.Slice || k == reflect.Map:
		how := s.chooseIndex(4, s.below(4))
		if n := v.Len(); how == 0 || n == 0 {
			v.Set(s.resize(v, n+1+s.chooseIndex(4, s.below(4))))
		} else if how == 1 || k == reflect.Map {
			v.Set(prefix(v, Index(s, n)))
		} else {
			at := Index(s, n)
			if s.mutate(v.Index(at)); s.chooseBool(s.percent(30)) {
				v.Set(prefix(v, at+1))
			}
		}
	case k == reflect.Array && v.Len() > 0:
		s.mutate(v.Index(Index(s, v.Len())))
	case k == reflect.Pointer && !v.IsNil():
		s.mutate(v.Elem())
	case k == reflect.Struct && len(s.members(v)) > 0:
		s.mutate(OneOf(s, s.members(v)...))
	default:
		s.fill(v, false)
	}
}
