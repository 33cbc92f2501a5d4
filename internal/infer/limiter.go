package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"time"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	burstBoundRule = &Rule{"burst-bound", "a rate limiter allows no more at one instant than its burst or capacity"}
	softBoundRule  = &Rule{"soft-bound", "a rate limiter is documented to allow more than its burst, or has no single setting for it"}
	idleRefillRule = &Rule{"idle-refill", "a rate limiter whose only pace is one period allows a call again after two of them"}
)

var (
	limiterTopic   = newTopic(`limiter|rate[- ]?limit|throttl|token[- ]bucket|leaky[- ]bucket|quota`)
	softBoundTopic = newTopic(`gcra|cell rate|in addition|additional|extra|excess|on top of|beyond|slack|debt|borrow|overdra|probabil|lru|least recently|carr(?:y|ies|ied) over|roll(?:s|ed)? ?over`)
)

// boundWords name the setting that bounds a burst, the most specific first.
var boundWords = [][]string{{"burst"}, {"capacity", "cap"}, {"limit", "max", "maximum", "quota"}}

// A Limiter is a type that allows some calls and refuses others, by the time that has passed.
type Limiter struct {
	Finding
	Grants []Grant
	// Gauges return how much could be granted now.
	Gauges []*Target
	// Bound is the most that is granted at one instant.
	Bound FieldPath
	// Periods and Rates are the settings of its pace. Extreme ones may turn it off, or be lost in rounding.
	Periods, Rates []FieldPath
	// ShortestPeriod is the least of Periods that its code resolves.
	ShortestPeriod time.Duration
	// Refills is set if a call is allowed after twice its only period.
	Refills bool
	// Excluded are the methods that may give permits back or change the settings.
	Excluded []*Target
}

// A Grant is a method that spends permits if there are any, without waiting.
type Grant struct {
	*Target
	// Key and Count are indexes of parameters, or -1.
	Key, Count int
	// ReturnsCount is set if it returns how many it has spent. Otherwise its first result is a bool or an error.
	ReturnsCount bool
	TakesContext bool
}

// FindLimiter returns nil unless m is a rate limiter.
func (p *Package) FindLimiter(m *Machine) *Limiter {
	x := p.newContainerSearch(m, "bound")
	keyword := limiterTopic.find(x.doc)
	if keyword == "" || p.FindClockUse(m) == nil {
		return nil
	}
	l := &Limiter{Finding: Finding{Subject: m.Object.Name()}, ShortestPeriod: time.Millisecond}
	var grants []*Target
	for _, f := range x.candidates {
		if grant, ok := x.parseGrant(f); ok && (len(grants) == 0 || grant.Key < 0 == (l.Grants[0].Key < 0)) {
			l.Grants, grants = append(l.Grants, grant), append(grants, f)
		}
	}
	if len(grants) == 0 {
		return nil
	}
	l.cite(burstBoundRule.Explainf(m.Object.Pos(), "%q describes %s, which has %s", keyword, l.Subject, joinNames(grants)))
	l.Gauges = x.findMethods(func(f *Target) bool { return len(f.Params()) == 0 && f.ReturnsOnly(isQuantity) }, "available", "tokens", "available tokens", "remaining")
	for _, f := range m.Methods {
		if !slices.Contains(grants, f) && !slices.Contains(l.Gauges, f) {
			l.Excluded = append(l.Excluded, f)
		}
	}
	src := p.reachableFromAll(slices.Concat(grants, l.Gauges))
	x.findLimiterSettings(l, src)
	switch keyword := softBoundTopic.findAffirmed(x.doc, grants[0].Doc); {
	case keyword != "":
		l.reject(softBoundRule.explainKeyword(m.Object, keyword))
	case l.Bound == nil:
		l.reject(softBoundRule.Explainf(m.Object.Pos(), "no single field of %s is named as a burst, a capacity or a limit", l.Subject))
	case !p.followsSystemClock(src):
		l.reject(softBoundRule.Explainf(m.Object.Pos(), "%s has a clock that a test cannot advance", l.Subject))
	case l.Refills:
		l.cite(idleRefillRule.Explainf(m.Object.Pos(), "%s is the only pace of %s", l.Periods[0][len(l.Periods[0])-1].Name(), l.Subject))
	}
	return l
}

