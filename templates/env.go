package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
)

// Env is what templates need from the code generator.
type Env interface {
	infer.Env

	// CompileFailure says why test did not compile in an earlier plan, or returns "".
	CompileFailure(test Test) string

	// PlaceTest decides where test, whose property is in code, runs.
	PlaceTest(test *Test, code []jen.Code) Placement

	// AddSample offers sample to the generator of its target.
	AddSample(sample Sample)

	// Method selects the method f of receiver, with its type arguments.
	Method(receiver jen.Code, f *Target) *jen.Statement
	// Call calls f. The receiver is the first argument; a variadic
	// parameter takes a slice.
	Call(f *Target, args ...jen.Code) *jen.Statement
	// Type renders t.
	Type(t types.Type) *jen.Statement
	// Prop refers to a name of the runtime package.
	Prop(name string) *jen.Statement
	// Local returns name, changed if a variable called so would hide a
	// package-level declaration. It is used for "t" and "in" too.
	Local(name string) string
	// Builtin refers to a predeclared function such as len, even in a package
	// that declares the name itself.
	Builtin(name string) *jen.Statement
}

// A Placement adapts a test to the process in which it runs.
type Placement struct {
	// Objection says why the test can run in no process, or is "".
	Objection string
	// Guard is a statement to run on Local("s") before the generator, or nil.
	Guard jen.Code
	// Options are further options of the check.
	Options []jen.Code
}

// Target and Machine are what tests are written for.
type (
	Target  = infer.Target
	Machine = infer.Machine
)

// A Test is one generated test function.
type Test struct {
	// Exactly one of Target and Machine is set. It decides the test's name and file.
	Target  *Target
	Machine *Machine
	// Law is the name by which //randgen:skip dismisses the test.
	Law string
	// Suffix follows the target in the test's name, as in "RoundTrip".
	Suffix string
	// Why says in one sentence why the law should hold.
	Why string
	// Evidence is that of the rules from which the test follows.
	Evidence []infer.Evidence
	// Body is the body of a func(t *testing.T).
	Body []jen.Code
	// Call is set if all that the test does is to call Target, which prop.NoCrash can do instead of Body.
	Call *Call
	// Subsumes is set if the test runs every case of the generator to the end,
	// which makes a separate test for crashes needless.
	Subsumes bool
	// IsStatistical is set if the test compares distributions, so that equal calls may give different results.
	IsStatistical bool

	// Feeds are the other calls of the test. Their boundaries and their
	// contracts go into the generator of Target.
	Feeds []Feed

	objection string // of its placement
}

// A Call is a crash test without code of its own.
type Call struct {
	// Options are those of prop.NoCrash.
	Options []jen.Code
}

// A Feed is a call whose arguments derive from those of a test's target.
type Feed struct {
	Callee *Target
	Args   []Origin // one for each of Callee.Inputs
}

// An Origin says where an argument comes from. The zero Origin is anything else.
type Origin struct {
	Kind  OriginKind
	Index int
}

// An OriginKind tells inputs from results.
type OriginKind int

// The origins of an argument.
const (
	FromInput OriginKind = iota + 1
	FromResult
)

// A Sample is one more way to draw the inputs of a target, such as a valid
// encoding for a decoder.
type Sample struct {
	Target, Encoder *Target
	// Statement runs in the generator after every input has a value. It uses the
	// variables Local("s") and Local("in").
	Statement jen.Code
	// CallsGenerator is set if Statement calls the generator of Encoder.
	CallsGenerator bool
}
