// Package wire names the jobs of a guided search, and holds the data that they take and give.
package wire

import (
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// The jobs that package search implements.
const (
	// SearchJob does one time slice of a guided search.
	SearchJob engine.Job[Search, Progress, struct{}] = "guided search"
	// TraceJob runs one case under the probes.
	TraceJob engine.Job[engine.Request, Trace, struct{}] = "trace"
	// StretchJob tries a case with its sizes moved from each lowered limit to the real one, and reports the first that fails.
	StretchJob engine.Job[Stretch, struct{}, struct{}] = "stretch"
)

// A Search is one time slice of a guided search.
type Search struct {
	Sites []Site
	// Seed is the seed that the user gave, and Turn counts the test's earlier jobs.
	Seed string
	Turn int
	// Round asks for the cases of a plain test first; in turn zero, those that go test runs.
	Round bool
	// FatalSteps are the steps of the round that have ended a worker, in order.
	FatalSteps []int64
	// Effort is roughly in microseconds, but is counted, so that a run can be
	// repeated. Limit ends the search of a target that is slower than it looks.
	Effort int64
	Limit  time.Duration
	// Until, unless zero, ends all but the round of turn zero and the shrinking of a failure.
	Until time.Time

	// Corpus holds the cases that are worth changing, oldest first.
	Corpus  [][]uint64
	Samples [][]Token
}

// A Site describes a comparison to the search.
type Site struct {
	Kind     Kind
	Equality bool // it tests only whether the operands are equal
	Constant bool // one operand is
	IsLength bool // one operand is a call of len
	// IsMinor is set by a command that needs nothing more of the site, so that the deterministic stage seldom works on it.
	IsMinor bool `json:",omitzero"`
}

// A Kind is the type of a comparison's operands.
type Kind uint8

// The kinds of operand.
const (
	Signed Kind = iota
	Unsigned
	Float32
	Float64
	Text
)

// A Token is one step in writing out real data as the inputs of a case.
type Token struct {
	Type TokenType
	N    uint64 // an integer, or the bits of a float
	Text []byte
}

// A TokenType says what a token holds.
type TokenType uint8

// The types of token.
const (
	IntToken TokenType = iota
	FloatToken
	TextToken
	ElementToken // a list has one more element
	EndToken     // a list has no more
)

// A Stretch is a case that has failed with some limits lowered.
type Stretch struct {
	Choices []uint64
	Limits  []Limit
}

// A Limit is a constant that has been lowered.
type Limit struct{ Lowered, Real uint64 }

// A Trace is a result with what the probes saw of its case.
type Trace struct {
	engine.Result
	// Statements are those that ran, by index.
	Statements []int
	Last       int // the one that started last; it means nothing if the case ended its process
	Sites      []Approach
}

// An Approach is how near some cases came to the edge of one comparison.
type Approach struct {
	Site int
	At   bool   // the operands were equal
	Met  uint64 // their value then
	// Below and Above are the closest unequal operands on each side.
	Below, Above Operands
	// Guided and Plain count cases by the [Bin] of their closest approach.
	Guided, Plain map[int]int `json:",omitempty"`
}

// Operands are the two sides of a comparison. A Gap of zero means that there are none.
type Operands struct{ X, Y, Gap uint64 }

// Progress is what a search has done since its last event.
type Progress struct {
	Test   engine.TestInfo
	Cases  int
	Effort int64
	// Statements lists those that this worker has newly run; Plain is set while go test would too.
	Statements []int
	Plain      bool
	Sites      []Approach
	Kept       [][]uint64
	Dropped    []uint64 // by [engine.Hash]
	// Gains counts the steps toward something that the corpus had not reached.
	Gains int
	// Open counts the comparisons that have been evaluated, but not yet both ways.
	Open int
}
