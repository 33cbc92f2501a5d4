package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	normalizingSetterRule  = &Rule{"normalizing-setter", "a setter or a constructor may clamp, round, mask or ignore its arguments, so only what the getter returns must come back"}
	transformingSetterRule = &Rule{"transforming-setter", "what the getter returns is derived from the arguments, and may change each time that it is stored"}

	adjustmentTopic = newTopic(`modulo|wrap|default|at (?:least|most)|limited|capped|no effect`)
)

// An AccessorClaim says which values a getter must return.
type AccessorClaim int

// The claims, from the weakest.
const (
	StoresOwnResult AccessorClaim = iota // what it returned after one call of the setter survives a second
	RestoresValue                        // what it returned before a call of the setter can be stored again after it
	StoresArguments                      // any arguments that the setter accepts
)

// chooseAccessorClaim sets the strongest claim that the documentation and the code support, or rejects the pair.
func (p *Package) chooseAccessorClaim(a *AccessorPair) {
	src := p.reachableFrom(a.Setter.Func, a.Getter.Func)
	values, position := a.listValueVars(), a.Setter.Object.Pos()
	a.Approximate = gotype.AnyContains(values, gotype.IsFloat) && src.computesWithFloats() && !p.storesDigits(a)
	a.Limits = ValueLimits{Finite: true, ValidUTF8: src.decodesRunes()}
	if p.isNondeterministic(a.Getter) {
		a.reject(explainNondeterminism(a.Getter))
		return
	}
	if reason := p.explainTransformation(a); reason != "" {
		a.reject(transformingSetterRule.Explainf(position, "%s", reason))
		return
	}
	reason := p.explainNormalization(a)
	if reason == "" {
		a.Claim = StoresArguments
		return
	}
	a.cite(normalizingSetterRule.Explainf(position, "%s", reason))
	isSetByCall := p.reachableFrom(a.Setter.Func).usesField
	switch {
	case !a.Setter.IsMethod():
	case slices.ContainsFunc(p.reachableFrom(a.Getter.Func).listDataFields(), func(f *types.Var) bool { return !isSetByCall(f) }):
		a.reject(transformingSetterRule.Explainf(position, "%s reads a field that %s does not set", a.Getter.Name(), a.Setter.Name()))
	case !src.hasDecision() && !p.callsTransformation(src) && !a.Approximate:
		a.Claim = RestoresValue
	}
}

// explainTransformation says why not even the getter's own results need survive the setter, or returns "".
func (p *Package) explainTransformation(a *AccessorPair) string {
	setter, getter := p.reachableFrom(a.Setter.Func), p.reachableFrom(a.Getter.Func)
	values := a.listValueVars()
	concatenates := func(src funcSet) bool {
		return src.hasOperation(func(x, _ ast.Expr) bool { return gotype.IsString(src.info.TypeOf(x)) }, token.ADD) ||
			src.callsNameWith("escape", "unescape", "quote", "unquote", "encode", "decode", "marshal", "sum", "sum256", "hash", "sprintf", "join")
	}
	appendsToField := hasNode(setter, func(call *ast.CallExpr) bool {
		return setter.calleeName(call) == "append" && isNode[*ast.SelectorExpr](call.Args[0])
	})
	getterFields := getter.listDataFields()
	switch {
	case a.Getter.Mutates(0) && !p.MayPanic(a.Getter) && !getter.calls("sync.", "atomic."):
		return a.Getter.Name() + " changes its receiver"
	case a.Approximate && len(values) > 1:
		return "a tuple of floats may have several forms, and rounding errors decide between them"
	case gotype.AnyContains(values, boundaries.IsText) && (concatenates(setter) && !p.assignsArgument(a, getterFields) || concatenates(getter)):
		return "the text is extended, escaped or hashed"
	case gotype.AnyContains(values, boundaries.Is[*types.Slice]) && appendsToField:
		return a.Setter.Name() + " appends to a field"
	case !a.Setter.IsMethod() && len(setter.operations(token.XOR)) > len(getter.operations(token.XOR)) && !gotype.Contains(a.Getter.Inputs[0].Type(), isBigNumber):
		return a.Setter.Name() + " mixes the bits of its arguments"
	case a.Setter.IsMethod() && gotype.Fields(a.Getter.Inputs[0].Type()) != nil && !slices.ContainsFunc(getterFields, setter.usesField) && !isCrossed(a, setter):
		return "the two methods share no field"
	}
	return ""
}

