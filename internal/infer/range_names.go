package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	delaySignRule     = &Rule{"delay-sign", "the delay of a retry policy does not overflow into a negative duration"}
	magnitudeRule     = &Rule{"magnitude-name", "a result named Len, Count, Abs or Distance is not negative"}
	indexRangeRule    = &Rule{"index-name", "a function named Index returns a position in its argument"}
	consumedRangeRule = &Rule{"consumed-count", "a decoder cannot consume more bytes than it was given"}
	nonNilRule        = &Rule{"constructor-result", "a constructor returns a value or an error"}
)

var (
	retryTopic    = newTopic(`back ?off|retry|retries|redeliver|reconnect`)
	signedTopic   = newTopic(`negative|signed|direction|-1`)
	consumedTopic = newTopic(`(?:number of|how many) (?:input )?bytes (?:it |that it |that were |were )?(?:read|consumed|parsed)|bytes consumed`)
)

// addLowerBound says that result, which is a signed number, is at least limit.
func (r *Range) addLowerBound(result int, limit int64) {
	r.Result = result
	r.Bounds = append(r.Bounds, Bound{Op: token.GEQ, Constant: b.Int(limit)})
}

// findDelaySign recognises the function that gives the next delay of a retry policy.
func (p *Package) findDelaySign(r *Range) bool {
	f, name := r.Target, r.Object.Name()
	result := findSoleVariable(f.Outputs(), func(t types.Type) bool { return gotype.IsNamed(t, "time", "Duration") })
	if result < 0 || !hasWord(name, "next", "delay", "backoff", "back", "duration", "wait", "attempt", "interval") {
		return false
	}
	keyword := retryTopic.find(nameToProse(f.Name()), f.Object.Pkg().Name())
	src := p.reachableFrom(f.Func)
	grows := len(src.operations(token.SHL, token.MUL, token.ADD)) > 0 || src.calls("math.Pow", "math.Exp")
	if keyword == "" || !grows || signedTopic.matches(f.Doc) {
		return false
	}
	r.addLowerBound(result, 0)
	r.Domain = DelayInputs
	r.Repeats = len(f.Inputs) == 1 && p.advancesReceiver(f)
	r.cite(delaySignRule.explainKeyword(f.Object, keyword))
	return true
}

// findNamedSign recognises a result that its name makes a magnitude.
func (p *Package) findNamedSign(r *Range) bool {
	f, name := r.Target, r.Object.Name()
	result := findSoleVariable(f.Outputs(), gotype.AnyOf(gotype.IsSigned, gotype.IsFloat))
	if result < 0 || len(f.Outputs()) > 1 || signedTopic.matchesAffirmed(f.Doc) || hasWord(name, "signed", "diff", "delta", "cmp", "compare") {
		return false
	}
	switch src := p.reachableFrom(f.Func); {
	case hasWord(name, "abs") && len(f.Inputs) == 1 && gotype.IsNumber(f.Inputs[0].Type()):
		r.Domain = SmallInputs // the least integer has no absolute value
	case isOneOf(name, "Len", "Length", "Count", "Size") && len(f.Inputs) == 1 && p.IsGetter(r) && p.countsElements(f):
	case hasWord(name, "distance", "count") && takesOnlyText(f) && len(src.operations(token.SUB)) > 0 && !src.calls("strconv.", "binary."):
	default:
		return false
	}
	r.addLowerBound(result, 0)
	r.cite(magnitudeRule.Explainf(f.Object.Pos(), "%s is named as a magnitude", f.Name()))
	return true
}

func takesOnlyText(f *Target) bool {
	return len(f.Inputs) > 0 && !slices.ContainsFunc(f.Inputs, func(v *types.Var) bool { return !b.IsText(v.Type()) })
}

// countsElements reports whether the getter f reads a counter that methods decrement, and that no caller can set or unbalance.
func (p *Package) countsElements(f *Target) bool {
	m := p.machineOf[f]
	counters := slices.DeleteFunc(p.reachableFrom(f.Func).fieldsUsed(), func(v *types.Var) bool { return !gotype.IsSigned(v.Type()) })
	isUnbalanced := func(g *Target) bool {
		return hasWord(g.Object.Name(), "dec", "decr", "decrement", "done", "release", "sub", "unref", "leave", "exit")
	}
	if slices.ContainsFunc(counters, (*types.Var).Exported) || slices.ContainsFunc(m.Methods, isUnbalanced) {
		return false
	}
	src := p.reachableFromAll(slices.Concat(m.Constructors, m.Methods))
	isCounter := func(e ast.Expr) bool { return src.refersTo(e, counters...) && gotype.IsSigned(src.info.TypeOf(e)) }
	isDerived := func(e ast.Expr) bool {
		call, isCall := e.(*ast.CallExpr)
		return src.constantValue(e) != nil || isCall && src.calleeName(call) == "len" || isNode[*ast.SelectorExpr](e) && isCounter(e)
	}
	isSetFreely := hasNode(src, func(s *ast.AssignStmt) bool {
		return s.Tok != token.DEFINE && slices.ContainsFunc(s.Lhs, isCounter) && (len(s.Rhs) > 1 || !isDerived(s.Rhs[0]))
	}) || hasNode(src, func(e *ast.KeyValueExpr) bool { return src.refersTo(e.Key, counters...) && !isDerived(e.Value) }) ||
		hasNode(src, func(e *ast.CompositeLit) bool { // without field names
			return len(e.Elts) > 0 && !isNode[*ast.KeyValueExpr](e.Elts[0]) && b.NameOf(src.info.TypeOf(e)) == m.Object
		})
	decrements := hasNode(src, func(s *ast.IncDecStmt) bool { return s.Tok == token.DEC && isCounter(s.X) }) ||
		slices.ContainsFunc(src.operations(token.SUB), func(o operation) bool { return isCounter(o.x) })
	return decrements && !isSetFreely
}

