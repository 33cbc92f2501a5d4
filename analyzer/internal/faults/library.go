package faults

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// call returns the result of a call that is not followed.
func (w *walker) call(at site, call *ssa.Call, p *path) *expr {
	args := w.values(at.frame, call.Call.Args)
	k := w.kindOf(call.Type())
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		if e := w.builtin(builtin.Name(), call.Call.Args, args, p); e != nil {
			return e
		}
		return unknown(k, opaque, args...)
	}
	fn := call.Call.StaticCallee()
	std := fn != nil && fn.Object() != nil && fn.Object().Pkg() != nil && w.Std(fn.Object().Pkg())
	if std {
		if e := w.library(at, fn.Object().(*types.Func), args, p); e != nil {
			return e
		}
	} else {
		args = append(args, w.valueOf(at.frame, call.Call.Value))
	}
	p.add(event{site: at, call: true, std: std, args: args})
	if !std || slices.ContainsFunc(call.Call.Args, func(v ssa.Value) bool { return !isPlain(v.Type()) }) {
		w.record(p, write{})
	}
	return unknown(k, opaque, args...)
}

// isPlain reports whether nothing can be changed through a value of type t.
func isPlain(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() != types.UnsafePointer
}

func (w *walker) builtin(name string, operands []ssa.Value, args []*expr, p *path) *expr {
	switch name {
	case "len":
		switch boundaries.Core(operands[0].Type()).(type) {
		case *types.Map, *types.Chan:
			return nil
		}
		return w.length(args[0], operands[0].Type())
	case "min", "max":
		tok, e := token.LSS, args[0]
		if name == "max" {
			tok = token.GTR
		}
		for _, arg := range args[1:] {
			e = w.arithmetic(tok, e, arg)
		}
		return e
	case "append", "copy", "clear":
		if slice, ok := boundaries.Core(operands[0].Type()).(*types.Slice); ok {
			somewhere := w.element(args[0], unknown(w.intKind, opaque))
			w.record(p, write{place: somewhere, value: unknown(w.kindOf(slice.Elem()), opaque), typ: slice.Elem()})
		}
		if name == "append" && len(args) == 2 {
			n := w.arithmetic(token.ADD, w.length(args[0], operands[0].Type()), w.length(args[1], operands[1].Type()))
			return w.view(unknown(kind{}, opaque, args...), w.int(0), n, true)
		}
	}
	return nil
}

// library describes the standard functions that guards and reads are commonly
// made of. It returns nil for the others.
func (w *walker) library(at site, fn *types.Func, args []*expr, p *path) *expr {
	call := at.instr.(*ssa.Call)
	lengthOf := func(i int) *expr { return w.length(args[i], call.Call.Args[i].Type()) }
	name := fn.Pkg().Path() + "." + fn.Name()
	switch stdlib.LookupModel(fn.Pkg().Path(), boundaries.FuncName(fn)) {
	case stdlib.NewError, stdlib.FormatError:
		return build(shape{op: nonNil})
	case stdlib.IsNaN:
		return w.number(boolKind, 0) // no witness is one
	case stdlib.HasPrefix, stdlib.HasSuffix:
		return w.arithmetic(token.AND, w.compare(token.GEQ, lengthOf(0), lengthOf(1)), w.test(name, args[0], args[1]))
	case stdlib.EqualBytes:
		return w.arithmetic(token.AND, w.compare(token.EQL, lengthOf(0), lengthOf(1)), w.test(name, args[0], args[1]))
	case stdlib.ParseInteger:
		if args[0].root().freedom == open {
			return build(shape{op: tuple}, unknown(w.intKind, open, args[0]), unknown(kind{}, open))
		}
	case stdlib.SplitText:
		if args[0].root().freedom == open {
			parts := unknown(kind{}, open, args[0])
			if len(args) == 2 {
				p.add(event{site: at, cond: w.compare(token.GTR, w.length(parts, call.Type()), w.int(0))})
			}
			return parts
		}
	}
	if fn.Pkg().Path() != "encoding/binary" || call.Call.Signature().Recv() == nil {
		return nil
	}
	digits, reads := strings.CutPrefix(fn.Name(), "Uint")
	width, err := strconv.Atoi(strings.TrimPrefix(digits, "PutUint"))
	if err != nil {
		return nil
	}
	w.checkNeed(p, need{site: at, kind: Length, value: w.int(int64(width / 8)), tok: token.LEQ, limit: lengthOf(1), text: true})
	if !reads {
		return nil
	}
	first := w.load(p, w.element(args[1], w.int(0)), types.Typ[types.Byte])
	if first.op != content {
		return nil
	}
	word := shape{op: content, kind: w.kindOf(call.Type()), bits: first.bits, of: fn}
	return w.variable(word, first.freedom, first.args[0])
}