// assignsArgument reports whether the setter assigns its first value, as it is, to one of the fields.
func (p *Package) assignsArgument(a *AccessorPair, fields []*types.Var) bool {
	src, value := p.bodyOf(a.Setter.Func), boundaries.Inputs(a.Setter.Object)[a.ValueInputs[0]]
	isReassigned := hasNode(src, func(s *ast.AssignStmt) bool { return isNode[*ast.Ident](s.Lhs[0]) && src.refersTo(s.Lhs[0], value) })
	return !isReassigned && hasNode(src, func(s *ast.AssignStmt) bool {
		return s.Tok == token.ASSIGN && src.refersTo(s.Lhs[0], fields...) && isNode[*ast.Ident](s.Rhs[0]) && src.refersTo(s.Rhs[0], value)
	})
}

// isCrossed reports whether the setter uses fields, of which none is named after the getter, although the receiver has such a field.
func isCrossed(a *AccessorPair, setter funcSet) bool {
	noun := strings.ToLower(strings.TrimPrefix(a.Getter.Object.Name(), "Get"))
	isNamed := func(f *types.Var) bool { return strings.Contains(strings.ToLower(f.Name()), noun) }
	used := setter.listDataFields()
	return len(used) > 0 && !slices.ContainsFunc(used, isNamed) && slices.ContainsFunc(gotype.Fields(a.Getter.Inputs[0].Type()), isNamed)
}

// explainNormalization says why the getter may not return the setter's arguments, or returns "".
func (p *Package) explainNormalization(a *AccessorPair) string {
	setter, both := p.reachableFrom(a.Setter.Func), p.reachableFrom(a.Setter.Func, a.Getter.Func)
	values := a.listValueVars()
	docs := []string{a.Setter.Doc, nameToProse(a.Getter.Object.Name())}
	holdsDigits := p.storesDigits(a)
	switch keyword := lossTopic.findAffirmed(docs...) + adjustmentTopic.findAffirmed(docs...); {
	case hasWord(a.Getter.Object.Name(), "inexact", "approx"):
		return a.Getter.Name() + " is named as inexact"
	case keyword != "" && !(holdsDigits && strings.Contains(a.Setter.Doc, "shortest")):
		return "the doc comment of " + a.Setter.Name() + " says that it adjusts its arguments"
	case holdsDigits || p.splitsIntoUnits(a):
		return ""
	case len(values) == 1 && gotype.IsBool(values[0].Type()) && !both.branchesOn(both.listDataFields()...) && len(both.operations(token.LAND, token.LOR)) == 0:
		return ""
	case both.hasDecision():
		return "the code treats some values differently"
	case p.callsTransformation(both):
		return "the code passes the value to a function that may change it"
	case a.Approximate && !both.converts(losesPrecision):
		return ""
	case len(setter.operations(token.QUO, token.REM)) > 0:
		return a.Setter.Name() + " divides"
	case p.checksEachValue(a) && !gotype.AnyContains(values, gotype.IsFloat):
		return "" // it could have rejected what does not fit
	case both.converts(losesPrecision) || len(both.operations(token.ADD, token.SUB, token.MUL, token.QUO, token.REM, token.AND, token.AND_NOT, token.OR, token.SHL, token.SHR)) > 0:
		return "a value may not fit, and " + a.Setter.Name() + " does not check it"
	}
	return ""
}

