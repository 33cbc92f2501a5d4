package probe

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/internal/overlay/wire"
)

// expression gives e its own probe, and reports whether its parts may have theirs.
func (r *rewriter) expression(e ast.Expr) bool {
	if value, ok := r.Values[e]; ok {
		r.open(e.Pos(), "0*(") // which keeps its type
		r.close(e.End(), fmt.Sprintf(") + %d", value))
		return false
	}
	if r.isConstant(e) {
		return false
	}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		if e.Op.Precedence() == token.EQL.Precedence() {
			r.comparison(e)
		} else if e.Op == token.QUO || e.Op == token.REM {
			r.division(e.OpPos, e)
		}
	case *ast.IndexExpr:
		r.bound(e.Lbrack, e, e.X, e.Index, token.LSS)
	case *ast.SliceExpr:
		if e.High != nil {
			r.bound(e.Lbrack, e, e.X, e.High, token.LEQ)
		} else if e.Low != nil {
			r.bound(e.Lbrack, e, e.X, e.Low, token.LEQ)
		}
	case *ast.CallExpr:
		if r.pkg.Info.Types[e.Fun].IsType() {
			r.conversion(e)
		} else {
			r.textCall(e)
			r.probeNumeral(e)
			r.yieldAfterLoad(e)
		}
	}
	return true
}

func (r *rewriter) isConstant(e ast.Expr) bool { return r.pkg.Info.Types[e].Value != nil }

func (r *rewriter) site(pos token.Pos, e ast.Expr, op token.Token, kind wire.Kind, constant bool) int {
	r.Sites = append(r.Sites, Site{
		Position: At(r.pkg.Fset, pos), Op: op, Text: types.ExprString(e), Func: r.function, Statement: r.statement,
		Site: wire.Site{Kind: kind, Equality: op == token.EQL || op == token.NEQ, Constant: constant},
	})
	return len(r.Sites) - 1
}

// ordered is the constraint cmp.Ordered.
var ordered = func() *types.Interface {
	var terms []*types.Term
	for _, basic := range types.Typ {
		if basic.Info()&types.IsOrdered != 0 && basic.Info()&types.IsUntyped == 0 {
			terms = append(terms, types.NewTerm(true, basic))
		}
	}
	return types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete()
}()

// comparer returns the function of package trace that compares values of a type, or "".
func comparer(t types.Type) (string, wire.Kind) {
	if _, ok := types.Unalias(t).(*types.TypeParam); ok && types.Satisfies(t, ordered) {
		return "Ordered", wire.Signed
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		if types.Identical(u.Elem(), types.Typ[types.Byte]) {
			return "Array", wire.Text
		}
	case *types.Basic:
		switch info := u.Info(); {
		case info&types.IsUnsigned != 0:
			return "Int", wire.Unsigned
		case info&types.IsInteger != 0:
			return "Int", wire.Signed
		case u.Kind() == types.Float32:
			return "Float", wire.Float32
		case info&types.IsFloat != 0:
			return "Float", wire.Float64
		case info&types.IsString != 0:
			return "String", wire.Text
		}
	}
	return "", 0
}

func (r *rewriter) comparison(e *ast.BinaryExpr) {
	t := r.pkg.Info.TypeOf(e.X)
	function, kind := comparer(t)
	if function == "" || !types.Identical(t, r.pkg.Info.TypeOf(e.Y)) {
		return
	}
	site := r.site(e.OpPos, e, e.Op, kind, r.isConstant(e.X) || r.isConstant(e.Y))
	r.setOperands(site, e.X, e.Y)
	r.open(e.Pos(), fmt.Sprintf(" %s.%s(%d, ", r.name, function, site))
	r.replace(e.OpPos, e.OpPos+token.Pos(len(e.Op.String())), ",")
	r.close(e.End(), fmt.Sprintf(") %s 0 ", e.Op))
}

func (r *rewriter) setOperands(index int, operands ...ast.Expr) {
	site := &r.Sites[index]
	for _, e := range operands {
		site.Operands = append(site.Operands, Operand{types.ExprString(e), r.pkg.Info.TypeOf(e), r.pkg.Info.Types[e].Value})
		if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && typeutil.Callee(r.pkg.Info, call) == types.Universe.Lookup("len") {
			site.IsLength = true
		}
	}
}

