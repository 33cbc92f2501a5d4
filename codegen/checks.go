package codegen

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

// A check is a call such as prop.Check(t, genF, property) in the user's tests.
// Unless it is in an unedited stub it is never rewritten, so what it relies on must stay as it is.
type check struct {
	test      *boundaries.Func
	call      *ast.CallExpr
	generator *ast.Ident
	// caseType is that of the property's last parameter, or nil if the property is no literal.
	caseType ast.Expr
	caseName string // of that parameter
	// subject is the function or the type that it tests, if it is written as stubs are.
	subject types.Object
}

// readChecks keeps the names and the type arguments that the user's tests rely on.
func (s *Suite) readChecks() {
	subjects := map[string][]types.Object{} // by the usual name of their generator
	add := func(stem string, obj types.Object) {
		name := usual("gen" + stem)
		subjects[name] = append(subjects[name], obj)
	}
	for _, f := range s.pkg.Funcs {
		if !f.File.Test {
			add(stemOf(f), f.Object)
			continue
		}
		for _, c := range checksIn(f.Decl) {
			c.test = f
			s.checks = append(s.checks, c)
		}
	}
	for _, n := range s.pkg.Named {
		add(wording.UpperFirst(n.Object.Name()), n.Object)
	}
	s.pinned = map[types.Object][]types.Type{}
	for i := range s.checks {
		c := &s.checks[i]
		candidates := subjects[usual(c.generator.Name)]
		if j := slices.IndexFunc(candidates, func(obj types.Object) bool { return s.isAbout(c, obj) }); j >= 0 {
			c.subject = candidates[j]
			s.pinTypes(c)
		}
		if a, needed := s.findAdapter(*c, len(candidates) > 0); needed {
			s.adapters = append(s.adapters, a)
			s.taken[a.generator] = true
			s.taken[a.args] = true
		}
	}
	for _, c := range s.checks {
		if s.isStale(c.test.Decl) {
			s.staleChecks = append(s.staleChecks, c)
		} else if c.subject != nil {
			s.keepNames(c)
		}
	}
	s.checks = slices.DeleteFunc(s.checks, func(c check) bool { return s.isStale(c.test.Decl) })
}

// usual returns a generated name without what made it unique.
func usual(name string) string { return strings.TrimRight(name, "_") }

// checksIn returns the checks in decl, without their test.
func checksIn(decl *ast.FuncDecl) (checks []check) {
	for node := range ast.Preorder(decl) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) < 3 {
			continue
		}
		fun, _ := call.Fun.(*ast.SelectorExpr)
		generator, _ := call.Args[1].(*ast.Ident)
		if fun == nil || generator == nil || !strings.HasPrefix(fun.Sel.Name, "Check") || !strings.HasPrefix(generator.Name, "gen") {
			continue
		}
		c := check{call: call, generator: generator}
		if property, ok := call.Args[2].(*ast.FuncLit); ok && len(property.Type.Params.List) == 2 {
			param := property.Type.Params.List[1]
			c.caseType = param.Type
			if len(param.Names) == 1 {
				c.caseName = param.Names[0].Name
			}
		}
		checks = append(checks, c)
	}
	return checks
}

// isAbout tells apart the functions and types whose generators would have one name.
func (s *Suite) isAbout(c *check, obj types.Object) bool {
	if c.caseType == nil {
		return false
	}
	if fn, ok := obj.(*types.Func); ok {
		return isArgsName(usual(types.ExprString(c.caseType)), stemOf(s.funcs[fn])) && mentions(c.call, fn.Name())
	}
	return mentions(c.caseType, obj.Name())
}

