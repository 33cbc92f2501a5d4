package infer

import (
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var guardedValue = &Rule{"guarded-value", "the function's own guard accepts a value, which no inferred precondition then removes"}

// An AcceptedValue is a value of an input that the function claims to handle.
type AcceptedValue struct {
	Subject *b.Term
	Value   *b.Term // nil for every value
	Evidence
}

// FindAcceptedValues returns the extreme values that the doc comment of f or its own guards accept.
func FindAcceptedValues(f *b.Func, doc DocContract, scope b.Scope) []AcceptedValue {
	values := slices.Clone(doc.Accepted)
	var required []b.Step
	for _, s := range doc.Statements {
		// A part that was not understood may exclude the value.
		understood := !slices.ContainsFunc(s.Violations, func(c Condition) bool { return c.Comparison == nil })
		for _, condition := range negateConditions(s.Violations) {
			c := condition.Comparison
			if !c.IsOrder() || c.findLastValue() == nil {
				continue
			}
			step, _ := c.Step()
			required = append(required, step)
			if understood {
				values = append(values, AcceptedValue{c.X, c.findLastValue(), s.Evidence})
			}
		}
	}
	values = append(values, findGuardedValues(f, scope)...)
	return slices.DeleteFunc(values, func(v AcceptedValue) bool {
		return v.Value != nil && slices.ContainsFunc(required, func(step b.Step) bool { return step.Excludes(v.Subject, v.Value) })
	})
}

// findGuardedValues returns the last values that pass the guards of f, and the sentinel -1 if f has a branch for it.
func findGuardedValues(f *b.Func, scope b.Scope) []AcceptedValue {
	var values []AcceptedValue
	evidence := guardedValue.Explainf(f.Object.Pos(), "%s compares it", f.Name())
	for _, step := range b.Satisfy(f.Summary.Accepts.Certain(), scope) {
		for _, bound := range step.Params {
			if step.Verb == b.Within && bound != nil && step.Subject.Op != b.Len {
				values = append(values, AcceptedValue{step.Subject, bound, evidence})
			}
		}
	}
	for _, boundary := range f.Summary.Boundaries {
		cond, _ := b.StripNegation(boundary.Cond)
		if boundary.Shape != b.Comparison || cond.Op != b.Eql || cond.Args[0].Op != b.Input || boundary.Site.Func != f.Name() {
			continue
		}
		if n, isConstant := cond.Args[1].Int64(); isConstant && n == -1 && cond.Args[0].Type.Kind == b.SignedKind {
			values = append(values, AcceptedValue{cond.Args[0], cond.Args[1], evidence})
		}
	}
	return values
}

// Widen returns step changed so that it excludes none of the values, and those of them that it did
// exclude. isLeft is false if no restriction remains. Limits on the amount of work stay as they are.
func Widen(step b.Step, values []AcceptedValue) (widened b.Step, restored []AcceptedValue, isLeft bool) {
	for _, v := range values {
		if !excludesValue(step, v) {
			continue
		}
		restored = append(restored, v)
		if v.Value == nil || step.Verb != b.Within {
			return step, restored, false
		}
		step.Params = slices.Clone(step.Params)
		if step.ExcludesFrom(v.Subject, v.Value) {
			step.Params[1] = v.Value
		} else {
			step.Params[0] = v.Value
		}
	}
	return step, restored, true
}

func excludesValue(step b.Step, v AcceptedValue) bool {
	switch {
	case step.Verb == b.PadBuffer:
		return v.Subject.Is(b.Length(step.Subject)) && v.Value != nil && v.Value.Is(b.Int(0))
	case step.Verb != b.Within && step.Verb != b.Except || !step.Subject.Is(v.Subject):
		return false
	case v.Value == nil:
		return true
	}
	return step.Excludes(v.Subject, v.Value) && (v.Value.Op != b.Const || v.Subject.Type.Fits(v.Value))
}

// FindRequiredComparison returns the comparison that inputs must satisfy to avoid a violation of s. It
// reports false if any value is to be tried: f returns an error, or the summary tests that input itself.
func FindRequiredComparison(f *b.Func, summary *b.Summary, s Statement, violation Condition) (Comparison, bool) {
	c := violation.Comparison
	if c == nil || !c.IsOrder() || !s.Required || returnsError(f) || summary.ComparesOrder(c.X) {
		return Comparison{}, false
	}
	return c.Negate(), true
}
