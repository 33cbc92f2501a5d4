package infer

import (
	"go/ast"
	"go/types"
	"iter"
	"regexp"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	documentedState = &Rule{"documented-state", "a sentence limits a method to a state of the receiver that another method reports"}
	spinWait        = &Rule{"spin-wait", "a method that is documented to block is not called while its polling loop would wait"}

	guardedCallPhrase = regexp.MustCompile(`(?i:(?:valid|defined|called|used?|call \w+) only|only (?:valid|defined|be called|be used|call \w+)) ` +
		`(?:if|when|while|after) (?:\w+\.)?(\w+)(?:\(\))? (?:is|returns|reports|has returned|returned) (true|false)\b`)
	emptyReceiverPhrase = regexp.MustCompile(`^(?:The )?(\w+) (?:must|has to) be empty\.?$`)
	blockingTopic       = newTopic(`blocks|waits|spins`)
)

// listSentences returns the sentences of the doc comment of f, each without markup and as written.
func listSentences(f *b.Func) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if f.Decl == nil || f.Doc == "" {
			return
		}
		for _, original := range splitSentences(f.Decl.Doc.Text()) {
			if !yield(removeMarkup(original), original) {
				return
			}
		}
	}
}

func removeMarkup(sentence string) string {
	return docLink.ReplaceAllString(strings.ReplaceAll(sentence, "`", ""), "$1")
}

// A RequiredState is the result that a method without parameters must have before a call.
type RequiredState struct {
	Evidence
	Observer string
	// Expected is "true", "false" or "0".
	Expected string
}

// FindRequiredStates reads "It is valid only if HasNext is true" and "The receiver must be empty".
// A method that returns an error can report a wrong state, and has none.
func FindRequiredStates(c *Callable) []RequiredState {
	if c.MethodOf == nil || c.ReturnsError() || !strings.Contains(c.Doc, "nly") && !strings.Contains(c.Doc, "empty") {
		return nil
	}
	var states []RequiredState
	for sentence, original := range listSentences(c.Func) {
		evidence := documentedState.Quote(c.Object.Pos(), original)
		// "The result is valid only if Found is true" permits the call.
		if m := guardedCallPhrase.FindStringSubmatch(sentence); m != nil && !otherNoun.MatchString(strings.Split(sentence, m[0])[0]) && c.hasObserver(m[1], gotype.IsBool) {
			states = append(states, RequiredState{evidence, m[1], m[2]})
		}
		if m := emptyReceiverPhrase.FindStringSubmatch(sentence); m != nil && nameInputs(c.Func)[m[1]] != nil && nameInputs(c.Func)[m[1]].Bits == 0 {
			states = append(states, c.findEmptyState(evidence)...)
		}
	}
	return states
}

// WithoutStates returns doc without the sentences that the states keep, which then excuse no panic.
func (doc DocContract) WithoutStates(states []RequiredState) DocContract {
	doc.Statements = slices.DeleteFunc(slices.Clone(doc.Statements), func(s Statement) bool {
		return len(s.Violations) == 1 && !s.Panics && slices.ContainsFunc(states, func(state RequiredState) bool { return state.Text == s.Text })
	})
	return doc
}

// findEmptyState returns the state in which the receiver of c is empty, if a method reports that.
func (c *Callable) findEmptyState(evidence Evidence) []RequiredState {
	for _, name := range []string{"Len", "Size", "Count", "IsEmpty", "Empty"} {
		switch {
		case c.hasObserver(name, gotype.IsInteger):
			return []RequiredState{{evidence, name, "0"}}
		case c.hasObserver(name, gotype.IsBool):
			return []RequiredState{{evidence, name, "true"}}
		}
	}
	return nil
}

// hasObserver reports whether a generator can call the named method of the receiver of c without changing it.
func (c *Callable) hasObserver(name string, isResult func(types.Type) bool) bool {
	return c.hasSibling(func(method *Callable) bool {
		return method.Object.Name() == name && method.Object != c.Object && len(method.Inputs) == 1 &&
			method.ReturnsOnly(isResult) && !method.Mutates(0) && hasNoEffect(method.Func)
	})
}

