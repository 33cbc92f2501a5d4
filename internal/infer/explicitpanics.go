package infer

import (
	"go/token"
	"regexp"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var explicitPanic = &Rule{"explicit-panic", "a call of panic that rejects an argument or a call in the wrong state is no failure, unlike an internal assertion"}

var (
	assertionWords  = regexp.MustCompile(`(?i)unreachable|not reached|internal (error|inconsist)|\bbug\b|impossible|(not|never|n't|cannot) (ever )?happen`)
	corruptionWords = regexp.MustCompile(`(?i)invariant|assert|corrupt|inconsisten|out of sync|broken`)
	rejectionWords  = regexp.MustCompile(`(?i)invalid|must|negative|positive|too |empty|\bnil\b|unknown|unsupported|illegal|\bbad\b|already|closed|` +
		`\bnot\b|n't|cannot|\bfull\b|duplicate|exceed|range|bound|overflow|underflow|zero|` +
		`malformed|missing|mismatch|expect|require|need|no such|unsorted|singular|before|after|without|` +
		`\bonly\b|conflict|wrong|incorrect|forbid|unrecogni|twice`)
	invariantCheckName = regexp.MustCompile(`(?i)(^|\.)(assert|verify|check)?(invariants?|consisten\w*|rep)$`)
)

// ExpectExplicitPanics returns the calls of panic in a summary that reject the
// caller's arguments or a call in the wrong state. pos is that of the function.
//
//randgen:skip each panic of a summary has a value
func ExpectExplicitPanics(summary *b.Summary, pos token.Pos) []ExpectedPanic {
	var expected []ExpectedPanic
	for _, p := range summary.Panics {
		pattern := p.Pattern()
		if slices.ContainsFunc(expected, func(old ExpectedPanic) bool { return old.Patterns[0] == pattern }) {
			continue
		}
		if reason := explainRejection(p); reason != "" {
			expected = append(expected, ExpectedPanic{Evidence: explicitPanic.Explainf(pos, "%s %s", p.Func, reason), Patterns: []b.PanicPattern{pattern}})
		}
	}
	return expected
}

// isAssertion reports whether the message of p says that it can never happen.
func isAssertion(p b.Panic) bool { return assertionWords.MatchString(p.Pattern().Message) }

// explainRejection returns why p is the caller's fault, or "" if it is not.
func explainRejection(p b.Panic) string {
	const testsInput = "calls panic after a test of its inputs"
	message := p.Pattern().Message
	switch {
	case len(p.Conds) > 0 && !slices.ContainsFunc(p.Conds, func(cond *b.Term) bool { return !isDefaultCase(cond) }):
		return "calls panic for an argument that has no case" // whatever the message says
	case isAssertion(p) || invariantCheckName.MatchString(p.Func):
	case corruptionWords.MatchString(message):
		// Unless an argument is the cause, the package found its own state corrupt.
		if slices.ContainsFunc(p.Conds, func(cond *b.Term) bool { return testsInputsDirectly(cond) && hasCallerSubject(cond) }) {
			return testsInput
		}
	case len(p.Conds) == 0 || message == "" && !slices.ContainsFunc(p.Conds, testsInputsDirectly):
		return "calls panic, and nothing marks that as an assertion"
	case slices.ContainsFunc(p.Conds, testsInputsDirectly):
		return testsInput
	case slices.ContainsFunc(p.Value.Subjects(), func(x *b.Term) bool { return isText(x) && !isPrivateState(x) }):
		return "calls panic with a message that quotes an argument"
	case rejectionWords.MatchString(message):
		// The condition is on something computed, so only the words can tell.
		return "calls panic with a message that blames the caller"
	}
	return ""
}

// isDefaultCase reports whether cond says that an argument, or an exported field of one, is not some constant.
func isDefaultCase(cond *b.Term) bool {
	cond, holds := b.StripNegation(cond)
	if holds || !b.EquatesConstant(cond) {
		return false
	}
	x := cond.Args[0]
	return x.Root() != nil && x.Op != b.Len && !x.Has(b.HasLoop) && !isPrivateState(x)
}

// testsInputsDirectly reports whether cond tests inputs as they were passed, or after one operation.
func testsInputsDirectly(cond *b.Term) bool {
	cond, holds := b.StripNegation(cond)
	if cond.Op == b.Choice {
		return !slices.ContainsFunc(cond.Args, func(alternative *b.Term) bool {
			return slices.ContainsFunc(alternative.Args, func(t *b.Term) bool { return t.Op != b.Const && !testsInputsDirectly(t) })
		})
	}
	subjects := cond.Subjects()
	if len(subjects) == 0 || cond.Has(b.HasUnknown) || b.HasCounter(cond) || countOperations(cond) > 1 {
		return false
	}
	// If two fields disagree, the package itself is the cause.
	if b.ComparesNumbers(cond) && len(subjects) > 1 && !hasCallerSubject(cond) {
		return holds == (cond.Op == b.Eql)
	}
	return true
}

// hasCallerSubject reports whether cond has a subject that the caller can set.
func hasCallerSubject(cond *b.Term) bool {
	return slices.ContainsFunc(cond.Subjects(), func(x *b.Term) bool { return !isPrivateState(x) })
}

// isPrivateState reports whether the subject x is in an unexported field of the receiver.
func isPrivateState(x *b.Term) bool {
	return x.Root().Bits == 0 && x.Find(func(t *b.Term) bool { return t.Op == b.Field && !token.IsExported(t.Text) }) != nil
}

// countOperations counts the arithmetic operations in t.
func countOperations(t *b.Term) int {
	count := 0
	if t.Op >= b.Sum && t.Op <= b.Shr {
		count++
	}
	if t.Root() == nil {
		for _, arg := range t.Args {
			count += countOperations(arg)
		}
	}
	return count
}