// storesDigits reports whether a constructor puts a number into a type of arbitrary precision without rounding it.
// Such a type can hold any number, whatever its code does to find the digits.
func (p *Package) storesDigits(a *AccessorPair) bool {
	src, values, owner := p.reachableFrom(a.Setter.Func), a.listValueVars(), a.Getter.Inputs[0].Type()
	if a.Setter.IsMethod() || len(values) > 1 || !gotype.IsNumber(values[0].Type()) && !isBigNumber(values[0].Type()) {
		return false
	}
	isUnbounded := gotype.Contains(owner, isBigNumber) || gotype.Contains(owner, gotype.IsString) && src.calls("strconv.Format", "strconv.Append")
	return isUnbounded && !src.computesWithFloats() && !src.formatsWithPrecision()
}

// checksEachValue reports whether the setter can reject its arguments, and has a condition on each of them.
func (p *Package) checksEachValue(a *AccessorPair) bool {
	inputs := boundaries.Inputs(a.Setter.Object)
	body := p.bodyOf(a.Setter.Func)
	return p.validatesArguments(a.Setter) && !slices.ContainsFunc(a.ValueInputs, func(i int) bool { return !body.branchesOn(inputs[i]) })
}

// losesPrecision reports whether a conversion between two numeric types can lose more than the sign.
func losesPrecision(from, to types.Type) bool {
	return gotype.IsNumber(from) && gotype.IsNumber(to) && (gotype.BitSize(to) < gotype.BitSize(from) || gotype.IsFloat(from) != gotype.IsFloat(to))
}

// computesWithFloats reports whether src has float arithmetic that can round, as 0 - x cannot.
func (src funcSet) computesWithFloats() bool {
	isZero := func(e ast.Expr) bool { v := src.constantValue(e); return v != nil && v.String() == "0" }
	return src.hasOperation(func(x, y ast.Expr) bool {
		return gotype.IsFloat(src.info.TypeOf(x)) && !isZero(x) && !isZero(y)
	}, token.ADD, token.SUB, token.MUL, token.QUO)
}

// listDataFields returns the fields that src names, without locks.
func (src funcSet) listDataFields() []*types.Var {
	return slices.DeleteFunc(src.fieldsUsed(), func(f *types.Var) bool {
		return gotype.IsNamed(boundaries.Pointee(f.Type()), "sync", "Mutex") || gotype.IsNamed(boundaries.Pointee(f.Type()), "sync", "RWMutex")
	})
}

// hasDecision reports whether src has a branch other than one that panics or returns an error.
func (src funcSet) hasDecision() bool {
	rejects := func(s ast.Stmt) bool {
		switch s := s.(type) {
		case *ast.ReturnStmt:
			return slices.ContainsFunc(s.Results, func(e ast.Expr) bool { return gotype.HasMethod(src.info.TypeOf(e), "Error") })
		case *ast.ExprStmt:
			call, ok := s.X.(*ast.CallExpr)
			return ok && src.calleeName(call) == "panic"
		}
		return false
	}
	return hasNode(src, func(s *ast.IfStmt) bool { return s.Else != nil || !slices.ContainsFunc(s.Body.List, rejects) }) ||
		hasNode[*ast.SwitchStmt](src, nil) || hasNode[*ast.ForStmt](src, nil) || hasNode[*ast.RangeStmt](src, nil)
}

// valuePreservingCalls are prefixes of the functions outside a package that pass a value on as it is, or do not handle it.
var valuePreservingCalls = []string{"sync.", "atomic.", "errors.", "fmt.Errorf", "binary.", "slices.Clone", "bytes.Clone", "maps.Clone", "strings.Clone", "append", "len", "make", "new", "panic"}

// callsTransformation reports whether src makes a call that it does not contain and that may change a value.
func (p *Package) callsTransformation(src funcSet) bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		name := src.calleeName(call)
		isContained := slices.ContainsFunc(src.funcs, func(f *boundaries.Func) bool { return name == p.pkg.Types.Name()+"."+f.Object.Name() })
		return !src.info.Types[call.Fun].IsType() && !isContained &&
			!slices.ContainsFunc(valuePreservingCalls, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
}
