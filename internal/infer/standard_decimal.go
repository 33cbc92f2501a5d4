package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	exactArithmeticRule = &Rule{"exact-arithmetic", "a decimal type prints its value, so big.Rat can check its comparisons, sums, products and rounding"}

	significantDigitsTopic = newTopic(`significant|multiple of|interval`)
	otherArithmeticTopic   = newTopic(`saturat|clamp|wrap|modul|absolute|representation|total`)
)

const (
	// maxDecimalLength bounds the text of an operand, and maxFractionDigits the digits to which it is rounded.
	maxDecimalLength  = 80
	maxFractionDigits = 40
)

// bigRatPointer stands for *big.Rat, which the package under test need not import.
var bigRatPointer = types.NewPointer(types.NewNamed(types.NewTypeName(0, types.NewPackage("math/big", "big"), "Rat", nil), types.NewStruct(nil, nil), nil))

// A decimalClaims builds the claims about one method of a decimal type.
type decimalClaims struct {
	*Agreement
	op        *Target
	formatter *Target
	// conditions limit the operands that have been read so far.
	conditions []Value
}

// findExactArithmetic claims that a method of a decimal type agrees with big.Rat on the numbers that the type prints.
func (p *Package) findExactArithmetic(f *Target) []*Agreement {
	formatter := p.findDecimalFormatter(f)
	if formatter == nil || len(f.Outputs()) != 1 {
		return nil
	}
	evidence := exactArithmeticRule.Explainf(formatter.Object.Pos(), "%s prints a decimal number", formatter.Name())
	d := &decimalClaims{Agreement: newAgreement("standard", f, evidence), op: f, formatter: formatter}
	binary, unary := asOperator(f, 2), asOperator(f, 1)
	switch name := f.Object.Name(); {
	case isOneOf(name, "Cmp", "Compare") && len(f.Inputs) == 2 && gotype.SameBase(f.Inputs[0].Type(), f.Inputs[1].Type()) && types.Identical(f.Results[0].Type(), gotype.Int):
		d.claimOrder()
	case binary != nil && len(binary.operands) == 2:
		// The operations of a type with few bits may overflow unless they say so.
		if t := boundaries.Pointee(binary.getType()); f.StatusIndex() >= 0 || gotype.HoldsReferences(t) || gotype.BitSize(t) > 64 {
			d.claimOperation(binary)
		}
	case unary != nil && startsWithWord(name, "round", "trunc", "truncate", "floor", "ceil", "ceiling"):
		d.claimRounding(unary)
	}
	if len(d.Claims) == 0 {
		return nil
	}
	d.Domain.Valid = true
	d.rejectIfDocumented(nonstandardRule, otherArithmeticTopic, f)
	return []*Agreement{d.Agreement}
}

// findDecimalFormatter returns the method that prints the exact value of the receiver of f, if that is a decimal number, or nil.
func (p *Package) findDecimalFormatter(f *Target) *Target {
	if !f.IsMethod() || !p.hasMethodNamed(f.Inputs[0].Type(), "Cmp", "Compare") {
		return nil
	}
	isDecimal := func(t types.Type) bool {
		name := boundaries.NameOf(t)
		return name != nil && isOneOf(name.Name(), "Decimal", "Dec", "BigDecimal", "Decimal64", "Decimal128", "Fixed")
	}
	// The String method of a type that holds a decimal may add a unit.
	formatter := p.findPeer(f, "String")
	if t := f.Inputs[0].Type(); !isDecimal(t) {
		if formatter = p.findPeer(f, "Number"); !slices.ContainsFunc(gotype.Fields(t), func(field *types.Var) bool { return isDecimal(field.Type()) }) {
			return nil
		}
	}
	if formatter == nil || len(formatter.Inputs) != 1 || !formatter.ReturnsOnly(gotype.IsString) || lossyFormatTopic.matchesAffirmed(formatter.Doc) ||
		p.bodyOf(formatter.Func).formatsWithPrecision() {
		return nil
	}
	return formatter
}

var lossyFormatTopic = newTopic(`round(?:s|ed|ing)\b|truncat|approximat`)

// readOperand returns the exact value of x, and limits the claims to those of moderate size.
func (d *decimalClaims) readOperand(x Value) Value {
	text := newCall("text", d.formatter, x).result(0)
	hasExponent := &StdCall{Path: "strings", Name: "ContainsAny", Args: []Value{text, Literal{"eE"}}, Returns: types.Typ[types.Bool]}
	exact := parseExactly("operand", text)
	isShort := Binary{Length{text}, "<=", Literal{maxDecimalLength}}
	d.conditions = append(d.conditions, Binary{isShort, "&&", Binary{hasExponent, "==", Literal{false}}}, Binary{exact, "!=", Literal{nil}})
	return exact
}

