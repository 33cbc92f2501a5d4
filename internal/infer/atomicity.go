package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	atomicityRule     = &Rule{"fallible-update", "a method changes its receiver and can still return an error afterwards"}
	partialUpdateRule = &Rule{"partial-update", "the documentation or the code shows that a failed call is meant to leave a trace"}

	atomicTopic      = newTopic(`(?:error|fail)[^.]*(?:unchanged|unmodified|not (?:be )?(?:modified|changed))|(?:unchanged|unmodified|not (?:be )?(?:modified|changed))[^.]*(?:error|fail)|all.or.nothing`)
	alternativeTopic = newTopic(`either|unless|except|or (?:\w+ )?(?:empty|zero|reset|partial)`)
	partialTopic     = newTopic(`partial|undefined|unspecified|remain|counted|recorded|anyway|regardless|even (?:if|when)|still|so far|evict|expire`)
)

// findAtomicity claims that a call of the method f that returns an error leaves its receiver as it was.
func (p *Package) findAtomicity(f *Target) []*Agreement {
	if !f.IsMethod() || !f.ReturnsError() || !f.Mutates(0) || len(f.Params()) == 0 {
		return nil
	}
	evidence := atomicityRule.Explainf(f.Object.Pos(), "%s can fail after it has changed its receiver", f.Name())
	words := atomicTopic.find(f.Doc)
	if words != "" {
		evidence = atomicityRule.explainKeyword(f.Object, words)
	} else if p.consumesStream(f) || !p.failsAfterWriting(f) {
		return nil
	}
	a := newAgreement("atomicity", f, evidence)
	call := newCall("", f, listInputs(f, 0)...)
	claim := a.claimf(call.argumentAfter(0), listInputs(f, 1)[0], "A call of %s that returns an error leaves %s as it was", f.Name(), f.Inputs[0].Name())
	claim.Conditions = []Value{call.failed()}
	if p.runsOnPointer(f) {
		a.Site = AtEachCall
	}
	if words != "" {
		a.rejectIfDocumented(partialUpdateRule, alternativeTopic, f)
		return []*Agreement{a}
	}
	a.rejectIfDocumented(partialUpdateRule, partialTopic, f)
	if p.reachableFrom(f.Func).countsFailures() && a.Rejection == "" {
		a.reject(partialUpdateRule.Explainf(f.Object.Pos(), "%s counts its failures", f.Name()))
	}
	return []*Agreement{a}
}

// consumesStream reports whether the method f works through a text, a list or a stream, where an error by convention leaves part of the work done.
func (p *Package) consumesStream(f *Target) bool {
	isStreaming := startsWithWord(f.Object.Name(), "read", "write", "next", "skip", "seek", "scan", "parse", "run", "exec", "execute", "step", "process", "feed", "init", "reset")
	takesList := slices.ContainsFunc(boundaries.Inputs(f.Object)[1:], func(v *types.Var) bool {
		return !gotype.IsString(v.Type()) && gotype.HoldsReferences(v.Type()) && !p.bodyOf(f.Func).onlyCopies(v)
	})
	return isStreaming || takesList || OverwritesReceiver(f.Func) || gotype.Contains(f.Inputs[0].Type(), gotype.AnyOf(gotype.IsReader, gotype.IsWriter, boundaries.IsError))
}

// onlyCopies reports whether src uses list only as a whole, by copying or measuring it.
func (src funcSet) onlyCopies(list *types.Var) bool {
	useCount := src.countUses(list)
	for call := range nodesOf[*ast.CallExpr](src) {
		if isOneOf(src.calleeName(call), "len", "append", "slices.Clone", "maps.Clone", "bytes.Clone") {
			if id, ok := call.Args[len(call.Args)-1].(*ast.Ident); ok && src.refersTo(id, list) {
				useCount--
			}
		}
	}
	return useCount == 0
}

// failsAfterWriting reports whether the body of f has a return of an error after a statement that can change its receiver.
func (p *Package) failsAfterWriting(f *Target) bool {
	body, receiver := p.bodyOf(f.Func), f.Object.Signature().Recv()
	firstWrite := token.NoPos
	for n := range nodesOf[ast.Stmt](body) {
		if p.writesThrough(body, n, receiver) {
			firstWrite = n.End()
			break
		}
	}
	return firstWrite.IsValid() && hasNode(body, func(r *ast.ReturnStmt) bool {
		return r.Pos() > firstWrite && len(r.Results) > 0 && !body.info.Types[r.Results[len(r.Results)-1]].IsNil()
	})
}

// writesThrough reports whether a simple statement assigns to a part of receiver, or calls a method that changes it.
func (p *Package) writesThrough(src funcSet, statement ast.Stmt, receiver *types.Var) bool {
	var expressions []ast.Expr
	switch s := statement.(type) {
	case *ast.IncDecStmt:
		return src.refersTo(s.X, receiver)
	case *ast.ExprStmt:
		expressions = []ast.Expr{s.X}
	case *ast.AssignStmt:
		if src.refersTo(s.Lhs[0], receiver) {
			return true
		}
		expressions = s.Rhs
	}
	return slices.ContainsFunc(expressions, func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		if !ok {
			return false
		}
		callee := typeutil.StaticCallee(src.info, call)
		if callee == nil || !src.refersTo(call.Fun, receiver) {
			return src.calleeName(call) == "delete" && src.refersTo(call.Args[0], receiver)
		}
		method := p.funcs[callee.Origin().FullName()]
		return method != nil && slices.Contains(method.Summary.Mutated, 0)
	})
}

// countsFailures reports whether src increments a field just before it returns an error.
func (src funcSet) countsFailures() bool {
	isCounting := func(statements []ast.Stmt) bool {
		if len(statements) < 2 {
			return false
		}
		increment, isIncrement := statements[len(statements)-2].(*ast.IncDecStmt)
		r, isReturn := statements[len(statements)-1].(*ast.ReturnStmt)
		return isIncrement && isReturn && increment.Tok == token.INC && len(r.Results) > 0 && !src.info.Types[r.Results[len(r.Results)-1]].IsNil()
	}
	return hasNode(src, func(s *ast.IfStmt) bool { return isCounting(s.Body.List) }) || hasNode(src, func(c *ast.CaseClause) bool { return isCounting(c.Body) })
}

// runsOnPointer reports whether f is called in sequences that change one receiver, of which deep copies still work.
// A linked structure may point to a sentinel node, which it knows by its address.
func (p *Package) runsOnPointer(f *Target) bool {
	m := p.machineOf[f]
	isStateful := m != nil && boundaries.IsPointer(m.Type) && slices.ContainsFunc(m.Methods, func(g *Target) bool { return g.Mutates(0) })
	return isStateful && !gotype.Contains(m.Type, isLinkedType)
}
