package prop

import (
	"fmt"
	"reflect"
	"slices"
)

// Saved tests get a copy of this file's declarations, so it uses only lazy.go and same.go.

const (
	maxComparedRows = 200 // an iterator may be infinite
	maxStopCount    = 16  // positions at which one iteration is stopped
)

// Range ranges over an iterator, and breaks at the row with the number stopCount, counted from 1.
// Like a range statement, it panics if the iterator calls yield after that. It ignores nil.
func Range(iterator any, stopCount int) {
	rowCount := 0
	rangeWhile(iterator, func([]reflect.Value) bool {
		rowCount++
		return rowCount < stopCount
	})
}

func rangeWhile(iterator any, visit func(row []reflect.Value) bool) {
	v := reflect.ValueOf(iterator)
	if v.IsNil() {
		return
	}
	yield, more := v.Type().In(0), true
	v.Call([]reflect.Value{reflect.MakeFunc(yield, func(row []reflect.Value) []reflect.Value {
		if !more {
			panic("the iterator called yield again after yield returned false")
		}
		more = visit(row)
		return []reflect.Value{reflect.ValueOf(more).Convert(yield.Out(0))}
	})})
}

// listStopCounts returns the rows at which an iteration of rowCount rows is stopped: the first ones, and others evenly spaced up to the last.
func listStopCounts(rowCount int) (counts []int) {
	const half = maxStopCount / 2
	for i := 1; i <= half; i++ {
		counts = append(counts, min(i, rowCount), (i*rowCount+half-1)/half)
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// VerifyIterator tests the iterators that newIterator returns, and counts the rows that this takes. Like [Range], it panics if
// one does not stop when yield returns false. It returns an error if a used one differs from new ones that agree with each other.
func VerifyIterator(newIterator func() any) (rowCount int, err error) {
	collectRows := func(iterator any) (rows [][]any) {
		rangeWhile(iterator, func(row []reflect.Value) bool {
			values := make([]any, len(row))
			for i, v := range row {
				values[i] = v.Interface()
			}
			rows = append(rows, values)
			return len(rows) < maxComparedRows
		})
		rowCount += len(rows)
		return rows
	}
	iterator := newIterator()
	expected := collectRows(iterator)
	if len(expected) == 0 {
		return 0, nil // there is no row to stop at, and finding that out may be costly
	}
	isStable := Same(collectRows(newIterator()), expected)
	for _, stopCount := range listStopCounts(len(expected)) {
		if !isStable { // the source is consumed, so an iterator may be single-use
			iterator = newIterator()
		}
		Range(iterator, stopCount)
		rowCount += stopCount
	}
	if isStable {
		err = compareRows(collectRows(iterator), expected)
	}
	return rowCount, err
}

// compareRows ignores the order of the rows, which may be that of a map.
func compareRows(actual, expected [][]any) error {
	if len(actual) != len(expected) {
		return fmt.Errorf("a later range over the same iterator yields %d values, expected %d", len(actual), len(expected))
	}
	for i := range actual {
		isSame := func(row []any) bool { return Same(row, expected[i]) }
		if !isSame(actual[i]) && !slices.ContainsFunc(actual, isSame) {
			return fmt.Errorf("a later range over the same iterator yields %v at index %d, expected %v", actual[i], i, expected[i])
		}
	}
	return nil
}

// VerifyCallback tests iterate, a func(visit F) that calls visit for each element until visit asks it to stop, and counts
// those calls. Some APIs stop on true and some on false, so it returns an error only if neither always stops the iteration.
func VerifyCallback(iterate any) (rowCount int, err error) {
	t := reflect.TypeOf(iterate).In(0)
	// countCalls makes visit return stop from call number stopCount on.
	countCalls := func(stop bool, stopCount int) (callCount int) {
		reflect.ValueOf(iterate).Call([]reflect.Value{reflect.MakeFunc(t, func([]reflect.Value) []reflect.Value {
			callCount++
			result := stop == (callCount >= stopCount)
			if callCount > stopCount+maxComparedRows { // the iteration may be infinite
				result = !stop
			}
			return []reflect.Value{reflect.ValueOf(result).Convert(t.Out(0))}
		})})
		rowCount += callCount
		return callCount
	}
	afterFalse, afterTrue := countCalls(false, 1), countCalls(true, 1)
	if min(afterFalse, afterTrue) == 0 || max(afterFalse, afterTrue) == 1 {
		return rowCount, nil // too few elements to tell which result stops it
	}
	stop := afterTrue < afterFalse
	for _, stopCount := range listStopCounts(min(max(afterFalse, afterTrue), maxComparedRows)) {
		if callCount := countCalls(stop, stopCount); callCount > stopCount {
			return rowCount, fmt.Errorf("neither result always stops the iteration: the callback returned %t at call %d, but was called %d times", stop, stopCount, callCount)
		}
	}
	return rowCount, nil
}
