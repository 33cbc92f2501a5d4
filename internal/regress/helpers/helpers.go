// Package helpers holds what saved tests use in place of the methods of
// prop.T. Each saved test gets a copy of the declarations that it needs,
// and of those in package prop that they use.
package helpers

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/randgen/randgen/prop"
)

// Equal ends the test unless got and want are the same.
func Equal(t *testing.T, got, want any) {
	t.Helper()
	Close(t, got, want, 0)
}

// Close ends the test unless got and want are the same, but for a tolerance in floats.
func Close(t *testing.T, got, want any, tolerance float64) {
	t.Helper()
	if !prop.SameWithin(got, want, tolerance) {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}

// Similar ends the test if the results of followUp and original differ in distribution, other than by trend.
func Similar(t *testing.T, followUp, original func() any, trend prop.Trend, tolerance float64) {
	t.Helper()
	if mismatch, _ := new(prop.Samples).CompareRuns(followUp, original, trend, tolerance, func(bool) bool { return false }); mismatch != "" {
		t.Fatal(mismatch)
	}
}

// True ends the test unless ok.
func True(t *testing.T, ok bool, claim string) {
	t.Helper()
	if !ok {
		t.Fatal("not true:", claim)
	}
}

// NoError ends the test if err is not nil.
func NoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal("unexpected error:", err)
	}
}

// Assume skips the test unless ok.
func Assume(t *testing.T, ok bool) {
	t.Helper()
	if !ok {
		t.Skip("the property says nothing about this input any more")
	}
}

// RunInBubble runs test in virtual time. It may leave goroutines waiting, as a type without a Close method does.
func RunInBubble(t *testing.T, test func(*testing.T)) {
	defer func() {
		if value := recover(); value != nil && !strings.Contains(fmt.Sprint(value), "main bubble goroutine has exited") {
			panic(value)
		}
	}()
	synctest.Test(t, test)
}

// FollowClock reports that time is virtual.
func FollowClock(*testing.T) bool { return true }

// ConsumeAll runs iterators and reads readers, up to a bound.
func ConsumeAll(_ *testing.T, results ...any) {
	for _, result := range results {
		prop.Consume(result, func([]reflect.Value) bool { return true })
	}
}

// Discard ignores the results of a call.
func Discard(*testing.T, ...any) {}

// Agree is Equal with the name of the call that returned got.
func Agree(t *testing.T, call string, got, want any) {
	t.Helper()
	if !prop.Same(got, want) {
		t.Fatalf("%s disagrees: got %#v, want %#v", call, got, want)
	}
}

// AgreeUnordered is Agree for two slices whose order does not matter.
func AgreeUnordered[E any](t *testing.T, call string, got, want []E) {
	t.Helper()
	byText := func(a, b E) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
	Agree(t, call, slices.SortedFunc(slices.Values(got), byText), slices.SortedFunc(slices.Values(want), byText))
}

// CanObserve is always true, since one case has no budget.
func CanObserve(*testing.T, int) bool { return true }

// Snapshot returns a deep copy of v.
func Snapshot[V any](_ *testing.T, v V) V { return prop.Copy(v) }

// CheckIterator ends the test unless the iterators that newIterator returns keep their contract.
func CheckIterator(t *testing.T, newIterator func() any) {
	t.Helper()
	_, err := prop.VerifyIterator(newIterator)
	NoError(t, err)
}

// CheckNumbers ends the test if a number in text wraps around in parse.
func CheckNumbers[V ~string | ~[]byte](t *testing.T, text V, parse func(V) (any, error)) {
	t.Helper()
	NoError(t, prop.VerifyNumbers(text, parse))
}

// CheckCallback ends the test unless iterate stops when its callback asks for that.
func CheckCallback(t *testing.T, iterate any) {
	t.Helper()
	_, err := prop.VerifyCallback(iterate)
	NoError(t, err)
}

// Len is the builtin len, for packages that hide it.
func Len(v any) int { return reflect.Indirect(reflect.ValueOf(v)).Len() }
