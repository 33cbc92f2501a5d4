package engine

import (
	"cmp"
	"reflect"
	"time"
)

// An Executor runs the cases of one test, in this process or in a worker.
type Executor interface{ Execute(Request) Result }

// A Request asks for one case. Choices come from Choices, then from FuzzInput or
// Seed, and are zero after that. Fields without a JSON name stay in their process.
type Request struct {
	Choices   []uint64 `json:",omitempty"`
	FuzzInput []byte   `json:",omitempty"`
	// Seed, unless zero, draws at a Size from 0 to 100, and without bias if Uniform is set.
	Seed    uint64 `json:",omitzero"`
	Size    int    `json:",omitzero"`
	Uniform bool   `json:",omitzero"`
	Limits  Limits `json:",omitzero"`
	// Step, unless zero, is the position of the case in a search that can be resumed.
	Step int64 `json:",omitzero"`
	// Describe asks for the Reproducer, and Unabridged for all of its inputs, however long.
	Describe, Unabridged bool `json:",omitzero"`

	DrawOnly  bool       `json:"-"` // run the generator without the property
	KeepTails bool       `json:"-"` // fill in Result.Tails
	OnPart    func(Part) `json:"-"` // receives each value as it is drawn, after the values inside it
	Observer  Observer   `json:"-"`
	Strategy  any        `json:"-"` // how Test.Search steers the case; only that Test reads it
}

// Limits bound one case. A zero field means the default.
type Limits struct {
	// Work counts values drawn and calls made. A case that needs more is discarded.
	Work int64 `json:",omitzero"`
	// StopAtCall ends the case in place of making that call, counted from 1.
	StopAtCall int64 `json:",omitzero"`
	// Integer is what the magnitude of a random integer stays below.
	Integer int64 `json:",omitzero"`
	// Timeout is the CPU time of one call, and StackBytes the stack of one goroutine in a worker.
	Timeout    time.Duration `json:",omitzero"`
	StackBytes int           `json:",omitzero"`
	// MemoryBytes is the address space that a worker on Linux may add to what it started with.
	MemoryBytes int64 `json:",omitzero"`
	// KnownHangs are the functions in which a call gets only shortTimeout.
	KnownHangs []string `json:",omitempty"`
	// FatalCallees are the functions whose calls have ended a worker. Sequences that make an argument leave them out.
	FatalCallees []uint64 `json:",omitempty"`
	// RealTime turns the virtual clock off, for code that shares channels or timers between cases.
	RealTime bool `json:",omitzero"`
	// LaterDate starts the virtual clock in 2028, to tell whether a case fails only in the year 2000.
	LaterDate bool `json:",omitzero"`
}

const (
	// DefaultWork is the default of Limits.Work.
	DefaultWork = 1 << 22

	shortTimeout   = 20 * time.Millisecond  // while a hang is shrunk
	slowCallTime   = 200 * time.Millisecond // later cases are smaller than one that takes this long
	searchTimeout  = 500 * time.Millisecond // the default; a call that exceeds it is investigated
	confirmTimeout = 2 * time.Second        // a shrunk case that exceeds it is a hang
	longTimeout    = 10 * time.Second       // in place of confirmTimeout, if no case is known to be faster
	caseTimeout    = 5 * time.Second        // for all the calls of a case

	defaultStackBytes  = 128 << 20
	smallStackBytes    = 8 << 20 // overflows sooner
	maxHeapGrowth      = 1 << 30
	defaultMemoryBytes = 2 << 30
	replayMemoryBytes  = 6 << 30  // enough for the watchdog to see the heap pass maxHeapGrowth
	maxAllocation      = 16 << 30 // a larger one is a failure, and a smaller one may succeed outside a worker
	maxGoroutines      = 5000     // started by one case, or left behind by all
)

func (l Limits) timeout() time.Duration { return cmp.Or(l.Timeout, searchTimeout) }

// A Test is one property with its generator. Package prop implements it.
type Test interface {
	Info() TestInfo
	// Run draws and checks one case, and sets its Result even if the goroutine exits.
	Run(*Case)
	// Search passes the cases of a round to execute, until there are no more, the session
	// is exhausted or a result is Skipped. The same results give the same requests.
	Search(s *Session, round Round, execute func(Request) Result)
	// Encode returns the choices that draw the value of a part.
	Encode(Part) []uint64
	// Format returns a value as Go.
	Format(reflect.Value) string
	// DrawnErrors returns those that drawn values return or are, by description.
	DrawnErrors() map[string]error
}

// A TestID names one call of prop.Check or prop.CheckCalls.
type TestID struct {
	Name  string // with the names of subtests
	Index int    // among the calls that this test makes
}

// A TestInfo describes a test. Law and Target are empty for a test that the user wrote.
type TestInfo struct {
	TestID
	Law, Target string
	Sequential  bool // drawing a case makes its calls
}

// A Round selects one series of directed and biased cases.
type Round struct {
	Seed         string // as in RANDGEN_SEED
	Number       int    // go test runs number 0
	DirectedOnly bool
}

// A Part is one value in a case.
type Part struct {
	Span
	Kind PartKind
	// N is the value of all but a text: sign-extended, or the bits of a float.
	N    uint64
	Text []byte
	// Most is the largest choice; for a text it is the simplest byte.
	Most uint64
}

// A PartKind says what a part stands for.
type PartKind uint8

// The kinds of part.
const (
	ChoicePart   PartKind = iota // a flag, an index or a seed
	RepeatsPart                  // how many calls or bytes a repetition has
	ElementsPart                 // how many elements a repetition has; zero ends the list
	IntPart
	UintPart
	FloatPart
	TextPart
)

// An Observer sees all that passes between a case and the code under test. It asserts
// nothing, so an observed case also draws inputs that no property could allow for.
type Observer interface {
	// Call is to call run, and return its results.
	Call(call Call, run func() []reflect.Value) []reflect.Value
	// Stream reports a call on a drawn reader or writer. A negative size means none.
	Stream(stream any, method string, size int)
	// Callback reports a call of a drawn function.
	Callback(args []reflect.Value)
	// Field returns the index of the field of a struct to draw at position i, or -1 for none.
	Field(t reflect.Type, i int) int
	// CaptureOutput says that the code under test prints.
	CaptureOutput()
	// Finish is called like the code under test, after the last call of a case.
	Finish()
}

// A Call is a call of the code under test.
type Call struct {
	Case *Case
	Name string
	// Args starts with the receiver, for a Method. ArgStruct, unless nil, has a field named after each.
	Args      []reflect.Value
	ArgStruct reflect.Type
	Method    bool
	// Drawn counts the choices so far, and Private reports whether the private fields of a struct were drawn.
	Drawn   int
	Private func(reflect.Type) bool
	// Draw, unless nil, makes more values. It is set for the call whose results the case ends with.
	Draw func(reflect.Type) reflect.Value
}
