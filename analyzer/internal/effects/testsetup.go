package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// A worker runs the initialisers of the test binary again, and is entered before TestMain and
// the init functions of test files. This file finds, from the syntax of all test files, what
// a worker would repeat and what it would lack.

// A testSetup describes the user's test files.
type testSetup struct {
	// exists is set if some code runs before the tests but not before a worker.
	exists bool
	// writers maps each package-level variable that this code may write to the declaration that does.
	writers map[string]string
	// unknown names a declaration that calls code which was not analysed, and so may write any variable.
	unknown string
	// leftoverHooks maps the variables in which an ordinary test leaves a callback to that test.
	leftoverHooks map[string]string
	// initEffect is how an initialiser changes the outside world, or nil.
	initEffect *boundaries.Effect
}

// analyzeTestSetup needs the complete graph of the package without its tests.
func (a *analysis) analyzeTestSetup(files []testFile) testSetup {
	setup := testSetup{writers: map[string]string{}, leftoverHooks: map[string]string{}}
	isExternal := func(decl testDecl) bool { return decl.file.Name.Name != a.pkg.Pkg.Name() }
	late := listReachedDecls(files, func(decl testDecl) bool {
		return isFuncNamed(decl, "init") || isFuncNamed(decl, "TestMain") || isCallInitialized(decl) && isExternal(decl)
	})
	setup.exists = len(late) > 0
	s := a.newSyntacticResolver(late)
	for _, decl := range late {
		written, isUnknown := s.listWrites(decl.Node, decl)
		for _, name := range written {
			if setup.writers[name] == "" {
				setup.writers[name] = decl.describe()
			}
		}
		if isUnknown && setup.unknown == "" {
			setup.unknown = decl.describe()
		}
	}
	initializers := listReachedDecls(files, func(decl testDecl) bool { return isFuncNamed(decl, "init") || isCallInitialized(decl) })
	setup.initEffect = a.newSyntacticResolver(initializers).findModification(initializers)

	if setup.exists || setup.initEffect != nil || a.getInitEffect() != nil { // or else no test runs in the user's process
		ordinary := slices.DeleteFunc(listReachedDecls(files, func(testDecl) bool { return true }), func(decl testDecl) bool {
			return slices.ContainsFunc(late, func(other testDecl) bool { return other.Node == decl.Node })
		})
		s := a.newSyntacticResolver(ordinary)
		for _, decl := range ordinary {
			for _, name := range s.listLeftoverHooks(decl) {
				setup.leftoverHooks[name] = decl.describe()
			}
		}
	}
	return setup
}

func (decl testDecl) describe() string { return declaredNames(decl.Node)[0] + " in " + decl.file.name }

// listCallees returns the functions and placeholders that root names, and the methods that it may call on their results.
func (s *syntacticResolver) listCallees(root ast.Node) (callees []types.Object) {
	selectors := map[string]bool{}
	var receivers []types.Type
	for node := range ast.Preorder(root) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			selectors[selector.Sel.Name] = true
		}
		switch obj := s.objects[node]; {
		case obj == nil:
		case isPlaceholder(obj):
			callees = append(callees, obj)
		case boundaries.Is[*types.Signature](obj.Type()):
			receivers = append(receivers, parts(obj.Type().Underlying().(*types.Signature).Results())...)
			if _, isType := obj.(*types.TypeName); !isType {
				callees = append(callees, obj)
			}
		default:
			receivers = append(receivers, obj.Type())
		}
	}
	for i := 0; i < len(receivers); i++ {
		for _, method := range methodsOf(receivers[i]) {
			if selectors[method.Name()] && method.Pkg() != nil && !s.isExcluded(method.Pos()) && !slices.Contains(callees, types.Object(method)) {
				callees = append(callees, method)
				receivers = append(receivers, parts(method.Signature().Results())...)
			}
		}
	}
	return callees
}

// describeCallee returns what a call of obj, a result of listCallees, can do.
func (s *syntacticResolver) describeCallee(obj types.Object) reach {
	if isPlaceholder(obj) || s.isStd(obj.Pkg()) {
		return convertStdEffect(obj, lookupStdEffect(obj))
	}
	fact := s.describe(obj, false)
	code := fact.Runs
	if _, isVariable := obj.(*types.Var); isVariable {
		code = fact.Holds
	}
	if fact.Shared != 0 { // the caller may write through the result
		code.Names[writtenVariables] = mergeNames(code.Names[writtenVariables], code.Names[usedVariables])
	}
	return code
}

