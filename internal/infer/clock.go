package infer

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"time"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/internal/gotype"
)

var clockStepRule = &Rule{"clock-step", "the sequences of a type advance the clock if it sets timers, or compares the time with an earlier one"}

// maxClockConstants bounds the durations that one generator lists.
const maxClockConstants = 8

// A ClockUse says how the values of a type depend on the time that passes.
type ClockUse struct {
	Evidence
	// Constants are the durations in its code, in ascending order.
	Constants []time.Duration
	// TickPeriod is the shortest constant period of a repeating timer, and TickDivisor the most
	// by which a variable period is divided. Each is zero if there is no such timer.
	TickPeriod  time.Duration
	TickDivisor int
}

// FindClockUse returns nil unless the values of m change as time passes.
func (p *Package) FindClockUse(m *Machine) *ClockUse {
	targets := slices.Concat(m.Constructors, m.Methods)
	if len(m.Methods) == 0 {
		return nil
	}
	src := p.reachableFromAll(targets)
	use := &ClockUse{}
	switch {
	case hasNode(src, src.setsTimer) && (slices.ContainsFunc(targets, spawns) || src.callsNameWith("ticker") || hasNode(src, src.schedulesCallback)):
		use.Evidence = clockStepRule.Explainf(m.Object.Pos(), "%s sets timers", m.Object.Name())
	case p.dependsOnClock(p.reachableFromAll(m.Methods)) && hasNode(src, src.measuresTime):
		use.Evidence = clockStepRule.Explainf(m.Object.Pos(), "the methods of %s compare times", m.Object.Name())
	case p.delegatesTime(m):
		use.Evidence = clockStepRule.Explainf(m.Object.Pos(), "%s passes a duration to another package, and its results vary", m.Object.Name())
	default:
		return nil
	}
	use.Constants = src.listDurationConstants()
	p.findTickers(use, src)
	return use
}

func spawns(f *Target) bool { return f.SideEffects.Spawns }

func isDuration(t types.Type) bool { return t != nil && gotype.IsNamed(t, "time", "Duration") }

// delegatesTime reports whether a constructor of m gives a duration to a dependency, as to a cache or a limiter that it wraps.
func (p *Package) delegatesTime(m *Machine) bool {
	src := p.reachableFromAll(m.Constructors)
	return slices.ContainsFunc(m.Methods, func(f *Target) bool { return f.SideEffects.Varies }) && hasNode(src, func(call *ast.CallExpr) bool {
		callee := typeutil.StaticCallee(src.info, call)
		return callee != nil && callee.Pkg() != p.pkg.Types && !p.pkg.Std(callee.Pkg()) && src.findDurationArgument(call) != nil
	})
}

func (src funcSet) findDurationArgument(call *ast.CallExpr) ast.Expr {
	if i := slices.IndexFunc(call.Args, func(e ast.Expr) bool { return isDuration(src.info.TypeOf(e)) }); i >= 0 {
		return call.Args[i]
	}
	return nil
}

// getCalleeBaseName returns the name of the function, the method or the variable that call calls, without its package.
func (src funcSet) getCalleeBaseName(call *ast.CallExpr) string {
	if callee := typeutil.Callee(src.info, call); callee != nil {
		return callee.Name()
	}
	return ""
}

// readsClock reports whether call asks package time or an injected clock for the time.
func (src funcSet) readsClock(call *ast.CallExpr) bool {
	if isOneOf(src.calleeName(call), "time.Now", "time.Since", "time.Until") {
		return true
	}
	name, result := src.getCalleeBaseName(call), src.info.TypeOf(call)
	_, isVariable := typeutil.Callee(src.info, call).(*types.Var)
	return result != nil && (len(call.Args) == 0 && gotype.IsTime(result) && (isVariable || hasWord(name, "now")) || isOneOf(name, "Since", "Until") && isDuration(result))
}