// listSearchedInputs returns the indexes of the lists among the inputs of f, or nil if it has other state or a numeric setting.
func listSearchedInputs(f *Target) (lists []int) {
	for i, v := range f.Inputs {
		isElement := slices.ContainsFunc(lists, func(list int) bool { return types.Identical(gotype.Scalar(f.Inputs[list].Type()), v.Type()) })
		switch t := v.Type(); {
		case b.IsList(t):
			lists = append(lists, i)
		case i == 0 && f.IsMethod(), types.Identical(t, gotype.Int) && !isElement:
			return nil
		}
	}
	return lists
}

// findIndexRange recognises a search. Either list may be the one that is searched, and the end is a position too.
func (p *Package) findIndexRange(r *Range) bool {
	f, name := r.Target, r.Object.Name()
	isSearch := startsWithWord(name, "index") || startsWithWord(name, "last", "first", "find") && hasWord(name, "index")
	lists := listSearchedInputs(f)
	if !isSearch || len(f.Inputs) < 2 || len(lists) == 0 || !f.ReturnsOnly(func(t types.Type) bool { return types.Identical(t, gotype.Int) }) {
		return false
	}
	r.addLowerBound(0, -1)
	r.Bounds = append(r.Bounds, Bound{Op: token.LEQ, Operands: lists})
	r.cite(indexRangeRule.Explainf(f.Object.Pos(), "%s is named as a search of %s", f.Name(), f.Inputs[lists[0]].Name()))
	return true
}

// findConsumedRange recognises the count of the bytes that a decoder took from its input.
func (p *Package) findConsumedRange(r *Range) bool {
	f := r.Target
	isInt := func(t types.Type) bool { return types.Identical(t, gotype.Int) }
	r.Result = slices.IndexFunc(f.Results, func(v *types.Var) bool {
		return isInt(v.Type()) && isOneOf(v.Name(), "consumed", "advance", "nSrc", "bytesRead", "nRead", "bytesConsumed")
	})
	if r.Result < 0 && consumedTopic.matches(f.Doc) {
		r.Result = findSoleVariable(f.Outputs(), isInt)
	}
	var texts []int
	for i, v := range f.Inputs {
		if b.IsText(v.Type()) {
			texts = append(texts, i)
		}
	}
	// With an offset or a stream among the inputs, the count may start elsewhere.
	hasOtherSource := gotype.AnyContains(f.Inputs, isStream) || slices.ContainsFunc(f.Params(), func(v *types.Var) bool { return isInt(v.Type()) })
	if r.Result < 0 || len(texts) == 0 || hasOtherSource {
		return false
	}
	if f.StatusIndex() >= 0 && !signedTopic.matches(f.Doc) { // otherwise a negative count may be an error code
		r.addLowerBound(r.Result, 0)
	}
	r.Bounds = append(r.Bounds, Bound{Op: token.LEQ, Operands: texts})
	r.cite(consumedRangeRule.Explainf(f.Object.Pos(), "%s returns the number of bytes that it consumed", f.Name()))
	return true
}

// isStream reports whether values of t can be read from.
func isStream(t types.Type) bool {
	return gotype.HasMethod(t, "Read") || gotype.HasMethod(t, "ReadAt") || gotype.HasMethod(t, "ReadByte")
}

// findNonNilResult recognises a constructor that could return neither a value nor an error, and nowhere means to.
func (p *Package) findNonNilResult(r *Range) bool {
	f := r.Target
	if f.IsMethod() || !startsWithWord(f.Object.Name(), "new") || len(f.Results) != 2 || !f.ReturnsError() ||
		!b.IsPointer(f.Results[0].Type()) || mentionsName(f.Doc, "nil") {
		return false
	}
	src := p.reachableFrom(f.Func)
	returnsNil := func(isError func(ast.Expr) bool) bool {
		return hasNode(src, func(s *ast.ReturnStmt) bool {
			return len(s.Results) == 2 && src.info.Types[s.Results[0]].IsNil() && isError(s.Results[1])
		})
	}
	isLocalVariable := func(e ast.Expr) bool {
		id, _ := e.(*ast.Ident)
		v, ok := src.info.Uses[id].(*types.Var)
		return ok && v.Parent() != v.Pkg().Scope()
	}
	if returnsNil(func(e ast.Expr) bool { return src.info.Types[e].IsNil() }) || !returnsNil(isLocalVariable) {
		return false
	}
	r.NonNil = true
	r.cite(nonNilRule.Explainf(f.Object.Pos(), "%s is named as a constructor", f.Name()))
	return true
}
