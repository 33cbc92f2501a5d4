package infer

import (
	"go/types"
	"regexp"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	idempotenceRule  = &Rule{"idempotent-name", "a function is named as a projection, such as StartOfDay, Abs or Normalize"}
	involutionRule   = &Rule{"involution-name", "a function is named as its own inverse, such as Neg or Reverse"}
	operatorRule     = &Rule{"operator-name", "a function of two numbers or sets is named as an operator, such as Add or Union"}
	symmetryRule     = &Rule{"symmetric-name", "a function of two values is named as a symmetric relation, such as Overlaps or Levenshtein"}
	inexactRule      = &Rule{"inexact-operator", "the documentation says that an operator saturates, rounds or advances"}
	unvalidatedRule  = &Rule{"unvalidated-operand", "callers set the fields of an operand, and no method says which values are valid"}
	idempotentName   = regexp.MustCompile(`^(?:(?:start|end|beginning) of \w+|(?:floor|ceil|ceiling|round|trunc|truncate|align)(?: (?:up|down|bank|even|to \w+|day|hour|minute))?|abs|absolute|clamp|clamped|masked|utc|sort|sorted|uniq|unique|distinct|dedupe?|deduplicate|compact|simplify|trim(?: (?:space|left|right|zeros))?|(?:to )?(?:lower|upper)(?: case| ascii)?|(?:normali[sz]ed?|canon|canonical|canonicali[sz]e|clean)(?: \w+)?)$`)
	involutionName   = regexp.MustCompile(`^(?:neg|negated?|not|complement|opposite|reversed?(?: (?:bits|bytes|string|complement))?|transposed?|conj|conjugate|swap bytes|byte swap)$`)
	symmetricName    = regexp.MustCompile(`^(?:overlaps?|intersects|(?:is )?disjoint|(?:hamming|levenshtein|damerau levenshtein|edit|jaccard)(?: distance)?|gcd|lcm)$`)
	inexactTopic     = newTopic(`saturat|clamp|round|truncat|approximat|precision|significant|lossy|capped|nearest`)
	progressiveTopic = newTopic(`next|previous|shift|each call|again|advance|unescap|decod|random|unstable|stable|one level|single|first|last`)
	contextualTopic  = newTopic(`saturat|clamp|grapheme|combining|cluster|approximat|width|asymmetric|directed|weight|cost`)
)

// findUnaryAlgebra finds idempotent functions and involutions.
func (p *Package) findUnaryAlgebra(f *Target) []*Agreement {
	op, name := asOperator(f, 1), nameToProse(f.Object.Name())
	if op == nil {
		return nil
	}
	hasFloats, hasOptions := gotype.Contains(op.getType(), gotype.IsFloat), len(op.operands) > 1
	switch {
	case hasFloats && name == "complement": // a closed interval stands for an open one
	case involutionName.MatchString(name) && gotype.IsBehavior(op.getType()): // the result wraps the operand
	case involutionName.MatchString(name) && !hasOptions:
		a := newAgreement("algebra", f, involutionRule.explainKeyword(f.Object, name))
		x := newOperandSupply(op)
		a.claimf(op.apply("twice", op.apply("once", x.get(0))), x.get(0), "%s undoes itself", f.Name())
		p.claimUnsignedZero(a, op, x)
		a.Domain.Valid = true
		a.rejectIfDocumented(inexactRule, contextualTopic, f)
		return []*Agreement{a}
	case !idempotentName.MatchString(name):
	case hasWord(name, "lower", "upper", "trim") && !gotype.Contains(op.getType(), boundaries.IsText):
	// Scaling a float rounds it, and text that is cut short may get an ellipsis.
	case hasFloats && (hasOptions || hasWord(f.Object.Name(), "normalize", "normalized", "normalise", "simplify")):
	case boundaries.IsList(op.getType()) && startsWithWord(f.Object.Name(), "trunc", "truncate", "align"):
	case gotype.AnyContains(op.operands[1:], gotype.IsBehavior) || !f.IsMethod() && gotype.Contains(op.getType(), gotype.IsBehavior):
	default:
		return []*Agreement{p.describeIdempotence(op, name)}
	}
	return nil
}

// claimUnsignedZero claims, if op negates numbers with an equality and a sign, that it maps zero to zero.
func (p *Package) claimUnsignedZero(a *Agreement, op *operator, x *operandSupply) {
	sign := p.findPeer(op.Target, "Sign")
	equality, _ := p.findEqualityMethod(op.Target, op.getType())
	if !startsWithWord(op.Object.Name(), "neg", "negate") || equality == nil || sign == nil || len(sign.Inputs) != 1 || !sign.ReturnsOnly(gotype.IsSigned) {
		return
	}
	claim := a.claimf(op.apply("negated", x.get(0)), x.get(0), "The negation of zero equals zero")
	claim.Conditions = []Value{Binary{newCall("sign", sign, x.get(0)).result(0), "==", Literal{0}}}
}

