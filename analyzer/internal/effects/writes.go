package effects

import (
	"go/types"
)

// A site is an instruction at which a function gets a pointer into a package-level variable:
// it names the variable, or it calls a function that may return such a pointer.
type site struct {
	cell     *cell
	in       *function
	variable types.Object // or else
	callee   *function
	stored   *node // the code that a write here may store; nil for none
	isCache  bool  // a write here memoises a result
	lazyInit bool  // a write here fills a table once
}

func (a *analysis) newSite(in *function, variable types.Object, callee *function) *site {
	s := &site{cell: new(cell), in: in, variable: variable, callee: callee}
	a.flow(s.cell, in.shared, results)
	a.sites = append(a.sites, s)
	return s
}

func (b *body) site(variable types.Object, callee *function) *site {
	s := b.newSite(b.self, variable, callee)
	s.lazyInit = b.lazyInit[b.instr.Block()]
	s.isCache = b.caches[variable]
	if variable == nil || b.shapes.holdsCode(variable.Type()) {
		s.stored = b.group(b.instr).passed
	}
	if variable != nil {
		b.variable(variable)
	}
	return s
}

// linkStoredCallbacks makes each variable hold the code that is written to it.
func (a *analysis) linkStoredCallbacks() {
	for _, s := range a.sites {
		var stored []*node
		if s.cell.marks.of(written) != 0 && s.stored != nil {
			stored = append(stored, s.stored)
		}
		if results(s.cell.marks) != 0 {
			stored = append(stored, s.in.storedThroughResult)
		}
		for _, code := range stored {
			if s.variable == nil {
				s.callee.storedThroughResult.link(code, allTraits)
				continue
			}
			if !a.shapes.holdsCode(s.variable.Type()) {
				continue
			}
			a.variable(s.variable).link(code, allTraits)
			if s.variable.Pkg() != a.pkg.Pkg {
				a.getSlot(a.getSlotName(s.variable)).link(code, allTraits)
			}
		}
	}
}

// addWriteEffects turns writes to package-level variables into effects.
func (a *analysis) addWriteEffects() {
	for _, s := range a.sites {
		m := s.cell.marks
		if results(m) != 0 { // a caller may write through the result
			a.writtenAfterInit[s.name()] = true
		}
		if m.of(written) == 0 && (m.of(invoked) == 0 || a.holder(s).traits&mutable == 0) {
			continue
		}
		if !s.in.isInitializer {
			a.writtenAfterInit[s.name()] = true
		}
		if s.lazyInit {
			s.in.runs.own.addName(writtenVariables, s.name())
		} else {
			a.addWrite(s.in.runs, s.name(), !s.isCache)
		}
	}
}

// addWrite records that code writes the named variable, and whether that can change a later result.
func (a *analysis) addWrite(code *node, name string, isChange bool) {
	code.own.addName(writtenVariables, name)
	if isChange {
		code.own.addName(changedVariables, name)
	}
	if code.own.Internal == nil {
		code.own.merge(newInternalReach("writes the package-level variable " + name))
	}
}

func (a *analysis) holder(s *site) *node {
	if s.variable != nil {
		return a.variable(s.variable)
	}
	return s.callee.holds
}

func (s *site) name() string {
	if s.variable != nil {
		return getVariableName(s.variable)
	}
	return s.callee.sharedName
}

// nameResults finds, for each function whose results point into variables, the name
// of one of them: the first that it names itself, or else one from a callee.
func (a *analysis) nameResults() {
	callers := map[*function][]*function{}
	var named []*function
	for _, s := range a.sites {
		switch name := s.name(); {
		case results(s.cell.marks) == 0 || s.in.sharedName != "":
		case name != "":
			s.in.sharedName = name
			named = append(named, s.in)
		default:
			callers[s.callee] = append(callers[s.callee], s.in)
		}
	}
	for i := 0; i < len(named); i++ {
		for _, caller := range callers[named[i]] {
			if caller.sharedName == "" {
				caller.sharedName = named[i].sharedName
				named = append(named, caller)
			}
		}
	}
}
