package summarise

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// describePanic describes a call of panic. A formatted message is kept
// as its format string, so that each caller of a wrapper supplies its own.
func (f *frame) describePanic(instr *ssa.Panic) b.Panic {
	p := b.Panic{Value: f.term(instr.X), Func: name(f.fn)}
	value := instr.X
	switch conversion := value.(type) {
	case *ssa.MakeInterface:
		value = conversion.X
	case *ssa.ChangeInterface:
		value = conversion.X
	}
	call, isCall := value.(*ssa.Call)
	if !isCall || call.Call.StaticCallee() == nil {
		return p
	}
	callee, isDeclared := call.Call.StaticCallee().Object().(*types.Func)
	if !isDeclared {
		return p
	}
	if model := f.classify(callee).model; model == stdlib.FormatText || model == stdlib.FormatError {
		p.Value = f.term(call.Call.Args[0])
		p.IsFormat = true
	}
	return p
}

// recordLogPanic records a call of fn, such as log.Panicf, as a call of panic.
func (f *frame) recordLogPanic(fn *types.Func, site callSite) {
	params := fn.Signature().Params()
	p := b.Panic{Value: site.args[len(site.args)-params.Len()], IsFormat: params.Len() > 1, Func: name(f.fn)}
	if !p.IsFormat {
		p.Value = f.read(b.New(b.Elem, b.Type{}, p.Value, b.Int(0))) // the first variadic operand
	}
	f.panics(p)
	if !site.later {
		f.dead = true
	}
}
