// Package summarise describes each function of a package in terms of its
// inputs. It walks a function's SSA form once, keeps a term for every value,
// and at each call substitutes the arguments into the callee's summary.
//
// The words that the package uses, beside those of package boundaries:
//
//   - A frame is the walk through one function, and its recorder collects the summary.
//   - A state is what is known at one point: the guards, and memory, which maps
//     places (variables and their parts) to the terms stored in them.
//   - A way is the state on one edge of the control flow graph. Ways join into a Choice.
//   - A turn is one round of a loop. A scouting walk first finds what a turn changes.
//   - To inherit is to take over the boundaries, uses and panics of a callee.
package summarise

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
	b "github.com/randgen/randgen/boundaries"
)

// Config is what the analysis needs to know beyond the package's own code.
type Config struct {
	Info   *types.Info
	Std    func(*types.Package) bool
	Limits Limits
	// Summary and Value describe the functions and variables of other
	// packages. They return nil for what they do not know.
	Summary func(*types.Func) *b.Summary
	Value   func(*types.Var) *b.Term
	// Table is [Package.SummariseTable] for a variable of another package.
	Table func(*types.Var) *b.Summary
	// IsUnset is [Package.IsUnset] for a variable of another package.
	IsUnset func(*types.Var) bool
	// File returns the user's file at a position, or nil.
	File func(token.Pos) *b.File
}

// A Package holds the summaries of one package.
type Package struct {
	Config
	ssa *ssa.Package
	mu  sync.Mutex

	summaries map[*ssa.Function]*b.Summary
	stack     []*frame
	depths    map[*ssa.Function]int // of the functions on the stack
	redone    map[*ssa.Function]bool
	syntax    ssaquery.Syntax
	labellers map[ast.Node]*labeller
	kinds     map[types.Type]b.Type

	// globals are the package-level variables that keep their first value.
	globals map[string]*b.Term
	// unset are those that are nil until a function other than init sets them.
	unset, setByInit map[string]bool
	// values lists, by signature, the first functions that are used other than in a call.
	values   typeutil.Map
	closures map[string]*ssa.Function
	// textFuncs are all such functions that take text, and importedTables the variables of other packages that can hold more.
	textFuncs      []*ssa.Function
	importedTables []*types.Var
	tableSummary   *b.Summary // of all those; nil until needed
	boxed          map[string]types.Type
	// settings are the values of unexported fields, if the package stores just one.
	settings map[*types.Var]*b.Term
	methods  map[string][]*types.Func // by name
	// implementers caches the methods that an interface method may stand for.
	implementers map[*types.Func][]*types.Func
	stdClasses   map[*types.Func]*stdClass
}

// Analyze summarises funcs, which are the functions of pkg that have bodies.
func Analyze(pkg *ssa.Package, funcs []*ssa.Function, config Config) *Package {
	p := &Package{
		Config: config, ssa: pkg,
		summaries:    map[*ssa.Function]*b.Summary{},
		depths:       map[*ssa.Function]int{},
		redone:       map[*ssa.Function]bool{},
		labellers:    map[ast.Node]*labeller{},
		kinds:        map[types.Type]b.Type{},
		globals:      map[string]*b.Term{},
		closures:     map[string]*ssa.Function{},
		methods:      map[string][]*types.Func{},
		settings:     map[*types.Var]*b.Term{},
		setByInit:    map[string]bool{},
		boxed:        map[string]types.Type{},
		implementers: map[*types.Func][]*types.Func{},
		stdClasses:   map[*types.Func]*stdClass{},
	}
	p.readGlobals(p.survey(funcs))
	p.tableSummary = nil // it was computed without the globals
	// A fixed order gives the same answer wherever a cycle of calls is entered from.
	for _, fn := range funcs {
		if obj := fn.Object(); obj != nil && obj.Exported() && !p.inTest(fn.Pos()) {
			p.summarise(fn)
		}
	}
	return p
}

// Of returns the summary of any function. It is never nil. It is safe for concurrent use.
func (p *Package) Of(fn *types.Func) *b.Summary {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.of(fn)
}

func (p *Package) of(fn *types.Func) *b.Summary {
	if s := p.lookUp(fn); s != nil {
		return s
	}
	return new(b.Summary)
}

// IsUnset reports whether a package-level variable is nil until a function other than init assigns it.
func (p *Package) IsUnset(v *types.Var) bool { return p.unset[v.Name()] }

// Value returns the constant value of a package-level variable, or nil.
func (p *Package) Value(v *types.Var) *b.Term { return p.globals[v.Name()] }

func (p *Package) inTest(pos token.Pos) bool {
	file := p.File(pos)
	return file != nil && file.Test
}

// lookUp returns the summary of any function, or nil.
func (p *Package) lookUp(fn *types.Func) *b.Summary {
	switch fn = fn.Origin(); {
	case fn.Pkg() == p.ssa.Pkg && b.IsAbstract(fn):
		return p.abstract(fn)
	case fn.Pkg() == p.ssa.Pkg:
		return p.summarise(p.ssa.Prog.FuncValue(fn))
	case fn.Pkg() == nil || p.Std(fn.Pkg()):
		return nil
	}
	return p.Summary(fn)
}

// summarise returns nil for a function that has no body or is being summarised.
func (p *Package) summarise(fn *ssa.Function) *b.Summary {
	if s, ok := p.summaries[fn]; ok || fn == nil || fn.Blocks == nil {
		return s
	}
	if i, open := p.depths[fn]; open {
		for _, f := range p.stack[i:] {
			f.recursive = true
			if f.fn != fn && !slices.Contains(p.stack[i].cycle, f.fn) {
				p.stack[i].cycle = append(p.stack[i].cycle, f.fn)
			}
		}
		return nil
	}
	f := newFrame(p, fn)
	p.depths[fn], p.stack = len(p.stack), append(p.stack, f)
	s := f.run()
	delete(p.depths, fn)
	p.stack = p.stack[:len(p.stack)-1]
	p.summaries[fn] = s
	// The other functions of a cycle saw nothing of this one. They get one more go.
	for _, member := range f.cycle {
		if !p.redone[member] {
			p.redone[member] = true
			delete(p.summaries, member)
		}
	}
	return s
}

// kind returns what the solver knows of t. A type parameter counts as the
// type that a test would choose for it.
func (p *Package) kind(t types.Type) b.Type {
	kind, ok := p.kinds[t]
	if !ok {
		kind = b.TypeOf(t)
		p.kinds[t] = kind
	}
	return kind
}

// sizeOf returns the bytes of one element of the slice, map or channel type t.
func (p *Package) sizeOf(t types.Type) int64 {
	const guess = 32
	container, ok := b.Core(t).(interface{ Elem() types.Type })
	if !ok {
		return guess
	}
	if elem := p.kind(container.Elem()); elem.Number() {
		return int64(elem.Width / 8)
	} else if elem.Kind == b.BoolKind {
		return 1
	} else if elem.Kind == b.ArrayKind {
		return elem.Count * 8
	}
	return guess
}