// against measures the integer v, a part of whole, against a limit. It returns the site, or nil.
func (r *rewriter) against(pos token.Pos, whole, v ast.Expr, op token.Token, limit string) *Site {
	function, kind := comparer(r.pkg.Info.TypeOf(v))
	if function != "Int" || r.takesType(v) {
		return nil
	}
	site := r.site(pos, whole, op, kind, true)
	r.open(v.Pos(), fmt.Sprintf(" %s.Against(%d, ", r.name, site))
	r.close(v.End(), ", "+limit+")")
	return &r.Sites[site]
}

// takesType reports whether e, like 1<<n, may get its type from where it stands.
func (r *rewriter) takesType(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return r.takesType(e.X)
	case *ast.BinaryExpr:
		return r.takesType(e.X) && (e.Op == token.SHL || e.Op == token.SHR || r.takesType(e.Y))
	}
	return r.isConstant(e)
}

func (r *rewriter) isBoundary(pos token.Pos) bool { return r.Boundaries[At(r.pkg.Fset, pos)] }

// boundaryConstant returns the value of a constant, if that is an integer and pos is a boundary.
func (r *rewriter) boundaryConstant(pos token.Pos, e ast.Expr) (int64, bool) {
	n, ok := constant.Int64Val(constant.ToInt(r.pkg.Info.Types[e].Value))
	return n, ok && r.isBoundary(pos)
}

// bound measures an index against the length of what it indexes.
func (r *rewriter) bound(pos token.Pos, whole, list, index ast.Expr, op token.Token) {
	if !r.isPlain(list) || !r.isBuiltin("len", pos) || !hasLength(r.pkg.Info.TypeOf(list)) {
		return
	}
	length := "len(" + types.ExprString(list) + ")"
	var site *Site
	if !r.isConstant(index) {
		site = r.against(pos, whole, index, op, length)
	} else if n, ok := r.boundaryConstant(pos, index); ok && !isArray(r.pkg.Info.TypeOf(list)) {
		id := r.site(pos, whole, op, wire.Signed, true)
		r.open(index.Pos(), fmt.Sprintf("%s.Against(%d, %d+0*(", r.name, id, n))
		r.close(index.End(), "), "+length+")")
		site = &r.Sites[id]
	}
	if site != nil {
		site.Guard = true
	}
}

// isPlain reports whether e is a variable or a field of one, and so can be read twice.
func (r *rewriter) isPlain(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return r.pkg.Info.Uses[e] != nil && !r.pkg.Info.Types[e].IsType()
	case *ast.SelectorExpr:
		return r.isPlain(e.X)
	case *ast.StarExpr:
		return r.isPlain(e.X)
	}
	return false
}

func (r *rewriter) isBuiltin(name string, pos token.Pos) bool {
	_, obj := r.pkg.Types.Scope().Innermost(pos).LookupParent(name, pos)
	return obj == types.Universe.Lookup(name)
}

func isArray(t types.Type) bool {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	_, ok := t.Underlying().(*types.Array)
	return ok
}

func hasLength(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Slice:
		return true
	case *types.Basic:
		return u.Info()&types.IsString != 0
	}
	return isArray(t)
}

// division measures a divisor against zero, or what a constant divides against that.
func (r *rewriter) division(pos token.Pos, e *ast.BinaryExpr) {
	isAssignment := e.Op.Precedence() == 0
	if !r.isConstant(e.Y) {
		if site := r.against(pos, e, e.Y, token.NEQ, "0"); site != nil {
			site.Guard = true
		}
	} else if n, ok := r.boundaryConstant(pos, e.Y); ok && !isAssignment && 0 < n && n <= math.MaxInt32 {
		r.against(pos, e, e.X, token.LSS, fmt.Sprint(n))
	}
}

// conversion measures an integer against the largest value of the narrower type that it becomes.
func (r *rewriter) conversion(call *ast.CallExpr) {
	to, ok := r.pkg.Info.TypeOf(call).Underlying().(*types.Basic)
	if !ok || !r.isBoundary(call.Lparen) {
		return
	}
	limits := map[types.BasicKind]int{
		types.Int8: math.MaxInt8, types.Uint8: math.MaxUint8, types.Int16: math.MaxInt16, types.Uint16: math.MaxUint16, types.Int32: math.MaxInt32,
	}
	if limit, ok := limits[to.Kind()]; ok {
		r.against(call.Lparen, call, call.Args[0], token.LEQ, fmt.Sprint(limit))
	}
}
