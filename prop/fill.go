package prop

import (
	"fmt"
	"reflect"
	"slices"
)

const maxDepth = 12000 // of a recursive value

// nesting tracks where in a value the drawing is.
type nesting struct {
	open                       []reflect.Type // the types being drawn, each once
	running                    []reflect.Type // those that a recipe is making
	lists                      int            // lists around this value
	recursion                  int            // times that an open type was entered again
	nodes                      int            // recursive values so far
	chainDepth                 int            // levels that one deep chain has yet to go
	chainTakesLast, nextIsLeaf bool           // the chain takes the last branch; the next node is a leaf beside it
	machines                   int
	callbacks                  int // whose results are being drawn
}

// A drawnValue can be repeated by replaying its choices.
type drawnValue struct {
	indexRange
	typ reflect.Type
}

// suppliedReceiver is the receiver that a machine has for its method's generator.
type suppliedReceiver struct {
	method string
	args   reflect.Type
	value  reflect.Value
}

// Draw returns a value of any type, as [Source.Fill] makes it.
func Draw[V any](s *Source, recipes ...Recipe) (v V) {
	s.Fill(&v, recipes...)
	return v
}

// Fill sets *ptr to a drawn value. If that is a struct, its fields are set
// even if unexported; in the structs inside it, unexported fields stay zero.
// The recipes hold for the rest of the case.
func (s *Source) Fill(ptr any, recipes ...Recipe) {
	p := reflect.ValueOf(ptr)
	if p.Kind() != reflect.Pointer || p.IsNil() {
		panic(fmt.Sprintf("prop: Fill needs a non-nil pointer, not %T", ptr))
	}
	s.addRecipes(recipes)
	v := p.Elem()
	if base := baseType(v.Type()); slices.Contains(s.running, base) {
		if v.Kind() == reflect.Pointer {
			v.Set(reflect.New(base))
			v = v.Elem()
		}
		if v.Kind() != reflect.Interface || !s.applyRecipe(v, true) {
			s.build(v, true)
		}
		return
	}
	s.fill(v, true)
}

func baseType(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// copyAddressable returns an addressable copy of v. Unlike ensureAddressable, it always copies.
func copyAddressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func isScalar(t reflect.Type) bool { return t.Kind() <= reflect.Complex128 }

func (s *Source) draw(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	s.fill(v, false)
	return v
}

// fill draws v. A composite value often repeats an earlier one of its type.
func (s *Source) fill(v reflect.Value, root bool) {
	s.spend(1)
	t := v.Type()
	if isScalar(t) || isText(t) {
		s.fillLeaf(v)
		return
	}
	if root && t == s.receiver.args && t.NumField() == 1 {
		s.buildStruct(v, true) // only the receiver
		return
	}
	if !root && s.reuseReference(v) {
		return
	}
	start, repeating := len(s.currentChoices()), s.queueEarlierValue(t)
	outer, recursion := len(s.open), s.recursion
	defer func() {
		s.open, s.recursion = s.open[:outer], recursion
		if repeating {
			s.queued, s.redrawSpan = nil, indexRange{}
		}
	}()
	if !slices.Contains(s.open, t) {
		s.open = append(s.open, t)
	} else if s.recursion++; s.recursion > 3*maxDepth {
		rejectRecursiveType(t)
	}
	if !s.applyRecipe(v, false) {
		s.build(v, root)
	}
	if s.unrecorded {
		return
	}
	if s.random {
		s.values = remember(s.values, drawnValue{indexRange{start, len(s.currentChoices())}, t})
	}
	if t.Kind() == reflect.Pointer && s.recursion == 0 && !s.isOpen(t.Elem()) && !isLinked(t.Elem()) && len(s.reusable) < 64 {
		s.reusable = append(s.reusable, copyAddressable(v))
	}
}

// queueEarlierValue may queue the choices of an earlier value of type t: equal, with one leaf
// drawn afresh, or with only its start in common.
func (s *Source) queueEarlierValue(t reflect.Type) bool {
	if !s.isFresh() || s.unrecorded || s.uniform || s.size == 0 || s.inputSize > 1000 || s.recursion > 0 ||
		s.enumerator != nil && (!s.enumerator.reached || s.enumerator.pending != nil) || len(s.values) == 0 || !s.percent(s.reusePercent) {
		return false
	}
	var model indexRange
	seen := 0
	for _, d := range s.values {
		if d.typ == t {
			if seen++; s.below(seen) == 0 {
				model = d.indexRange
			}
		}
	}
	if model.start == model.end {
		return false
	}
	s.queued = slices.Clone(s.currentChoices()[model.start:model.end])
	inside := slices.DeleteFunc(slices.Clone(s.leaves), func(l indexRange) bool { return l.start < model.start || l.end > model.end })
	if len(inside) > 0 {
		leaf, shift := oneOf(&s.rng, inside...), len(s.currentChoices())-model.start
		switch s.below(5) {
		case 0, 1:
			s.redrawSpan = indexRange{leaf.start + shift, leaf.end + shift}
		case 2:
			s.queued = s.queued[:leaf.end-model.start]
		}
	}
	return true
}

// reuseReference may set v to a pointer or a handle from earlier in the case.
func (s *Source) reuseReference(v reflect.Value) bool {
	t := v.Type()
	if t.Kind() != reflect.Pointer && !isOpaque(t) {
		return false
	}
	var same []reflect.Value
	for i := len(s.reusable) - 1; i >= 0 && len(same) < 16; i-- {
		if s.reusable[i].Type() == t && t != readerType && baseType(t).PkgPath() != "net/http" { // a body is read once
			same = append(same, s.reusable[i])
		}
	}
	chance, suggested := s.reusePercent/2, 0
	if len(same) > 0 && isHandle(t) && !s.hasRecipe(t) {
		chance = 90 // there is no other way to get one
	}
	if len(same) > 0 && s.percent(chance) {
		suggested = 1 + s.below(len(same))
	}
	i := s.chooseIndex(17, suggested)
	if i == 0 || i > len(same) || s.recursion > 0 {
		return false
	}
	v.Set(same[i-1])
	if s.reproducer != nil {
		s.reproducer.shared = append(s.reproducer.shared, same[i-1])
	}
	return true
}

// hasField reports whether t is a struct with an exported field, or with an unexported one.
func hasField(t reflect.Type, exported bool) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	zero := reflect.Zero(t)
	for i := range zero.NumField() {
		if zero.Field(i).CanInterface() == exported {
			return true
		}
	}
	return false
}

