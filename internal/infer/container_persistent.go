package infer

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

var persistentRule = &Rule{"persistent-update", "an update returns the next version of a map or a set, with which the model goes on"}

// returnsVersion reports whether the first result of f is the updated container, and may be another value than the receiver.
// A node that returns its own type may return a neighbour instead.
func (x *containerSearch) returnsVersion(f *Target) bool {
	if len(f.Results) == 0 || !types.Identical(f.Results[0].Type(), x.Machine.Type) || f.ReturnsError() || isLinkedType(x.Machine.Type) {
		return false
	}
	src, receiver := x.bodyOf(f.Func), f.Object.Signature().Recv()
	returnsOther := hasNode(src, func(s *ast.ReturnStmt) bool {
		return len(s.Results) > 0 && !(isNode[*ast.Ident](s.Results[0]) && src.refersTo(s.Results[0], receiver))
	})
	isReassigned := hasNode(src, func(s *ast.AssignStmt) bool { return isNode[*ast.Ident](s.Lhs[0]) && src.refersTo(s.Lhs[0], receiver) })
	return returnsOther || isReassigned || !boundaries.IsPointer(receiver.Type())
}

// updatesContents reports whether f can change the receiver, or returns a changed version of it.
func (x *containerSearch) updatesContents(f *Target) bool {
	return x.mutatesReceiver(f) || x.returnsVersion(f)
}

// followVersions records those of updates that return the next version.
func (x *containerSearch) followVersions(updates ...*Target) {
	updates = slices.DeleteFunc(slices.Clone(updates), func(f *Target) bool { return !x.returnsVersion(f) })
	if len(updates) > 0 {
		x.Keyed.Persistent = append(x.Keyed.Persistent, updates...)
		x.cite(persistentRule.Explainf(x.Machine.Object.Pos(), "the model goes on with the result of %s", joinNames(updates)))
	}
}
