package infer

import (
	"go/ast"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var computedStruct = &Rule{"computed-struct", "a struct comes only from the functions that build it if a method indexes a field without regard to its length"}

// findComputedStruct reports whether the methods of t rely on a layout that one of constructors computes.
func (index *PackageIndex) findComputedStruct(t *types.Named, constructors []*b.Func) (Evidence, bool) {
	builder := slices.IndexFunc(constructors, func(f *b.Func) bool { return b.Receiver(f.Object) == nil && !isAccessor(f) })
	fields := gotype.Fields(t)
	if builder < 0 || len(fields) < 2 {
		return Evidence{}, false
	}
	for _, method := range index.pkg.Funcs {
		if method.File.Test || b.Receiver(method.Object) != t.Obj() {
			continue
		}
		src := funcSet{index.pkg.Info, index.ListReachable(method)}
		for _, field := range fields {
			if b.Is[*types.Slice](field.Type()) && src.indexesUnchecked(field.Origin()) {
				return computedStruct.Explainf(method.Object.Pos(), "%s builds it, and %s indexes %s without regard to its length",
					constructors[builder].Name(), method.Name(), field.Name()), true
			}
		}
	}
	return Evidence{}, false
}

// indexesUnchecked reports whether src only ever indexes field, at least once by a computed index.
// Any other use, such as len or range, may check its length.
func (src funcSet) indexesUnchecked(field *types.Var) bool {
	isField := func(e ast.Expr) bool {
		selector, ok := e.(*ast.SelectorExpr)
		return ok && src.refersTo(selector.Sel, field)
	}
	var params []*types.Var
	for _, f := range src.funcs[:min(len(src.funcs), 1)] {
		params = slices.Collect(f.Object.Signature().Params().Variables())
	}
	otherUseCount, isComputed := 0, false
	for e := range nodesOf[ast.Expr](src) {
		if isField(e) {
			otherUseCount++
		} else if element, ok := e.(*ast.IndexExpr); ok && isField(element.X) {
			otherUseCount--
			isBare := isNode[*ast.Ident](element.Index) && src.refersTo(element.Index, params...)
			isComputed = isComputed || !isBare && src.constantValue(element.Index) == nil
		}
	}
	return isComputed && otherUseCount == 0
}

// reinterpretsReceiver reports whether the method f converts its receiver to an unsafe.Pointer.
// Its result is valid only for a receiver that is part of a value of the result's type.
func (index *PackageIndex) reinterpretsReceiver(f *b.Func) bool {
	src := funcSet{index.pkg.Info, []*b.Func{f}}
	return b.Receiver(f.Object) != nil && src.converts(func(from, to types.Type) bool {
		return b.NameOf(from) == b.Receiver(f.Object) && types.Identical(to, types.Typ[types.UnsafePointer])
	})
}
