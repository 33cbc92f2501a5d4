// Package faults proves that a guard lets a value through on which the
// operation behind it fails.
//
// It runs each function symbolically, along a bounded number of paths. At an
// index, a narrowing conversion or a division, a guard on the path is a candidate
// if the operation fails for the last value that the guard accepts. That is a
// fault only if there is a witness: values for which every condition on the
// path is evaluated and holds, and on which nothing that was not understood
// has any bearing.
//
// The words that the package uses:
//
//   - An expr is a value on one path, and its atoms are the variables in it. Their
//     freedom says whether a caller can choose them (expr.go).
//   - A path is a list of events, such as branches, and of writes to memory (walk.go).
//   - A need is what an operation requires, and a candidate is a guard that seems not
//     to ensure it (candidates.go).
//   - A model gives values to atoms (solve.go). One that proves a fault is a witness
//     (prove.go), if the guard was meant to protect the operation (intent.go).
package faults

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A Fault is a guard that lets a failing value through.
type Fault struct {
	Kind  Kind
	Guard *ast.BinaryExpr
	// Use is the operation that fails.
	Use     ast.Expr
	Message string
	// Operator is the one that the guard should have, or token.ILLEGAL if a person must decide.
	Operator token.Token
}

// A Kind says how an operation fails.
type Kind string

// The kinds of fault.
const (
	Index      Kind = "index"
	Length     Kind = "length"
	Conversion Kind = "conversion"
	Divisor    Kind = "divisor"
)

// Config is what the search needs to know beyond the code.
type Config struct {
	Sizes types.Sizes
	Std   func(*types.Package) bool
}

// A prover holds what the functions of one package share.
type prover struct {
	Config
	pkg *boundaries.Package
	// walkable are the functions in which a failed operation is a fault.
	walkable map[*ssa.Function]bool
	loops    map[*ssa.BasicBlock]*loop
	enums    infer.EnumFinder
	survey   func() *survey
	syntax   ssaquery.Syntax

	found  map[ssa.Instruction]bool // guards
	faults []Fault
}

// Find returns the faults in funcs, which belong to pkg, in order of position.
// It leaves out test files and generated ones.
func Find(pkg *boundaries.Package, funcs []*ssa.Function, config Config) []Fault {
	pr := &prover{
		Config: config, pkg: pkg,
		walkable: map[*ssa.Function]bool{},
		loops:    map[*ssa.BasicBlock]*loop{},
		survey:   sync.OnceValue(func() *survey { return newSurvey(funcs) }),
		found:    map[ssa.Instruction]bool{},
	}
	declared := map[types.Object]*boundaries.Func{}
	for _, fn := range pkg.Funcs {
		declared[fn.Object] = fn
	}
	for _, fn := range funcs {
		pr.walkable[fn] = fn.Synthetic == "" && !recovers(fn)
	}
	used := usedFuncs(pkg)
	for _, fn := range funcs {
		file, decl := pkg.FileAt(fn.Pos()), declared[fn.Object()]
		switch {
		case !pr.walkable[fn] || !file.IsHandwritten():
		case decl == nil:
			pr.walk(fn, held)
		case len(decl.Contract.Requires)+len(decl.Contract.Values) > 0:
			// The directives may exclude any witness.
		case !decl.Object.Exported() && used[decl.Object], infer.IsMustFunction(decl), len(infer.ParseDocContract(decl).Statements) > 0:
			pr.walk(fn, held)
		default:
			pr.walk(fn, open)
		}
	}
	slices.SortFunc(pr.faults, func(a, b Fault) int { return int(a.Guard.Pos() - b.Guard.Pos()) })
	return pr.faults
}

// usedFuncs returns the functions that code outside tests may call. A method
// may be called through any interface that has its name.
func usedFuncs(pkg *boundaries.Package) map[*types.Func]bool {
	names := map[string]bool{}
	for id, obj := range pkg.Info.Uses {
		if _, ok := obj.(*types.Func); ok && obj.Pkg() == pkg.Types && !names[obj.Name()] {
			file := pkg.FileAt(id.Pos())
			names[obj.Name()] = file != nil && !file.Test
		}
	}
	used := map[*types.Func]bool{}
	for _, fn := range pkg.Funcs {
		used[fn.Object] = names[fn.Object.Name()]
	}
	return used
}

// recovers reports whether fn defers a call of recover, and so expects to panic.
func recovers(fn *ssa.Function) bool {
	return hasInstruction(fn, func(instr ssa.Instruction) bool {
		deferred, ok := instr.(*ssa.Defer)
		return ok && deferred.Call.StaticCallee() != nil && hasInstruction(deferred.Call.StaticCallee(), func(instr ssa.Instruction) bool {
			call, ok := instr.(*ssa.Call)
			return ok && call.Call.Value.Name() == "recover"
		})
	})
}

func hasInstruction(fn *ssa.Function, matches func(ssa.Instruction) bool) bool {
	return slices.ContainsFunc(fn.Blocks, func(b *ssa.BasicBlock) bool { return slices.ContainsFunc(b.Instrs, matches) })
}
