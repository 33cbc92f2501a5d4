package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

// A reading turns the expressions of directives into terms.
type reading struct {
	*Suite
	target  *target
	expr    b.Expr
	inputs  []*b.Term
	found   []b.Boundary
	rejects []*b.Term
}

// statedBoundaries returns the comparisons in the directives of t.
func (s *Suite) statedBoundaries(t *target, inputs []*b.Term) (found []b.Boundary) {
	for _, e := range slices.Concat(t.Contract.Requires, t.Contract.Ensures) {
		r := reading{Suite: s, target: t, expr: e, inputs: inputs}
		r.term(e.Syntax)
		found = append(found, r.found...)
	}
	return found
}

// required returns what the require directives of t demand, and what they forbid of any element.
func (s *Suite) required(t *target) (guards b.PathCondition, rejects []*b.Term) {
	r := reading{Suite: s, target: t, inputs: t.InputTerms()}
	var add func(ast.Expr)
	add = func(x ast.Expr) {
		if and, ok := ast.Unparen(x).(*ast.BinaryExpr); ok && and.Op == token.LAND {
			add(and.X)
			add(and.Y)
		} else if more, ok := guards.And(r.term(x)); ok {
			guards = more
		}
	}
	for _, r.expr = range t.Contract.Requires {
		add(r.expr.Syntax)
	}
	return guards, r.rejects
}

func (r *reading) term(x ast.Expr) *b.Term {
	info := r.expr.Info
	if info.TypeOf(x) == nil {
		return b.Opaque(b.Type{})
	}
	kind := b.TypeOf(info.TypeOf(x))
	if tv := info.Types[x]; tv.Value != nil || tv.IsNil() {
		return b.Constant(kind, tv.Value)
	}
	switch x := x.(type) {
	case *ast.ParenExpr:
		return r.term(x.X)
	case *ast.Ident:
		if v, ok := info.Uses[x].(*types.Var); ok && slices.Contains(b.Inputs(r.target.Object), v) {
			return r.inputs[slices.Index(b.Inputs(r.target.Object), v)]
		}
	case *ast.SelectorExpr:
		if field, ok := info.Uses[x.Sel].(*types.Var); ok && field.IsField() {
			whole := r.term(x.X)
			if b.IsPointer(info.TypeOf(x.X)) {
				whole = b.New(b.Deref, b.Type{}, whole)
			}
			return b.Labelled(b.Field, kind, field.Name(), whole)
		}
	case *ast.IndexExpr:
		return b.New(b.Elem, kind, r.term(x.X), r.term(x.Index))
	case *ast.UnaryExpr:
		return b.Unary(x.Op, kind, r.term(x.X))
	case *ast.BinaryExpr:
		t := b.Binary(x.Op, kind, r.term(x.X), r.term(x.Y))
		if x.Op.Precedence() == token.EQL.Precedence() && t.Op != b.Const {
			r.found = append(r.found, b.Boundary{Cond: t, Site: &b.Site{Text: types.ExprString(x), Label: types.ExprString(x), Func: r.target.Name(), Pos: r.target.Object.Pos()}})
		}
		return t
	case *ast.CallExpr:
		return r.call(x, kind)
	}
	return b.Opaque(kind)
}

func (r *reading) call(x *ast.CallExpr, kind b.Type) *b.Term {
	info := r.expr.Info
	var args []*b.Term
	for _, arg := range x.Args {
		args = append(args, r.term(arg))
	}
	name, _ := x.Fun.(*ast.Ident)
	if selector, ok := x.Fun.(*ast.SelectorExpr); ok {
		if name = selector.Sel; info.Types[selector.X].IsValue() {
			args = slices.Insert(args, 0, r.term(selector.X))
		}
	}
	if info.Types[x.Fun].IsType() && kind.Number() && args[0].Type.Number() {
		return b.New(b.Convert, kind, args[0])
	}
	switch obj := info.Uses[name].(type) {
	case *types.Builtin:
		if obj.Name() == "len" {
			return b.Length(args[0])
		}
	case *types.Func:
		if f := r.funcs[obj.Origin()]; f != nil {
			bound := f.Summary.Bind(args)
			r.found, r.rejects = append(r.found, bound.Boundaries...), append(r.rejects, bound.Rejects...)
			return f.Summary.Returning(0, args)
		}
		switch op := obj.Name(); {
		case strings.HasSuffix(op, "Sorted") && len(args) == 1:
			return b.New(b.IsSorted, kind, args[0])
		case op == "HasPrefix" && len(args) == 2:
			return b.New(b.HasPrefix, kind, args...)
		case op == "HasSuffix" && len(args) == 2:
			return b.New(b.HasSuffix, kind, args...)
		case op == "Contains" && len(args) == 2 && args[1].Type.Textual():
			return b.New(b.Contains, kind, args...)
		}
	}
	return b.Opaque(kind)
}
