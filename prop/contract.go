package prop

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/randgen/randgen/prop/engine"
)

// A discard is the panic that ends a case which proves nothing.
type discard struct {
	reason   string
	required bool // a condition that the user stated
	final    bool // drawing again cannot help
}

// A skip is the panic that ends the whole test.
type skip string

func reject(format string, args ...any) { panic(discard{reason: fmt.Sprintf(format, args...)}) }

func rejectRecursiveType(t reflect.Type) {
	panic(discard{reason: "a value of type " + t.String() + " can only be made from another", final: true})
}

// Require discards the case unless ok. If no case is ever valid, the test fails.
func (s *Source) Require(ok bool, condition string) {
	if !ok {
		panic(discard{reason: "none met the requirement " + condition, required: true})
	}
}

// Assume is Require for a condition that was inferred. If no case is ever valid, the test is skipped.
func (s *Source) Assume(ok bool, condition string) {
	if !ok {
		reject("none met the condition that %s", condition)
	}
}

// Skip skips the test.
func (s *Source) Skip(reason string) { panic(skip(reason)) }

// Isolated reports whether the case runs in a worker, where it may change package-level
// state without any other test seeing that. Such a worker is replaced after the test.
func (s *Source) Isolated() bool {
	if s.execution.Isolated {
		s.execution.MarkStateful()
	}
	return s.execution.Isolated
}

// RequireIsolation skips the test unless the case is [Source.Isolated].
func (s *Source) RequireIsolation(reason string) {
	if !s.Isolated() {
		s.Skip(reason + ", which other tests in this process would see")
	}
}

// An expectedPanic describes panics that are part of a contract.
type expectedPanic struct {
	function string
	messages []string
}

// MayPanic tolerates a panic whose text contains one of the messages; "" matches any.
// In the generator of a method, it holds for that call only.
func (s *Source) MayPanic(messages ...string) {
	s.expectedPanics = append(s.expectedPanics, expectedPanic{messages: messages})
}

// MayPanicIn tolerates a panic raised by a function, such as "Queue.Pop" or
// "strings.Repeat", or by one that it calls directly. Without messages, it
// tolerates any call of panic, whatever its value, and no error that the runtime raises.
// The function "*" stands for any, on any goroutine.
func (s *Source) MayPanicIn(function string, messages ...string) {
	if function == "*" && len(messages) == 0 {
		s.execution.AllowPanicCalls()
	}
	s.expectedPanics = append(s.expectedPanics, expectedPanic{function, messages})
}

// isExpectedPanic reports whether the panic now being recovered is part of a contract.
func (s *Source) isExpectedPanic(value any) bool {
	if len(s.expectedPanics) == 0 {
		return false
	}
	text := fmt.Sprint(value)
	_, isRuntime := value.(runtime.Error)
	var frames []engine.Frame
	explicit := false
	return slices.ContainsFunc(s.expectedPanics, func(t expectedPanic) bool {
		matches := slices.ContainsFunc(t.messages, func(m string) bool { return strings.Contains(text, m) })
		if t.function == "" {
			return matches
		}
		if !matches && len(t.messages) > 0 {
			return false
		}
		if frames == nil {
			frames, explicit = engine.PanicStack()
		}
		return (matches || explicit || !isRuntime) && slices.ContainsFunc(frames[:countRaisingFrames(frames, t.function)], func(f engine.Frame) bool {
			return t.function == "*" || strings.HasSuffix("."+f.ShortName(), "."+t.function)
		})
	})
}

// countRaisingFrames returns how many of the innermost frames can count as raising a panic for function:
// two, or if it is qualified by a package, all those in that package.
func countRaisingFrames(frames []engine.Frame, function string) int {
	qualifier, _, _ := strings.Cut(function, ".")
	count := 0
	for count < len(frames) && strings.HasPrefix(frames[count].ShortName(), qualifier+".") {
		count++
	}
	return max(count, min(2, len(frames)))
}

// isControlPanic reports whether a panic is one by which this package ends a case.
func isControlPanic(value any) bool {
	switch value.(type) {
	case discard, skip, failure:
		return true
	}
	return false
}

// asDiscard reports whether a panic only means that the drawn value is invalid.
// Code under Aim or Often may index or divide by what happens to be empty, so its runtime errors count.
func (s *Source) asDiscard(value any) (discard, bool) {
	if err, ok := value.(runtime.Error); ok && (s.aimed || s.steered) && !s.inTarget {
		return discard{reason: "an aim could not be met: " + err.Error()}, true
	}
	d, ok := value.(discard)
	return d, ok
}

// tryDraw runs draw, and reports whether it finished without a discard.
func (s *Source) tryDraw(draw func()) (ok bool) {
	defer func() {
		if ok {
			return
		}
		value := recover()
		if d, is := s.asDiscard(value); is && !d.final {
			s.lastDiscard = d
		} else if value != nil {
			panic(value)
		}
	}()
	draw()
	return true
}
