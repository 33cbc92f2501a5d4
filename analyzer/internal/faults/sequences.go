package faults

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

// length returns the length of a string, slice, array or pointer to an array.
func (w *walker) length(seq *expr, t types.Type) *expr {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if array, ok := t.Underlying().(*types.Array); ok {
		return w.int(array.Len())
	}
	if text, ok := seq.of.(string); ok && seq.op == constant {
		return w.int(int64(len(text)))
	}
	switch seq.op {
	case zero:
		return w.int(0)
	case view:
		return seq.args[2]
	}
	return w.variable(shape{op: length, kind: w.intKind}, seq.freedom, seq)
}

func (w *walker) view(seq, offset, n *expr, spare bool) *expr {
	s := shape{op: view}
	if spare || seq.op == view && seq.bits != 0 {
		s.bits = 1
	}
	if seq.op == view {
		seq, offset = seq.args[0], w.arithmetic(token.ADD, seq.args[1], offset)
	}
	return w.intern(s, seq, offset, n)
}

// element returns the place of an element, which is the same through any view.
func (w *walker) element(seq, index *expr) *expr {
	if seq.op == view {
		seq, index = seq.args[0], w.arithmetic(token.ADD, seq.args[1], index)
	}
	return w.intern(shape{op: element}, seq, index)
}

func (w *walker) index(at site, p *path, x, index ssa.Value) *expr {
	seq, i := w.valueOf(at.frame, x), w.convert(w.intKind, w.valueOf(at.frame, index))
	w.checkNeed(p, need{site: at, kind: Index, value: i, tok: token.LSS, limit: w.length(seq, x.Type()), text: boundaries.IsText(x.Type())})
	w.checkNeed(p, need{site: at, kind: Index, value: i, tok: token.GEQ, limit: w.int(0)})
	return w.element(seq, i)
}

func (w *walker) slice(at site, p *path, v *ssa.Slice) *expr {
	seq := w.valueOf(at.frame, v.X)
	n := w.length(seq, v.X.Type())
	low, high := w.int(0), n
	if v.High != nil {
		high = w.convert(w.intKind, w.valueOf(at.frame, v.High))
		// A slice may be extended up to its capacity. Only a caller's is sure to be able to have none to spare.
		_, isSlice := boundaries.Core(v.X.Type()).(*types.Slice)
		if !isSlice || seq.root().freedom == open && (seq.op != view || seq.bits == 0) {
			w.checkNeed(p, need{site: at, kind: Index, value: high, tok: token.LEQ, limit: n, text: boundaries.IsText(v.X.Type())})
		}
		w.checkNeed(p, need{site: at, kind: Index, value: high, tok: token.GEQ, limit: w.int(0)})
	}
	if v.Low != nil {
		low = w.convert(w.intKind, w.valueOf(at.frame, v.Low))
		w.checkNeed(p, need{site: at, kind: Index, value: low, tok: token.LEQ, limit: high, text: boundaries.IsText(v.X.Type())})
		w.checkNeed(p, need{site: at, kind: Index, value: low, tok: token.GEQ, limit: w.int(0)})
	}
	return w.view(seq, low, w.arithmetic(token.SUB, high, low), v.High != nil)
}