func mentions(root ast.Node, name string) bool {
	for node := range ast.Preorder(root) {
		if id, ok := node.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}

// keepNames sets aside for the subject of c the names that c uses, unless the user has declared them since.
func (s *Suite) keepNames(c check) {
	// A name that only another platform declares is wanted here all the same.
	free := func(name string) bool { return s.wanted[name] && (!s.taken[name] || s.declared[name]) }
	kept := keptNames{generator: c.generator.Name}
	if _, done := s.kept[c.subject]; done || !free(kept.generator) {
		return
	}
	if args := types.ExprString(c.caseType); free(args) {
		kept.args, s.taken[args] = args, true
	}
	s.kept[c.subject], s.taken[kept.generator] = kept, true
}

// pinTypes notes the type arguments that c gives its subject: in the type of
// the case, or in a call that is passed the case's fields.
func (s *Suite) pinTypes(c *check) {
	uses := []ast.Expr{c.caseType}
	for node := range ast.Preorder(c.call.Args[2]) {
		if call, ok := node.(*ast.CallExpr); ok && (slices.ContainsFunc(call.Args, isSelector) || c.receiverField(call) != "") {
			uses = append(uses, call.Fun)
		}
	}
	for _, use := range uses {
		generic, indices := splitInstance(use)
		if generic == nil || generic.Name != c.subject.Name() || s.pinned[c.subject] != nil {
			continue
		}
		args := make([]types.Type, len(indices))
		for i, index := range indices {
			args[i] = s.pkg.Info.TypeOf(index)
		}
		unusable := func(t types.Type) bool { return t == nil || s.checkAccessible(s.pkg.FileAt(c.subject.Pos()), t) != nil }
		if !slices.ContainsFunc(args, unusable) {
			s.pinned[c.subject] = args
		}
	}
}

func isSelector(x ast.Expr) bool {
	_, ok := x.(*ast.SelectorExpr)
	return ok
}

// splitInstance takes apart G[A, B], *G[A, B] and x.G[A, B]. It returns nil for anything else.
func splitInstance(x ast.Expr) (generic *ast.Ident, args []ast.Expr) {
	if pointer, ok := x.(*ast.StarExpr); ok {
		x = pointer.X
	}
	base, args := splitIndex(x)
	if args == nil {
		return nil, nil
	}
	return lastIdent(base), args
}

// splitIndex takes apart x[A, B]. It returns any other expression as it is.
func splitIndex(x ast.Expr) (base ast.Expr, indices []ast.Expr) {
	switch x := x.(type) {
	case *ast.IndexExpr:
		return x.X, []ast.Expr{x.Index}
	case *ast.IndexListExpr:
		return x.X, x.Indices
	}
	return x, nil
}

// lastIdent returns y for the expressions y and x.y, or else nil.
func lastIdent(x ast.Expr) *ast.Ident {
	if selector, ok := x.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	id, _ := x.(*ast.Ident)
	return id
}

// fieldName returns f if x selects the field f of the case, or else "".
func (c check) fieldName(x ast.Node) string {
	if selector, ok := x.(*ast.SelectorExpr); ok && c.caseName != "" && types.ExprString(selector.X) == c.caseName {
		return selector.Sel.Name
	}
	return ""
}

// receiverField returns the field of the case on which call calls a method, or "".
func (c check) receiverField(call *ast.CallExpr) string {
	base, _ := splitIndex(call.Fun)
	if method, ok := base.(*ast.SelectorExpr); ok {
		return c.fieldName(method.X)
	}
	return ""
}

// selectedFields returns the fields of the case that the property uses.
func (c check) selectedFields() (fields []string) {
	for node := range ast.Preorder(c.call.Args[2]) {
		if name := c.fieldName(node); name != "" {
			fields = append(fields, name)
		}
	}
	return fields
}

// findCallee returns the first function of the package that the property calls
// with only fields of the case, and those fields. It goes by name, since the
// type of the case is generated and so unknown.
func (s *Suite) findCallee(c check) (*boundaries.Func, []string) {
	for node := range ast.Preorder(c.call.Args[2]) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		base, _ := splitIndex(call.Fun)
		isMethod := isSelector(base)
		var fields []string
		if isMethod {
			fields = append(fields, c.receiverField(call))
		}
		for _, arg := range call.Args {
			fields = append(fields, c.fieldName(arg))
		}
		name := lastIdent(base)
		if name == nil || slices.Contains(fields, "") {
			continue
		}
		var candidates []*boundaries.Func
		for _, f := range s.pkg.Funcs {
			if !f.File.Test && f.Object.Name() == name.Name && (f.Decl.Recv != nil) == isMethod {
				candidates = append(candidates, f)
			}
		}
		if i := slices.IndexFunc(candidates, func(f *boundaries.Func) bool { return f.Object == c.subject }); i >= 0 {
			return candidates[i], fields
		}
		if len(candidates) == 1 && c.subject == nil && (len(fields) > 0 || s.isUnedited(c.test)) {
			return candidates[0], fields
		}
	}
	return nil, nil
}
