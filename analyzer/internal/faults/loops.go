package faults

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
)

// A loop is a block that is jumped back to, with the blocks on the way.
type loop struct {
	header *ssa.BasicBlock
	blocks map[*ssa.BasicBlock]bool
	writes bool
	// counters are the variables that the loop steps by one.
	counters map[*ssa.Phi]stepping
}

// A stepping says how a loop counts with a variable.
type stepping struct {
	by int64 // 1 or -1
	// always is set if every round makes that step.
	always bool
}

// loopAt returns the loop that begins at header, or nil.
func (pr *prover) loopAt(header *ssa.BasicBlock) *loop {
	l, known := pr.loops[header]
	if known {
		return l
	}
	latches := slices.DeleteFunc(slices.Clone(header.Preds), func(b *ssa.BasicBlock) bool { return !header.Dominates(b) })
	if len(latches) > 0 {
		l = &loop{header: header, blocks: ssaquery.LoopBody(header, latches, header.Dominates), counters: map[*ssa.Phi]stepping{}}
		for b := range l.blocks {
			l.writes = l.writes || slices.ContainsFunc(b.Instrs, mayWrite)
		}
		for _, phi := range ssaquery.Phis(header) {
			if s, ok := l.stepping(phi); ok {
				l.counters[phi] = s
			}
		}
	}
	pr.loops[header] = l
	return l
}

func mayWrite(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call:
		builtin, ok := instr.Call.Value.(*ssa.Builtin)
		return !ok || builtin.Name() != "len"
	case *ssa.Store, *ssa.Send, *ssa.Select, *ssa.Go:
		return true
	}
	return false
}

// stepping reports whether each round leaves phi alone or changes it by one.
func (l *loop) stepping(phi *ssa.Phi) (s stepping, ok bool) {
	family := map[ssa.Value]bool{phi: true}
	var steps []*ssa.BinOp
	s.always = true
	var follow func(v ssa.Value) bool
	follow = func(v ssa.Value) bool {
		if family[v] {
			s.always = s.always && v != phi
			return true
		}
		family[v] = true
		if merge, ok := v.(*ssa.Phi); ok && l.blocks[merge.Block()] {
			return !slices.ContainsFunc(merge.Edges, func(v ssa.Value) bool { return !follow(v) })
		}
		step, ok := v.(*ssa.BinOp)
		if ok = ok && step.X == phi && stepOf(step) != 0; ok {
			steps = append(steps, step)
		}
		return ok
	}
	for i, edge := range phi.Edges {
		if l.blocks[l.header.Preds[i]] && !follow(edge) {
			return s, false
		}
	}
	for _, step := range steps {
		s.always = s.always && stepOf(step) == stepOf(steps[0])
		s.by = max(stepOf(step), s.by)
	}
	if s.by == 0 {
		s.by = -1
	}
	return s, len(steps) > 0
}

// stepOf returns 1 or -1 for x+1 and x-1, and otherwise 0.
func stepOf(v *ssa.BinOp) int64 {
	switch c, ok := v.Y.(*ssa.Const); {
	case !ok || c.Value == nil || c.Value.ExactString() != "1":
	case v.Op == token.ADD:
		return 1
	case v.Op == token.SUB:
		return -1
	}
	return 0
}

// anyRound forgets what a loop changes, except that its counters have made some number of steps.
func (w *walker) anyRound(f *frame, l *loop, edge int, p *path) {
	p.looped = true
	if l.writes {
		w.record(p, write{locals: true})
	}
	newCounter := func(phi *ssa.Phi) *expr {
		e := build(shape{op: counter, kind: w.intKind, of: phi})
		e.freedom = open
		return e
	}
	var rounds *expr
	for _, phi := range ssaquery.Phis(l.header) {
		first := w.valueOf(f, phi.Edges[edge])
		s, ok := l.counters[phi]
		if !ok || first.kind.width == 0 || first.kind.float {
			f.values[phi] = build(shape{op: carried, kind: first.kind})
			continue
		}
		steps := rounds
		if steps == nil || !s.always {
			steps = newCounter(phi)
		}
		if s.always {
			rounds = steps
		}
		tok := token.ADD
		if s.by < 0 {
			tok = token.SUB
		}
		f.values[phi] = w.arithmetic(tok, first, w.convert(first.kind, steps))
	}
}

// countsFreely reports whether nothing but the branches of a path can keep a
// counter from the value that the path needs. Any other comparison of it in
// the loop could, unless that lies on a way that only steps it back.
func (w *walker) countsFreely(phi *ssa.Phi, taken map[ssa.Instruction]bool) bool {
	l := w.loopAt(phi.Block())
	var ahead, comparisons []ssa.Instruction
	seen := map[ssa.Value]bool{}
	var follow func(v ssa.Value)
	follow = func(v ssa.Value) {
		if seen[v] {
			return
		}
		seen[v] = true
		for _, user := range *v.Referrers() {
			if !l.blocks[user.Block()] {
				continue
			}
			switch user := user.(type) {
			case *ssa.Phi, *ssa.Convert:
				follow(user.(ssa.Value))
			case *ssa.BinOp:
				if _, compares := opposite[user.Op]; !compares {
					if user.X == phi && stepOf(user) == l.counters[phi].by {
						ahead = append(ahead, user)
					}
					follow(user)
				} else if !taken[user] {
					comparisons = append(comparisons, user)
				}
			}
		}
	}
	follow(phi)
	return slices.ContainsFunc(ahead, func(step ssa.Instruction) bool {
		return !slices.ContainsFunc(comparisons, func(c ssa.Instruction) bool {
			return w.steps > w.budget || w.precedes(c.Block(), step.Block()) || w.precedes(step.Block(), c.Block())
		})
	})
}

// leadsTo reports whether a block that matches is among starts or can be
// reached from them, other than by going round a loop that holds origin.
func (w *walker) leadsTo(origin *ssa.BasicBlock, starts []*ssa.BasicBlock, matches func(*ssa.BasicBlock) bool) bool {
	seen := map[*ssa.BasicBlock]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if b := queue[0]; !seen[b] && !b.Dominates(origin) {
			if w.steps++; matches(b) {
				return true
			}
			seen[b] = true
			queue = append(queue, b.Succs...)
		}
	}
	return false
}

// precedes reports whether b is a, or can run after it in the same round of any loop.
func (w *walker) precedes(a, b *ssa.BasicBlock) bool {
	return a == b || w.leadsTo(a, a.Succs, func(next *ssa.BasicBlock) bool { return next == b })
}
