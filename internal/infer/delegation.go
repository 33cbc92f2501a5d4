package infer

import (
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	b "github.com/randgen/randgen/boundaries"
)

// The rules about contracts that a function has from those which it calls.
var (
	standardWrapper = &Rule{"standard-wrapper", "a function that calls its namesake in math/big or math/bits rejects the same arguments"}
	helperNilCheck  = &Rule{"helper-nil-check", "a helper accepts nil for its other callers, so that is no valid argument of a function which never checks for it"}
)

// ExpectDelegatedPanics returns the panics of c that come from arguments which only its callees judge.
func (index *PackageIndex) ExpectDelegatedPanics(c *Callable) (expected []ExpectedPanic) {
	body := funcSet{index.pkg.Info, []*b.Func{c.Func}}
	for call := range nodesOf[*ast.CallExpr](body) {
		callee := typeutil.StaticCallee(body.info, call)
		if callee != nil && callee.Name() == c.Object.Name() && callee.Pkg() != c.Object.Pkg() && strings.HasPrefix(callee.Pkg().Path(), "math/") {
			name := callee.Name()
			if receiver := b.Receiver(callee); receiver != nil {
				name = receiver.Name() + "." + name
			}
			name = callee.Pkg().Name() + "." + name
			expected = append(expected, ExpectedPanic{Evidence: standardWrapper.Explainf(call.Pos(), "it calls %s", name), Patterns: []b.PanicPattern{{Func: name}}})
			break
		}
	}
	return expected
}

// A NonNilInput is a pointer input that tests would otherwise set to nil.
type NonNilInput struct {
	Evidence
	Index int
}

// FindNonNilInputs returns the inputs of c that a helper compares with nil, and that c itself dereferences without a check.
func (index *PackageIndex) FindNonNilInputs(c *Callable) (inputs []NonNilInput) {
	body := funcSet{index.pkg.Info, []*b.Func{c.Func}}
	for i, v := range b.Inputs(c.Object) {
		if i > 0 && b.IsPointer(v.Type()) && c.Summary.HasUse(c.InputTerms()[i], b.Compared, b.Checked) && body.onlyHelpersCheck(v) {
			inputs = append(inputs, NonNilInput{helperNilCheck.Explainf(v.Pos(), "it dereferences %s, and never compares it", v.Name()), i})
		}
	}
	return inputs
}

// onlyHelpersCheck reports whether src selects from the pointer v without ever comparing it.
func (src funcSet) onlyHelpersCheck(v *types.Var) bool {
	isVariable := func(e ast.Expr) bool { return isNode[*ast.Ident](e) && src.refersTo(e, v) }
	isCompared := hasNode(src, func(e *ast.BinaryExpr) bool { return isVariable(e.X) || isVariable(e.Y) })
	return !isCompared && hasNode(src, func(e *ast.SelectorExpr) bool { return isVariable(e.X) })
}
