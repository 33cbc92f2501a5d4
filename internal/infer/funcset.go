package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

// A funcSet is the source of some functions, which rules search for code that contradicts a name.
type funcSet struct {
	info  *types.Info
	funcs []*boundaries.Func
}

// bodyOf returns the source of f alone.
func (p *Package) bodyOf(f *boundaries.Func) funcSet {
	return funcSet{p.pkg.Info, []*boundaries.Func{f}}
}

// reachableFrom returns the source of funcs and of what they can call in their package.
func (p *Package) reachableFrom(funcs ...*boundaries.Func) funcSet {
	all := funcSet{info: p.pkg.Info}
	for _, f := range funcs {
		if _, ok := p.reachable[f]; !ok {
			p.reachable[f] = p.findReachable(f)
		}
		all.funcs = append(all.funcs, p.reachable[f].funcs...)
	}
	return all
}

// reachableFromAll is reachableFrom for targets.
func (p *Package) reachableFromAll(targets []*Target) funcSet {
	var funcs []*boundaries.Func
	for _, f := range targets {
		funcs = append(funcs, f.Func)
	}
	return p.reachableFrom(funcs...)
}

// findReachable adds to the summary's callees the functions that are merely named,
// since a call that the analysis has folded away is evidence too.
func (p *Package) findReachable(root *boundaries.Func) funcSet {
	found := p.bodyOf(root)
	seen := map[*boundaries.Func]bool{root: true, nil: true}
	visit := func(f *boundaries.Func) {
		if !seen[f] && (root.File == nil || root.File.Test || !f.File.Test) {
			seen[f] = true
			found.funcs = append(found.funcs, f)
		}
	}
	for _, name := range root.Summary.Callees {
		visit(p.funcs[name])
	}
	for i := 0; i < len(found.funcs) && len(found.funcs) < maxReachableCount; i++ {
		for _, f := range p.listNamedFuncs(found.funcs[i]) {
			visit(f)
		}
	}
	return found
}

// maxReachableCount bounds the functions that one rule reads, nearest first, so that a long call chain costs linear time.
const maxReachableCount = 512

// listNamedFuncs returns the functions of the package that the body of f names.
func (p *Package) listNamedFuncs(f *boundaries.Func) []*boundaries.Func {
	named, isKnown := p.namedFuncs[f]
	if !isKnown {
		for fn := range usedObjects[*types.Func](p.bodyOf(f)) {
			named = append(named, p.funcs[fn.Origin().FullName()])
		}
		p.namedFuncs[f] = named
	}
	return named
}

// nodesOf yields the nodes of type N in the bodies of src.
func nodesOf[N ast.Node](src funcSet) iter.Seq[N] {
	return func(yield func(N) bool) {
		for _, f := range src.funcs {
			if f.Decl == nil || f.Decl.Body == nil {
				continue
			}
			for n := range ast.Preorder(f.Decl.Body) {
				if n, ok := n.(N); ok && !yield(n) {
					return
				}
			}
		}
	}
}

// hasNode reports whether some node of type N matches. A nil match takes any.
func hasNode[N ast.Node](src funcSet, match func(N) bool) bool {
	for n := range nodesOf[N](src) {
		if match == nil || match(n) {
			return true
		}
	}
	return false
}

// usedObjects yields the objects of type O that src names.
func usedObjects[O types.Object](src funcSet) iter.Seq[O] {
	return func(yield func(O) bool) {
		for id := range nodesOf[*ast.Ident](src) {
			if obj, ok := src.info.Uses[id].(O); ok && !yield(obj) {
				return
			}
		}
	}
}

// countUses returns how many times src names v.
func (src funcSet) countUses(v *types.Var) (count int) {
	for used := range usedObjects[*types.Var](src) {
		if used == v {
			count++
		}
	}
	return count
}

// calleeName names what call calls: "append", "strings.ToLower", or "time.Round" for a method.
func (src funcSet) calleeName(call *ast.CallExpr) string {
	switch obj := typeutil.Callee(src.info, call); {
	case obj == nil:
		return ""
	case obj.Pkg() == nil:
		return obj.Name()
	default:
		return obj.Pkg().Name() + "." + obj.Name()
	}
}

// calls reports whether src calls something whose name has one of the prefixes.
func (src funcSet) calls(prefixes ...string) bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		name := src.calleeName(call)
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
	})
}

// callsNamesake reports whether src calls one of names, or its namesake in a package of the same name.
func (src funcSet) callsNamesake(names stdlib.Names) bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		obj := typeutil.Callee(src.info, call)
		return obj != nil && obj.Pkg() != nil && names.ContainsNamesake(obj.Pkg().Name(), obj.Name())
	})
}

