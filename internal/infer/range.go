package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	unguardedRangeRule = &Rule{"unguarded-range", "a range is only described, and the function does nothing to enforce it, so it rests on an unstated precondition"}
	sentinelRule       = &Rule{"sentinel-result", "a function returns a constant outside its range to signal a special case"}
)

// A Range says which values one result of a function can have.
type Range struct {
	Finding
	*Target
	Result int
	// Bounds all hold for the result, unless it is one of the Sentinels.
	Bounds    []Bound
	Sentinels []constant.Value
	// NonNil is set for a pointer that is not nil if the error is.
	NonNil bool
	// Trend is the relation of each result to the previous one, or token.ILLEGAL. The results are those
	// for increasing values of TrendInput, or those of successive calls if that is the receiver.
	Trend      token.Token
	TrendInput int
	// Resets are the methods after which the trend of a getter starts again.
	Resets []*Target
	// Repeats is set if each call advances the receiver, so that a test makes many.
	Repeats bool
	Domain  InputDomain
}

// A Bound is the condition "result Op limit". The limit is Constant, or else the greatest of Operands.
type Bound struct {
	Op       token.Token
	Constant *b.Term
	// Name is the constant's name, if the documentation uses one.
	Name string
	// Operands are indexes of inputs. A list stands for its length.
	Operands []int
}

// IsLower reports whether the limit is below the result.
func (bound Bound) IsLower() bool { return bound.Op == token.GEQ || bound.Op == token.GTR }

// An InputDomain says for which numbers in the inputs a range is claimed.
type InputDomain int

// The input domains.
const (
	// FiniteInputs are all but NaN and the infinities.
	FiniteInputs InputDomain = iota
	// SmallInputs are those whose products do not overflow.
	SmallInputs
	// SmallNonNegativeInputs are the SmallInputs that are not negative.
	SmallNonNegativeInputs
	// DelayInputs are plausible settings of a retry policy, including those in the receiver.
	DelayInputs
)

var (
	overflowTopic = newTopic(`overflow|wraps? around|wraparound`)
	resetWords    = []string{"reset", "clear", "init", "set", "load", "restore", "unmarshal", "decode", "scan", "seek", "rewind", "restart", "copy", "swap"}
)

// FindRange returns what the documentation of f, or else its name, says about the value of a result. It returns nil if neither says anything.
func (p *Package) FindRange(f *Target) *Range {
	if f.Decl == nil {
		return nil
	}
	for _, find := range []func(*Range) bool{p.findDocumentedRange, p.findDelaySign, p.findNamedSign, p.findIndexRange, p.findConsumedRange, p.findNonNilResult} {
		if r := (&Range{Finding: Finding{Subject: f.Name()}, Target: f}); find(r) {
			p.findSentinels(r)
			return r
		}
	}
	return nil
}

// IsGetter reports whether r is about the state of a receiver, so that it can be checked after each call of a sequence.
func (p *Package) IsGetter(r *Range) bool {
	f := r.Target
	return p.machineOf[f] != nil && !r.Repeats && len(f.Results) == 1 && p.isObserver(f) && !p.advancesReceiver(f)
}

// findDocumentedRange fills r from the doc comment.
func (p *Package) findDocumentedRange(r *Range) bool {
	isGuarantee := parseResultClaims(r)
	if len(r.Evidence) == 0 {
		return false
	}
	f := r.Target
	src := p.reachableFrom(f.Func)
	advances := len(f.Inputs) == 1 && p.advancesReceiver(f)
	r.Repeats = advances && (r.Trend != token.ILLEGAL || !p.MayPanic(f) && !hasNode[*ast.IndexExpr](src, nil))
	switch {
	case overflowTopic.matchesAffirmed(f.Doc) && !isGuarantee:
		r.Domain = SmallNonNegativeInputs
	case isGuarantee || f.ReturnsError() && src.createsErrors():
	case src.testsSign() || src.takesRemainder() || src.clamps():
		r.Domain = SmallInputs
	default:
		r.Domain = SmallNonNegativeInputs
	}
	if !isGuarantee && r.Trend == token.ILLEGAL && p.takesFreeNumbers(f) && !p.enforcesRange(r) {
		r.reject(unguardedRangeRule.Explainf(f.Object.Pos(), "%s neither checks its inputs nor limits its result", f.Name()))
	}
	switch {
	case r.Trend == token.ILLEGAL || r.Repeats:
	case f.SideEffects.Varies:
		r.reject(explainNondeterminism(f))
	case r.TrendInput == 0 && p.IsGetter(r):
		r.Resets = slices.DeleteFunc(slices.Clone(p.machineOf[f].Methods), func(g *Target) bool {
			return g == f || !hasWord(g.Object.Name(), resetWords...) && !mentionsName(f.Doc, g.Object.Name())
		})
	case r.TrendInput == 0 && f.IsMethod():
		r.Trend = token.ILLEGAL
		return len(r.Bounds) > 0
	}
	return true
}

