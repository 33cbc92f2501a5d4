package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/boundaries"
)

var (
	nonAtomicRule = &Rule{"non-atomic-method", "a method takes effect in several steps by design, so the results of calls that overlap it are not compared"}
	timedRule     = &Rule{"timed-method", "a method waits for a timer, so it may rightly stay blocked"}

	atomicityDenial = newTopic(`(not|non|isn't)[- ](\w+ ){0,2}(atomic|consistent)|approximate|eventual|best[- ]effort|asynchronous|in the background|estimate|(may|might) be (stale|outdated)`)
)

// classifyAtomicity fills in the methods of c that are not one indivisible step.
func (p *Package) classifyAtomicity(m *Machine, c *Concurrency) {
	isAsynchronous := slices.ContainsFunc(slices.Concat(m.Constructors, m.Methods), func(f *Target) bool { return f.SideEffects.Spawns })
	for _, f := range m.Methods {
		if slices.Contains(c.Sequential, f) {
			continue
		}
		steps := p.countSteps(f.Func, map[*boundaries.Func]stepCount{})
		if steps.locks > 1 {
			c.Preemptible = append(c.Preemptible, f)
		}
		if reason := p.explainNonAtomic(f, steps, isAsynchronous); reason != "" {
			c.NonAtomic = append(c.NonAtomic, f)
			c.cite(nonAtomicRule.Explainf(f.Object.Pos(), "%s %s", f.Name(), reason))
		}
		if p.reachableFrom(f.Func).waitsForTimer() {
			c.Timed = append(c.Timed, f)
			c.cite(timedRule.Explainf(f.Object.Pos(), "%s sleeps or uses a timer", f.Name()))
		}
	}
}

// explainNonAtomic says why f need not be one indivisible step, or returns "".
func (p *Package) explainNonAtomic(f *Target, steps stepCount, isAsynchronous bool) string {
	src := p.reachableFrom(f.Func)
	hasSeveralSteps := steps.locks+steps.atomics > 1
	switch {
	case atomicityDenial.matches(f.Doc):
		return "is documented as " + atomicityDenial.find(f.Doc)
	case src.calls("sync.Try"):
		return "gives up if another call holds the lock"
	case steps.isInLoop:
		return "synchronizes once for each element of a loop"
	case isAsynchronous && (f.SideEffects.Spawns || src.usesChannels()):
		return "hands work to another goroutine"
	case hasSeveralSteps && src.callsCollaborator():
		return "calls other code between its critical sections"
	case hasSeveralSteps && !p.changesSharedState(f):
		return "combines several reads"
	case steps.atomics > 0 && steps.locks == 0 && !p.changesSharedState(f):
		return "reads without the lock, in the middle of any other call"
	}
	return ""
}

// A stepCount counts the call sites at which a function synchronizes, directly or through its callees.
type stepCount struct {
	locks, atomics int
	isInLoop       bool // one is in a loop over elements, as opposed to a loop that retries
}

func (p *Package) countSteps(f *boundaries.Func, known map[*boundaries.Func]stepCount) (count stepCount) {
	if earlier, ok := known[f]; ok || f.Decl == nil {
		return earlier
	}
	known[f] = count // for a recursive call
	ast.PreorderStack(f.Decl, nil, func(node ast.Node, stack []ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			callee := p.countStepsOfCall(call, known)
			count.locks += callee.locks
			count.atomics += callee.atomics
			count.isInLoop = count.isInLoop || callee.isInLoop || callee.locks+callee.atomics > 0 && isInLoopOverElements(call, stack)
		}
		return true
	})
	known[f] = count
	return count
}

func (p *Package) countStepsOfCall(call *ast.CallExpr, known map[*boundaries.Func]stepCount) stepCount {
	fn, ok := typeutil.Callee(p.pkg.Info, call).(*types.Func)
	if !ok || fn.Pkg() == nil {
		return stepCount{}
	}
	receiver := boundaries.Receiver(fn)
	switch path := fn.Pkg().Path(); {
	case path == "sync" && isOneOf(fn.Name(), "Lock", "RLock", "TryLock", "TryRLock"):
		return stepCount{locks: 1}
	case path == "sync" && receiver != nil && receiver.Name() == "Map":
		return stepCount{atomics: 1, isInLoop: isOneOf(fn.Name(), "Range", "Clear")}
	case path == "sync/atomic":
		return stepCount{atomics: 1}
	case p.funcs[fn.Origin().FullName()] != nil:
		return p.countSteps(p.funcs[fn.Origin().FullName()], known)
	case fn.Pkg() != p.pkg.Types && !p.pkg.Std(fn.Pkg()) && p.pkg.Foreign(fn).Summary.Locks:
		return stepCount{locks: 1}
	}
	return stepCount{}
}

// isInLoopOverElements reports whether call is in the body of a range loop, or of a loop with a post statement.
func isInLoopOverElements(call *ast.CallExpr, stack []ast.Node) bool {
	return slices.ContainsFunc(stack, func(node ast.Node) bool {
		switch loop := node.(type) {
		case *ast.RangeStmt:
			return call.Pos() > loop.Body.Pos()
		case *ast.ForStmt:
			return loop.Post != nil && call.Pos() > loop.Body.Pos()
		}
		return false
	})
}

// callsCollaborator reports whether src calls a function that it was given, or a method of an interface that can fail.
func (src funcSet) callsCollaborator() bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		switch callee := typeutil.Callee(src.info, call).(type) {
		case *types.Var:
			signature, ok := callee.Type().Underlying().(*types.Signature)
			// A field without an error, such as a clock or a hash function, only computes a value.
			return ok && (callee.Kind() == types.ParamVar || callee.IsField() && (signature.Results().Len() == 0 || endsWithError(signature)))
		case *types.Func:
			receiver := callee.Signature().Recv()
			return receiver != nil && types.IsInterface(receiver.Type()) && callee.Name() != "Err" && endsWithError(callee.Signature())
		}
		return false
	})
}

func endsWithError(signature *types.Signature) bool {
	results := signature.Results()
	return results.Len() > 0 && boundaries.IsError(results.At(results.Len()-1).Type())
}

// waitsForTimer reports whether src sleeps or makes a timer, through package time or an injected clock.
func (src funcSet) waitsForTimer() bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		callee := typeutil.Callee(src.info, call)
		if callee == nil {
			return false
		}
		name := strings.ToLower(callee.Name())
		return isOneOf(name, "sleep", "newtimer", "newticker", "afterfunc", "withtimeout", "withdeadline") ||
			isOneOf(name, "after", "tick") && boundaries.Is[*types.Chan](src.info.TypeOf(call))
	})
}
