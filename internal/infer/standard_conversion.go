package infer

import (
	"go/types"
	"strings"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/wording"
)

var checkedConversionRule = &Rule{"checked-conversion", "a constructor such as FromFloat64 reports whether a number is in range, so a whole number that it accepts comes back"}

// findWholeNumberConversion claims that the getter beside the constructor f returns each whole number that f accepts.
// Unlike a fraction, such a number is not lost to rounding, and the status of f excuses every limit of the type.
func (p *Package) findWholeNumberConversion(f *Target) []*Agreement {
	if f.IsMethod() || len(f.Inputs) != 1 || len(f.Results) != 2 || !gotype.IsStatus(f.Results[1].Type()) || p.DeclarationOf(f.Results[0].Type()) == nil {
		return nil
	}
	if f.StatusIndex() < 0 && !startsWithWord(f.Results[1].Name(), "in", "exact", "accurate", "fits") {
		return nil // the flag may report a failure, as overflow does
	}
	number, isBasic := f.Inputs[0].Type().(*types.Basic)
	if !isBasic || number.Kind() != types.Float64 || !p.hasMethodNamed(f.Results[0].Type(), comparisonNames...) {
		return nil
	}
	typeName := wording.UpperFirst(number.Name())
	getter := p.findTarget(p.DeclarationOf(f.Results[0].Type()).Object, typeName, "As"+typeName, "To"+typeName)
	isNamed := strings.HasSuffix(f.Object.Name(), "From"+typeName) || strings.HasSuffix(f.Object.Name(), "FromFloat")
	if !isNamed || getter == nil || len(getter.Inputs) != 1 || len(getter.Results) == 0 || !types.Identical(getter.Results[0].Type(), number) {
		return nil
	}
	a := newAgreement("standard", f, checkedConversionRule.Explainf(getter.Object.Pos(), "%s undoes %s", getter.Name(), f.Name()))
	input := listInputs(f, 0)[0]
	conversion := newCall("converted", f, input)
	conversion.KeepsFailure = true
	isAccepted := Binary{conversion.result(1), "==", Literal{nil}}
	if !f.ReturnsError() {
		isAccepted = Binary{conversion.result(1), "==", Literal{true}}
	}
	back := newCall("got", getter, conversion.result(0))
	back.KeepsFailure = !getter.ReturnsError() // the flag beside a float says whether it is exact
	claim := a.claimf(back.result(0), input, "%s returns a whole number that %s has accepted", getter.Name(), f.Name())
	isWhole := Binary{&StdCall{Path: "math", Name: "Mod", Args: []Value{input, Literal{1}}, Returns: number}, "==", Literal{0}}
	claim.Conditions, claim.IsInexact = []Value{isWhole, isAccepted}, true
	return []*Agreement{a}
}
