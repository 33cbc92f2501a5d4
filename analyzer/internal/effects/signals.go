package effects

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

// A signal is a package-level variable through which code can wake a goroutine. Whoever
// uses one has the external effects of the goroutines that use it, as if it called them.

// isSignalType reports whether a goroutine can wait on a variable of type t for another to act.
func isSignalType(t types.Type) bool {
	t = boundaries.Pointee(t)
	if name := boundaries.NameOf(t); name != nil && name.Pkg() != nil && name.Pkg().Path() == "sync" {
		return name.Name() == "WaitGroup" || name.Name() == "Cond"
	}
	return boundaries.Is[*types.Chan](t)
}

// scanSignalUse records that the function uses variable, if that is a signal.
func (b *body) scanSignalUse(variable types.Object) {
	if isSignalType(variable.Type()) {
		signal := b.signals.at(b.analysis, getVariableName(variable))
		b.self.runs.link(signal, externalTraits)
		b.self.signals = append(b.self.signals, signal)
	}
}

// scanGoStatement records the function that statement starts.
func (b *body) scanGoStatement(statement *ssa.Go) {
	b.self.runs.own.Traits |= spawns
	callee := statement.Call.StaticCallee()
	if callee == nil {
		return
	}
	if goroutine := b.source(callee); goroutine != nil {
		b.goroutines = append(b.goroutines, goroutine)
	}
}

// linkSignals comes after all bodies have been scanned.
func (a *analysis) linkSignals() {
	for _, goroutine := range a.goroutines {
		for _, signal := range goroutine.signals {
			signal.link(goroutine.runs, externalTraits)
		}
	}
}
