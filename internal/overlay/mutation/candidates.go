package mutation

import (
	"math"
	"reflect"
	"regexp"
	"slices"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/prop/engine"
)

const (
	maxRejections = 6
	// A small map keeps its order in seven runs of eight.
	screeningRuns, confirmingRuns = 3, 48
	stabilityEffort               = 3000

	maxCodeLength = 1000 // bytes of a reproducer
	maxTextLength = 100  // bytes of a result that is written as a literal
)

// propose shrinks a case that meets g, and sends it unless it cannot be a row.
func (s *searcher) propose(g *goal, found *execution) {
	if !s.isStable(found, screeningRuns) {
		return
	}
	choices := s.shrink(found, func(e *execution) bool { return s.meets(g, e) })
	e := s.replay(engine.Request{Choices: choices, Describe: true, Unabridged: true})
	isWritable := e.isRecordable() && s.isWritable(e)
	reached := s.listReachedGoals(e)
	if !isWritable || !s.isStable(e, confirmingRuns) {
		if g.rejectionCount++; g.rejectionCount == maxRejections {
			s.closeGoal(g)
		}
		return
	}
	candidate := &Candidate{Goals: []int{g.ID}, Reproducer: *e.result.Reproducer, Calls: e.describeCalls()}
	s.closeGoal(g)
	for _, other := range reached {
		// A row is named for its first goal, so a goal that is only a name gets a case of its own.
		if !other.isClosed && other.Kind == Kill && s.isKilled(other, e) {
			candidate.Goals = append(candidate.Goals, other.ID)
			s.closeGoal(other)
		}
	}
	isLongText := func(v reflect.Value) bool { return v.Kind() == reflect.String && v.Len() > maxTextLength }
	candidate.HasLongText = e.last != nil && slices.ContainsFunc(e.last.results, isLongText)
	s.send(Event{Candidate: candidate})
}

// isStable reports whether the case of e gives the same observations in further runs.
func (s *searcher) isStable(e *execution, runCount int) bool {
	for i := range runCount {
		if i >= screeningRuns && int64(i)*e.cost > stabilityEffort {
			break
		}
		if s.replay(engine.Request{Choices: e.result.Choices}).seen.Substance != e.seen.Substance {
			return false
		}
	}
	return true
}

var (
	// omission matches the comments by which a reproducer says that it is not exact.
	omission = regexp.MustCompile(`/\* (varies|the last result|a |and \d+ more)`)
	// hugeFloat matches the literals of floats that a 32-bit integer may not hold.
	hugeFloat = regexp.MustCompile(`math\.(Inf|NaN)\(|\de\+(09|[1-9]\d)`)
)

// isWritable reports whether the case that has just run, with its reproducer, is short and means the same on every architecture.
func (s *searcher) isWritable(e *execution) bool {
	reproducer := e.result.Reproducer
	if reproducer == nil || reproducer.NeedsBubble || len(reproducer.Inputs) > maxCodeLength || omission.MatchString(reproducer.Inputs) {
		return false
	}
	convertsFloat := slices.ContainsFunc(s.job.Conversions, func(n int) bool { return trace.Counts[n] > 0 })
	if convertsFloat && hugeFloat.MatchString(reproducer.Inputs) {
		return false
	}
	return !slices.ContainsFunc(e.calls, func(c call) bool {
		return !c.isRejection && slices.ContainsFunc(slices.Concat(c.args, c.results), func(v reflect.Value) bool { return needs64Bits(v, 0) })
	})
}

// needs64Bits reports whether the start of v has an int or a uint that 32 bits cannot hold.
func needs64Bits(v reflect.Value, depth int) bool {
	const maxDepth, maxElements = 3, 16
	switch kind := v.Kind(); {
	case kind == reflect.Int:
		return v.Int() < math.MinInt32 || v.Int() > math.MaxInt32
	case kind == reflect.Uint || kind == reflect.Uintptr:
		return v.Uint() > math.MaxUint32
	case depth == maxDepth:
	case kind == reflect.Pointer || kind == reflect.Interface:
		return needs64Bits(v.Elem(), depth+1)
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range min(v.Len(), maxElements) {
			if needs64Bits(v.Index(i), depth+1) {
				return true
			}
		}
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && needs64Bits(value, depth+1) {
				return true
			}
		}
	}
	return false
}

// reportFailure shrinks and sends the first case of each cause that panics, and the first that runs away.
func (s *searcher) reportFailure(failed *execution) {
	cause := "runaway"
	if !failed.isRunaway {
		cause = failed.result.Failure.Cause
	}
	if s.failureCauses[cause] {
		return
	}
	s.failureCauses[cause] = true
	failsAlike := func(e *execution) bool {
		return e.isRunaway == failed.isRunaway && (e.isRunaway || e.result.FailsLike(failed.result))
	}
	// The spans of failed were in a buffer that has been reused.
	if again := s.replay(engine.Request{Choices: failed.result.Choices}); failsAlike(again) {
		if e := s.replay(engine.Request{Choices: s.shrink(again, failsAlike), Describe: true}); failsAlike(e) {
			s.send(Event{Failure: &e.result, IsRunaway: e.isRunaway})
		}
	}
}
