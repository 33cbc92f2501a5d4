package infer

import (
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

var (
	standardFunctionRule = &Rule{"standard-function", "a function has the name and the signature of one in math, strconv, strings or time"}
	standardMethodRule   = &Rule{"standard-method", "an integer type converts to big.Int, and has a method of the same name"}
	nonstandardRule      = &Rule{"nonstandard-function", "the documentation says that such a function approximates, or differs from the standard one"}

	integerTypeName  = regexp.MustCompile(`^(?:Big|Wide)?(?:Uint|UInt|Int|U|I)(?:\d+|eger)?$`)
	nonstandardTopic = newTopic(`approximat|fast|degree|unlike|except|but\b|differ|instead|ascii|table|clamp|saturat|hex|signed|two's`)
)

// maxShiftCount bounds the shifts of a big.Int, whose cost grows with the count.
const maxShiftCount = 4096

// findStandardFunction claims that f agrees with its namesake in the standard library wherever both succeed.
func (p *Package) findStandardFunction(f *Target) []*Agreement {
	if f.IsMethod() || f.IsVariadic() || len(f.Outputs()) != 1 || f.changesInputs() {
		return nil
	}
	namesake, ok := stdlib.FindNamesake(f.Object.Name(), formatStandardSignature(f))
	qualified := namesake.Path + "." + namesake.Name
	isConfirmed := namesake.IsUnambiguous || strings.Contains(f.Doc, qualified) || namesake.Definition != "" && strings.Contains(f.Doc, namesake.Definition)
	if !ok || !isConfirmed || p.bodyOf(f.Func).isSingleCallOf(qualified) {
		return nil
	}
	a := newAgreement("standard", f, standardFunctionRule.Explainf(f.Object.Pos(), "%s is named after %s", f.Name(), qualified))
	result := f.Results[0].Type()
	standard := &StdCall{Path: namesake.Path, Name: namesake.Name, Returns: standardizeType(result), ReturnsError: f.ReturnsError()}
	for _, input := range listInputs(f, 0) {
		standard.Args = append(standard.Args, Conversion{input, standardizeType(input.Type())})
	}
	claim := a.claimf(newCall("got", f, listInputs(f, 0)...).result(0), Conversion{standard, result}, "%s agrees with %s", f.Name(), qualified)
	claim.IsInexact = !namesake.IsExact
	a.Domain.Moderate = !namesake.IsExact
	a.rejectIfDocumented(nonstandardRule, nonstandardTopic, f)
	if words := approximationTopic.find(p.packageDoc(), p.pkg.Types.Name()); words != "" && claim.IsInexact && a.Rejection == "" {
		a.reject(nonstandardRule.Explainf(f.Object.Pos(), "%q describes the package", words))
	}
	return []*Agreement{a}
}

var approximationTopic = newTopic(`approx|fast`)

// standardizeType returns the type that the standard library uses in place of t.
func standardizeType(t types.Type) types.Type {
	switch {
	case gotype.IsFloat(t) && boundaries.NameOf(t) == nil:
		return types.Typ[types.Float64]
	case boundaries.IsText(t) && boundaries.NameOf(t) == nil:
		return types.Typ[types.String]
	}
	return t
}

// formatStandardSignature writes the signature of f as [stdlib.FindNamesake] takes it.
func formatStandardSignature(f *Target) string {
	format := func(vars []*types.Var) string {
		var names []string
		for _, v := range vars {
			names = append(names, standardizeType(v.Type()).String())
		}
		return strings.Join(names, ", ")
	}
	if len(f.Results) > 1 {
		return "(" + format(f.Inputs) + ") (" + format(f.Results) + ")"
	}
	return "(" + format(f.Inputs) + ") " + format(f.Results)
}

// isSingleCallOf reports whether src is one statement that calls the named function.
func (src funcSet) isSingleCallOf(name string) bool {
	declaration := src.funcs[0].Decl
	return declaration != nil && declaration.Body != nil && len(declaration.Body.List) == 1 && src.calls(name)
}

// findStandardMethod claims that a method of an integer type agrees with that of big.Int, for operands that are
// not negative, on which all conventions agree, and for results that fit.
func (p *Package) findStandardMethod(f *Target) []*Agreement {
	method, ok := stdlib.FindBigIntMethod(f.Object.Name())
	if !ok || !f.IsMethod() || !integerTypeName.MatchString(f.receiverName().Name()) || len(f.Outputs()) != 1 {
		return nil
	}
	t := boundaries.Pointee(f.Inputs[0].Type())
	toBig := p.findPeer(f, "Big", "ToBig", "BigInt", "ToBigInt", "AsBigInt")
	if toBig == nil || len(toBig.Inputs) != 1 || !toBig.ReturnsOnly(isBigInt) || gotype.HoldsReferences(t) {
		return nil
	}
	bigInt := toBig.Results[0].Type()
	signature := gotype.MethodSignature(bigInt, method.Name)
	returns := signature.Results().At(0).Type()
	operands, operandCount := listInputs(f, 0), signature.Params().Len()
	if !isBigInt(returns) {
		operandCount++
	} else if len(operands) > operandCount {
		operands = operands[1:] // the receiver only takes the result
	}
	if len(operands) != operandCount {
		return nil
	}

	var args, conditions []Value
	for _, operand := range operands {
		switch {
		case gotype.SameBase(operand.Type(), t):
			arg := newCall("operand", toBig, operand).result(0)
			args, conditions = append(args, arg), append(conditions, Binary{callStdMethod(arg, "Sign", gotype.Int), ">=", Literal{0}})
		case gotype.IsUnsigned(operand.Type()) && strings.HasSuffix(method.Name, "sh"):
			count := Conversion{operand, types.Typ[types.Uint]}
			args, conditions = append(args, count), append(conditions, Binary{count, "<=", Literal{maxShiftCount}})
		default:
			return nil
		}
	}
	if method.Divides {
		conditions[len(conditions)-1] = Binary{callStdMethod(args[1], "Sign", gotype.Int), ">", Literal{0}}
	}
	got := newCall("result", f, listInputs(f, 0)...).result(0)
	if isBigInt(returns) != gotype.SameBase(got.Type(), t) || !isBigInt(returns) && !types.ConvertibleTo(got.Type(), returns) {
		return nil
	}
	if isBigInt(returns) {
		got, args = newCall("got", toBig, got).result(0), slices.Concat([]Value{&Zero{bigInt}}, args)
	}
	want := callStdMethod(args[0], method.Name, returns, args[1:]...)
	if method.MayOverflow { // the highest bit may be the sign
		conditions = append(conditions, Binary{callStdMethod(want, "Sign", gotype.Int), ">=", Literal{0}},
			Binary{callStdMethod(want, "BitLen", gotype.Int), "<", Literal{countValueBits(t)}})
	}
	a := newAgreement("standard", f, standardMethodRule.Explainf(toBig.Object.Pos(), "%s converts to big.Int", toBig.Name()))
	a.claimf(Conversion{got, returns}, want, "%s agrees with %s of big.Int", f.Name(), method.Name).Conditions = conditions
	if method.Name == "String" {
		a.rejectIfDocumented(nonstandardRule, nonstandardTopic, f)
	}
	return []*Agreement{a}
}

// countValueBits returns the width of the integer type t: the number in its name, or else its size.
func countValueBits(t types.Type) int {
	name := boundaries.NameOf(t).Name()
	if width, err := strconv.Atoi(strings.TrimLeftFunc(name, unicode.IsLetter)); err == nil {
		return width
	}
	return gotype.BitSize(t)
}
