package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/internal/gotype"
)

var channelQueueRule = &Rule{"channel-queue", "a file-backed queue hands out its elements on a channel, and its goroutine answers each call that adds one"}

// findChannelRead adds, as the way to remove an element, a method that returns a channel of them.
func (q *sequenceSearch) findChannelRead() {
	for _, f := range q.candidates {
		returnsElements := f.ReturnsOnly(func(t types.Type) bool {
			channel, ok := t.Underlying().(*types.Chan)
			return ok && channel.Dir() != types.SendOnly && types.Identical(channel.Elem(), q.Elem)
		})
		if returnsElements && len(f.Params()) == 0 && !hasWord(f.Object.Name(), "peek", "errors", "watch", "subscribe") && !f.SideEffects.Spawns && len(q.Removes) == 0 && q.awaitsGoroutine() {
			q.Removes = append(q.Removes, Access{Target: f, IsChannel: true})
			q.cite(channelQueueRule.Explainf(f.Object.Pos(), "%s returns a channel of the elements", f.Name()))
		}
	}
}

// awaitsGoroutine reports whether the sequence is file-backed, and each method that adds returns only after its goroutine has done so.
func (q *sequenceSearch) awaitsGoroutine() bool {
	return q.isFileBacked(q.Machine) && !slices.ContainsFunc(q.Adds, func(a Access) bool {
		src := q.reachableFrom(a.Func)
		receivesError := hasNode(src, func(e *ast.UnaryExpr) bool { return e.Op == token.ARROW && gotype.IsStatus(src.info.TypeOf(e)) })
		return !receivesError && !(usesFiles(a.Target) && a.ReturnsError())
	})
}

// changesFiles reports whether f, which uses files, may write or remove one.
func (x *containerSearch) changesFiles(f *Target) bool {
	src := x.reachableFrom(f.Func)
	return src.writesFiles() || src.calls("os.Remove", "os.Truncate")
}

// startsEmpty reports whether all that could fill a new value is in its files, of which it gets none.
func (x *containerSearch) startsEmpty(constructor *Target) bool {
	return slices.Contains(x.listOpeners(x.Machine), constructor) && !slices.ContainsFunc(constructor.Inputs, func(v *types.Var) bool {
		return isStorage(v.Type()) && !gotype.IsString(v.Type()) && !isSignature(gotype.Scalar(v.Type())) // a list of options is none
	})
}
