package totality

import (
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

// isInRange reports whether sequence is a constant string, an array or a pointer to one, and has every value of index.
func isInRange(index, sequence ssa.Value) bool {
	bound, ok := findUpperBound(index)
	if text, isConstant := sequence.(*ssa.Const); isConstant && text.Value != nil {
		return ok && bound < uint64(len(constant.StringVal(text.Value)))
	}
	array, isArray := boundaries.Pointee(sequence.Type()).Underlying().(*types.Array)
	return ok && isArray && bound < uint64(array.Len())
}

// findUpperBound returns a value that the integer v never exceeds on any platform. ok is false if v may be negative.
func findUpperBound(v ssa.Value) (bound uint64, ok bool) {
	basic, isBasic := v.Type().Underlying().(*types.Basic)
	if !isBasic || basic.Info()&types.IsInteger == 0 {
		return 0, false
	}
	switch v := v.(type) {
	case *ssa.Const:
		return constant.Uint64Val(constant.ToInt(v.Value))
	case *ssa.Convert:
		if bound, ok := findUpperBound(v.X); ok && bound>>(countPortableBits(basic)-1) == 0 {
			return bound, true
		}
	case *ssa.BinOp:
		left, isLeftBounded := findUpperBound(v.X)
		right, isRightBounded := findUpperBound(v.Y)
		_, isRightConstant := v.Y.(*ssa.Const)
		switch {
		case v.Op == token.AND && isRightBounded:
			return right, true
		case v.Op == token.SHR && isLeftBounded && isRightConstant:
			return left >> right, true
		case v.Op == token.REM && isLeftBounded && isRightBounded:
			return right - 1, true
		}
	}
	return 1<<boundaries.TypeOf(basic).Width - 1, basic.Info()&types.IsUnsigned != 0
}

// countPortableBits returns the width of an integer type, or 32 if it is wider on any platform.
func countPortableBits(basic *types.Basic) int { return min(int(boundaries.TypeOf(basic).Width), 32) }
