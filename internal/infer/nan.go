package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	checkedFloatRule = &Rule{"checked-float", "a function returns an error for a float outside a range, in a package that knows of NaN, so it makes no number of NaN"}
	textRatioRule    = &Rule{"text-ratio", "a function divides to compute a float from texts, so it is defined for all of them"}

	nanTopic = newTopic(`nan\b|not a number|undefined`)
)

var float64Type = types.Typ[types.Float64]

// findNaNArgument claims that NaN, for which every comparison is false, does not pass a range check of f and give a number.
func (p *Package) findNaNArgument(f *Target) []*Agreement {
	if !f.Object.Exported() || !f.ReturnsError() || len(f.Outputs()) != 1 || !gotype.IsFloat(f.Results[0].Type()) || nanTopic.matches(f.Doc) {
		return nil
	}
	index := slices.IndexFunc(boundaries.Inputs(f.Object), func(v *types.Var) bool { return gotype.IsFloat(v.Type()) && p.bodyOf(f.Func).checksBothBounds(v) })
	if index < 0 || !(funcSet{p.pkg.Info, p.index.listFuncs()}).calls("math.NaN", "math.IsNaN") {
		return nil
	}
	name := f.Inputs[index].Name()
	a := newAgreement("range", f, checkedFloatRule.Explainf(f.Object.Pos(), "%s checks the range of %s", f.Name(), name))
	args := listInputs(f, 0)
	args[index] = &StdCall{Path: "math", Name: "NaN", Returns: float64Type}
	call := newCall("result", f, args...)
	a.claimf(Binary{call.failed(), "||", isNaN(call.result(0))}, Literal{true}, "%s returns an error or NaN if %s is NaN", f.Name(), name)
	return []*Agreement{a}
}

// checksBothBounds reports whether src returns an error under a condition with two inequalities on v.
func (src funcSet) checksBothBounds(v *types.Var) bool {
	return hasNode(src, func(s *ast.IfStmt) bool {
		boundCount := 0
		for n := range ast.Preorder(s.Cond) {
			if e, ok := n.(*ast.BinaryExpr); ok && slices.Contains(inequalities, e.Op) && src.refersTo(e, v) {
				boundCount++
			}
		}
		return boundCount > 1 && slices.ContainsFunc(s.Body.List, func(statement ast.Stmt) bool {
			r, isReturn := statement.(*ast.ReturnStmt)
			return isReturn && len(r.Results) > 0 && !src.info.Types[r.Results[len(r.Results)-1]].IsNil()
		})
	})
}

// findTextRatio claims that a score of texts is no 0/0.
func (p *Package) findTextRatio(f *Target) []*Agreement {
	isText := func(v *types.Var) bool { return boundaries.IsText(v.Type()) }
	if !f.Object.Exported() || len(f.Outputs()) != 1 || !gotype.IsFloat(f.Results[0].Type()) || !slices.ContainsFunc(f.Params(), isText) ||
		gotype.AnyContains(f.Inputs, gotype.IsFloat) || nanTopic.matches(f.Doc) {
		return nil
	}
	// Beside a single text, another input is likely to supply the divisor.
	comparesTexts := findSoleVariable(f.Params(), boundaries.IsText) < 0
	if !comparesTexts && len(f.Inputs) > 1 || nonEmptyTopic.matches(f.Doc) {
		return nil
	}
	src := p.reachableFrom(f.Func)
	dividesByVariable := slices.ContainsFunc(src.operations(token.QUO), func(o operation) bool {
		return gotype.IsFloat(src.info.TypeOf(o.y)) && src.constantValue(o.y) == nil
	})
	// Such code can read NaN from its text, or returns it on purpose.
	if !dividesByVariable || src.calls("math.NaN", "math.Float", "strconv.ParseFloat", "fmt.Sscan") {
		return nil
	}
	a := newAgreement("range", f, textRatioRule.Explainf(f.Object.Pos(), "%s divides floats", f.Name()))
	a.claimf(isNaN(newCall("result", f, listInputs(f, 0)...).result(0)), Literal{false}, "%s does not return NaN", f.Name())
	a.Domain.Valid = true
	return []*Agreement{a}
}

func isNaN(v Value) Value { return callStdPredicate("math", "IsNaN", Conversion{v, float64Type}) }