func (src funcSet) panics() bool { return src.calls("panic") || src.callsNamesake(stdlib.Panics) }

// converts reports whether src converts a variable between types that match.
func (src funcSet) converts(match func(from, to types.Type) bool) bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		to := src.info.Types[call.Fun]
		return to.IsType() && src.constantValue(call) == nil && match(src.info.TypeOf(call.Args[0]), to.Type)
	})
}

// rangesOver reports whether src loops over a value whose type matches.
func (src funcSet) rangesOver(match func(types.Type) bool) bool {
	return hasNode(src, func(loop *ast.RangeStmt) bool { return match(src.info.TypeOf(loop.X)) })
}

func (src funcSet) constantValue(e ast.Expr) constant.Value { return src.info.Types[e].Value }

// An operation is a binary expression, or an assignment such as x /= y.
type operation struct {
	x, y ast.Expr
	op   token.Token
}

// operations returns the operations with any of the operators, constants aside.
func (src funcSet) operations(ops ...token.Token) []operation {
	var list []operation
	for n := range nodesOf[ast.Node](src) {
		var o operation
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if src.constantValue(n) == nil {
				o = operation{n.X, n.Y, n.Op}
			}
		case *ast.AssignStmt:
			if token.ADD_ASSIGN <= n.Tok && n.Tok <= token.AND_NOT_ASSIGN {
				o = operation{n.Lhs[0], n.Rhs[0], n.Tok - token.ADD_ASSIGN + token.ADD}
			}
		}
		if slices.Contains(ops, o.op) {
			list = append(list, operation{ast.Unparen(o.x), ast.Unparen(o.y), o.op})
		}
	}
	return list
}

// hasOperation reports whether some operation with one of the operators matches, with
// its operands in either order.
func (src funcSet) hasOperation(match func(x, y ast.Expr) bool, ops ...token.Token) bool {
	return slices.ContainsFunc(src.operations(ops...), func(o operation) bool { return match(o.x, o.y) || match(o.y, o.x) })
}

var inequalities = []token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ}

// refersTo reports whether n names any of the variables, which may be fields.
func (src funcSet) refersTo(n ast.Node, vars ...*types.Var) bool {
	if n == nil {
		return false
	}
	for n := range ast.Preorder(n) {
		id, _ := n.(*ast.Ident)
		if v, ok := src.info.Uses[id].(*types.Var); ok && slices.Contains(vars, v.Origin()) {
			return true
		}
	}
	return false
}

// fieldsUsed returns the fields that src names.
func (src funcSet) fieldsUsed() []*types.Var {
	var list []*types.Var
	for v := range usedObjects[*types.Var](src) {
		if v.IsField() && !slices.Contains(list, v.Origin()) {
			list = append(list, v.Origin())
		}
	}
	return list
}

// branchesOn reports whether an if or a switch looks at any of the variables.
func (src funcSet) branchesOn(vars ...*types.Var) bool {
	return hasNode(src, func(n *ast.IfStmt) bool { return src.refersTo(n.Init, vars...) || src.refersTo(n.Cond, vars...) }) ||
		hasNode(src, func(n *ast.SwitchStmt) bool { return src.refersTo(n.Tag, vars...) }) ||
		hasNode(src, func(n *ast.CaseClause) bool {
			return slices.ContainsFunc(n.List, func(e ast.Expr) bool { return src.refersTo(e, vars...) })
		})
}

// blocks reports whether src can wait for another goroutine.
func (src funcSet) blocks() bool {
	polls := hasNode(src, func(clause *ast.CommClause) bool { return clause.Comm == nil })
	return src.callsNamesake(stdlib.Waits) || src.usesChannels() && !polls
}

func (src funcSet) usesChannels() bool {
	return hasNode[*ast.SendStmt](src, nil) || hasNode(src, func(e *ast.UnaryExpr) bool { return e.Op == token.ARROW })
}

// decodesRunes reports whether src treats text as UTF-8, which loses invalid bytes.
func (src funcSet) decodesRunes() bool {
	return src.rangesOver(gotype.IsString) ||
		src.callsNamesake(stdlib.DecodesUTF8) ||
		src.converts(func(from, to types.Type) bool {
			return gotype.IsString(from) && boundaries.Is[*types.Slice](to) && !gotype.IsBytes(to)
		})
}

// normalizesText reports whether src changes the case or the spacing of text.
func (src funcSet) normalizesText() bool {
	return src.callsNamesake(stdlib.NormalizesText) || src.shiftsCase() || src.calls("norm.", "cases.") // of golang.org/x/text
}

