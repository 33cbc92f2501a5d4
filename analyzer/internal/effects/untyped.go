package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/internal/stdlib"
)

// Generated tests share a binary with test files that the analysis has no types
// for. This file follows their setup by names alone, and errs towards an effect.

// A callbackStore gives code to a package-level variable, or to a function as an argument.
type callbackStore struct {
	to   types.Object // nil for a blank import
	code reach
	// imported is the path of a blank import, which may store a callback in any slot.
	imported string
}

// listUntypedStores returns the stores of a setup that has a part in an untyped file.
func (a *analysis) listUntypedStores(files []testFile) []callbackStore {
	var imports []callbackStore
	for _, file := range files {
		if file.untyped {
			for _, path := range a.listUnknownBlankImports(file.File) {
				imports = append(imports, callbackStore{imported: path})
			}
		}
	}
	setup := listReachedDecls(files, func(decl testDecl) bool {
		return isFuncNamed(decl, "init") || isFuncNamed(decl, "TestMain") || isCallInitialized(decl)
	})
	if !slices.ContainsFunc(setup, func(decl testDecl) bool { return decl.file.untyped }) {
		return imports
	}
	s := a.newSyntacticResolver(setup)
	for _, decl := range setup {
		eachStore(decl.Node, func(st syntaxStore) { s.addCallbackStores(st, decl.file.name) })
	}
	return append(imports, s.callbackStores...)
}

// newSyntacticResolver resolves the names in the declarations of setup.
func (a *analysis) newSyntacticResolver(setup []testDecl) *syntacticResolver {
	known := map[string]*types.Package{}
	for queue := []*types.Package{a.pkg.Pkg}; len(queue) > 0 && len(setup) > 0; queue = queue[1:] {
		if pkg := queue[0]; known[pkg.Path()] == nil {
			known[pkg.Path()] = pkg
			queue = append(queue, pkg.Imports()...)
		}
	}
	s := &syntacticResolver{analysis: a, objects: map[ast.Node]types.Object{}, values: map[string][]ast.Node{}, params: map[string][]*ast.Ident{}}
	for _, decl := range setup {
		a.resolve(decl, known, s.objects)
		s.declare(decl.Node)
	}
	for _, decl := range setup {
		eachStore(decl.Node, s.remember)
	}
	s.aliases = map[string][]types.Object{}
	return s
}

// listUnknownBlankImports returns the packages outside the standard library that
// file imports for their initialisers alone, and that this build does not import.
func (a *analysis) listUnknownBlankImports(file *ast.File) (paths []string) {
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		isKnown := path == a.pkg.Pkg.Path() || slices.ContainsFunc(a.Imports, func(pkg *types.Package) bool { return pkg.Path() == path })
		if spec.Name != nil && spec.Name.Name == "_" && !isKnown && !a.isStdPath(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// receive enters a callbackStore in the graph.
func (a *analysis) receive(h callbackStore) {
	switch {
	case h.to == nil:
		a.addUnknownImport(h.imported)
	case h.code.Traits&setsLogHandler != 0:
		a.logging.redirected = true
		a.logging.handlers.link(a.leaf(h.code), externalTraits)
	default:
		a.storeCode(h.to, a.leaf(h.code))
	}
}

// storeCode records that code is assigned to the variable obj, or passed to the function obj.
func (a *analysis) storeCode(obj types.Object, code *node) {
	fn, isFunc := obj.(*types.Func)
	if !isFunc {
		a.variable(obj).link(code, externalTraits)
		if obj.Pkg() != a.pkg.Pkg {
			a.getSlot(a.getSlotName(obj)).link(code, externalTraits)
		}
		return
	}
	if f := a.function(fn); f != nil {
		f.storedThroughResult.link(code, externalTraits) // it may be stored through the result
		for _, kept := range f.kept {
			kept.link(code, externalTraits)
		}
	}
}

// A syntacticResolver follows a setup by its syntax. Declarations with the same name count as one.
type syntacticResolver struct {
	*analysis
	aliases        map[string][]types.Object // the results of aliased, once values is complete
	objects        map[ast.Node]types.Object // the names that test files do not declare
	values         map[string][]ast.Node     // what the others may stand for
	params         map[string][]*ast.Ident   // of functions
	callbackStores []callbackStore
}

// A syntaxStore puts values in a target: it is an assignment, or a call with its arguments.
type syntaxStore struct {
	target ast.Expr
	values []ast.Expr
	kind   token.Token // DEFINE, ASSIGN, or FUNC for a call
}

func eachStore(root ast.Node, visit func(syntaxStore)) {
	assign := func(kind token.Token, targets, values []ast.Expr) {
		for i, target := range targets {
			if len(values) == len(targets) {
				visit(syntaxStore{target, values[i : i+1], kind})
			} else {
				visit(syntaxStore{target, values, kind})
			}
		}
	}
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			assign(node.Tok, node.Lhs, node.Rhs)
		case *ast.RangeStmt:
			if node.Value != nil {
				assign(node.Tok, []ast.Expr{node.Value}, []ast.Expr{node.X})
			}
		case *ast.SendStmt:
			assign(token.ASSIGN, []ast.Expr{node.Chan}, []ast.Expr{node.Value})
		case *ast.ValueSpec:
			for _, id := range node.Names {
				visit(syntaxStore{id, append([]ast.Expr{node.Type}, node.Values...), token.DEFINE})
			}
		case *ast.CallExpr:
			visit(syntaxStore{node.Fun, node.Args, token.FUNC})
			for _, arg := range node.Args {
				if address, ok := arg.(*ast.UnaryExpr); ok && address.Op == token.AND {
					visit(syntaxStore{address, []ast.Expr{node}, token.ASSIGN})
				}
			}
		}
	}
}

