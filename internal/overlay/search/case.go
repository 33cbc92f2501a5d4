// Package search is the guided search that runs inside a worker.
//
// It keeps the cases that ran a new statement or came nearest to the edge of
// some comparison, and changes their choices: by replacing one operand with the
// other where that shows in the input, by descending on the gap between the
// two, by solving for bits, and at random. Every case still comes from the
// test's generator, so it keeps that generator's contracts, shrinks and replays.
package search

import (
	"math"

	"github.com/randgen/randgen/prop/engine"
)

// A Case is a result with the layout of its choices, if that was asked for. Unless it
// has a layout or has failed, its choices are valid only until the next case.
type Case struct {
	engine.Result
	Parts        []Part        // in order, without overlap
	ElementSpans []engine.Span // the elements of lists and the steps of call sequences
}

// A Part is one value in a case.
type Part engine.Part

// The kinds of part.
const (
	Choice   = engine.ChoicePart
	Repeats  = engine.RepeatsPart
	Elements = engine.ElementsPart
	Int      = engine.IntPart
	Uint     = engine.UintPart
	Float    = engine.FloatPart
	Text     = engine.TextPart
)

func (p Part) isCount() bool  { return p.Kind == Repeats || p.Kind == Elements }
func (p Part) isNumber() bool { return p.Kind == Int || p.Kind == Uint }
func (p Part) float() float64 { return math.Float64frombits(p.N) }

// Edits keep within these sizes. They are what a generator would draw by
// itself, so that a call is not made to look like a hang.
const (
	maxCount = 1<<17 + 2
	// MaxText is the length of the longest text that is one part. Of a longer one, only the counts are.
	MaxText = 2048
)