// setsTimer reports whether call waits or starts a timer, with package time or an injected clock.
func (src funcSet) setsTimer(call *ast.CallExpr) bool {
	isTimerName := isOneOf(src.getCalleeBaseName(call), "After", "AfterFunc", "NewTimer", "NewTicker", "Tick", "Timer", "Ticker", "Sleep")
	return isTimerName && src.findDurationArgument(call) != nil
}

func (src funcSet) schedulesCallback(call *ast.CallExpr) bool {
	return src.setsTimer(call) && src.getCalleeBaseName(call) == "AfterFunc"
}

// measuresTime reports whether call compares or subtracts times, or turns one into a number.
func (src funcSet) measuresTime(call *ast.CallExpr) bool {
	return isOneOf(src.getCalleeBaseName(call), "Since", "Until") || isOneOf(src.calleeName(call),
		"time.Sub", "time.Before", "time.After", "time.Compare", "time.Equal", "time.Truncate", "time.Unix", "time.UnixMilli", "time.UnixMicro", "time.UnixNano", "time.YearDay")
}

// getDurationConstant returns the value of e if it is a constant duration.
func (src funcSet) getDurationConstant(e ast.Expr) (time.Duration, bool) {
	if value := src.constantValue(e); value != nil && isDuration(src.info.TypeOf(e)) {
		n, isExact := constant.Int64Val(constant.ToInt(value))
		return time.Duration(n), isExact
	}
	return 0, false
}

// listDurationConstants returns the values of the outermost constant expressions that are durations of some length.
func (src funcSet) listDurationConstants() (durations []time.Duration) {
	const shortest, longest = time.Microsecond, 366 * 24 * time.Hour // a smaller one is a factor, and a larger one means never
	var outer ast.Expr
	for e := range nodesOf[ast.Expr](src) {
		duration, isConstant := src.getDurationConstant(e)
		if !isConstant || outer != nil && outer.Pos() <= e.Pos() && e.End() <= outer.End() {
			continue
		}
		outer = e
		if shortest <= duration && duration <= longest && !slices.Contains(durations, duration) && len(durations) < maxClockConstants {
			durations = append(durations, duration)
		}
	}
	slices.Sort(durations)
	return durations
}

// findTickers sets TickPeriod and TickDivisor from the tickers of src, and from the timers in the loops of its goroutines.
func (p *Package) findTickers(use *ClockUse, src funcSet) {
	goroutines := p.findGoroutines(src)
	for call := range nodesOf[*ast.CallExpr](src) {
		if !src.setsTimer(call) {
			continue
		}
		isTicker := hasWord(src.getCalleeBaseName(call), "tick", "ticker")
		if !isTicker && !hasNode(goroutines, func(loop *ast.ForStmt) bool { return loop.Pos() <= call.Pos() && call.End() <= loop.End() }) {
			continue
		}
		argument := ast.Unparen(src.findDurationArgument(call))
		if period, isConstant := src.getDurationConstant(argument); isConstant && period > 0 {
			use.TickPeriod = min(cmp.Or(use.TickPeriod, period), period)
			continue
		}
		use.TickDivisor = max(use.TickDivisor, 1)
		if quotient, ok := argument.(*ast.BinaryExpr); ok && quotient.Op == token.QUO {
			divisor, _ := src.getDurationConstant(quotient.Y)
			use.TickDivisor = max(use.TickDivisor, int(min(divisor, math.MaxInt32)))
		}
	}
}

// roundsTime reports whether src counts time in units above a nanosecond.
func (src funcSet) roundsTime() bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		return isOneOf(src.calleeName(call), "time.Unix", "time.UnixMilli", "time.UnixMicro", "time.Milliseconds", "time.Microseconds")
	}) || hasNode(src, func(call *ast.CallExpr) bool {
		return src.info.Types[call.Fun].IsType() && gotype.IsInteger(src.info.TypeOf(call)) && isNode[*ast.CallExpr](call.Args[0]) &&
			src.calleeName(call.Args[0].(*ast.CallExpr)) == "time.Seconds"
	})
}

func (src funcSet) listDurationFields() []*types.Var {
	return slices.DeleteFunc(src.fieldsUsed(), func(field *types.Var) bool { return !isDuration(field.Type()) })
}
