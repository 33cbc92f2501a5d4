package prop

import (
	"reflect"
	"slices"
)

// fillSegment makes the calls of a case that is aimed at the size of a file, and reports whether it is one. The first record is
// shorter than a limit by each size that its header may have. The limits are constants and the constructor's arguments.
func (m *machine) fillSegment() bool {
	const maxHeaderBytes, minLimit, maxLimit = 32, 16, 1 << 20
	s := m.s
	if !s.execution.UsesFiles() {
		return false
	}
	countTexts := func(f *method) (count int) {
		for in := range f.fn.Type().Ins() {
			if isText(in) {
				count++
			}
		}
		return count
	}
	writers := slices.DeleteFunc(m.listMutators(), func(f *method) bool { return countTexts(f) == 0 })
	if len(writers) == 0 || !s.reachAim(aim{kind: aimSegment}) {
		return false
	}
	var limits []int
	for _, c := range slices.Concat(m.construction.listIntegers(), s.numbers) {
		if n, ok := c.asCount(maxLimit); ok && n >= minLimit && !slices.Contains(limits, n) {
			limits = append(limits, n)
		}
	}
	gap := s.nextDigit(maxHeaderBytes + 1)
	if len(limits) > 0 {
		// Samples take turns among the limits and the methods, so that one pass over the gaps is enough.
		sample := s.enumerator.sample
		f := writers[sample/len(limits)%len(writers)]
		s.files.plannedLengths = append(slices.Repeat([]int{1}, countTexts(f)-1), max(limits[sample%len(limits)]-gap, 0))
		m.callOnce(f)
		s.files.plannedLengths = nil
		m.callDistinct(f, 2)
	}
	m.callRandomMethods(s.below(3))
	return true
}

// takePlannedText returns a text of the next planned length.
func (s *Source) takePlannedText() []textRepetition {
	length := s.files.plannedLengths[0]
	s.files.plannedLengths = s.files.plannedLengths[1:]
	return []textRepetition{{"a", length, modeSame}}
}

// listIntegers returns the integers among the arguments and their fields.
func (c construction) listIntegers() (integers []constant) {
	values := slices.Clone(c.args)
	for _, arg := range c.args {
		for i := 0; reflect.Indirect(arg).Kind() == reflect.Struct && i < reflect.Indirect(arg).NumField(); i++ {
			values = append(values, reflect.Indirect(arg).Field(i))
		}
	}
	for _, v := range values {
		if v.CanInt() || v.CanUint() {
			integers = append(integers, constant{kind: reflect.Int, n: int64(intBits(v))})
		}
	}
	return integers
}