// isLinked reports whether t is a struct that can hold others of its type.
// Code that is given the same one twice may link it to itself.
func isLinked(t reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if contains(t.Field(i).Type, t) {
			return true
		}
	}
	return false
}

// isOpaque reports whether t is a struct that only its own package can fill.
func isOpaque(t reflect.Type) bool { return !hasField(t, true) && hasField(t, false) }

// isHandle reports whether t is, or points to, a struct with private state.
func isHandle(t reflect.Type) bool { return hasField(baseType(t), false) }

func (s *Source) fillLeaf(v reflect.Value) {
	start := len(s.currentChoices())
	if n := s.redrawSpan.end - s.redrawSpan.start; n > 0 && s.redrawSpan.start == start && n <= len(s.queued) {
		rest := s.queued[n:]
		s.queued, s.redrawSpan = nil, indexRange{}
		defer func() { s.queued = rest }()
	}
	if len(s.recipes) == 0 || !s.applyRecipe(v, false) {
		if s.build(v, false); s.fakeDepth > 0 {
			s.limitFakeNumber(v)
		}
	}
	if s.random && !s.unrecorded {
		s.leaves = remember(s.leaves, indexRange{start, len(s.currentChoices())})
	}
}

// build draws v by its kind, without looking for a recipe.
func (s *Source) build(v reflect.Value, root bool) {
	switch t := v.Type(); {
	case t == durationType && s.timeline != nil:
		v.SetInt(int64(s.drawDuration()))
	case v.CanInt() || v.CanUint():
		setInt(v, s.drawInteger(intTypeOf(t)))
	case v.CanFloat():
		v.SetFloat(s.drawFloat(t.Bits()))
	case v.CanComplex():
		v.SetComplex(complex(s.drawFloat(t.Bits()/2), s.drawFloat(t.Bits()/2)))
	case t.Kind() == reflect.Bool:
		v.SetBool(s.chooseBool(s.percent(50 + s.trueSkew)))
	case isText(t):
		setText(v, s.drawText(alphabetOf(t)))
	case s.buildKnown(v):
	case t.Kind() == reflect.Struct:
		s.buildStruct(v, root)
	case t.Kind() == reflect.Pointer:
		v.Set(s.draw(t.Elem()).Addr())
	case t.Kind() == reflect.Array:
		s.buildArray(v)
	case t.Kind() == reflect.Slice:
		s.buildSlice(v)
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		s.drawList(t.Elem(), func() { v.SetMapIndex(s.drawKey(t.Key()), s.draw(t.Elem())) })
	case t.Kind() == reflect.Chan:
		s.buildChan(v)
	case t.Kind() == reflect.Func && !s.buildClockFunc(v):
		s.buildFunc(v)
	case t.Kind() == reflect.Interface:
		s.buildInterface(v)
	}
}

func (s *Source) drawKey(t reflect.Type) reflect.Value {
	key := s.draw(t)
	if !key.Comparable() {
		reject("a map key is not comparable")
	}
	return key
}

func (s *Source) buildStruct(v reflect.Value, root bool) {
	first := 0
	if r := s.receiver; root && r.args == v.Type() {
		exposeField(v, 0).Set(adapt(r.value, v.Field(0).Type()))
		first = 1
	}
	private := root || s.mayFill(v.Type())
	var leafFields []int
	if !root {
		leafFields = s.listLeafFields(v.Type())
	}
	for position := first; position < v.NumField(); position++ {
		i := position
		if s.observer != nil {
			i = s.observer.Field(v.Type(), position)
		}
		if i < 0 {
			break
		}
		switch f := v.Field(i); {
		case slices.Contains(leafFields, i) && (private || f.CanSet()):
			chain := s.chainDepth
			s.chainDepth, s.nodes, s.nextIsLeaf = 0, s.nodes+maxSize, f.Kind() == reflect.Pointer
			s.fillMember(exposeField(v, i))
			s.chainDepth, s.nextIsLeaf = chain, false
		case root && f.Kind() == reflect.Pointer && s.isOpen(f.Type()) && !contains(f.Type(), v.Type()):
			s.fill(exposeField(v, i), false) // an argument, which is never nil
		case private || f.CanSet():
			s.fillMember(exposeField(v, i))
		case f.Kind() == reflect.Struct && v.Type().Field(i).Anonymous:
			s.buildStruct(exposeField(v, i), false) // its exported fields are promoted
		}
	}
}

// fillMember draws a field or an array element, where nil can end a recursion.
func (s *Source) fillMember(v reflect.Value) {
	if v.Kind() != reflect.Pointer || !s.isOpen(v.Type()) || s.chooseBool(s.suggestRecursion()) {
		s.fill(v, false)
	}
}

func (s *Source) isOpen(t reflect.Type) bool {
	return slices.Contains(s.open, baseType(t)) || slices.Contains(s.running, baseType(t))
}
