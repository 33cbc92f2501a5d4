// Package mutation is the part of the search of randgen table that runs inside workers.
//
// [SearchJob] runs a guided search. Where a case comes to the edge of a comparison, it runs the case again with that
// comparison moved by one. If package compare then observes a difference, it shrinks the case and sends it as a [Candidate].
package mutation

import (
	"time"

	"github.com/randgen/randgen/internal/overlay/compare"
	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

// The jobs that this package implements.
const (
	SearchJob engine.Job[Job, Event, struct{}] = "mutation search"
	// ReplayJob runs one case as SearchJob draws it, without a ceiling on its statements.
	ReplayJob engine.Job[Replay, engine.Result, struct{}] = "mutation replay"
)

// A Job is one turn of the search of one test.
type Job struct {
	Search wire.Search
	Rules  compare.Rules
	// Goals are in the order in which they get searches of their own.
	Goals []Goal
	// Conversions are the statements that convert a float to an integer, whose result out of range depends on the architecture.
	Conversions []int
	// Words are real data for parts of texts, and Seeds are cases to start from.
	Words []string
	Seeds [][]uint64
	// The efforts are for the cases of a plain test, for guided ones, and for those that stay on the edge of one comparison.
	RoundEffort, FuzzEffort, FocusEffort int64
	// Limit is the CPU time that ends the job of a target that is slower than it looks.
	Limit time.Duration
}

// A Goal is something that a row should do.
type Goal struct {
	// ID is the command's, and is not negative.
	ID   int
	Kind GoalKind
	// Weight, from 1 to LimitWeight, sets its share of the effort.
	Weight int64
	// Mutant has the Site of a Kill or a Match.
	Mutant trace.Mutant `json:",omitzero"`
	// Input is the index of the input of a Number or a Length, and Value what fmt prints for that.
	Input int    `json:",omitzero"`
	Value string `json:",omitzero"`
}

// LimitWeight is the weight of a comparison with a constant other than -1, 0 and 1.
const LimitWeight = 4

// A GoalKind says what a goal asks for.
type GoalKind int

// The kinds of goal.
const (
	Kill    GoalKind = iota // the results differ under a mutant
	Match                   // a call such as strings.HasPrefix finds its text
	Number                  // an input has a value
	Length                  // an input has a length
	Typical                 // no input is trivial, and the call succeeds
	Valid                   // the call returns
)

// An Event is a finding, or the last event of a job.
type Event struct {
	Candidate *Candidate `json:",omitempty"`
	// Failure is a shrunk case that panics. If IsRunaway is set, it only ran a statement too often, and may yet end.
	Failure   *engine.Result `json:",omitempty"`
	IsRunaway bool           `json:",omitzero"`

	// The last event has the sites that cases have evaluated, the cases to go on from, and the count of valid cases.
	Sites      []int      `json:",omitempty"`
	Seeds      [][]uint64 `json:",omitempty"`
	ValidCount int        `json:",omitzero"`
	// Focused are the goals that have had a search of their own, by ID.
	Focused []int `json:",omitempty"`
	// Invalid says why cases were not valid.
	Invalid string `json:",omitzero"`
}

// A Candidate is a case that may become a row.
type Candidate struct {
	// Goals are those that it meets, by ID. It has been shrunk for the first.
	Goals []int
	engine.Reproducer
	// HasLongText is set if a result is a string that is too long for a literal.
	HasLongText bool
	// Calls describes the functions that it calls, by their names without a receiver.
	Calls map[string]Call
}

// A Call says what a row can check after a call.
type Call struct {
	ResultCount int
	// Changed are the arguments that it has written to, by index. A receiver has index zero.
	Changed []int
}

// A Replay asks for one case.
type Replay struct {
	Rules   compare.Rules
	Request engine.Request
}

// firstMutantStep is the engine.Request.Step of a case under the mutant of goal zero. No round has so many steps.
const firstMutantStep = 1 << 30

// FindFatalGoal returns the ID of the goal whose mutant was active in a case that ended its worker.
func FindFatalGoal(fatal engine.Result) (id int, isMutated bool) {
	return int(fatal.Step - firstMutantStep), fatal.Step >= firstMutantStep
}
