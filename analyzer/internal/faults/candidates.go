package faults

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A need is what an operation requires: value tok limit.
type need struct {
	site
	kind         Kind
	value, limit *expr
	tok          token.Token
	// text is set if limit is the length of a string or of bytes.
	text bool
	// target is the kind that a conversion yields.
	target kind
}

// A candidate is a guard that seems to let a value through on which an operation fails.
type candidate struct {
	*walker
	need
	ok    *expr // the need as a condition
	guard *event
	// edge pins the guard's operands to the last values that it accepts. It is
	// nil where the failing value lies inside a range.
	edge   *expr
	events []*event
	memory *write
}

// A pairKey names a guard and a need, whatever path they are on.
type pairKey struct {
	guard, need [2]*expr
	toks        [2]token.Token
}

// checkNeed checks a need against the guards before it. From then on it is known to be met.
func (w *walker) checkNeed(p *path, n need) {
	if ok := w.check(p, n); len(ok.atoms) > 0 || ok.is(0) {
		p.add(event{site: n.site, cond: ok})
	}
}

// narrows checks a conversion of x to a smaller integer type.
func (w *walker) narrows(at site, p *path, x *expr, to kind) {
	if x.kind.float || to.float || to.width >= x.kind.width || isTakenApart(at.instr.(*ssa.Convert)) {
		return
	}
	least, most := to.limits()
	w.check(p, need{site: at, kind: Conversion, value: x, tok: token.LEQ, limit: w.number(x.kind, most), target: to})
	if x.kind.signed && to.signed {
		w.check(p, need{site: at, kind: Conversion, value: x, tok: token.GEQ, limit: w.number(x.kind, least), target: to})
	}
}

// isTakenApart reports whether a conversion is meant to drop bits: its operand
// is cut into pieces, or its result is masked or compared.
func isTakenApart(conv *ssa.Convert) bool {
	applies := func(tokens ...token.Token) func(ssa.Instruction) bool {
		return func(instr ssa.Instruction) bool {
			op, ok := instr.(*ssa.BinOp)
			return ok && slices.Contains(tokens, op.Op)
		}
	}
	if instr, ok := conv.X.(*ssa.BinOp); ok && instr.Op != token.ADD && instr.Op != token.SUB && instr.Op != token.MUL {
		return true
	}
	isChecked := func(user ssa.Instruction) bool {
		if back, ok := user.(*ssa.Convert); ok {
			return slices.ContainsFunc(*back.Referrers(), applies(token.EQL, token.NEQ))
		}
		return applies(token.AND, token.AND_NOT)(user)
	}
	users := conv.X.Referrers()
	return users != nil && slices.ContainsFunc(*users, func(user ssa.Instruction) bool {
		if sibling, ok := user.(*ssa.Convert); ok {
			return slices.ContainsFunc(*sibling.Referrers(), isChecked)
		}
		return applies(token.SHR, token.QUO)(user)
	})
}

// check looks for a guard on p that fails to ensure a need, which it returns as a condition.
func (w *walker) check(p *path, n need) *expr {
	ok := w.compare(n.tok, n.value, n.limit)
	if ok.op != comparison || slices.ContainsFunc(ok.atoms, func(atom *expr) bool { return atom.freedom == opaque }) {
		return ok
	}
	for e := p.latest; e != nil && w.steps <= w.budget; e = e.earlier {
		if !e.isGuard() || !subset(ok.atoms, e.cond.atoms) {
			continue
		}
		if w.found[e.cond.source.instr] {
			break // mending that guard may mend this too
		}
		s := &candidate{walker: w, need: n, ok: ok, guard: e, edge: w.edgeOf(e.cond), memory: p.memory}
		if !s.isLoose() {
			if s.edge = nil; n.kind != Divisor || !p.hasRange(e) {
				continue
			}
		}
		s.events = p.events()
		if witness := s.prove(); witness != nil {
			s.report(witness)
			break
		}
	}
	return ok
}

// isGuard reports whether e is a branch on a comparison of numbers that the author wrote.
func (e *event) isGuard() bool {
	return e.untaken != nil && e.cond.op == comparison && e.cond.source.instr != nil && e.cond.args[0].kind != boolKind
}

// edgeOf returns the condition that a guard is met with nothing to spare, or nil.
func (w *walker) edgeOf(guard *expr) *expr {
	x, y := guard.args[0], guard.args[1]
	one := w.number(x.kind, 1)
	switch {
	case !isStrict(guard):
		return w.compare(token.EQL, x, y)
	case x.kind.float:
		return nil
	case guard.tok == token.LSS, guard.tok == token.NEQ && x.isField() && !y.is(0): // a field counts up to its limit
		return w.compare(token.EQL, w.arithmetic(token.ADD, x, one), y)
	case guard.tok == token.GTR, x.op == length && y.is(0):
		return w.compare(token.EQL, x, w.arithmetic(token.ADD, y, one))
	}
	return nil
}

func isStrict(cond *expr) bool {
	return cond.tok == token.LSS || cond.tok == token.GTR || cond.tok == token.NEQ
}

// isLoose reports whether the need fails whenever the guard is only just met,
// but not for everything that the guard accepts.
func (s *candidate) isLoose() bool {
	guard := s.guard.cond
	key := pairKey{[2]*expr(guard.args), [2]*expr(s.ok.args), [2]token.Token{guard.tok, s.ok.tok}}
	loose, known := s.loose[key]
	if !known {
		loose = s.edge != nil && s.solve(s.edge, guard, s.ok) == nil && (guard.tok == token.EQL || s.solve(guard, s.ok) != nil)
		s.loose[key] = loose
	}
	return loose
}

// hasRange reports whether guard is a constant lower bound, and p has an upper one for the same value.
func (p *path) hasRange(guard *event) bool {
	subject, lower, ok := guard.bound()
	for e := p.latest; ok && lower && e != nil; e = e.earlier {
		if other, lower, ok := e.bound(); ok && !lower && other == subject {
			return true
		}
	}
	return false
}

// bound returns the value that a guard compares with a constant, and on which side.
func (e *event) bound() (subject *expr, lower, ok bool) {
	if !e.isGuard() || e.cond.tok == token.EQL || e.cond.tok == token.NEQ {
		return nil, false, false
	}
	x, y, greater := e.cond.args[0], e.cond.args[1], satisfies(e.cond.tok, 1)
	if x.isNumber() {
		return y, !greater, true
	}
	return x, greater, y.isNumber()
}