// listWrites returns the package-level variables that root, a part of decl, may write.
func (s *syntacticResolver) listWrites(root ast.Node, decl testDecl) (written []string, isUnknown bool) {
	for _, callee := range s.listCallees(root) {
		isUnknown = isUnknown || isPlaceholder(callee) && !s.isStd(callee.Pkg())
		written = append(written, s.describeCallee(callee).Names[writtenVariables]...)
	}
	locals := listLocals(decl.Node)
	addTarget := func(store syntaxStore) {
		for _, owner := range s.owners(store) {
			if _, isVariable := owner.(*types.Var); isVariable {
				written = append(written, getVariableName(owner))
			}
		}
		if id, ok := rootOf(store.target, s.objects).(*ast.Ident); ok && s.objects[id] == nil && !locals[id.Name] {
			written = append(written, s.pkg.Pkg.Name()+"."+id.Name) // a variable of the test files
		}
	}
	eachStore(root, func(store syntaxStore) {
		if store.kind != token.DEFINE {
			addTarget(store)
		}
		for _, argument := range store.values {
			if t := s.typeOf(argument); store.kind == token.FUNC && t != nil && s.shapes.points(t) {
				addTarget(syntaxStore{target: argument, kind: token.ASSIGN})
			}
		}
	})
	for node := range ast.Preorder(root) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Value == `"TZ"` {
			written = append(written, stdlib.GetStateVariable("time"))
		}
		if statement, ok := node.(*ast.IncDecStmt); ok {
			addTarget(syntaxStore{target: statement.X, kind: token.ASSIGN})
		}
	}
	return written, isUnknown
}

// listLeftoverHooks returns the variables in which decl stores a callback once, outside
// defer statements and function literals. A second store is taken to restore the variable.
func (s *syntacticResolver) listLeftoverHooks(decl testDecl) (leftover []string) {
	storeCounts := map[string]int{}
	isRestored := map[string]bool{}
	eachStore(decl.Node, func(store syntaxStore) {
		if store.kind == token.DEFINE || len(store.values) == 0 || !s.takesCode(store) {
			return
		}
		for _, owner := range s.owners(store) {
			switch {
			case isPlaceholder(owner) || s.isStd(owner.Pkg()) || !s.shapes.holdsCode(owner.Type()):
			case store.kind != token.FUNC:
				storeCounts[getVariableName(owner)]++
				isRestored[getVariableName(owner)] = isCleanup(decl.Node, store.target)
			case boundaries.Is[*types.Signature](owner.Type()):
				for _, name := range s.describeCallee(owner).Names[writtenVariables] {
					storeCounts[name]++
				}
			}
		}
	})
	for _, name := range slices.Sorted(maps.Keys(storeCounts)) {
		if storeCounts[name] == 1 && !isRestored[name] {
			leftover = append(leftover, name)
		}
	}
	return leftover
}

// isCleanup reports whether x is inside a defer statement or a call of Cleanup in root.
func isCleanup(root, x ast.Node) bool {
	for node := range ast.Preorder(root) {
		_, isDeferred := node.(*ast.DeferStmt)
		if call, ok := node.(*ast.CallExpr); ok {
			selector, _ := call.Fun.(*ast.SelectorExpr)
			isDeferred = selector != nil && selector.Sel.Name == "Cleanup"
		}
		if isDeferred && node.Pos() <= x.Pos() && x.End() <= node.End() {
			return true
		}
	}
	return false
}

// findModification returns the first way in which one of decls changes the outside world, or nil.
func (s *syntacticResolver) findModification(decls []testDecl) *boundaries.Effect {
	for _, decl := range decls {
		for _, callee := range s.listCallees(decl.Node) {
			if effect := s.describeCallee(callee).Modification; effect != nil {
				return &boundaries.Effect{What: effect.What, Path: append([]string{decl.describe()}, effect.Path...)}
			}
		}
	}
	return nil
}

// explainNeed says what code, which a test calls, needs from the setup, or returns "".
func (setup *testSetup) explainNeed(code reach) string {
	for _, name := range code.Names[usedVariables] {
		if writer := setup.writers[name]; writer != "" {
			return "reads " + name + ", which " + writer + " sets"
		}
	}
	return ""
}

// findLeftoverHook returns the effect of code if it uses a variable in which an ordinary test leaves a callback.
func (setup *testSetup) findLeftoverHook(code reach, caller string) *boundaries.Effect {
	for _, name := range code.Names[usedVariables] {
		if test := setup.leftoverHooks[name]; test != "" {
			return &boundaries.Effect{What: "calls " + name + ", which " + test + " leaves set", Path: []string{caller}}
		}
	}
	return nil
}