func hasNoEffect(f *b.Func) bool {
	return f.SideEffects.Effect == nil && f.SideEffects.Internal == nil && f.SideEffects.Setup == "" && !f.SideEffects.Prints
}

// FindSpinCondition returns the condition under which the method c would poll forever, as Go
// source in which receiver stands for its receiver. It is "" if c is not documented to wait.
func (index *PackageIndex) FindSpinCondition(c *Callable, receiver string) (string, Evidence) {
	if c.MethodOf == nil || c.Decl == nil || c.Decl.Body == nil || c.Object.Pkg() != index.pkg.Types || c.Doc == "" {
		return "", Evidence{}
	}
	formatter := stateFormatter{index.pkg, map[types.Object]string{c.Object.Signature().Recv(): receiver}}
	for _, statement := range c.Decl.Body.List {
		if loop, ok := statement.(*ast.ForStmt); ok && index.isPollingLoop(loop) && blockingTopic.matchesAffirmed(c.Doc) {
			condition, ok := formatter.formatExpr(loop.Cond)
			if !ok || c.MethodOf.Spawns {
				break
			}
			return condition, spinWait.Explainf(loop.Pos(), "it is documented to wait, and polls while %s", types.ExprString(loop.Cond))
		}
		if !formatter.bindLocal(statement) {
			break
		}
	}
	return "", Evidence{}
}

// isPollingLoop reports whether loop does nothing but yield the processor or sleep.
func (index *PackageIndex) isPollingLoop(loop *ast.ForStmt) bool {
	src := funcSet{info: index.pkg.Info}
	return loop.Cond != nil && loop.Init == nil && loop.Post == nil && !slices.ContainsFunc(loop.Body.List, func(s ast.Stmt) bool {
		statement, ok := s.(*ast.ExprStmt)
		return !ok || !isNode[*ast.CallExpr](statement.X) || !isOneOf(src.calleeName(statement.X.(*ast.CallExpr)), "runtime.Gosched", "time.Sleep")
	})
}

// A stateFormatter prints expressions that only read constants and the fields of a receiver.
type stateFormatter struct {
	pkg *b.Package
	// sources holds the code for the receiver and for each local variable.
	sources map[types.Object]string
}

// bindLocal reports whether statement declares one variable as such an expression, and records it.
func (f stateFormatter) bindLocal(statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) != 1 {
		return false
	}
	id, _ := assignment.Lhs[0].(*ast.Ident)
	source, ok := f.formatExpr(assignment.Rhs[0])
	if !ok || f.pkg.Info.Defs[id] == nil {
		return false
	}
	if isNode[*ast.BinaryExpr](assignment.Rhs[0]) {
		source = "(" + source + ")"
	}
	f.sources[f.pkg.Info.Defs[id]] = source
	return true
}

func (f stateFormatter) formatExpr(e ast.Expr) (source string, ok bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		return e.Value, true
	case *ast.Ident:
		if c, isConstant := f.pkg.Info.Uses[e].(*types.Const); isConstant {
			return e.Name, c.Parent() == f.pkg.Types.Scope()
		}
		source, ok = f.sources[f.pkg.Info.Uses[e]]
		return source, ok
	case *ast.ParenExpr:
		source, ok = f.formatExpr(e.X)
		return "(" + source + ")", ok
	case *ast.UnaryExpr:
		source, ok = f.formatExpr(e.X)
		return e.Op.String() + source, ok && e.Op.String() == "!"
	case *ast.SelectorExpr:
		source, ok = f.formatExpr(e.X)
		return source + "." + e.Sel.Name, ok
	case *ast.BinaryExpr:
		left, isLeftValid := f.formatExpr(e.X)
		right, isRightValid := f.formatExpr(e.Y)
		return left + " " + e.Op.String() + " " + right, isLeftValid && isRightValid
	case *ast.CallExpr:
		source, ok = f.formatExpr(e.Fun)
		return source + "()", ok && len(e.Args) == 0 && funcSet{info: f.pkg.Info}.calleeName(e) == "atomic.Load"
	}
	return "", false
}
