package prop

import (
	"math"
	"reflect"
)

// startTree decides, at the first node of a case, whether there is to be one deep chain.
func (s *Source) startTree() {
	if s.nodes > 0 {
		return
	}
	s.nodes, s.chainTakesLast = 1, s.percent(50)
	if n, ok := s.takePendingCount(maxDepth - 1); ok {
		s.chainDepth = n
	} else if s.size > 20 && s.percent(3) {
		s.chainDepth = s.below(s.size)
	}
}

// listLeafFields returns the fields of a node in a chain that hold a leaf: all that
// could carry the chain on, but the one that does.
func (s *Source) listLeafFields(node reflect.Type) (fields []int) {
	for i := 0; i < node.NumField() && s.isFresh() && (s.nodes == 0 || s.chainDepth > 0); i++ {
		if t := node.Field(i).Type; (t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface) && s.isOpen(t) {
			fields = append(fields, i)
		}
	}
	if len(fields) < 2 {
		return nil
	}
	if s.startTree(); s.chainDepth == 0 {
		return nil
	} else if s.chainTakesLast {
		return fields[:len(fields)-1]
	}
	return fields[1:]
}

// suggestRecursion suggests whether a recursive value gets another node.
func (s *Source) suggestRecursion() bool {
	if !s.isFresh() {
		return false
	}
	if s.startTree(); s.nextIsLeaf {
		s.nextIsLeaf = false
		return true
	}
	if s.nodes++; s.chainDepth > 0 {
		s.chainDepth--
		s.nodes += maxSize // all else ends at once
		return s.chainDepth > 0
	}
	return s.nodes < 4+s.size/2 && s.percent(70-4*s.recursion)
}

// maxDrawnArrayLength is the number of elements that are drawn. The rest stay zero, or no case would be small enough to run.
const maxDrawnArrayLength = 1 << 17

func (s *Source) buildArray(v reflect.Value) {
	var r repetition
	single := min(v.Len(), 32)
	for i := range min(v.Len(), maxDrawnArrayLength) {
		if i == single {
			r.mode = s.choose(math.MaxUint64, s.suggestMode())
		}
		if i < single {
			s.fillMember(v.Index(i))
		} else {
			s.drawRepeated(&r, i-single, func() { s.fillMember(v.Index(i)) })
		}
	}
}

func (s *Source) buildSlice(v reflect.Value) {
	v.SetZero()
	s.drawList(v.Type().Elem(), func() { s.appendTo(v) })
	v.SetCap(v.Len())
	order := 0
	if !s.uniform && s.percent(20) {
		order = 1 + s.below(2)
	}
	if order = s.chooseIndex(3, order); order > 0 && v.Len() < 300 {
		sortSlice(v, order == 2)
	}
}

func (s *Source) appendTo(v reflect.Value) {
	n := v.Len()
	v.Grow(1)
	v.SetLen(n + 1)
	s.fill(v.Index(n), false)
}

// drawList calls add for each element of a list, which is drawn as repetitions. Each
// is a count, a mode and a unit, and a count of zero ends the list.
func (s *Source) drawList(elem reflect.Type, add func()) {
	left := s.suggestLength(elem)
	s.lists++
	defer func() { s.lists-- }()
	total := 0
	for {
		suggested, mode := min(left, 1), uint64(modeSame)
		if left > 40 || left > 2 && !s.uniform && s.percent(5) {
			suggested, mode = oneOf(&s.rng, left, left, left-1, 1+s.below(left)), s.suggestMode()
		}
		if s.extremeIntegers = suggested > 100 && !s.uniform && s.percent(30); s.extremeIntegers {
			mode = modeSame // a running total goes furthest this way
		}
		start := len(s.currentChoices())
		count := s.chooseIndex(maxElements+1, suggested)
		if count == 0 {
			break
		}
		r := repetition{mode: s.choose(math.MaxUint64, mode)}
		if count == 1 && r.mode == modeSame {
			add()
		} else {
			for i := range count {
				s.drawRepeated(&r, i, add)
			}
		}
		s.extremeIntegers = false
		s.endSpan(start, start)
		left, total = max(left-count, 0), total+count
	}
	s.recordLength(total)
}

func (s *Source) suggestLength(elem reflect.Type) int {
	if !s.random {
		return 0
	}
	recursive := s.isOpen(elem)
	if recursive && s.chainDepth > 0 && elem.Kind() == reflect.Interface {
		return 1 // the element counts the level
	}
	if s.chainDepth == 0 {
		if n, ok := s.takePendingCount(1 << 17); ok {
			s.nodes += maxSize
			return n
		}
	}
	switch {
	case !recursive && isScalar(elem):
		return s.suggestListLength()
	case !recursive:
		return min(s.suggestListLength(), oneOf(&s.rng, 6, 257)) // larger elements come in shorter lists
	case !s.suggestRecursion():
		return 0
	case s.chainDepth > 0:
		return 1
	}
	return 1 + s.below(3)
}
