package infer

import (
	"go/types"
	"regexp"

	"github.com/randgen/randgen/internal/gotype"
)

var (
	scheduleRule     = &Rule{"next-occurrence", "a function of a time is named and documented as the next occurrence of a schedule"}
	oppositeStepRule = &Rule{"opposite-step", "a function moves a value in a direction whose type has an opposite"}

	occurrenceName  = regexp.MustCompile(`^next(?: (?:after|occurrence|run|time|activation|fire|trigger))*$`)
	occurrenceTopic = newTopic(`(?:first|next|earliest) [^.]*(?:after|greater than|later than|following)`)
	stepName        = regexp.MustCompile(`^(?:step|moved?|neighbou?r|adjacent|advance|go|shift|rotated?|turn(?:ed)?)$`)
	obstacleTopic   = newTopic(`clamp|edge|border|bound|wall|block|stay|unchanged|saturat|stop`)
)

// findSchedule claims that no occurrence of a schedule lies between a time and the next occurrence after it.
func (p *Package) findSchedule(f *Target) []*Agreement {
	params := f.Params()
	if len(params) != 1 || len(f.Outputs()) != 1 || !gotype.IsTime(params[0].Type()) || !gotype.IsTime(f.Results[0].Type()) || f.changesInputs() {
		return nil
	}
	words := occurrenceTopic.find(f.Doc)
	if words == "" || !occurrenceName.MatchString(nameToProse(f.Object.Name())) {
		return nil
	}
	in := listInputs(f, 0)
	start, boolean := in[len(in)-1], types.Typ[types.Bool]
	findNext := func(name string, from Value) Value {
		return newCall(name, f, append(listInputs(f, 0)[:len(in)-1], from)...).result(0)
	}
	next := findNext("next", start)
	hour := StdConstant{"time", "Hour", gotype.MethodSignature(start.Type(), "Add").Params().At(0).Type()}
	// A fixed delay moves with its start, and a schedule without a next occurrence returns the zero time.
	isAnchored := callStdMethod(findNext("later", callStdMethod(start, "Add", start.Type(), hour)), "Equal", boolean, next)
	isFound := Binary{callStdMethod(next, "IsZero", boolean), "==", Literal{false}}
	again := findNext("again", callStdMethod(next, "Add", start.Type(), Literal{-1}))

	a := newAgreement("algebra", f, scheduleRule.explainKeyword(f.Object, words))
	a.Domain.Valid = true
	claim := a.claimf(again, next, "%s gives the same occurrence from the instant before it", f.Name())
	claim.Conditions = []Value{isFound, callStdMethod(next, "After", boolean, start), isAnchored}
	return []*Agreement{a}
}

// findOppositeStep claims that a step in the opposite direction undoes a step.
func (p *Package) findOppositeStep(f *Target) []*Agreement {
	op := asOperator(f, 1)
	if op == nil || len(op.operands) != 2 || op.style == setsReceiver || !stepName.MatchString(nameToProse(f.Object.Name())) || gotype.AnyContains(f.Inputs, gotype.IsFloat) {
		return nil
	}
	declaration := p.DeclarationOf(f.Inputs[1].Type())
	if declaration == nil {
		return nil
	}
	opposite := asOperator(p.findTarget(declaration.Object, "Opposite", "Reverse", "Inverse", "Neg"), 1)
	if opposite == nil || len(opposite.Inputs) != 1 || opposite.changesInputs() {
		return nil
	}
	a := newAgreement("algebra", f, oppositeStepRule.Explainf(opposite.Object.Pos(), "%s gives the opposite of %s", opposite.Name(), f.Inputs[1].Name()))
	a.Domain.Valid = true
	x := newOperandSupply(op)
	back := op.apply("back", op.apply("moved", x.get(0)), opposite.apply("opposite", listInputs(f, 0)[1]))
	a.claimf(back, x.get(0), "%s in the opposite direction undoes %[1]s", f.Name())
	a.rejectIfDocumented(inexactRule, obstacleTopic, f)
	if src := p.reachableFrom(f.Func); a.Rejection == "" && f.StatusIndex() < 0 && (src.clamps() || len(src.operations(inequalities...)) > 0 || src.takesRemainder() && !p.isEnum(f.Inputs[1].Type())) {
		a.reject(inexactRule.Explainf(f.Object.Pos(), "%s may stop at a limit", f.Name()))
	}
	return []*Agreement{a}
}
