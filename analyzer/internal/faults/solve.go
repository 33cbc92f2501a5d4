package faults

import (
	"math"
	"slices"
)

const (
	// maxTries bounds the values that one search tries.
	maxTries = 1000
	// maxLength keeps a witness within what a program could allocate or count.
	maxLength = 1 << 33
)

// solve returns values under which all of conds hold, or nil if it finds none.
// It only guesses, but it evaluates each condition, so a model is always right.
func (w *walker) solve(conds ...*expr) model {
	m := model{}
	for len(conds) > 0 {
		var group, atoms []*expr
		group, atoms, conds = connected(conds)
		if len(atoms) == 0 && !m.holds(group[0]) {
			return nil
		}
		// An early choice can leave no room for a later one, so try both orders.
		if !w.search(m, group, atoms) {
			atoms = slices.Clone(atoms)
			if slices.Reverse(atoms); len(atoms) == 1 || !w.search(m, group, atoms) {
				return nil
			}
		}
	}
	return m
}

// connected splits off the conditions that share variables with the first, however indirectly.
func connected(conds []*expr) (group, atoms, rest []*expr) {
	group, atoms, rest = []*expr{conds[0]}, conds[0].atoms, slices.Clone(conds[1:])
	for before := 0; before < len(group); {
		before = len(group)
		rest = slices.DeleteFunc(rest, func(cond *expr) bool {
			if !overlap(cond.atoms, atoms) {
				return false
			}
			group, atoms = append(group, cond), union(atoms, cond.atoms)
			return true
		})
	}
	return group, atoms, rest
}

// search adds values for atoms to m, in order and with backtracking.
func (w *walker) search(m model, conds, atoms []*expr) bool {
	// settled lists the conditions that each variable is the last to decide.
	settled := make([][]*expr, len(atoms))
	for _, cond := range conds {
		for i, atom := range slices.Backward(atoms) {
			if slices.Contains(cond.atoms, atom) {
				settled[i] = append(settled[i], cond)
				break
			}
		}
	}
	tries := 0
	var assign func(i int) bool
	assign = func(i int) bool {
		if i == len(atoms) {
			return true
		}
		for _, value := range m.guesses(atoms[i], settled[i]) {
			if tries++; tries > maxTries {
				break
			}
			w.steps++
			m[atoms[i]] = value
			if !slices.ContainsFunc(settled[i], func(cond *expr) bool { return !m.holds(cond) }) && assign(i+1) {
				return true
			}
		}
		delete(m, atoms[i])
		return false
	}
	return assign(0)
}

// guesses returns values for atom: some small ones, those near where one of
// conds turns, and some large ones that leave room for other variables.
func (m model) guesses(atom *expr, conds []*expr) (values []int64) {
	k := atom.kind
	add := func(bits int64) {
		counts := atom.op == length || atom.op == counter
		if counts && (bits < 0 || bits > maxLength) {
			return
		}
		if (k.float || k.wrap(bits) == bits) && !slices.Contains(values, bits) {
			values = append(values, bits)
		}
	}
	addFloats := func(list ...float64) {
		for _, f := range list {
			if bits, ok := k.fromFloat(f); ok {
				add(bits)
			}
		}
	}
	var visit func(cond *expr)
	visit = func(cond *expr) {
		switch {
		case cond.op >= input || !slices.Contains(cond.atoms, atom):
		case cond.op != comparison || cond.args[0].kind == boolKind:
			for _, arg := range cond.args {
				visit(arg)
			}
		default:
			if root, ok := m.crossing(atom, cond); ok {
				addFloats(root, root+1, root-1)
			}
			for _, side := range cond.args {
				// A float cannot name the neighbours of a 64-bit limit.
				if side.isNumber() && !side.kind.float && !k.float {
					add(side.bits)
					add(side.bits + 1)
					add(side.bits - 1)
				}
			}
		}
	}
	addFloats(0, 1)
	for _, cond := range conds {
		visit(cond)
	}
	addFloats(2, 3, 8, 100, 1<<17, -1)
	return values
}

// crossing estimates the value of atom at which the sides of a comparison are
// equal, taking their difference to be linear.
func (m model) crossing(atom, cond *expr) (float64, bool) {
	const from, to = 64, 96 // inside every type, and clear of unsigned wrapping
	var gaps [2]float64
	for i, at := range [2]float64{from, to} {
		m[atom], _ = atom.kind.fromFloat(at)
		x, okX := m.eval(cond.args[0])
		y, okY := m.eval(cond.args[1])
		if !okX || !okY {
			return 0, false
		}
		if k := cond.args[0].kind; k.float {
			gaps[i] = k.toFloat(x) - k.toFloat(y)
		} else {
			gaps[i] = float64(x - y)
		}
	}
	root := from - gaps[0]*(to-from)/(gaps[1]-gaps[0])
	if !atom.kind.float {
		root = math.Round(root)
	}
	return root, gaps[0] != gaps[1]
}
