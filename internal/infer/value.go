package infer

import (
	"go/types"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// A Value is an expression that a test computes from the inputs of its target.
type Value interface{ Type() types.Type }

// An Input is an input of the target.
type Input struct {
	*types.Var
	Index int
	// Copy is 0 for the case as it was drawn. Each higher number is an independent copy of it.
	Copy int
	// IsRedrawn is set for the input of a second case, unrelated to the first.
	IsRedrawn bool
}

// A Call is made once, however many values refer to it.
type Call struct {
	Func *Target
	Args []Value
	// Name is for the variable of its first result.
	Name string
	// KeepsFailure is set if the test goes on after the call has reported a failure.
	KeepsFailure bool
}

// A Result is a result of a call.
//
//randgen:skip a drawn call has no arguments or results at a drawn index
type Result struct {
	Call  *Call
	Index int
}

// An ArgumentAfter is an argument of a call, as the call leaves it.
//
//randgen:skip a drawn call has no arguments or results at a drawn index
type ArgumentAfter struct {
	Call  *Call
	Index int
}

// A Snapshot is a deep copy of X, taken once. Only [Claim.Got] and [Claim.Want] may read it.
//
//randgen:skip a drawn call has no arguments or results at a drawn index
type Snapshot struct{ X Value }

// A Conversion is X as another type, or behind or without a pointer.
type Conversion struct {
	X  Value
	To types.Type
}

// A Zero is a new zero value, or a pointer to one.
type Zero struct{ Of types.Type }

// A Literal is an untyped constant, or nil.
type Literal struct{ Value any }

// A StdConstant is a constant of the standard library.
type StdConstant struct {
	Path, Name string
	Of         types.Type
}

// A DirtyCopy is a copy of the byte slice X whose spare capacity is not zero.
//
//randgen:skip a drawn call has no arguments or results at a drawn index
type DirtyCopy struct{ X Value }

// A Cleared is the slice X after a step has set its elements to zero.
//
//randgen:skip a drawn call has no arguments or results at a drawn index
type Cleared struct{ X Value }

// A Length is len(X).
type Length struct{ X Value }

// A Binary is X Op Y.
//
//randgen:skip a drawn call has no arguments or results at a drawn index
type Binary struct {
	X  Value
	Op string
	Y  Value
}

// A StdCall calls a function of the standard library, or a method of one of its types.
type StdCall struct {
	// Path is that of the function's package. If it is "", Args[0] is the receiver.
	Path, Name string
	Args       []Value
	Returns    types.Type
	// ReturnsError is set if an error follows the result. The claim holds only where that is nil.
	ReturnsError bool
}

// A FirstResult is the first of the two results of Call, such as SetString or Float64 of big.Rat. Name is for its variable.
//
//randgen:skip a drawn call has no arguments or results at a drawn index
type FirstResult struct {
	Call *StdCall
	Name string
}

func (r Result) Type() types.Type        { return r.Call.Func.Results[r.Index].Type() }
func (a ArgumentAfter) Type() types.Type { return a.Call.Args[a.Index].Type() }
func (s *Snapshot) Type() types.Type     { return s.X.Type() }
func (c Conversion) Type() types.Type    { return c.To }
func (z *Zero) Type() types.Type         { return z.Of }
func (c StdConstant) Type() types.Type   { return c.Of }
func (c *DirtyCopy) Type() types.Type    { return c.X.Type() }
func (c *Cleared) Type() types.Type      { return c.X.Type() }
func (Length) Type() types.Type          { return gotype.Int }
func (c *StdCall) Type() types.Type      { return c.Returns }
func (r *FirstResult) Type() types.Type  { return r.Call.Returns }

func (l Literal) Type() types.Type {
	switch l.Value.(type) {
	case nil:
		return types.Typ[types.UntypedNil]
	case bool:
		return types.Typ[types.UntypedBool]
	}
	return types.Typ[types.UntypedInt]
}

func (b Binary) Type() types.Type {
	if b.Op == "+" {
		return b.X.Type()
	}
	return types.Typ[types.Bool]
}

// listInputs returns the inputs of f in the copy of the case that has the given number.
func listInputs(f *Target, copyNumber int) []Value {
	inputs := make([]Value, len(f.Inputs))
	for i, v := range f.Inputs {
		inputs[i] = Input{Var: v, Index: i, Copy: copyNumber}
	}
	return inputs
}

// redrawInputs returns the inputs of f in a second case, but with the given receiver.
func redrawInputs(f *Target, receiver Value) []Value {
	inputs := []Value{receiver}
	for i, v := range f.Inputs[1:] {
		inputs = append(inputs, Input{Var: v, Index: i + 1, IsRedrawn: true})
	}
	return inputs
}

func newCall(name string, f *Target, args ...Value) *Call {
	return &Call{Func: f, Args: args, Name: name}
}

func (c *Call) result(index int) Value        { return Result{c, index} }
func (c *Call) argumentAfter(index int) Value { return ArgumentAfter{c, index} }

// succeeded is the condition that c, which must have a status, has reported no failure.
func (c *Call) succeeded() Value { return c.compareStatus("==") }

// failed is the opposite of succeeded.
func (c *Call) failed() Value { return c.compareStatus("!=") }

func (c *Call) compareStatus(op string) Value {
	c.KeepsFailure = true
	status := c.result(c.Func.StatusIndex())
	if boundaries.IsError(status.Type()) {
		return Binary{status, op, Literal{nil}}
	}
	return Binary{status, op, Literal{true}}
}

func callStdMethod(receiver Value, name string, returns types.Type, args ...Value) *StdCall {
	return &StdCall{Name: name, Args: append([]Value{receiver}, args...), Returns: returns}
}

// listOperands returns the values and the calls from which node, which is one of them, is computed.
func listOperands(node any) []any {
	var values []Value
	switch node := node.(type) {
	case *Call:
		values = node.Args
	case *StdCall:
		values = node.Args
	case Result:
		return []any{node.Call}
	case ArgumentAfter:
		return []any{node.Call}
	case *Snapshot:
		return []any{node.X}
	case *DirtyCopy:
		return []any{node.X}
	case *Cleared:
		return []any{node.X}
	case *FirstResult:
		values = node.Call.Args
	case Conversion:
		return []any{node.X}
	case Length:
		return []any{node.X}
	case Binary:
		return []any{node.X, node.Y}
	}
	operands := make([]any, len(values))
	for i, v := range values {
		operands[i] = v
	}
	return operands
}
