package templates

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
)

// Spell returns the expression of a directive, without parentheses around it,
// with its packages imported and its variables renamed. A variable for which
// rename returns nil keeps its name.
func Spell(env Env, e boundaries.Expr, rename func(*types.Var) jen.Code) jen.Code {
	d := newStandaloneBuilder(env)
	d.name("s")
	return d.renderPart(e, e.Syntax, func(v *types.Var, _ bool) jen.Code { return rename(v) })
}

// A binding gives the code for the variables that a directive of f can name.
type binding struct {
	f               *Target
	inputs, results []jen.Code
	amount          jen.Code
}

func (b binding) lookup(e boundaries.Expr, v *types.Var) jen.Code {
	if i, ok := e.Results[v]; ok {
		return b.results[i]
	}
	if i := slices.Index(boundaries.Inputs(b.f.Object), v); i >= 0 {
		return b.inputs[i]
	}
	if v == e.Amount {
		return b.amount
	}
	return nil
}

// render renders e with the variables of old inside old(...), and of now elsewhere.
func (d *builder) render(e boundaries.Expr, now, old binding) jen.Code {
	return d.renderPart(e, e.Syntax, between(e, now, old))
}

func between(e boundaries.Expr, now, old binding) func(*types.Var, bool) jen.Code {
	return func(v *types.Var, isOld bool) jen.Code {
		if isOld {
			return old.lookup(e, v)
		}
		return now.lookup(e, v)
	}
}

// renderPart copies the text of part, which parsed as one expression on one
// line and so cannot end the code around it, and replaces the names in it.
func (d *builder) renderPart(e boundaries.Expr, part ast.Expr, rename func(v *types.Var, old bool) jen.Code) jen.Code {
	out, copied := jen.Null(), part.Pos()
	replace := func(from, to token.Pos, with jen.Code) {
		if text := e.Text[copied-1 : from-1]; text != "" {
			out.Id(text)
		}
		out.Add(with)
		copied = to
	}
	locals := map[types.Object]string{}
	var visit func(n ast.Node, old bool)
	visit = func(root ast.Node, old bool) {
		ast.Inspect(root, func(n ast.Node) bool {
			if x, ok := e.Old(n); ok {
				// The parentheses stay only where they may matter.
				switch x.(type) {
				case *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr:
					replace(n.Pos(), x.Pos(), jen.Id("("))
					visit(x, true)
					replace(x.End(), n.End(), jen.Id(")"))
				default:
					replace(n.Pos(), x.Pos(), jen.Null())
					visit(x, true)
					replace(x.End(), n.End(), jen.Null())
				}
				return false
			}
			switch n := n.(type) {
			case *ast.SelectorExpr:
				x, _ := n.X.(*ast.Ident)
				if pkg, ok := e.Info.Uses[x].(*types.PkgName); ok {
					replace(n.Pos(), n.End(), jen.Qual(pkg.Imported().Path(), n.Sel.Name))
				} else {
					visit(n.X, old)
				}
				return false
			case *ast.Ident:
				// A function literal's own variables must not hide those of the test.
				if v, ok := e.Info.Defs[n].(*types.Var); ok && !v.IsField() && n.Name != "_" {
					locals[v] = d.name(n.Name)
				}
				obj := e.Info.ObjectOf(n)
				if name := locals[obj]; name != "" {
					replace(n.Pos(), n.End(), jen.Id(name))
				} else if code := d.renderObject(obj, func(v *types.Var) jen.Code { return rename(v, old) }); code != nil {
					replace(n.Pos(), n.End(), code)
				}
			}
			return true
		})
	}
	d.block(func() { visit(part, false) })
	replace(part.End(), part.End(), jen.Null())
	return out
}

// renderObject returns nil if obj keeps its name.
func (d *builder) renderObject(obj types.Object, rename func(*types.Var) jen.Code) jen.Code {
	if obj == nil || obj.Pkg() == nil {
		return nil
	}
	if obj.Pkg().Path() != d.pkg.Types.Path() && obj.Parent() == obj.Pkg().Scope() {
		return jen.Qual(obj.Pkg().Path(), obj.Name()) // from a dot import
	}
	if v, ok := obj.(*types.Var); ok && !v.IsField() {
		return rename(v)
	}
	return nil
}

// A usage says which variables some expressions name, outside and inside old(...).
type usage struct {
	results, oldResults map[int]bool
	oldInputs           bool
}

func usageOf(f *Target, exprs ...boundaries.Expr) usage {
	u := usage{results: map[int]bool{}, oldResults: map[int]bool{}}
	for _, e := range exprs {
		var oldEnd token.Pos
		for n := range ast.Preorder(e.Syntax) {
			if _, ok := e.Old(n); ok {
				oldEnd = max(oldEnd, n.End())
			}
			id, _ := n.(*ast.Ident)
			v, ok := e.Info.Uses[id].(*types.Var)
			if !ok {
				continue
			}
			i, isResult := e.Results[v]
			switch old := n.Pos() < oldEnd; {
			case isResult && old:
				u.oldResults[i] = true
			case isResult:
				u.results[i] = true
			case old && slices.Contains(boundaries.Inputs(f.Object), v):
				u.oldInputs = true
			}
		}
	}
	return u
}

// inlineLast removes the last statement if all it does is to declare variable, and returns its value. Otherwise it returns variable.
func (d *builder) inlineLast(variable jen.Code) jen.Code {
	if len(d.body) == 0 {
		return variable
	}
	// Both let and bind make a statement of three parts: the variables, the operator and the value.
	last, ok := d.body[len(d.body)-1].(*jen.Statement)
	if !ok || len(*last) != 3 || !strings.HasPrefix(last.GoString(), jen.Add(variable).GoString()+" := ") {
		return variable
	}
	d.body = d.body[:len(d.body)-1]
	return (*last)[2]
}
