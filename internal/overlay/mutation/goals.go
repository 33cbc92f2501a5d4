package mutation

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"

	"github.com/randgen/randgen/internal/overlay/trace"
)

// A goal is a [Goal] with the work that has gone into it.
type goal struct {
	Goal
	isClosed bool
	// effort is what its attempts have cost, and rejectionCount counts the shrunk cases that could not be rows.
	effort                       int64
	attemptCount, rejectionCount int
	// seeds are the cheapest of the cases that reached it.
	seeds []seed
	// deferred is the cheapest case so far that meets it, if that has yet to be shrunk. deferredAt is the search's effort when it was found.
	deferred   *execution
	deferredAt int64
}

// A seed is a case to start a search from.
type seed struct {
	choices []uint64
	cost    int64
}

func (g *goal) addSeed(e *execution) {
	const maxSeedCount = 16
	g.seeds = append(g.seeds, seed{e.result.Choices, e.cost})
	slices.SortStableFunc(g.seeds, func(a, b seed) int { return cmp.Compare(a.cost, b.cost) })
	g.seeds = g.seeds[:min(len(g.seeds), maxSeedCount)]
}

// isReached reports whether the case that has just run meets g or, for a Kill, may do so.
func (s *searcher) isReached(g *goal, e *execution) bool {
	switch g.Kind {
	case Kill:
		return g.Mutant.IsInfected(&trace.Sites[g.Mutant.Site])
	case Match:
		return trace.Sites[g.Mutant.Site].Equal > 0
	case Number, Length:
		return e.last != nil && formatMeasure(g.Kind, e.last.args[g.Input]) == g.Value
	case Typical:
		return e.last != nil && !reportsFailure(e.last.results) && areTypical(e.last.args)
	}
	return true
}

// meets is isReached, with the run of the mutant that a Kill needs.
func (s *searcher) meets(g *goal, e *execution) bool {
	return e.isRecordable() && s.isReached(g, e) && (g.Kind != Kill || s.isKilled(g, e))
}

// formatMeasure returns the number in v, or its length, without calling a method of v.
func formatMeasure(kind GoalKind, v reflect.Value) string {
	switch {
	case kind == Length:
		return fmt.Sprint(v.Len())
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	}
	return fmt.Sprint(v.Float())
}

var typicalText = regexp.MustCompile(`^[!-~][ -~]{0,63}$`)

// isOutputBuffer reports whether data is padded as a generator pads the buffer that a function writes to.
func isOutputBuffer(data []byte) bool {
	const minLength = 256
	return len(data) >= minLength && data[len(data)-1] == 0
}

// areTypical reports whether no two of the numbers and strings among values are equal, and none of values is so small that it would hide a mistake.
func areTypical(values []reflect.Value) bool {
	const minNumber, minLength = 2, 3
	for i, v := range values {
		isBasic := true
		switch {
		case v.CanInt() && v.Int() < minNumber, v.CanUint() && v.Uint() < minNumber, v.CanFloat() && !(minNumber <= v.Float() && v.Float() < math.MaxInt32):
			return false
		case (v.Kind() == reflect.String || v.Kind() == reflect.Slice) && v.Len() < minLength:
			return false
		case v.Kind() == reflect.String && !typicalText.MatchString(v.String()):
			return false
		case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
			if isBasic = false; !typicalText.Match(v.Bytes()) && !isOutputBuffer(v.Bytes()) {
				return false
			}
		case v.Kind() == reflect.Slice && v.Index(0).IsZero(), v.Kind() == reflect.Struct && v.NumField() > 0 && v.IsZero():
			return false
		case !v.CanInt() && !v.CanUint() && !v.CanFloat() && v.Kind() != reflect.String:
			isBasic = false
		}
		for _, earlier := range values[:i] {
			if isBasic && earlier.Type() == v.Type() && earlier.Equal(v) {
				return false
			}
		}
	}
	return true
}
