package templates

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// successiveCallCount is enough for a value that grows by a quarter in each call to overflow 64 bits.
const successiveCallCount = 200

var negatedOperators = map[token.Token]string{token.LSS: ">=", token.LEQ: ">", token.GTR: "<=", token.GEQ: "<"}

// addRange tests the range, the sign or the monotonicity of a result of f.
func (c *planner) addRange(f *Target) {
	r := c.rules.FindRange(f)
	if r == nil || !r.Evidence[0].Quoted && slices.Contains(c.modeledSizes, f) {
		return
	}
	d := c.start("range", r.Finding, f)
	if d == nil {
		return
	}
	test := Test{Law: "range", Suffix: "Range", Why: explainRange(r)}
	if c.rules.IsGetter(r) {
		d.checkGetterRange(r, test)
		return
	}
	in := d.inputs(f)
	d.assumeDomain(r, in)
	switch {
	case r.Repeats:
		d.checkSuccessiveCalls(r, in)
	case r.Trend != token.ILLEGAL:
		d.checkIncreasingInputs(r, in)
	default:
		d.checkBounds(r, in, d.callForRange(r, in))
	}
	test.Target, test.Subsumes = f, !d.discards && r.Trend == token.ILLEGAL
	d.check(test)
}

// explainRange says in one sentence what r claims.
func explainRange(r *infer.Range) string {
	switch {
	case r.Evidence[0].Quoted:
		return fmt.Sprintf("%s is documented with %q", r.Name(), r.Evidence[0].Text)
	case r.NonNil:
		return r.Name() + " returns a value or an error."
	case len(r.Bounds) == 1 && r.Bounds[0].IsLower():
		return "The result of " + r.Name() + " is a magnitude, so it is not negative."
	}
	return "The result of " + r.Name() + " is a position in its input."
}

// callForRange emits a call, and returns the result that r is about. The case ends if the call fails.
func (d *builder) callForRange(r *infer.Range, args []jen.Code) jen.Code {
	// Beside a delay, a bool may mean "stop" as well as "ok".
	hasStatus := r.ReturnsError() || r.StatusIndex() >= 0 && r.Domain != infer.DelayInputs
	names := resultNames(r.Target, func(i int) bool { return i == r.Result || hasStatus && i == r.StatusIndex() })
	results := d.bind(d.env.Call(r.Target, args...), names...)
	if hasStatus {
		d.returnOnFailure(statusOf(r.Target, results[r.StatusIndex()]))
	}
	return results[r.Result]
}

// checkBounds emits that result, of a call with args, is within the bounds of r.
func (d *builder) checkBounds(r *infer.Range, args []jen.Code, result jen.Code) {
	if r.NonNil {
		d.claim(op(result, "!=", jen.Nil()), "the result is not nil if the error is")
		return
	}
	if len(r.Bounds) == 0 {
		return
	}
	t := r.Results[r.Result].Type()
	var violations, limits []jen.Code
	var expectations []string
	for _, bound := range r.Bounds {
		limit := d.renderLimit(r, bound, args)
		limits = append(limits, limit)
		expectations = append(expectations, bound.Op.String()+" %v")
		violations = append(violations, op(result, negatedOperators[bound.Op], addRoundingMargin(limit, bound.Op, t)))
	}
	broken := join(violations, "||")
	// The range is empty, or its ends are swapped, if the arguments break an unstated precondition.
	if len(limits) == 2 && slices.ContainsFunc(r.Bounds, func(bound infer.Bound) bool { return bound.Constant == nil }) && r.Evidence[0].Quoted {
		low := slices.IndexFunc(r.Bounds, infer.Bound.IsLower)
		d.leaveIf(op(limits[low], ">=", limits[1-low]))
	}
	if len(r.Sentinels) > 0 {
		broken = isNoSentinel(r, result).Op("&&").Parens(broken)
	}
	format := r.Name() + " returned %v, expected " + strings.Join(expectations, " and ")
	d.when(broken, func() {
		d.do("Fatalf", slices.Concat([]jen.Code{jen.Lit(format), result}, d.typeConstants(r, limits))...)
	})
}

// typeConstants gives the untyped limits that may not fit an int the type of the result, so that they can be printed.
func (d *builder) typeConstants(r *infer.Range, limits []jen.Code) []jen.Code {
	typed := slices.Clone(limits)
	for i, bound := range r.Bounds {
		if bound.Constant != nil && max(bound.Constant.Magnitude(), -bound.Constant.Magnitude()) >= 1<<31 {
			typed[i] = d.env.Type(r.Results[r.Result].Type()).Call(limits[i])
		}
	}
	return typed
}

// renderLimit returns the limit of bound for a call with args.
func (d *builder) renderLimit(r *infer.Range, bound infer.Bound, args []jen.Code) jen.Code {
	switch {
	case bound.Name != "":
		return jen.Id(bound.Name)
	case bound.Constant != nil:
		return jen.Id(bound.Constant.Literal())
	}
	var operands []jen.Code
	for _, i := range bound.Operands {
		if boundaries.IsList(r.Inputs[i].Type()) {
			operands = append(operands, d.length(args[i]))
		} else {
			operands = append(operands, args[i])
		}
	}
	if len(operands) == 1 {
		return operands[0]
	}
	return d.builtin("max", operands...)
}

// addRoundingMargin widens a closed limit on values of type t by what the rounding of floats can explain.
func addRoundingMargin(limit jen.Code, relation token.Token, t types.Type) jen.Code {
	sign := map[token.Token]string{token.GEQ: "-", token.LEQ: "+"}[relation]
	if !gotype.IsFloat(t) || sign == "" {
		return limit
	}
	return op(limit, sign, jen.Lit(defaultTolerance(types.NewVar(token.NoPos, nil, "", t))))
}

func isNoSentinel(r *infer.Range, result jen.Code) *jen.Statement {
	var conditions []jen.Code
	for _, value := range r.Sentinels {
		literal := value.ExactString()
		if value.Kind() == constant.Float {
			number, _ := constant.Float64Val(value)
			literal = fmt.Sprint(number)
		}
		conditions = append(conditions, op(result, "!=", jen.Id(literal)))
	}
	return join(conditions, "&&")
}

// join puts operator between the operands. Nothing adds parentheses.
func join(operands []jen.Code, operator string) *jen.Statement {
	joined := jen.Add(operands[0])
	for _, operand := range operands[1:] {
		joined.Op(operator).Add(operand)
	}
	return joined
}
