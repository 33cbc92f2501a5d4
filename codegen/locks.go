package codegen

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A lockRole says whether a function is one half of acquiring and releasing a lock.
type lockRole uint8

const (
	balanced lockRole = iota
	// acquires returns with the lock held. It is called once on each receiver, and never in a sequence.
	acquires
	// releases needs the lock to be held. It ends the sequences of a value that was made with the lock held.
	releases
)

const unpairedLock = "takes or releases a lock, which only paired calls may do"

var lockMethods = map[string]lockRole{
	"Lock": acquires, "RLock": acquires, "TryLock": acquires, "TryRLock": acquires, "Unlock": releases, "RUnlock": releases,
}

func onlyUnlocks(f *boundaries.Func) bool { return f.Summary.Unlocks && !f.Summary.Locks }

// findLockRole classifies t. Without another function to release it, a lock left held is a fault, and t counts as balanced.
func (s *Suite) findLockRole(t *target) lockRole {
	recv := t.Object.Signature().Recv()
	role := lockMethods[t.Object.Name()]
	// With arguments, such as a key, it takes a pair and a real lock to tell it from a door's.
	isLocker := recv != nil && role != balanced && (len(t.Inputs) == 1 ||
		(t.Summary.Locks || t.Summary.Unlocks) && s.hasMember(recv.Type(), "Lock") && s.hasMember(recv.Type(), "Unlock"))
	switch {
	case isLocker:
		return role
	case onlyUnlocks(t.Func):
		return releases
	case t.Summary.Locks && !t.Summary.Unlocks && slices.ContainsFunc(s.targets, func(other *target) bool { return onlyUnlocks(other.Func) }):
		return acquires
	case t.returnsRelease():
		return acquires
	}
	return balanced
}

// returnsRelease reports whether t takes a lock, and leaves it to a function that it returns to release.
func (t *target) returnsRelease() bool {
	isFunc := func(v *types.Var) bool { return boundaries.Is[*types.Signature](v.Type()) }
	if t.Decl == nil || !t.Summary.Locks || !slices.ContainsFunc(t.Results, isFunc) {
		return false
	}
	called := map[string]bool{}
	ast.Inspect(t.Decl, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			if method, ok := call.Fun.(*ast.SelectorExpr); ok {
				called[strings.TrimPrefix(method.Sel.Name, "R")] = true
			}
		}
		_, later := node.(*ast.FuncLit)
		return !later
	})
	return called["Lock"] && !called["Unlock"]
}

// canHoldLock reports whether a case can end with the lock held that t acquires.
func (s *Suite) canHoldLock(t *target) bool {
	if t.Decl == nil || !t.Summary.Locks || s.usesSharedLock(t.Func) {
		return false
	}
	return !s.locksAtEnd(t) || len(t.Results) > 0 && slices.ContainsFunc(s.methods[s.madeBy(t.Func)], onlyUnlocks)
}

// usesSharedLock reports whether f can reach a lock in a package-level variable, which the next case would wait for.
func (s *Suite) usesSharedLock(f *boundaries.Func) bool {
	for _, callee := range s.packageIndex.ListReachable(f) {
		for node := range ast.Preorder(callee.Decl) {
			id, _ := node.(*ast.Ident)
			variable, isVariable := s.pkg.Info.Uses[id].(*types.Var)
			if isVariable && variable.Kind() == types.PackageVar && boundaries.HoldsLock(boundaries.Pointee(variable.Type())) {
				return true
			}
		}
	}
	return false
}

// locksAtEnd reports whether the method that closes an input of t at the end of a case takes a lock.
func (s *Suite) locksAtEnd(t *target) bool {
	return slices.ContainsFunc(t.Inputs, func(input *types.Var) bool {
		return slices.ContainsFunc(s.methods[boundaries.NameOf(input.Type())], func(f *boundaries.Func) bool {
			return infer.HasFinalName(f) && f.Summary.Locks
		})
	})
}

// isMadeLocked reports whether every receiver of the method t comes from a constructor that acquires a lock.
func (s *Suite) isMadeLocked(t *target) bool {
	if t.Object.Signature().Recv() == nil {
		return false
	}
	m := s.knownClass(t.fields[0], t.file).machine
	return m != nil && !m.hasOtherStart() && !slices.ContainsFunc(m.constructors, func(t *target) bool { return t.lock != acquires })
}
