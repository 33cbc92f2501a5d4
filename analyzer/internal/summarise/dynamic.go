package summarise

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
)

// maxCandidates bounds the functions that one dynamic call is taken to reach with their
// boundaries. The signatures and tokens of any number are kept; see tables.go.
const maxCandidates = 16

// callValue calls a function value: the closure that it is known to be, each
// entry of the table that it comes from, or else any function of its type.
func (f *frame) callValue(callee *b.Term, sig *types.Signature, site callSite) []*b.Term {
	if callee = f.resolve(callee, 2, false); callee.Op == b.Closure {
		return f.callClosure(callee, site)
	}
	site.later = true
	isParameter := callee.Op == b.Input && callee.Bits < uint64(len(f.fn.Params))
	if !isParameter && f.takesText(sig) && !f.idle() {
		f.inheritText(f.summariseTables())
	}
	known := false
	for _, c := range f.cases(callee, f.guards, true) {
		if c.Value.Op == b.Closure {
			known = true
			f.under(c.PathCondition, func() { f.callClosure(c.Value, site) })
		}
	}
	if known || isParameter {
		return nil // what a caller passes is followed where it is passed
	}
	if sig.Params().Len() > 0 {
		candidates, _ := f.values.At(sig).([]*ssa.Function)
		for _, fn := range candidates {
			f.callFunction(fn, site)
		}
	}
	return nil
}

func (f *frame) callClosure(closure *b.Term, site callSite) []*b.Term {
	fn := f.closures[closure.Text]
	if fn == nil {
		return nil
	}
	site.args = slices.Concat(site.args, closure.Args)
	return f.callFunction(fn, site)
}

// escape follows a function value that is handed on: it may be called any
// number of times, with any arguments.
func (f *frame) escape(v *b.Term) {
	if v.Op == b.Boxed {
		f.escapeHandler(v)
	}
	fn := f.closures[v.Text]
	if v.Op != b.Closure || fn == nil || fn.Blocks == nil {
		return
	}
	site := callSite{results: fn.Signature.Results(), later: true}
	for _, param := range fn.Params {
		site.args = append(site.args, b.Opaque(f.kind(param.Type())))
	}
	f.callClosure(v, site)
}

// invoke calls the method of an interface.
func (f *frame) invoke(method *types.Func, recv *b.Term, site callSite) []*b.Term {
	with := func(recv *b.Term) callSite {
		return callSite{append([]*b.Term{recv}, site.args...), site.results, site.later}
	}
	if t := f.boxed[recv.Text]; recv.Op == b.Boxed && t != nil {
		obj, path, _ := types.LookupFieldOrMethod(t, true, method.Pkg(), method.Name())
		if fn, ok := obj.(*types.Func); ok && len(path) == 1 {
			value, want := recv.Args[0], fn.Signature().Recv().Type()
			if b.Is[*types.Pointer](t) && !b.Is[*types.Pointer](want) {
				value = f.read(b.New(b.Deref, f.kind(want), value))
			}
			return f.callObject(fn, with(value))
		}
	}
	if method.Pkg() == nil || f.Std(method.Pkg()) && method.Pkg() != f.ssa.Pkg {
		return f.callStd(method, with(recv))
	}
	site.later = true
	for _, fn := range f.implementing(method) {
		f.callObject(fn, with(f.typical(fn, recv)))
	}
	if method.Pkg() != f.ssa.Pkg {
		f.apply(f.Summary(method.Origin()), with(b.Opaque(b.Type{}, recv)))
	}
	return nil
}

// typical returns a receiver for method of which nothing is known but the
// fields that the package only ever sets to one constant.
func (p *Package) typical(method *types.Func, from ...*b.Term) *b.Term {
	recv := method.Signature().Recv().Type()
	unknown := b.Opaque(p.kind(recv), from...)
	fields, ok := b.Receiver(method).Type().Underlying().(*types.Struct)
	if !ok {
		return unknown
	}
	value := unknown
	for field := range fields.Fields() {
		if setting := p.settings[field]; setting != nil && setting.Op == b.Const {
			value = withField(value, field.Name(), setting)
		}
	}
	if value != unknown && b.Is[*types.Pointer](recv) {
		return addressOf(value)
	}
	return value
}

// abstract summarises an interface method as all the package's implementations of it.
func (p *Package) abstract(method *types.Func) *b.Summary {
	args := []*b.Term{b.Opaque(b.Type{})}
	for param := range method.Signature().Params().Variables() {
		args = append(args, b.Numbered(b.Input, p.kind(param.Type()), uint64(len(args))))
	}
	all := new(b.Summary)
	for _, fn := range p.implementing(method) {
		args[0] = p.typical(fn)
		s := p.of(fn).Bind(args)
		all.Boundaries = append(all.Boundaries, s.Boundaries...)
		all.Tokens, all.Uses, all.Panics = append(all.Tokens, s.Tokens...), append(all.Uses, s.Uses...), append(all.Panics, s.Panics...)
	}
	return all
}

// implementing returns the package's methods that an interface method may stand for.
func (p *Package) implementing(method *types.Func) []*types.Func {
	found, ok := p.implementers[method]
	iface, _ := method.Signature().Recv().Type().Underlying().(*types.Interface)
	if ok || iface == nil {
		return found
	}
	for _, m := range p.methods[method.Name()] {
		named, ok := b.Receiver(m).Type().(*types.Named)
		if ok && len(found) < maxCandidates && named.TypeParams() == nil && types.Implements(types.NewPointer(named), iface) {
			found = append(found, m)
		}
	}
	p.implementers[method] = found
	return found
}
