package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// A Target is a function or method with its type arguments chosen.
type Target struct {
	*boundaries.Func
	// Inputs are the receiver, if any, and the parameters. Each has a distinct
	// name, which is also its field in Args. A variadic parameter is a slice.
	Inputs  []*types.Var
	Results []*types.Var
	// TypeArgs instantiate the function, or the receiver's type.
	TypeArgs []types.Type

	// Generator names a func(*prop.Source) Args, and Args names a struct of
	// the inputs. A receiver with state arrives after a sequence of calls.
	Generator, Args string
}

// A Machine is a type that is tested by sequences of calls.
type Machine struct {
	*boundaries.Named
	// Type is what the sequence runs on, such as *Queue[int].
	Type types.Type
	// Receiver is the author's name for a value of the type.
	Receiver string
	// Generator names a func(*prop.Source) Type.
	Generator    string
	Constructors []*Target
	Methods      []*Target
	// Initializer is the one of Methods that starts every sequence, if there are no constructors. It may be nil.
	Initializer *Target
}

// listStarts returns the constructors of m, or the method that stands for one.
func (m *Machine) listStarts() []*Target {
	if m.Initializer != nil {
		return []*Target{m.Initializer}
	}
	return m.Constructors
}

// IsMethod reports whether the first input is a receiver.
func (f *Target) IsMethod() bool { return f.Object.Signature().Recv() != nil }

// receiverName returns the declaration of the receiver's type, or nil for a function.
func (f *Target) receiverName() *types.TypeName { return boundaries.Receiver(f.Object) }

// IsVariadic reports whether the last input is a variadic parameter.
func (f *Target) IsVariadic() bool { return f.Object.Signature().Variadic() }

// Params returns the inputs without the receiver.
func (f *Target) Params() []*types.Var {
	if f.IsMethod() {
		return f.Inputs[1:]
	}
	return f.Inputs
}

// Mutates reports whether f can write through the input with the given index.
func (f *Target) Mutates(input int) bool { return slices.Contains(f.Summary.Mutated, input) }

// StatusIndex returns the index of the result by which f reports failure: a last
// error, or a last bool that follows other results. It is -1 if there is none.
func (f *Target) StatusIndex() int {
	last := len(f.Results) - 1
	if last < 0 {
		return -1
	}
	v := f.Results[last]
	if boundaries.IsError(v.Type()) || last > 0 && gotype.IsBool(v.Type()) && isOneOf(v.Name(), "", "_", "ok", "valid", "found") {
		return last
	}
	return -1
}

// Outputs returns the results without the status.
func (f *Target) Outputs() []*types.Var {
	if i := f.StatusIndex(); i >= 0 {
		return f.Results[:i]
	}
	return f.Results
}

// ReturnsError reports whether the status of f is an error.
func (f *Target) ReturnsError() bool {
	i := f.StatusIndex()
	return i >= 0 && boundaries.IsError(f.Results[i].Type())
}

// ReturnsOnly reports whether f has one result, whose type matches.
func (f *Target) ReturnsOnly(match func(types.Type) bool) bool {
	return len(f.Results) == 1 && match(f.Results[0].Type())
}