// declare makes the name of a function or a type stand for its code.
func (s *syntacticResolver) declare(decl ast.Node) {
	for _, name := range declaredNames(decl) {
		s.values[name] = append(s.values[name], decl)
	}
	if fn, ok := decl.(*ast.FuncDecl); ok {
		s.params[fn.Name.Name] = append(s.params[fn.Name.Name], paramsOf(fn.Type)...)
	}
	eachStore(decl, func(st syntaxStore) {
		for _, value := range st.values {
			literal, ok := value.(*ast.FuncLit)
			if !ok {
				continue
			}
			if id, ok := st.target.(*ast.Ident); ok && st.kind != token.FUNC {
				s.params[id.Name] = append(s.params[id.Name], paramsOf(literal.Type)...)
			} else if st.kind == token.FUNC { // a callback gets what the callee makes
				for _, param := range paramsOf(literal.Type) {
					s.values[param.Name] = append(s.values[param.Name], st.target)
				}
			}
		}
	})
}

func paramsOf(fn *ast.FuncType) (names []*ast.Ident) {
	for _, field := range fn.Params.List {
		names = append(names, field.Names...)
	}
	return names
}

// remember lets the names that st assigns stand for its values.
func (s *syntacticResolver) remember(st syntaxStore) {
	var names []*ast.Ident
	if id, ok := rootOf(st.target, s.objects).(*ast.Ident); ok && id.Name != "_" && types.Universe.Lookup(id.Name) == nil {
		if st.kind != token.FUNC || id != st.target { // a function does not come to hold its arguments, but a receiver may
			names = append(names, id)
		}
	}
	if st.kind == token.FUNC {
		for node := range ast.Preorder(st.target) {
			if id, ok := node.(*ast.Ident); ok {
				names = append(names, s.params[id.Name]...)
			} else if literal, ok := node.(*ast.FuncLit); ok {
				names = append(names, paramsOf(literal.Type)...)
			}
		}
	}
	for _, id := range names {
		for _, value := range st.values {
			if value != nil {
				s.values[id.Name] = append(s.values[id.Name], value)
			}
		}
	}
}

// mentioned returns the objects that x names, itself or through the names of test files.
func (s *syntacticResolver) mentioned(x ast.Node, seen map[string]bool) (objects []types.Object) {
	ast.Inspect(x, func(node ast.Node) bool {
		obj := s.objects[node]
		if obj != nil {
			objects = append(objects, obj)
		}
		if id, ok := node.(*ast.Ident); ok && !seen[id.Name] {
			seen[id.Name] = true
			for _, value := range s.values[id.Name] {
				objects = append(objects, s.mentioned(value, seen)...)
			}
		}
		return obj == nil
	})
	return objects
}

// addCallbackStores notes the objects to which st, in the named file, may give code with an effect.
func (s *syntacticResolver) addCallbackStores(st syntaxStore, file string) {
	if st.kind == token.DEFINE {
		return
	}
	var code reach
	for _, value := range st.values {
		for _, obj := range s.mentioned(value, map[string]bool{}) {
			if code.External == nil && s.mayHaveExternalEffect(obj) {
				code = newExternalReach("may run what " + file + " makes with " + shortName(obj, obj.Pkg() != s.pkg.Pkg))
			}
		}
	}
	for _, to := range s.owners(st) {
		if st.kind == token.FUNC && s.factOf(to).Runs.Traits&setsLogHandler != 0 {
			s.callbackStores = append(s.callbackStores, callbackStore{to: to, code: reach{Traits: setsLogHandler, External: code.External, Unconfinable: code.Unconfinable}})
		}
		if code.External != nil && !isPlaceholder(to) && s.shapes.holdsCode(to.Type()) && s.takesCode(st) {
			s.callbackStores = append(s.callbackStores, callbackStore{to: to, code: code})
		}
	}
}