// shiftsCase reports whether src changes the case of letters by arithmetic:
// c - ('a' - 'A'), c - 'A' + 'a', or c | 0x20 beside a test for a letter.
func (src funcSet) shiftsCase() bool {
	is := func(e ast.Expr, values ...int64) bool {
		v := src.constantValue(e)
		if v == nil {
			return false
		}
		n, exact := constant.Int64Val(constant.ToInt(v))
		return exact && slices.Contains(values, n)
	}
	isLetter := func(e ast.Expr, _ ast.Expr) bool { return isNode[*ast.BasicLit](e) && is(e, 'z', 'Z', 'f', 'F') }
	shifts := func(x, y ast.Expr) bool {
		if inner, ok := x.(*ast.BinaryExpr); ok && (is(inner.Y, 'a') && is(y, 'A') || is(inner.Y, 'A') && is(y, 'a')) {
			return true
		}
		return is(y, 'a'-'A', 'A'-'a')
	}
	return src.hasOperation(isLetter, inequalities...) && src.hasOperation(shifts, token.ADD, token.SUB, token.OR, token.AND_NOT)
}

// comparesWithNil reports whether src tests a pointer of t's kind for nil.
func (src funcSet) comparesWithNil(t types.Type) bool {
	return src.hasOperation(func(x, y ast.Expr) bool {
		tested := src.info.TypeOf(x)
		return src.info.Types[y].IsNil() && boundaries.Is[*types.Pointer](tested) && boundaries.NameOf(tested) == boundaries.NameOf(t)
	}, token.EQL, token.NEQ)
}

func (src funcSet) testsSign() bool { return src.comparesWithZero(token.LSS, token.GEQ, token.LEQ) }

func (src funcSet) comparesWithZero(ops ...token.Token) bool {
	return slices.ContainsFunc(src.operations(ops...), func(o operation) bool { v := src.constantValue(o.y); return v != nil && v.String() == "0" })
}

// literals returns the text and character constants of src.
func (src funcSet) literals() []string {
	var list []string
	for e := range nodesOf[ast.Expr](src) {
		lit, _ := e.(*ast.BasicLit)
		switch v := src.constantValue(e); {
		case v == nil:
		case v.Kind() == constant.String:
			list = append(list, constant.StringVal(v))
		case lit != nil && lit.Kind == token.CHAR:
			text, _ := strconv.Unquote(lit.Value)
			list = append(list, text)
		}
	}
	return list
}

// isLineOriented reports whether src looks for line endings, which it may rewrite.
func (src funcSet) isLineOriented() bool {
	return src.hasOperation(func(x, _ ast.Expr) bool {
		lit, ok := x.(*ast.BasicLit)
		return ok && isOneOf(lit.Value, `'\n'`, `'\r'`)
	}, token.EQL, token.NEQ)
}

// assigns reports whether src changes the field that e selects, as it would a count but not a limit.
func (src funcSet) assigns(e *ast.SelectorExpr) bool {
	field, _ := src.info.Uses[e.Sel].(*types.Var)
	return field != nil && (hasNode(src, func(s *ast.IncDecStmt) bool { return src.refersTo(s.X, field.Origin()) }) ||
		hasNode(src, func(s *ast.AssignStmt) bool {
			_, direct := s.Lhs[0].(*ast.SelectorExpr)
			return direct && src.refersTo(s.Lhs[0], field.Origin())
		}))
}

// callsNameWith reports whether src calls something that has one of the words in its name.
func (src funcSet) callsNameWith(list ...string) bool {
	return hasNode(src, func(call *ast.CallExpr) bool { return hasWord(src.calleeName(call), list...) })
}

// usesField reports whether src names the field f, of any instance of its struct.
func (src funcSet) usesField(f *types.Var) bool {
	return hasNode(src, func(id *ast.Ident) bool { return src.refersTo(id, f.Origin()) })
}

// unusedFields returns the fields of the struct t that src never names.
func (src funcSet) unusedFields(t types.Type) []*types.Var {
	return slices.DeleteFunc(gotype.Fields(t), src.usesField)
}

func isNode[N ast.Node](n ast.Node) bool {
	_, ok := n.(N)
	return ok
}

// createsErrors reports whether src has errors of its own.
func (src funcSet) createsErrors() bool {
	return src.callsNamesake(stdlib.CreatesError) || hasNode(src, func(e ast.Expr) bool {
		switch e := e.(type) {
		case *ast.Ident:
			v, ok := src.info.Uses[e].(*types.Var)
			return ok && boundaries.IsError(v.Type()) && v.Parent() == v.Pkg().Scope()
		case *ast.CompositeLit:
			return gotype.HasMethod(types.NewPointer(src.info.TypeOf(e)), "Error")
		}
		return false
	})
}
