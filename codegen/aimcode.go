package codegen

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
)

func (a *aim) listSteps() []b.Step { return slices.Concat(a.Before, []b.Step{a.Edge}, a.After) }

// A labelSet holds the labels of the aims that one generator reaches, by which the runtime tells them apart.
type labelSet map[string]bool

// add adds label, with a number if the set has it already, and returns what it has added.
func (set labelSet) add(label string) string {
	for base, n := label, 2; set[label]; n++ {
		label = base + " (" + strconv.Itoa(n) + ")"
	}
	set[label] = true
	return label
}

// renderAim writes a as one call if it has no guards and the runtime has a function for its edge, or else as an if statement.
func (e *emitter) renderAim(a *aim, label string) jen.Code {
	if len(a.Before)+len(a.After) == 0 && a.Edge.Verb == b.Near {
		if call := e.renderAimCall(a.Edge, label); call != nil {
			return call
		}
	}
	return jen.If(e.onSource("Aim").Call(quote(label))).Block(e.steps(a.listSteps())...)
}

// renderAimCall returns nil if edge needs an if statement.
func (e *emitter) renderAimCall(edge b.Step, label string) jen.Code {
	name, variable, operands := "AimNumber", edge.Subject, edge.Values
	p, _ := e.locate(edge.Subject)
	var args []jen.Code
	switch {
	case edge.Subject.Op == b.Len:
		name, variable = "AimLength", edge.Subject.Args[0]
	case edge.Subject.Op == b.Elem && edge.Subject.Type == b.ByteType && e.inText(edge.Subject):
		name, variable = "AimByte", edge.Subject.Args[0]
		args = append(args, e.expr(edge.Subject.Args[1], intType))
		operands = append(slices.Clip(operands), edge.Subject.Args[1])
	}
	destination, _ := e.locate(variable)
	if isByteArray(destination.typ) || e.canPanic(variable) || slices.ContainsFunc(operands, e.canPanic) {
		return nil // every case evaluates the arguments of a call
	}
	e.notation = notationFor(edge)
	defer func() { e.notation = decimal }()
	for _, v := range edge.Values {
		args = append(args, e.expr(v, p.typ))
	}
	return e.call(name, append([]jen.Code{quote(label), jen.Op("&").Add(destination.code)}, args...)...)
}

// canPanic reports whether evaluating t can panic. The receiver of a call sequence is never nil.
func (e *emitter) canPanic(t *b.Term) bool {
	return t.Find(func(part *b.Term) bool {
		switch part.Op {
		case b.Deref:
			return e.target.member == nil || part.Args[0].Op != b.Input || part.Args[0].Bits != 0
		case b.Quo, b.Rem, b.Shl, b.Shr:
			return part.Args[1].Op != b.Const
		}
		return part.HasOp(b.Elem, b.Word, b.Slice)
	}) != nil
}
