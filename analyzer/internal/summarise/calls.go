package summarise

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
)

// A callSite is a call in terms of the caller's inputs.
type callSite struct {
	args    []*b.Term // the receiver first
	results *types.Tuple
	// later is set if the callee may run at another time, or not at all, so
	// that what it writes cannot be relied on.
	later bool
}

func (f *frame) call(instr ssa.CallInstruction) {
	common := instr.Common()
	site := callSite{args: f.termsOf(common.Args), results: common.Signature().Results(), later: instr.Value() == nil}
	if _, starts := instr.(*ssa.Go); starts && f.inLoop() {
		// Goroutines may outlive the case, so a few dozen must do.
		f.use(b.Use{Kind: b.Iterates, Term: f.perTurn(b.Int(1 << 14))})
	}
	var results []*b.Term
	switch callee := common.Value.(type) {
	case *ssa.Builtin:
		if instr.Value() != nil {
			f.terms[instr.Value()] = f.builtin(callee.Name(), site.args, f.kind(instr.Value().Type()))
		}
		return
	case *ssa.Function:
		results = f.callFunction(callee, site)
	default:
		if common.IsInvoke() {
			results = f.invoke(common.Method, f.term(callee), site)
		} else {
			results = f.callValue(f.term(callee), common.Signature(), site)
		}
	}
	f.escapeArguments(common, site.args)
	if value := instr.Value(); value != nil {
		for i := len(results); i < site.results.Len(); i++ {
			results = append(results, b.Opaque(f.kind(site.results.At(i).Type()), site.args...))
		}
		if f.tuples[value] = results; len(results) > 0 {
			f.terms[value] = results[0]
		}
	}
}

func (f *frame) builtin(name string, args []*b.Term, kind b.Type) *b.Term {
	switch name {
	case "len":
		return b.Length(f.resolve(args[0], 1, false))
	case "cap":
		return b.New(b.Cap, kind, args[0])
	case "min", "max":
		return f.extreme(args, name == "max")
	case "append":
		if b.Length(args[0]).Is(b.Int(0)) && args[1].Has(b.HasInput) && !args[1].Has(b.HasMemory) {
			return f.copyOf(args[1], kind)
		}
		return appended(args[0], b.Length(args[1]))
	case "copy":
		f.overwrite(args[0])
		room, need := b.Length(args[0]), b.Length(args[1])
		f.traced(b.Capacity, b.Less(room, need))
		return b.Select(b.Less(room, need), room, need)
	case "delete", "clear", "close":
		f.overwrite(args[0])
	case "recover":
		f.out.Recovers = true
	case "ssa:wrapnilchk":
		return args[0]
	}
	return b.Opaque(kind, args...)
}

// appended returns a sequence that is n longer than seq.
func appended(seq, n *b.Term) *b.Term {
	return b.New(b.Slice, seq.Type, b.Opaque(seq.Type, seq), b.Int(0), b.Plus(b.Length(seq), n))
}

// overwrite notes that what v refers to has changed in an unknown way.
func (f *frame) overwrite(v *b.Term) {
	f.change(v)
	f.forget(v)
}

func (f *frame) callFunction(fn *ssa.Function, site callSite) []*b.Term {
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	if fn == f.fn && len(site.args) >= len(fn.Params) {
		f.recur(site.args[:len(fn.Params)])
	}
	if obj, ok := fn.Object().(*types.Func); ok && (fn.Blocks == nil || fn.Synthetic == "") {
		return f.callObject(obj, site)
	}
	return f.apply(f.summarise(fn), site)
}

func (f *frame) callObject(fn *types.Func, site callSite) []*b.Term {
	fn = fn.Origin()
	if fn.Pkg() != f.ssa.Pkg && (fn.Pkg() == nil || f.Std(fn.Pkg())) {
		return f.callStd(fn, site)
	}
	s := f.lookUp(fn)
	if fn.Pkg() == f.ssa.Pkg {
		f.reaches(fn.FullName())
		if s != nil {
			f.reaches(s.Callees...)
		}
	}
	return f.apply(s, site)
}

// under runs do as if other guards held.
func (f *frame) under(guards b.PathCondition, do func()) {
	saved := f.guards
	f.guards = guards
	do()
	f.guards = saved
}
