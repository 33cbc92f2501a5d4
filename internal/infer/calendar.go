package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"time"

	"golang.org/x/tools/go/types/typeutil"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	calendarLoop    = &Rule{"calendar-loop", "times are kept close together if a loop steps from one to another"}
	minimumDuration = &Rule{"minimum-duration", "a duration is at least a minute if it may be the step of a loop or the period of a ticker"}
)

// A CalendarLoop is a loop that goes from one time.Time to another. The zero value stands for none.
type CalendarLoop struct {
	Evidence
	// HasVariableStep is set if it adds a duration that is no constant.
	HasVariableStep bool
}

// Exists reports whether there is such a loop.
func (l CalendarLoop) Exists() bool { return l.Rule != nil }

// chooseCostlier returns the loop that needs more limits, or else l.
func (l CalendarLoop) chooseCostlier(other CalendarLoop) CalendarLoop {
	if !l.Exists() || other.HasVariableStep && !l.HasVariableStep {
		return other
	}
	return l
}

// FindCalendarLoop looks for a loop that both compares times and adds to one, in f and its callees.
// No summary sees the work of such a loop.
func (index *PackageIndex) FindCalendarLoop(f *b.Func) CalendarLoop {
	var found CalendarLoop
	for _, callee := range index.ListReachable(f) {
		own, isKnown := index.calendarLoops[callee]
		if !isKnown {
			for node := range ast.Preorder(callee.Decl) {
				if loop, ok := node.(*ast.ForStmt); ok {
					own = own.chooseCostlier(index.classifyLoop(callee, loop))
				}
			}
			index.calendarLoops[callee] = own
		}
		found = found.chooseCostlier(own)
	}
	return found
}

// FindCalendarLoopInMethods is FindCalendarLoop for all methods of l, which may be nil.
func (index *PackageIndex) FindCalendarLoopInMethods(l *Lifecycle) CalendarLoop {
	if l == nil {
		return CalendarLoop{}
	}
	if l.calendarLoop == nil {
		l.calendarLoop = new(CalendarLoop)
		for _, method := range l.Methods {
			*l.calendarLoop = l.calendarLoop.chooseCostlier(index.FindCalendarLoop(method.Func))
		}
	}
	return *l.calendarLoop
}

var timeComparisons = []string{"Before", "After", "Equal", "Compare", "Sub", "Unix"}

func (index *PackageIndex) classifyLoop(f *b.Func, loop *ast.ForStmt) CalendarLoop {
	var compares, adds, hasVariableStep bool
	for _, call := range index.listLoopCalls(loop) {
		method, ok := typeutil.Callee(index.pkg.Info, call).(*types.Func)
		if !ok || method.Signature().Recv() == nil || b.TypeName(method.Signature().Recv().Type()) != "time.Time" {
			continue
		}
		name := method.Name()
		compares = compares || slices.Contains(timeComparisons, name)
		adds = adds || name == "Add" || name == "AddDate"
		hasVariableStep = hasVariableStep || name == "Add" && index.pkg.Info.Types[call.Args[0]].Value == nil
	}
	if !compares || !adds {
		return CalendarLoop{}
	}
	return CalendarLoop{calendarLoop.Explainf(loop.Pos(), "a loop in %s compares times and adds to one", f.Name()), hasVariableStep}
}

// listLoopCalls returns the calls in loop. If its condition has a call, as in
// "for w.isStale(now) { w.advance() }" or "for t.Before(end) { t = next(t) }", those in the functions that it calls count too.
func (index *PackageIndex) listLoopCalls(loop *ast.ForStmt) (calls []*ast.CallExpr) {
	hasHelperCondition := loop.Cond != nil && slices.ContainsFunc(slices.Collect(ast.Preorder(loop.Cond)), func(node ast.Node) bool {
		selector, ok := node.(*ast.SelectorExpr)
		return index.findCallee(node) != nil || ok && gotype.IsTime(index.pkg.Info.TypeOf(selector.X))
	})
	for node := range ast.Preorder(loop) {
		if call, ok := node.(*ast.CallExpr); ok {
			calls = append(calls, call)
		}
		if callee := index.findCallee(node); callee != nil && hasHelperCondition {
			calls = slices.AppendSeq(calls, nodesOf[*ast.CallExpr](funcSet{index.pkg.Info, []*b.Func{callee}}))
		}
	}
	return calls
}

// FindDurationLimits keeps the durations of c long enough. A ticker or a step
// of a few nanoseconds would spin for the rest of the test run.
func (index *PackageIndex) FindDurationLimits(c *Callable) []Precondition {
	var limits []Precondition
	for i, typ := range c.InputTypes {
		if b.TypeName(typ) != "time.Duration" {
			continue
		}
		loop := index.FindCalendarLoop(c.Func)
		loop = loop.chooseCostlier(index.FindCalendarLoopInMethods(c.MethodOf))
		loop = loop.chooseCostlier(index.FindCalendarLoopInMethods(c.ConstructorOf))
		step := b.Step{Verb: b.Within, Subject: b.Numbered(b.Input, b.IntType, uint64(i)), Params: []*b.Term{b.Int(int64(time.Minute)), nil}}
		if index.advancesByDuration(c) {
			step.Params[1] = b.Int(int64(maxAdvance))
		}
		if c.SideEffects.Spawns {
			limits = append(limits, Precondition{step, minimumDuration.Explainf(c.Object.Pos(), "%s starts a goroutine", c.Name())})
		} else if loop.HasVariableStep {
			limits = append(limits, Precondition{step, minimumDuration.Explainf(loop.Pos, "%s", loop.Text)})
		}
	}
	return limits
}

// maxAdvance is about 10,000 steps of a minute.
const maxAdvance = 7 * 24 * time.Hour

// advancesByDuration reports whether c is a method whose only parameter, a duration, is the span of a loop with a stored step.
func (index *PackageIndex) advancesByDuration(c *Callable) bool {
	return c.MethodOf != nil && len(c.Params()) == 1 && len(c.Results) == 0 && index.FindCalendarLoop(c.Func).HasVariableStep
}
