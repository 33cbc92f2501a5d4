package prop

import (
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const (
	maxFakeResults = 64      // of one method
	maxFakeInteger = 1 << 12 // in a result, unless it is near a constant of the code
	maxFakeEdge    = 1 << 27 // of such a constant
)

// drawFake draws the fields of fake. Directed cases offer a pending constant to each method in turn.
func (s *Source) drawFake(fake reflect.Value, errs []Recipe) {
	reusable := s.reusable
	s.reusable = nil // a result is no alias of an argument
	s.fakeDepth++
	defer func() { s.reusable, s.fakeDepth = reusable, s.fakeDepth-1 }()
	var fields []int
	for i := range fake.NumField() {
		if kind := fake.Field(i).Kind(); kind == reflect.Slice || kind == reflect.Pointer {
			fields = append(fields, i)
		}
	}
	g, aimedIndex := s.enumerator, -1
	var pending *pendingConstant
	if g != nil && g.pending != nil && s.isFresh() {
		pending, aimedIndex = g.pending, s.nextDigit(len(fields)+1)
		g.pending = nil
		defer func() { g.pending = pending }()
	}
	for index, i := range fields {
		if index == aimedIndex {
			g.pending = pending
		}
		if field := exposeField(fake, i); field.Kind() == reflect.Slice {
			s.drawResults(field, fake.Type().Field(i).Tag, errs)
		} else {
			s.fill(field, false)
		}
		if index == aimedIndex {
			pending, g.pending = nil, nil
		}
	}
}

// drawResults draws the results of one method. Those of a pager or a stream end with one that stops a loop.
func (s *Source) drawResults(results reflect.Value, tag reflect.StructTag, errs []Recipe) {
	s.hasFakeResults = true
	kind := tag.Get("fake")
	minimum, _ := strconv.Atoi(tag.Get("min")) // zero if there is none
	usualError := s.below(len(errs) + 1)       // a retry loop goes on only while the error stays the same
	appendResult := func(fails bool) {
		results.Set(reflect.Append(results, s.drawResult(results.Type().Elem(), fails, minimum, errs, usualError)))
	}
	// A comparison of revisions cannot allow for the order of calls.
	limit := maxFakeResults
	if kind == "constant" || s.observer != nil {
		limit = 1
	}
	count, fails := s.suggestResults(limit)
	for i := 0; i < limit; i++ {
		start := len(s.currentChoices())
		if i > 0 && !s.chooseBool(i < count) {
			break
		}
		appendResult(fails(i))
		s.endSpan(start, -1)
	}
	switch kind {
	case "pages":
		s.drawUnrecorded(choiceStream{}, func() { s.tryDraw(func() { appendResult(false) }) })
	case "stream":
		last := reflect.New(results.Type().Elem()).Elem()
		if _, status := splitResult(last); status.IsValid() && status.Type() == errorType {
			status.Set(valueOf(io.EOF))
			s.reproducer.bindName(status, "io.EOF")
		}
		results.Set(reflect.Append(results, last))
	}
}

// suggestResults suggests a number of results up to limit, and which of them fail.
func (s *Source) suggestResults(limit int) (count int, fails func(index int) bool) {
	const never, always, onlyLast, exceptLast, random = 0, 1, 2, 3, 4
	count = oneOf(&s.rng, 1, 1, 1, 2, 3, 1+s.below(8/s.fakeDepth))
	pattern := oneOf(&s.rng, never, never, s.below(random+1))
	if limit > 1 {
		if n, ok := s.takePendingCount(limit - 2); ok { // such as a number of retries
			count, pattern = n+1, onlyLast+s.nextDigit(2)
		} else if s.enumerator != nil && s.enumerator.sample%4 != 3 {
			pattern = never
		}
	}
	return count, func(index int) bool {
		isLast := index == count-1
		return pattern == always || pattern == onlyLast && isLast || pattern == exceptLast && !isLast || pattern == random && s.percent(50)
	}
}

// splitResult returns the value and the error or bool of a result. Either is invalid if there is none.
func splitResult(result reflect.Value) (value, status reflect.Value) {
	switch t := result.Type(); {
	case t == errorType:
		return value, result
	case t.PkgPath() == callsType.PkgPath():
		return result.Field(0), result.Field(1)
	}
	return result, status
}

// drawResult draws a value of at least minimum in size, or a failure with the zero value.
func (s *Source) drawResult(t reflect.Type, fails bool, minimum int, errs []Recipe, usualError int) reflect.Value {
	result := reflect.New(t).Elem()
	value, status := splitResult(result)
	fails = status.IsValid() && s.chooseBool(fails)
	switch {
	case status.Kind() == reflect.Bool:
		status.SetBool(!fails)
	case fails:
		status.Set(valueOf(errDrawn))
		if i := s.chooseIndex(len(errs)+1, oneOf(&s.rng, usualError, usualError, usualError, usualError, s.below(len(errs)+1))); i > 0 {
			status.Set(errs[i-1].make(s))
		}
	}
	if fails || !value.IsValid() {
		return result
	}
	s.fill(value, false)
	switch {
	case minimum == 0:
	case value.CanInt() || value.CanUint():
		setInt(value, max(intBits(value), uint64(minimum)))
	case isText(value.Type()):
		setText(value, []byte(textOf(value)+strings.Repeat("a", max(minimum-value.Len(), 0))))
	case value.Kind() == reflect.Slice:
		for value.Len() < minimum {
			s.appendTo(value)
		}
	}
	return result
}

// limitFakeNumber makes a number in a fake's result finite, and an integer small and not negative unless the code
// compares with one like it. No precondition is inferred for these, and callers rightly trust a size or a count.
func (s *Source) limitFakeNumber(v reflect.Value) {
	switch {
	case v.CanFloat() && !(math.Abs(v.Float()) <= math.MaxInt32):
		v.SetFloat(0)
	case v.CanInt() || v.CanUint():
		n := intBits(v)
		isNear := func(c constant) bool { return max(int64(n)-c.n, c.n-int64(n)) <= 1 }
		if n >= maxFakeInteger && (n > maxFakeEdge || !slices.ContainsFunc(s.numbers, isNear)) {
			setInt(v, n%min(maxFakeInteger, uint64(1)<<(v.Type().Bits()-1)))
		}
	}
}