func (p *Package) describeIdempotence(op *operator, name string) *Agreement {
	f := op.Target
	a := newAgreement("algebra", f, idempotenceRule.explainKeyword(f.Object, name))
	a.Domain = ValueDomain{Valid: true, Moderate: true}
	x := newOperandSupply(op)
	once := op.apply("once", x.get(0))
	expected := once
	if x.isCopying {
		expected = op.apply("want", x.get(0))
	}
	a.claimf(op.apply("twice", once), expected, "%s leaves its own result as it is", f.Name())
	if isStart := startsWithWord(name, "start", "beginning"); gotype.IsTime(op.getType()) && isStart {
		isAfter := callStdMethod(once, "After", types.Typ[types.Bool], x.get(0))
		a.claimf(isAfter, Literal{false}, "The start is not after the time")
	}
	// The end of a period is either its last instant or the start of the next, and only the first is a fixed point.
	if startsWithWord(name, "end") && !p.reachableFrom(f.Func).subtractsUnit() {
		a.reject(inexactRule.Explainf(f.Object.Pos(), "%s may return the start of the next period", f.Name()))
	}
	if !hasWord(name, "of") {
		a.rejectIfDocumented(inexactRule, progressiveTopic, f)
	}
	return a
}

// The names of operators, which algebra and the standard function share.
var (
	additionNames     = []string{"Add", "Plus"}
	subtractionNames  = []string{"Sub", "Subtract", "Minus"}
	productNames      = []string{"Mul", "Multiply", "Times"}
	unionNames        = []string{"Union", "Or"}
	intersectionNames = []string{"Intersect", "Intersection", "And"}
	differenceNames   = []string{"Difference", "AndNot", "Subtract", "Minus"}
	exclusiveOrNames  = []string{"Xor", "SymmetricDifference"}
	comparisonNames   = []string{"Cmp", "Compare", "Sign", "Less", "LessThan", "Lt"}
)

// findBinaryAlgebra finds the identities of arithmetic and of sets.
func (p *Package) findBinaryAlgebra(f *Target) []*Agreement {
	if name := nameToProse(f.Object.Name()); symmetricName.MatchString(name) {
		return p.findSymmetry(f, name)
	}
	if isOneOf(f.Object.Name(), "QuoRem", "DivMod", "DivRem") {
		return p.findDivision(f)
	}
	op := asOperator(f, 2)
	if op == nil || len(op.operands) > 2 || p.DeclarationOf(op.getType()) == nil || gotype.Contains(op.getType(), gotype.IsFloat) {
		return nil
	}
	a := newAgreement("algebra", f, operatorRule.explainKeyword(f.Object, f.Object.Name()))
	isNumber := gotype.IsInteger(op.getType()) || p.hasMethodNamed(op.getType(), comparisonNames...)
	isSet := p.findOperator(op, 2, unionNames...) != nil && p.findOperator(op, 2, intersectionNames...) != nil && p.hasCanonicalComparison(op)
	switch name := f.Object.Name(); {
	case isNumber && isOneOf(name, slices.Concat(additionNames, productNames)...):
		claimCommutativity(a, op, newOperandSupply(op))
	case isNumber && isOneOf(name, subtractionNames...):
		p.claimInverse(a, op, p.findOperator(op, 2, additionNames...))
	case !isSet:
	case isOneOf(name, exclusiveOrNames...):
		p.claimInverse(a, op, op)
	case isOneOf(name, unionNames...):
		claimAbsorption(a, op, p.findOperator(op, 2, intersectionNames...))
	case isOneOf(name, intersectionNames...):
		claimAbsorption(a, op, p.findOperator(op, 2, unionNames...))
	case isOneOf(name, differenceNames...):
		claimPartition(a, op, p.findOperator(op, 2, intersectionNames...), p.findOperator(op, 2, unionNames...))
	}
	if len(a.Claims) == 0 {
		return nil
	}
	p.requireValidOperands(a, f, op.getType())
	return []*Agreement{a}
}

// hasCanonicalComparison reports whether the results of op can be compared without regard to the order of their elements.
func (p *Package) hasCanonicalComparison(op *operator) bool {
	t := boundaries.Pointee(op.getType())
	equality, _ := p.findEqualityMethod(op.Target, t)
	return equality != nil || !gotype.HoldsReferences(t) || boundaries.Is[*types.Map](t) || p.hasMethodNamed(t, "Contains", "Has", "Test")
}

func claimCommutativity(a *Agreement, op *operator, x *operandSupply) {
	a.claimf(op.apply("xy", x.get(0), x.get(1)), op.apply("yx", x.get(1), x.get(0)), "%s does not depend on the order of its operands", op.Name())
}

// claimInverse claims that inverse, which may be nil, undoes op.
func (p *Package) claimInverse(a *Agreement, op, inverse *operator) {
	if inverse == nil {
		return
	}
	x := newOperandSupply(op, inverse)
	a.claimf(inverse.apply("restored", op.apply("result", x.get(0), x.get(1)), x.get(1)), x.get(0), "%s undoes %s", inverse.Name(), op.Name())
	a.rejectIfDocumented(inexactRule, inexactTopic, op.Target, inverse.Target)
	if words := inexactTopic.findAffirmed(p.typeDoc(op.getType())); words != "" && a.Rejection == "" {
		a.reject(inexactRule.explainKeyword(boundaries.NameOf(op.getType()), words))
	}
}