// takesCode reports whether the target of st may be for more than plain data.
func (s *syntacticResolver) takesCode(st syntaxStore) bool {
	t := s.typeOf(st.target)
	if t == nil {
		return true
	}
	if sig, ok := t.Underlying().(*types.Signature); ok && st.kind == token.FUNC {
		t = sig.Params()
	}
	return s.shapes.holdsCode(t)
}

// owners returns the variables and functions behind the target of st.
func (s *syntacticResolver) owners(st syntaxStore) (owners []types.Object) {
	root := rootOf(st.target, s.objects)
	if obj := s.objects[root]; obj != nil {
		owners = append(owners, obj)
	} else if id, ok := root.(*ast.Ident); ok && (root != st.target || st.kind == token.FUNC) {
		if _, isKnown := s.aliases[id.Name]; !isKnown {
			s.aliases[id.Name] = s.aliased(id.Name, map[string]bool{})
		}
		owners = slices.Clone(s.aliases[id.Name])
	}
	return slices.DeleteFunc(owners, func(obj types.Object) bool {
		_, isFunc := obj.(*types.Func)
		_, isVar := obj.(*types.Var)
		return !isFunc && !isVar
	})
}

// aliased returns the objects of which a name of the test files may be a part or a result.
func (s *syntacticResolver) aliased(name string, seen map[string]bool) (objects []types.Object) {
	if seen[name] {
		return nil
	}
	seen[name] = true
	for _, value := range s.values[name] {
		x, ok := value.(ast.Expr)
		if !ok {
			continue
		}
		root := rootOf(x, s.objects)
		if obj := s.objects[root]; obj != nil {
			objects = append(objects, obj)
		} else if id, ok := root.(*ast.Ident); ok {
			objects = append(objects, s.aliased(id.Name, seen)...)
		}
	}
	return objects
}

// typeOf returns the type of an object or of one of its fields, or else nil.
func (s *syntacticResolver) typeOf(x ast.Expr) types.Type {
	if obj := s.objects[x]; obj != nil && !isPlaceholder(obj) {
		return obj.Type()
	}
	if selector, ok := x.(*ast.SelectorExpr); ok {
		if outer := s.typeOf(selector.X); outer != nil {
			if field, _, _ := types.LookupFieldOrMethod(outer, true, s.pkg.Pkg, selector.Sel.Name); field != nil {
				return field.Type()
			}
		}
	}
	return nil
}

// isStdPath tells the standard library by its paths, for a package that the driver does not know.
func (a *analysis) isStdPath(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	own, _, _ := strings.Cut(a.pkg.Pkg.Path(), "/")
	return !strings.Contains(first, ".") && first != own && path != "C"
}

func (a *analysis) isStd(pkg *types.Package) bool {
	if pkg.Complete() {
		return a.Std(pkg)
	}
	return a.isStdPath(pkg.Path())
}

// factOf describes a function, a variable or a placeholder.
func (s *syntacticResolver) factOf(obj types.Object) *Fact {
	switch {
	case s.isStd(obj.Pkg()):
		effect, listed := stdlib.LookupEffect(obj.Pkg().Path(), shortName(obj, false))
		if isPlaceholder(obj) && !listed {
			return &Fact{} // a type or a constant, which the table does not list
		}
		if effect.Flags&stdlib.External == 0 {
			return &Fact{Runs: reach{Traits: convertStdEffect(obj, effect).Traits}}
		}
	case !isPlaceholder(obj):
		return s.describe(obj, false)
	}
	return &Fact{Runs: newExternalReach("may have an effect")}
}

// mayHaveExternalEffect reports whether what is made with obj may have an effect outside the process.
func (s *syntacticResolver) mayHaveExternalEffect(obj types.Object) bool {
	switch obj.(type) {
	case *types.Const:
		return false
	case *types.TypeName:
		return slices.ContainsFunc(methodsOf(obj.Type()), func(m *types.Func) bool { return m.Exported() && m.Pkg() != nil && s.mayHaveExternalEffect(m) })
	}
	fact := s.factOf(obj)
	return fact.Runs.External != nil || fact.Holds.External != nil
}