func isQuantity(t types.Type) bool { return gotype.IsNumber(t) && !isDuration(t) }

func (x *containerSearch) parseGrant(f *Target) (grant Grant, ok bool) {
	name := f.Object.Name()
	if !hasWord(name, "allow", "take", "acquire", "consume", "admit", "permit", "try") || hasWord(name, "can", "would", "is", "peek", "force", "set", "release", "reset") ||
		len(f.Results) == 0 || f.IsVariadic() || !x.mutatesReceiver(f) {
		return grant, false
	}
	grant = Grant{Target: f, Key: -1, Count: -1}
	for i, v := range f.Params() {
		switch {
		case gotype.IsString(v.Type()) && grant.Key < 0:
			grant.Key = i
		case isQuantity(v.Type()) && grant.Count < 0 && (len(v.Name()) == 1 || hasWord(v.Name(), "count", "tokens", "permits", "cost", "amount", "weight", "num")):
			grant.Count = i
		case gotype.IsNamed(v.Type(), "context", "Context"):
			grant.TakesContext = true
		default:
			return grant, false
		}
	}
	result := f.Results[0].Type()
	grant.ReturnsCount = grant.Count >= 0 && f.ReturnsOnly(isQuantity) && hasWord(name, "available", "up")
	src := x.reachableFrom(f.Func)
	return grant, (gotype.IsStatus(result) || grant.ReturnsCount) && !src.blocks() && !hasNode(src, src.setsTimer)
}

// findLimiterSettings sorts the numeric fields that src reads and never assigns.
func (x *containerSearch) findLimiterSettings(l *Limiter, src funcSet) {
	settings := slices.DeleteFunc(src.fieldsUsed(), func(field *types.Var) bool {
		isTarget := func(e ast.Expr) bool { id := findAssignedName(e); return id != nil && src.refersTo(id, field) }
		return !gotype.IsNumber(field.Type()) || hasNode(src, func(s *ast.AssignStmt) bool { return slices.ContainsFunc(s.Lhs, isTarget) }) ||
			hasNode(src, func(s *ast.IncDecStmt) bool { return isTarget(s.X) }) || hasNode(src, func(e *ast.UnaryExpr) bool { return e.Op == token.AND && isTarget(e.X) })
	})
	var bound *types.Var
	for rank, words := range boundWords {
		// A float that is called a limit is mostly a rate.
		matching := slices.DeleteFunc(slices.Clone(settings), func(field *types.Var) bool {
			return isDuration(field.Type()) || !hasWord(field.Name(), words...) || rank == len(boundWords)-1 && gotype.IsFloat(field.Type()) && !hasWord(field.Name(), "tokens")
		})
		if len(matching) == 1 {
			bound = matching[0]
			l.Bound = x.findFieldPath(x.Machine.Type, bound)
		}
		if len(matching) > 0 {
			break
		}
	}
	hasOtherPace := len(src.listDurationConstants()) > 0 || slices.ContainsFunc(slices.Concat(x.Machine.Constructors, x.Machine.Methods), spawns)
	for _, field := range settings {
		path := x.findFieldPath(x.Machine.Type, field)
		switch {
		case field == bound:
		case path == nil:
			hasOtherPace = true
		case isDuration(field.Type()):
			l.Periods = append(l.Periods, path)
		default:
			l.Rates = append(l.Rates, path)
			hasOtherPace = hasOtherPace || !gotype.IsInteger(field.Type()) || !hasWord(field.Name(), "quantum", "rate", "refill", "limit")
		}
	}
	if src.roundsTime() {
		l.ShortestPeriod = time.Second
	}
	// A call may be refused for other reasons: its key is empty or on a list, its context is cancelled, or a flag is set.
	hasOtherReason := slices.ContainsFunc(l.Grants, func(grant Grant) bool { return grant.Key >= 0 || grant.TakesContext })
	l.Refills = len(l.Periods) == 1 && !hasOtherPace && !hasOtherReason && hasNode(src, src.readsClock) &&
		!slices.ContainsFunc(src.fieldsUsed(), func(field *types.Var) bool { return boundaries.IsBasic(field.Type(), types.IsBoolean) })
}