// claimAbsorption claims that x ∩ (x ∪ y) is x, or the dual of that.
func claimAbsorption(a *Agreement, op, dual *operator) {
	x := newOperandSupply(op, dual)
	claimCommutativity(a, op, x)
	a.claimf(dual.apply("absorbed", op.apply("result", x.get(0), x.get(1)), x.get(0)), x.get(0), "%s with the first operand gives that operand back", dual.Name())
}

// claimPartition claims that (x − y) ∪ (x ∩ y) is x.
func claimPartition(a *Agreement, difference, intersection, union *operator) {
	x := newOperandSupply(difference, intersection, union)
	whole := union.apply("whole", difference.apply("rest", x.get(0), x.get(1)), intersection.apply("common", x.get(0), x.get(1)))
	a.claimf(whole, x.get(0), "The results of %s and %s together are the first operand", difference.Name(), intersection.Name())
}

// findDivision claims that the quotient times the divisor, plus the remainder, is the dividend.
func (p *Package) findDivision(f *Target) []*Agreement {
	outputs := f.Outputs()
	if len(f.Inputs) != 2 || len(outputs) != 2 || f.changesInputs() || gotype.AnyContains(f.Inputs, gotype.IsFloat) {
		return nil
	}
	t := f.Inputs[0].Type()
	if slices.ContainsFunc(slices.Concat(f.Inputs, outputs), func(v *types.Var) bool { return !gotype.SameBase(v.Type(), t) }) {
		return nil
	}
	op := &operator{Target: f, operands: f.Inputs}
	add, multiply, isZero := p.findOperator(op, 2, additionNames...), p.findOperator(op, 2, productNames...), p.findPeer(f, "IsZero")
	if add == nil || multiply == nil || isZero == nil || len(isZero.Inputs) != 1 || !isZero.ReturnsOnly(gotype.IsBool) {
		return nil
	}
	a := newAgreement("algebra", f, operatorRule.explainKeyword(f.Object, f.Object.Name()))
	x := newOperandSupply(op, add, multiply)
	division := newCall("quotient", f, x.get(0), x.get(1))
	sum := add.apply("sum", multiply.apply("product", division.result(0), x.get(1)), division.result(1))
	claim := a.claimf(sum, x.get(0), "The quotient of %s times the divisor, plus the remainder, is the dividend", f.Name())
	claim.Conditions = []Value{Binary{newCall("isZero", isZero, x.get(1)).result(0), "==", Literal{false}}}
	a.rejectIfDocumented(inexactRule, inexactTopic, add.Target, multiply.Target)
	p.requireValidOperands(a, f, t)
	return []*Agreement{a}
}

// findSymmetry claims that a relation or a distance is the same both ways.
func (p *Package) findSymmetry(f *Target, name string) []*Agreement {
	if len(f.Inputs) != 2 || len(f.Outputs()) != 1 || f.IsVariadic() || f.changesInputs() || !gotype.SameBase(f.Inputs[0].Type(), f.Inputs[1].Type()) {
		return nil
	}
	a := newAgreement("algebra", f, symmetryRule.explainKeyword(f.Object, name))
	in := listInputs(f, 0)
	claim := a.claimf(newCall("xy", f, in...).result(0), newCall("yx", f, in[1], in[0]).result(0), "%s does not depend on the order of its operands", f.Name())
	claim.IsInexact = true
	if gotype.IsSigned(f.Inputs[0].Type()) { // conventions differ on the sign of a common divisor
		claim.Conditions = []Value{Binary{in[0], ">=", Literal{0}}, Binary{in[1], ">=", Literal{0}}}
	}
	if startsWithWord(name, "hamming", "levenshtein", "damerau", "edit") && gotype.IsInteger(f.Results[0].Type()) {
		a.claimf(newCall("xx", f, in[0], in[0]).result(0), Conversion{Literal{0}, f.Results[0].Type()}, "The distance from a value to itself is zero")
	}
	a.rejectIfDocumented(inexactRule, contextualTopic, f)
	p.requireValidOperands(a, f, f.Inputs[0].Type())
	return []*Agreement{a}
}

// requireValidOperands limits a to valid operands of type t, and drops it if nothing tells which those are.
// In a struct of unsigned words, such as a 128-bit integer, every value is valid.
func (p *Package) requireValidOperands(a *Agreement, f *Target, t types.Type) {
	a.Domain = ValueDomain{Valid: true, Moderate: true}
	isFree := func(field *types.Var) bool { return field.Exported() && !gotype.IsUnsigned(field.Type()) }
	isWideInteger := integerTypeName.MatchString(types.TypeString(boundaries.Pointee(t), func(*types.Package) string { return "" }))
	if check, _ := p.FindValidityCheck(f, t); check == nil && !isWideInteger && slices.ContainsFunc(gotype.Fields(t), isFree) && a.Rejection == "" {
		a.reject(unvalidatedRule.Explainf(f.Object.Pos(), "the operands of %s have exported fields", f.Name()))
	}
}