// advancesReceiver reports whether a call of the method f can change what the next one returns.
func (p *Package) advancesReceiver(f *Target) bool {
	if !f.IsMethod() {
		return false
	}
	return f.Mutates(0) || p.reachableFrom(f.Func).calls("atomic.Add", "atomic.CompareAndSwap", "atomic.Store")
}

// takesFreeNumbers reports whether an input of f holds a number that nothing has validated.
func (p *Package) takesFreeNumbers(f *Target) bool {
	return slices.ContainsFunc(f.Inputs, func(v *types.Var) bool {
		t := v.Type()
		return !gotype.IsOpaque(t) && !b.IsText(t) && !p.isEnum(t) && gotype.Contains(t, gotype.AnyOf(gotype.IsSigned, gotype.IsFloat))
	})
}

// enforcesRange reports whether the function of r has code that could keep its result in range for any input.
func (p *Package) enforcesRange(r *Range) bool {
	src := p.reachableFrom(r.Func)
	comparesWithLimit := func(bound Bound) bool {
		return bound.Constant == nil || src.hasOperation(func(x, _ ast.Expr) bool {
			v := src.constantValue(x)
			return v != nil && v.Kind() != constant.String && b.Constant(bound.Constant.Type, v).Is(bound.Constant)
		}, inequalities...)
	}
	comparesWithLimits := !slices.ContainsFunc(r.Bounds, func(bound Bound) bool { return !comparesWithLimit(bound) })
	return r.StatusIndex() >= 0 || comparesWithLimits || src.takesRemainder() || src.clamps() || len(src.operations(token.AND, token.SHR)) > 0
}

func (src funcSet) takesRemainder() bool {
	return len(src.operations(token.REM)) > 0 || src.calls("math.Mod", "math.Remainder")
}

func (src funcSet) clamps() bool { return src.callsNameWith("min", "max", "clamp", "abs") }

// findSentinels sets the constants that the function returns on purpose although they are out of range.
// A documented range has none unless the documentation has exceptions.
func (p *Package) findSentinels(r *Range) {
	if r.NonNil || r.Evidence[0].Quoted && !specialCaseTopic.matches(r.Doc) {
		return
	}
	src := p.reachableFrom(r.Func)
	for statement := range nodesOf[*ast.ReturnStmt](src) {
		if len(statement.Results) != len(r.Results) {
			continue
		}
		e := statement.Results[r.Result]
		value := src.constantValue(e)
		if value == nil || !types.Identical(src.info.TypeOf(e), r.Results[r.Result].Type()) || !r.mayExclude(value) ||
			slices.ContainsFunc(r.Sentinels, func(other constant.Value) bool { return constant.Compare(value, token.EQL, other) }) {
			continue
		}
		r.Sentinels = append(r.Sentinels, value)
		r.cite(sentinelRule.Explainf(e.Pos(), "%s may return %s", r.Name(), value))
	}
}

// specialCaseTopic marks documentation that has exceptions.
var specialCaseTopic = newTopic(`if\b|when\b|unless\b|otherwise|or\b|once\b|special`)

// mayExclude reports whether the number value can break a bound or the trend of r.
func (r *Range) mayExclude(value constant.Value) bool {
	number, _ := constant.Float64Val(constant.ToFloat(value))
	return r.Trend != token.ILLEGAL && number <= 0 || slices.ContainsFunc(r.Bounds, func(bound Bound) bool {
		if bound.Constant == nil {
			return number <= 0 && r.Evidence[0].Quoted
		}
		return !constant.Compare(constant.MakeFloat64(number), bound.Op, constant.MakeFloat64(bound.Constant.Magnitude()))
	})
}
