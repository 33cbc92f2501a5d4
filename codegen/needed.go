package codegen

import (
	"cmp"
	"slices"
)

// stubbed reports whether the user's tests name the generator of t or its struct.
func (s *Suite) stubbed(t *target) bool { return s.wanted[t.Generator] || s.wanted[t.Args] }

// isDrawn reports whether a test or a sample calls the generator of t.
func (t *target) isDrawn() bool { return len(t.tests) > 0 || t.isSampled }

// isNeeded reports whether anything that is written, or a stub, draws from the generator of t.
func (s *Suite) isNeeded(t *target) bool {
	machines := s.neededMachines()
	return s.hasGenerator(t) && (t.isDrawn() || s.stubbed(t) || machines[t.member] || machines[t.makes])
}

// hasGenerator reports whether t needs a generator of its own. A machine can
// fill plain arguments by itself.
func (s *Suite) hasGenerator(t *target) bool {
	switch {
	case s.stubbed(t):
		return t.isAccessible
	case t.skip != "":
		return false
	case t.isDrawn() && !t.isOnlyFilled:
		return true
	case t.member == nil && t.makes == nil:
		return !t.helper && !t.isOnlyFilled && len(t.Inputs) > 0
	}
	needs := t.drawing
	if t.member != nil && t.makes == nil { // the machine supplies the receiver
		needs = drawing{from: t.file}
		for _, field := range t.fields[1:] {
			_ = s.plan(&needs, field) // only handles fail, and they are counted below
		}
	}
	draws := len(needs.recipes)+len(t.handles) > 0 || t.invalidatesHandles() || len(t.pathInputs) > 0 || t.usesFiles() && !isFileEffect(cmp.Or(t.member, t.makes).isolation)
	steers := len(t.admit)+len(t.aims)+len(t.samples)+len(t.contract)+len(t.assumptions)+len(t.tolerances)+len(t.sentences) > 0
	directed := len(t.Contract.Requires)+len(t.Contract.Values) > 0
	pooled := t.member == nil && len(t.Inputs) > 0 && len(t.hints)+len(t.tokens) > 0
	return draws || steers || directed || pooled
}

// neededMachines returns the machines that some test or stub draws from.
func (s *Suite) neededMachines() map[*machine]bool {
	if s.needed != nil {
		return s.needed
	}
	s.needed = map[*machine]bool{}
	var need func(...*machine)
	need = func(machines ...*machine) {
		for _, m := range machines {
			if !s.needed[m] {
				s.needed[m] = true
				need(m.uses...)
				for _, t := range slices.Concat(m.constructors, m.methods) {
					need(t.uses...)
				}
			}
		}
	}
	for _, m := range s.machines {
		if len(m.tests) > 0 || s.wanted[m.Generator] {
			need(m)
		}
	}
	for _, t := range s.targets {
		if t.skip == "" && (t.isDrawn() || s.stubbed(t)) {
			need(t.uses...)
		}
	}
	return s.needed
}