// readResult returns the exact value of result, and claims that it has one.
func (d *decimalClaims) readResult(result Value) Value {
	exact := parseExactly("got", newCall("text", d.formatter, result).result(0))
	d.addClaim(Binary{exact, "!=", Literal{nil}}, Literal{true}, "returns a number")
	return exact
}

// parseExactly returns the number in text as a *big.Rat, which is nil if there is none.
func parseExactly(name string, text Value) Value {
	return &FirstResult{callStdMethod(&Zero{bigRatPointer}, "SetString", bigRatPointer, text), name}
}

func (d *decimalClaims) addClaim(got, want Value, text string) {
	d.claimf(got, want, "%s %s", d.op.Name(), text).Conditions = d.conditions
}

func computeExactly(method string, operands ...Value) Value {
	return callStdMethod(&Zero{bigRatPointer}, method, bigRatPointer, operands...)
}

func (d *decimalClaims) claimOrder() {
	in := listInputs(d.op, 0)
	x, y := d.readOperand(in[0]), d.readOperand(in[1])
	sign := &StdCall{Path: "cmp", Name: "Compare", Args: []Value{newCall("order", d.op, in...).result(0), Literal{0}}, Returns: gotype.Int}
	d.addClaim(sign, callStdMethod(x, "Cmp", gotype.Int, y), "agrees with Cmp of big.Rat")
}

// claimOperation claims that op has the exact result but for rounding, to which every precision in common use is close.
func (d *decimalClaims) claimOperation(op *operator) {
	var method string
	switch name := op.Object.Name(); {
	case isOneOf(name, additionNames...):
		method = "Add"
	case isOneOf(name, subtractionNames...):
		method = "Sub"
	case isOneOf(name, productNames...):
		method = "Mul"
	default:
		return
	}
	operands := newOperandSupply(op)
	x, y := d.readOperand(operands.get(0)), d.readOperand(operands.get(1))
	exact := computeExactly(method, x, y)
	excess := computeExactly("Sub", d.readResult(op.apply("result", operands.get(0), operands.get(1))), exact)
	// A type with a fixed number of fraction digits rounds small products to zero.
	tolerance := Binary{Binary{toMagnitude("want", exact), "/", Literal{1e6}}, "+", Literal{0.01}}
	d.addClaim(Binary{toMagnitude("difference", excess), "<=", tolerance}, Literal{true}, "agrees with "+method+" of big.Rat, but for rounding")
}

// toMagnitude returns the absolute value of a *big.Rat as a float64.
func toMagnitude(name string, x Value) Value {
	float := types.Typ[types.Float64]
	return &StdCall{Path: "math", Name: "Abs", Args: []Value{&FirstResult{callStdMethod(x, "Float64", float), name}}, Returns: float}
}

// claimRounding claims that op moves a number by at most one unit of the last digit that it keeps, and in the direction of its name.
func (d *decimalClaims) claimRounding(op *operator) {
	var unit Value = Literal{1}
	in, name := listInputs(op.Target, 0), op.Object.Name()
	options := op.operands[1:]
	if len(options) > 0 {
		digits := in[slices.Index(op.Inputs, options[0])]
		if !gotype.IsInteger(digits.Type()) || !isPrecision(options[0]) && !isOneOf(options[0].Name(), "scale", "dp") {
			return
		}
		count := Conversion{digits, gotype.Int}
		d.conditions = append(d.conditions, Binary{digits, "<=", Literal{maxFractionDigits}})
		if gotype.IsSigned(digits.Type()) {
			d.conditions = append(d.conditions, Binary{digits, ">=", Literal{0}})
		}
		unit = &StdCall{Path: "math", Name: "Pow10", Args: []Value{Binary{Literal{0}, "-", count}}, Returns: types.Typ[types.Float64]}
	} else if !isOneOf(name, "Floor", "Ceil", "Ceiling", "Trunc", "Truncate") {
		return // the digits may be a setting
	}
	if gotype.AnyContains(options, gotype.IsBehavior) {
		return
	}
	operands := newOperandSupply(op)
	x := d.readOperand(operands.get(0))
	excess := computeExactly("Sub", d.readResult(op.apply("result", operands.get(0))), x)
	// math.Pow10 is not correctly rounded.
	d.addClaim(Binary{toMagnitude("difference", excess), "<=", Binary{unit, "*", Literal{1.000001}}}, Literal{true}, "changes only the digits that it drops")
	sign := callStdMethod(excess, "Sign", gotype.Int)
	if hasWord(name, "floor") {
		d.addClaim(Binary{sign, "<=", Literal{0}}, Literal{true}, "does not round up")
	} else if hasWord(name, "ceil", "ceiling") {
		d.addClaim(Binary{sign, ">=", Literal{0}}, Literal{true}, "does not round down")
	}
	d.rejectIfDocumented(nonstandardRule, significantDigitsTopic, op.Target)
}
