package faults

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// report records a proved fault, if the author wrote both of its ends.
func (s *candidate) report(witness model) {
	source := s.guard.cond.source
	guard, _ := s.written(source.instr).(*ast.BinaryExpr)
	// An operation in a callee is shown as the call that leads there.
	shown := s.instr
	if call := s.in(source.frame); call != nil {
		shown = call
	}
	use, operation := s.written(shown), s.written(s.instr)
	// A case of a switch has no operator to mend.
	if guard == nil || !guard.OpPos.IsValid() || use == nil || operation == nil {
		return
	}
	fault := Fault{Kind: s.kind, Guard: guard, Use: use}
	fixedPosition := s.hasConstantIndex() || s.tok == token.LEQ && s.value.isNumber()
	if s.kind == Index && fixedPosition && !s.limit.isNumber() {
		fault.Kind = Length
	}
	what := types.ExprString(operation)
	if fn := s.frame.fn; fn != source.frame.fn && fn.Parent() == nil {
		what += " in " + fn.Name()
	}
	fault.Message = fmt.Sprintf("%s lets %s through, and then %s %s", types.ExprString(guard), s.admitted(guard, witness), what, s.consequence(witness))
	if fault.Kind != Length && s.isDirect(witness) && s.isSoleUse() {
		fault.Operator = tightened[guard.Op]
	}
	s.found[source.instr] = true
	s.faults = append(s.faults, fault)
}

// tightened gives the operator that puts equality on the other side.
var tightened = map[token.Token]token.Token{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}

// isSoleUse reports whether all that passes the guard goes on to the operation
// or is turned away alike, so that a tighter guard takes no working case away.
func (s *candidate) isSoleUse() bool {
	if s.guard.cond.source.frame != s.frame || s.guard.frame != s.frame {
		return false
	}
	return !slices.ContainsFunc(s.events[s.guard.count+1:], func(e *event) bool {
		return e.untaken != nil && e.frame == s.frame && e.untaken != s.guard.untaken && !s.rejoins(e)
	})
}

// admitted spells the value that gets through, such as "i == len(s)" or "n == 256".
func (s *candidate) admitted(guard *ast.BinaryExpr, witness model) string {
	cond := s.guard.cond
	sides, subject := []ast.Expr{guard.X, guard.Y}, 0
	// A helper's parameter means less to the reader than the constant that was passed for it.
	isConstant := func(i int) bool {
		passed := cond.args[i].isNumber() && (cond.args[i] == s.limit || s.in(cond.source.frame) == nil)
		return passed || s.pkg.Info.Types[sides[i]].Value != nil
	}
	if isConstant(0) || !isConstant(1) && cond.args[0].bare().op == length && cond.args[1].bare().op != length {
		subject = 1
	}
	name := types.ExprString(sides[subject])
	value, _ := witness.eval(cond.args[subject])
	if s.edge == nil || isConstant(1-subject) {
		return name + " == " + cond.args[subject].kind.format(value)
	}
	text := name + " == " + types.ExprString(sides[1-subject])
	if other, _ := witness.eval(cond.args[1-subject]); value != other {
		text += fmt.Sprintf("%+d", value-other)
	}
	return text
}

func (s *candidate) consequence(witness model) string {
	value, _ := witness.eval(s.value)
	_, slicing := s.instr.(*ssa.Slice)
	switch {
	case s.kind == Divisor:
		return "divides by zero"
	case s.kind == Conversion:
		return "is " + s.target.format(s.target.wrap(value))
	case s.kind == Length:
		return fmt.Sprintf("panics: it needs a length of %d", value)
	case s.limit.isNumber() && !s.limit.is(0) && !slicing:
		return fmt.Sprintf("is out of range: the last index is %d", s.limit.bits-1)
	}
	return "is out of range"
}

// written returns the expression of an instruction, or nil if the user did not write one.
func (pr *prover) written(instr ssa.Instruction) ast.Expr {
	if !pr.pkg.FileAt(instr.Pos()).IsHandwritten() {
		return nil
	}
	return pr.syntax.At(instr.Parent(), instr.Pos())
}
