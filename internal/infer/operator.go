package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// An operationStyle is a convention by which a function delivers its result.
type operationStyle int

const (
	returnsResult  operationStyle = iota // x.Add(y) or Add(x, y)
	setsReceiver                         // z.Add(x, y)
	changesOperand                       // x.Add(y) changes x
)

// An operator is a function whose result has the type of its first operand, whatever its style.
type operator struct {
	*Target
	style operationStyle
	// operands are its inputs, without a receiver that only takes the result, and without a variadic parameter.
	operands []*types.Var
}

// asOperator returns f as an operator with the given number of operands of one type, which other inputs may follow. It returns nil if f is none.
func asOperator(f *Target, arity int) *operator {
	if f == nil {
		return nil
	}
	inputs := f.Inputs
	if f.IsVariadic() {
		inputs = inputs[:len(inputs)-1]
	}
	if len(inputs) < arity {
		return nil
	}
	t := inputs[0].Type()
	hasType := func(v *types.Var) bool { return gotype.SameBase(v.Type(), t) }
	outputs := f.Outputs()
	returnsType := len(outputs) == 1 && hasType(outputs[0])
	op := &operator{Target: f, operands: inputs}
	switch {
	case f.IsMethod() && boundaries.IsPointer(t) && len(inputs) > arity && hasType(inputs[arity]) && (returnsType || len(outputs) == 0):
		op.style, op.operands = setsReceiver, inputs[1:]
	case returnsType:
	case len(outputs) == 0 && f.Mutates(0):
		op.style = changesOperand
	default:
		return nil
	}
	if slices.ContainsFunc(op.operands[:arity], func(v *types.Var) bool { return !hasType(v) }) {
		return nil
	}
	return op
}

// getType returns the type of the first operand.
func (op *operator) getType() types.Type { return op.operands[0].Type() }

// apply returns the value of op for operands, and for the inputs of the case that follow them.
func (op *operator) apply(name string, operands ...Value) Value {
	args := operands
	if op.style == setsReceiver {
		args = slices.Concat([]Value{&Zero{op.Inputs[0].Type()}}, operands)
	}
	call := newCall(name, op.Target, slices.Concat(args, listInputs(op.Target, 0)[len(args):])...)
	if op.IsVariadic() && len(args) < len(op.Inputs) {
		call.Args[len(call.Args)-1] = Literal{nil}
	}
	if len(op.Outputs()) == 0 {
		return call.argumentAfter(0)
	}
	return call.result(0)
}

// An operandSupply hands out the operands of a target. If the calls of a law can change them, each use gets its own copy.
type operandSupply struct {
	op        *operator
	isCopying bool
	copyCount int
}

func newOperandSupply(op *operator, others ...*operator) *operandSupply {
	changesOperands := func(op *operator) bool {
		return op != nil && slices.ContainsFunc(op.Summary.Mutated, func(i int) bool { return i > 0 || op.style != setsReceiver })
	}
	return &operandSupply{op: op, isCopying: changesOperands(op) || slices.ContainsFunc(others, changesOperands)}
}

// get returns the operand with the given index.
func (s *operandSupply) get(operand int) Value {
	index := slices.Index(s.op.Inputs, s.op.operands[operand])
	input := Input{Var: s.op.Inputs[index], Index: index}
	if s.isCopying {
		// Two inputs of one case may be the same pointer, so no two uses share a copy.
		input.Copy = s.copyCount
		s.copyCount++
	}
	return input
}

// findOperator returns the first of the named peers of op that is an operator on its type with no further inputs, or nil.
func (p *Package) findOperator(op *operator, arity int, names ...string) *operator {
	for _, name := range names {
		if other := asOperator(p.findPeer(op.Target, name), arity); other != nil && len(other.operands) == arity && gotype.SameBase(other.getType(), op.getType()) {
			return other
		}
	}
	return nil
}

// hasMethodNamed reports whether t, a type of this package, has one of the named methods.
func (p *Package) hasMethodNamed(t types.Type, names ...string) bool {
	return slices.ContainsFunc(p.methods[boundaries.NameOf(t)], func(m *boundaries.Func) bool { return isOneOf(m.Object.Name(), names...) })
}
