package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	ignoredErrorRule = &Rule{"ignored-error", "the documentation or the code shows that a failure is ignored, logged or kept for later by design"}
	lookaheadRule    = &Rule{"reader-lookahead", "a read can fail after the function has all the bytes that it needs"}

	ignoredErrorTopic = newTopic(`(?:ignor|discard|suppress|swallow)\w* (?:\w+ ){0,3}(?:err|fail)|(?:err|fail)\w* (?:\w+ ){0,4}(?:ignored|discarded|logged|suppressed|recorded|skipped)|` +
		`best.effort|always (?:returns )?nil|never (?:fails|returns an)|retr(?:y|ie[sd])\b|falls? ?back|(?:is|as) (?:no|not an) error|non.?fatal|` +
		`defaults? (?:\w+ )?(?:if|when|on) [^.]*(?:cannot|fail|err)|(?:until|as soon as|first) [^.]*succe|continu\w* (?:\w+ ){0,3}(?:err|fail)`)
)

// rejectIgnoredErrors rejects r if f, or a method of its result, need not return the failure of the input.
func (p *Package) rejectIgnoredErrors(r *Propagation, f *Target) {
	input := f.Inputs[r.Index]
	if hasWord(input.Name(), "log", "logger", "debug", "trace", "stdout", "stderr", "err", "progress") {
		r.reject(ignoredErrorRule.explainKeyword(input, input.Name()))
		return
	}
	resultDoc := ""
	if r.Method != "" {
		resultDoc = p.typeDoc(f.Results[0].Type())
	}
	for _, g := range append([]*Target{f}, r.Partners...) {
		src := p.reachableFrom(g.Func)
		switch words := ignoredErrorTopic.find(g.Doc, resultDoc, joinBodyComments(g.Func)); {
		case r.Rejection != "":
		case words != "":
			r.reject(ignoredErrorRule.explainKeyword(g.Object, words))
		case g.SideEffects.Spawns:
			r.reject(explainNondeterminism(g))
		case src.discardsErrorOf(input.Type()):
			r.reject(ignoredErrorRule.Explainf(g.Object.Pos(), "%s discards an error of %s", g.Name(), input.Name()))
		case src.logsError(), r.Method == "" && p.bodyOf(g.Func).storesError():
			r.reject(ignoredErrorRule.Explainf(g.Object.Pos(), "%s logs or stores an error", g.Name()))
		case gotype.IsReader(input.Type()) && (src.calls("bufio.Peek") || r.Method == "" && src.readsSingleLine()):
			r.reject(lookaheadRule.Explainf(g.Object.Pos(), "%s peeks, or reads a single line", g.Name()))
		case gotype.IsReader(input.Type()) && gotype.HasMethod(input.Type(), "Seek"):
			r.reject(lookaheadRule.Explainf(g.Object.Pos(), "%s can read ahead in %s, and then rewind it", g.Name(), input.Name()))
		}
	}
}

// joinBodyComments returns the text of the comments in the body of f.
func joinBodyComments(f *boundaries.Func) string {
	if f.File == nil || f.Decl == nil {
		return ""
	}
	var texts []string
	for _, comment := range f.File.Syntax.Comments {
		if f.Decl.Pos() < comment.Pos() && comment.End() < f.Decl.End() {
			texts = append(texts, comment.Text())
		}
	}
	return strings.Join(texts, " . ")
}

// discardsErrorOf reports whether src deliberately discards the error of a call on a value of type t: it assigns that to the
// blank identifier, prints with package fmt unchecked, or drains a reader. Any other unchecked call may be an oversight.
func (src funcSet) discardsErrorOf(t types.Type) bool {
	usesValue := func(call *ast.CallExpr) bool {
		return !hasWord(src.calleeName(call), "close") && slices.ContainsFunc(slices.Collect(ast.Preorder(call)), func(n ast.Node) bool {
			id, _ := n.(*ast.Ident)
			v, isVariable := src.info.Uses[id].(*types.Var)
			return isVariable && types.Identical(v.Type(), t) && v.Kind() != types.PackageVar // such as io.Discard
		})
	}
	return hasNode(src, func(s *ast.AssignStmt) bool {
		call, isCall := s.Rhs[0].(*ast.CallExpr)
		if !isCall || types.ExprString(s.Lhs[len(s.Lhs)-1]) != "_" {
			return false
		}
		signature, _ := src.info.TypeOf(call.Fun).Underlying().(*types.Signature)
		return hasErrorResult(signature) && usesValue(call)
	}) || hasNode(src, func(s *ast.ExprStmt) bool {
		call, isCall := s.X.(*ast.CallExpr)
		if !isCall {
			return false
		}
		name := src.calleeName(call)
		isDrain := strings.HasPrefix(name, "io.Copy") && strings.HasSuffix(types.ExprString(call.Args[0]), ".Discard")
		return (isDrain || strings.HasPrefix(name, "fmt.Fprint")) && usesValue(call)
	})
}

// logsError reports whether src passes an error to a call in a branch that returns no error.
func (src funcSet) logsError() bool {
	isError := func(e ast.Expr) bool { return boundaries.IsError(src.info.TypeOf(e)) }
	return hasNode(src, func(s *ast.IfStmt) bool {
		isLogged := false
		for n := range ast.Preorder(s.Body) {
			switch n := n.(type) {
			case *ast.ExprStmt:
				call, isCall := n.X.(*ast.CallExpr)
				if isCall && src.calleeName(call) == "panic" {
					return false
				}
				isLogged = isLogged || isCall && hasWord(src.calleeName(call), "log", "slog", "print", "printf", "println", "fprintf", "warn", "warnf", "errorf") &&
					slices.ContainsFunc(call.Args, isError)
			case *ast.ReturnStmt:
				if slices.ContainsFunc(n.Results, func(e ast.Expr) bool { return isError(e) && !src.info.Types[e].IsNil() }) {
					return false
				}
			}
		}
		return isLogged
	})
}

// storesError reports whether src assigns to a field of type error, and never returns such a field.
func (src funcSet) storesError() bool {
	isErrorField := func(e ast.Expr) bool {
		selector, isSelector := e.(*ast.SelectorExpr)
		if !isSelector {
			return false
		}
		field, isVariable := src.info.Uses[selector.Sel].(*types.Var)
		return isVariable && field.IsField() && boundaries.IsError(gotype.Scalar(field.Type()))
	}
	return hasNode(src, func(s *ast.AssignStmt) bool { return slices.ContainsFunc(s.Lhs, isErrorField) }) &&
		!hasNode(src, func(s *ast.ReturnStmt) bool { return slices.ContainsFunc(s.Results, isErrorField) })
}

// readsSingleLine reports whether src reads a line with package bufio, and has no loop that could read more.
func (src funcSet) readsSingleLine() bool {
	return src.calls("bufio.Scan", "bufio.ReadString", "bufio.ReadBytes", "bufio.ReadLine") && !hasNode[*ast.ForStmt](src, nil)
}

// hasOtherErrorMethod reports whether t has a method such as Err or Finish, which may report what the methods in called do not.
func hasOtherErrorMethod(t types.Type, called ...string) bool {
	for method := range types.NewMethodSet(t).Methods() {
		name, signature := method.Obj().Name(), method.Type().(*types.Signature)
		if method.Obj().Exported() && signature.Params().Len() == 0 && signature.Results().Len() == 1 && hasErrorResult(signature) && !isOneOf(name, called...) {
			return true
		}
	}
	return false
}
