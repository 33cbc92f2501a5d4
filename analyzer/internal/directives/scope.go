package directives

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

// A scope holds the names that a directive may use. Expressions are checked
// in a stand-in package of the same path, because adding names such as
// "result" to the real one would race with other analyzers.
type scope struct {
	subject
	// local hides the names of the file and the package.
	local   map[string]types.Object
	results map[*types.Var]int
	amount  *types.Var
}

func (s subject) scope() *scope {
	return &scope{subject: s, local: map[string]types.Object{}, results: map[*types.Var]int{}}
}

func (s *scope) withInputs() *scope {
	for _, v := range boundaries.Inputs(s.fn) {
		s.local[v.Name()] = v
	}
	return s
}

// withResults adds old, the named results, and names for the others.
func (s *scope) withResults() *scope {
	results := s.fn.Signature().Results()
	declare := func(name string, i int) {
		v := types.NewParam(token.NoPos, s.pkg.Types, name, results.At(i).Type())
		s.local[name], s.results[v] = v, i
	}
	s.local["old"] = oldFunc()
	for i := range results.Len() {
		if i == 0 {
			declare("result", i)
		} else {
			declare(fmt.Sprint("result", i+1), i)
		}
		if t := results.At(i).Type(); boundaries.IsError(t) {
			declare("err", i)
		} else if boundaries.IsBasic(t, types.IsBoolean) {
			declare("ok", i)
		}
	}
	for i := range results.Len() {
		v := results.At(i)
		s.local[v.Name()], s.results[v] = v, i
	}
	return s
}

func (s *scope) withAmount(t types.Type) *scope {
	if t != nil {
		s.amount = types.NewParam(token.NoPos, s.pkg.Types, "k", t)
		s.local["k"] = s.amount
	}
	return s
}

// oldFunc returns func old[T any](T) T, in no package.
func oldFunc() *types.Func {
	t := types.NewTypeParam(types.NewTypeName(token.NoPos, nil, "T", nil), types.NewInterfaceType(nil, nil))
	one := func() *types.Tuple { return types.NewTuple(types.NewParam(token.NoPos, nil, "", t)) }
	return types.NewFunc(token.NoPos, nil, "old", types.NewSignatureType(nil, nil, []*types.TypeParam{t}, one(), one(), false))
}

// lookup finds what name means. Packages that only another file imports
// count too, because a file cannot import what it uses only in a comment.
func (s *scope) lookup(name string) types.Object {
	if obj := s.local[name]; obj != nil {
		return obj
	}
	if _, obj := s.fileScope().LookupParent(name, token.NoPos); obj != nil {
		return obj
	}
	for _, imported := range s.pkg.Types.Imports() {
		if imported.Name() == name {
			return types.NewPkgName(token.NoPos, s.pkg.Types, name, imported)
		}
	}
	return nil
}

func (s *scope) fileScope() *types.Scope { return s.pkg.Info.Scopes[s.file] }

func (s *scope) names() []string {
	return slices.Concat(slices.Sorted(maps.Keys(s.local)), s.pkg.Types.Scope().Names(), s.fileScope().Names(), types.Universe.Names())
}

func (s *scope) condition(text span) (boundaries.Expr, *mistake) {
	e, m := s.check(text)
	if m == nil && !boundaries.IsBasic(e.Info.TypeOf(e.Syntax), types.IsBoolean) {
		m = wrong(text, "%s is not a condition", e.Text)
	}
	return e, m
}

// value checks that text can be assigned to a variable of type t.
func (s *scope) value(text span, t types.Type) (boundaries.Expr, *mistake) {
	e, m := s.check(text)
	if m != nil {
		return e, m
	}
	// Only the checker knows which constants a type can represent.
	const probe = "randgenAssign"
	params := types.NewTuple(types.NewParam(token.NoPos, nil, "", t))
	s.local[probe] = types.NewFunc(token.NoPos, nil, probe, types.NewSignatureType(nil, nil, nil, params, nil, false))
	defer delete(s.local, probe)
	if _, m := s.check(span{text: probe + "(" + e.Text + ")"}); m != nil {
		return e, wrong(text, "%s is not a value of type %s", e.Text, s.spell(t))
	}
	return e, nil
}

// check parses and type-checks one expression.
func (s *scope) check(text span) (boundaries.Expr, *mistake) {
	text = text.code()
	e := boundaries.Expr{Text: text.text, Results: s.results, Amount: s.amount}
	if text.text == "" {
		return e, wrong(text, "want an expression")
	}
	fset := token.NewFileSet()
	var err error
	e.Syntax, err = parser.ParseExprFrom(fset, "", text.text, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return e, wrong(text.from(min(list[0].Pos.Offset, len(text.text))), "%s", list[0].Msg)
	}
	standIn := types.NewPackage(s.pkg.Types.Path(), s.pkg.Types.Name())
	for n := range ast.Preorder(e.Syntax) {
		id, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		switch obj := s.lookup(id.Name).(type) {
		case nil:
		case *types.PkgName:
			standIn.Scope().Insert(types.NewPkgName(token.NoPos, standIn, id.Name, obj.Imported()))
		default:
			standIn.Scope().Insert(obj)
		}
	}
	e.Info = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
	}
	if err, ok := errors.AsType[types.Error](types.CheckExpr(fset, standIn, token.NoPos, e.Syntax, e.Info)); ok {
		message, _, _ := strings.Cut(err.Msg, "\n")
		offset := max(0, min(int(err.Pos)-1, len(text.text)))
		return e, wrong(text.from(offset), "%s%s", message, s.hint(e, err))
	}
	if e.Info.Types[e.Syntax].IsType() {
		return e, wrong(text, "%s is a type, not a value", e.Text)
	}
	return e, nil
}

// hint suggests a name for the undefined one that err is about.
func (s *scope) hint(e boundaries.Expr, err types.Error) string {
	if !strings.Contains(err.Msg, "undefined") {
		return ""
	}
	for n := range ast.Preorder(e.Syntax) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			x, isName := n.X.(*ast.Ident)
			if n.Sel.Pos() == err.Pos {
				if imported, ok := e.Info.Uses[x].(*types.PkgName); ok {
					return wording.Suggest(n.Sel.Name, imported.Imported().Scope().Names())
				}
				return wording.Suggest(n.Sel.Name, members(e.Info.TypeOf(n.X)))
			}
			if isName && x.Pos() == err.Pos && wording.FindNearest(x.Name, s.names()) == "" {
				return "; if it is a package, some file of this package must import it, even as _"
			}
		case *ast.Ident:
			if n.Pos() == err.Pos {
				return wording.Suggest(n.Name, s.names())
			}
		}
	}
	return ""
}

// members returns the names of the fields and methods of T, for T and *T.
func members(t types.Type) []string {
	if t == nil {
		return nil
	}
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	var names []string
	if st, ok := t.Underlying().(*types.Struct); ok {
		for f := range st.Fields() {
			names = append(names, f.Name())
		}
	}
	for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		names = append(names, m.Obj().Name())
	}
	return names
}

func (s subject) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == s.pkg.Types {
			return ""
		}
		return p.Name()
	})
}
