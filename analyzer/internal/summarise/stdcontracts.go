package summarise

import (
	"go/types"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// A stdClass caches what the tables of package stdlib say about a function.
type stdClass struct {
	name              string // such as "big.Int.Exp"
	model             stdlib.Model
	validates         bool
	panics            bool
	allocates         bool
	costsByIntegers   bool
	fillsBuffer       bool
	writesArgument    bool
	preservesReceiver bool
}

func (p *Package) classify(fn *types.Func) *stdClass {
	if class := p.stdClasses[fn]; class != nil {
		return class
	}
	class := &stdClass{writesArgument: stdlib.WritesArgument(fn.Name()), preservesReceiver: stdlib.PreservesReceiver(fn.Name())}
	if fn.Pkg() != nil {
		pkgPath := fn.Pkg().Path()
		name := b.FuncName(fn)
		class.name = fn.Pkg().Name() + "." + name
		class.model = stdlib.LookupModel(pkgPath, name)
		class.validates = stdlib.PanicsOnInvalidArgument.Contains(pkgPath, name)
		class.panics = stdlib.Panics.Contains(pkgPath, name)
		class.allocates = stdlib.AllocatesLastArgument.Contains(pkgPath, name)
		class.costsByIntegers = stdlib.CostsByIntegerArguments.Contains(pkgPath, name)
		class.fillsBuffer = stdlib.FillsFirstArgument.Contains(pkgPath, name)
	}
	p.stdClasses[fn] = class
	return class
}

// stdContracts notes the preconditions of a std function.
func (f *frame) stdContracts(fn *types.Func, args []*b.Term) {
	if f.idle() || fn.Pkg() == nil || len(args) == 0 {
		return
	}
	pkg := fn.Pkg().Path()
	class := f.classify(fn)
	for i, arg := range args {
		if class.validates && (arg.Type.Number() || pkg != "math/rand") {
			f.use(b.Use{Kind: b.Vetted, Term: arg, Text: class.name})
		}
		bareExponent := class.model == stdlib.Exponentiate && i == 2 && args[3].Op == b.Zero // without a modulus
		if class.costsByIntegers && arg.Type.Integer() || bareExponent {
			f.use(b.Use{Kind: b.Iterates, Term: b.New(b.Mul, b.IntType, b.Opaque(b.IntType, arg), b.Int(1024))})
		}
	}
	if last := args[len(args)-1]; class.allocates && last.Type.Integer() {
		f.use(b.Use{Kind: b.Allocates, Term: f.perTurn(b.New(b.Mul, b.IntType, asInt(last), b.Int(256)))})
	}
	if pkg == "math/big" && len(args) > 2 || class.model == stdlib.ShiftElements {
		f.again(nil)
	}
	if pkg == "math/big" && f.inLoop() {
		// A number that was made from a sequence is as long as that.
		for _, x := range b.Opaque(b.Type{}, args...).Args {
			if x.Type.Sequence() {
				f.use(b.Use{Kind: b.Squares, Term: b.Length(x)})
			}
		}
	}
	if class.fillsBuffer {
		dst := args[len(args)-fn.Signature().Params().Len()]
		f.use(b.Use{Kind: b.Indexes, Term: b.New(b.Loop, b.IntType, b.Int(0)), Bound: b.Length(dst), Text: name(f.fn)})
		f.overwrite(dst)
	}
}

// stdWrites guesses from a std function's name which arguments it writes through.
func (f *frame) stdWrites(fn *types.Func, args []*b.Term) {
	recv := fn.Signature().Recv()
	class := f.classify(fn)
	if recv != nil && (b.Is[*types.Pointer](recv.Type()) || types.IsInterface(recv.Type())) && !class.preservesReceiver {
		f.change(args[0])
	}
	for i, arg := range args {
		// A function writes its first argument, unless that is text to decode, and a method such as Read the slice after its receiver.
		destination := i == 0 && fn.Name() != "Unmarshal"
		if recv != nil {
			destination = i == 1 && arg.Type.Kind == b.SliceKind && !strings.HasPrefix(fn.Name(), "Write")
		}
		switch {
		case arg.Type.Number() || arg.Type.Kind == b.StringKind:
		case class.writesArgument && destination:
			f.overwrite(arg)
		case arg.Op == b.Addr || arg.Op == b.Boxed && arg.Args[0].Op == b.Addr:
			f.forget(arg)
			if class.writesArgument && i > 0 {
				f.change(arg)
			}
		}
	}
}
