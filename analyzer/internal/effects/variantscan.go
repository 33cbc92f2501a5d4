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

// A variantScan over-approximates what a variant can do, from its syntax. Every value in the variant
// has a type that derives from a name in it, so it can call only the functions that it names, and
// those methods of these types that it names or that one of the interfaces among them requires.
type variantScan struct {
	*analysis
	variant *variant
	code    *node

	names        map[string]bool // every identifier, and the methods of the interfaces
	locals       map[string]bool
	headers      map[*variant]bool // the variants whose types it can use
	types        []types.Type
	placeholders []types.Object // of the standard library
}

// scanVariant returns the node for the code of v or, if method is not "", for that method of the values that v declares.
func (a *analysis) scanVariant(v *variant, method string) *node {
	if code := v.nodes[method]; code != nil {
		return code
	}
	code := a.node(types.NewLabel(token.NoPos, a.pkg.Pkg, v.name+" in "+v.file.Name))
	v.nodes[method] = code
	s := &variantScan{analysis: a, variant: v, code: code, names: map[string]bool{method: true}, locals: listLocals(v.syntax), headers: map[*variant]bool{v: true}}
	a.resolve(testDecl{v.syntax, testFile{File: v.file.Syntax}}, a.variants.imports, a.variants.objects)
	fn, isFunc := v.syntax.(*ast.FuncDecl)
	if isFunc && fn.Body == nil {
		code.own = a.describeBodyless(v.name, v.file)
		code.object = nil // the path has its name
		return code
	}
	s.scanNames(v.syntax, method == "")
	s.linkMethods()
	if method == "" {
		s.scanStores()
	}
	return code
}

func listLocals(root ast.Node) map[string]bool {
	locals := map[string]bool{}
	fn, isFunc := root.(*ast.FuncDecl)
	if !isFunc {
		return locals
	}
	for node := range ast.Preorder(fn) {
		if field, ok := node.(*ast.Field); ok {
			for _, id := range field.Names {
				locals[id.Name] = true
			}
		}
	}
	eachStore(fn, func(store syntaxStore) {
		if id, ok := store.target.(*ast.Ident); ok && store.kind == token.DEFINE {
			locals[id.Name] = true
		}
	})
	return locals
}

// scanNames collects the names and the types in root. If runs is set, it links the code that root names.
func (s *variantScan) scanNames(root ast.Node, runs bool) {
	ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.GoStmt:
			s.code.own.Traits |= spawns
		case *ast.SelectorExpr:
			s.names[node.Sel.Name] = true
			if obj := s.variants.objects[node]; obj != nil {
				s.scanObject(obj, node, stack, runs)
				return false
			}
		case *ast.Ident:
			s.names[node.Name] = true
			if !isMemberName(node, stack) {
				s.scanIdentifier(node, stack, runs)
			}
		}
		return true
	})
}

// isMemberName reports whether id, below stack, is a selector or the name that a field or a function declares.
func isMemberName(id *ast.Ident, stack []ast.Node) bool {
	if len(stack) == 0 {
		return false
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.SelectorExpr:
		return parent.Sel == id
	case *ast.FuncDecl:
		return parent.Name == id
	case *ast.Field:
		return slices.Contains(parent.Names, id)
	case *ast.ValueSpec:
		return slices.Contains(parent.Names, id)
	}
	return false
}

func (s *variantScan) scanIdentifier(id *ast.Ident, stack []ast.Node, runs bool) {
	constraint := s.variant.file.Constraint
	if obj := s.variants.objects[id]; obj != nil && (obj.Pkg() != s.pkg.Pkg || s.Compatible(s.getConstraint(obj.Pos()), constraint)) {
		s.scanObject(obj, id, stack, runs)
	}
	for _, v := range s.listVariants(id.Name, constraint) {
		_, isType := v.syntax.(*ast.TypeSpec)
		_, isFunc := v.syntax.(*ast.FuncDecl)
		if runs && !isType && (isFunc || !isPlainData(id, stack)) {
			s.code.link(s.scanVariant(v, ""), callTraits)
		}
		s.addHeader(v)
	}
}

// addHeader adds the types in the declaration of v, without its code.
func (s *variantScan) addHeader(v *variant) {
	if s.headers[v] {
		return
	}
	s.headers[v] = true
	s.resolve(testDecl{v.syntax, testFile{File: v.file.Syntax}}, s.variants.imports, s.variants.objects)
	if fn, isFunc := v.syntax.(*ast.FuncDecl); isFunc {
		s.scanNames(fn.Type, false)
	} else {
		s.scanNames(v.syntax, false)
	}
}

// isPlainData reports whether the name at node, below stack, is an operand or a condition, and so holds no callback.
func isPlainData(node ast.Node, stack []ast.Node) bool {
	for _, parent := range slices.Backward(stack) {
		switch parent := parent.(type) {
		case *ast.SelectorExpr, *ast.ParenExpr:
			node = parent
		case *ast.BinaryExpr, *ast.IfStmt, *ast.SwitchStmt, *ast.CaseClause, *ast.ArrayType:
			array, isArray := parent.(*ast.ArrayType)
			return !isArray || array.Len == node
		case *ast.UnaryExpr:
			return parent.Op != token.AND && parent.Op != token.ARROW
		default:
			return false
		}
	}
	return false
}

func (s *variantScan) scanObject(obj types.Object, node ast.Node, stack []ast.Node, runs bool) {
	if isPlaceholder(obj) {
		s.scanPlaceholder(obj, node, stack, runs)
		return
	}
	s.addType(obj.Type())
	if !runs {
		return
	}
	switch obj := obj.(type) {
	case *types.Func:
		if f := s.function(obj); f != nil {
			s.code.link(f.runs, callTraits)
		}
	case *types.Var:
		s.code.own.addName(usedVariables, getVariableName(obj))
		s.code.own.addName(observedVariables, getVariableName(obj))
		if !isPlainData(node, stack) {
			s.code.link(s.variable(obj), callTraits&^modifies)
		}
	}
}

// scanPlaceholder handles a name that this build does not have, of another package.
func (s *variantScan) scanPlaceholder(obj types.Object, node ast.Node, stack []ast.Node, runs bool) {
	if isPlainData(node, stack) {
		return
	}
	if !s.isStd(obj.Pkg()) {
		s.code.own.merge(newExternalReach("uses code that only another build has, and that was not analysed", shortName(obj, true)))
		return
	}
	s.placeholders = append(s.placeholders, obj)
	effect, listed := stdlib.LookupEffect(obj.Pkg().Path(), obj.Name())
	isCalled := false
	if len(stack) > 0 {
		call, _ := stack[len(stack)-1].(*ast.CallExpr)
		isCalled = call != nil && call.Fun == node
	}
	// A name that is neither listed nor called is a type or a constant. A type counts for its methods.
	if (listed || isCalled) && (runs || effect.Flags&stdlib.External != 0) {
		code := s.node(nil)
		s.adopt(code, convertStdEffect(obj, effect), obj)
		s.code.link(code, callTraits)
	}
}

func (s *variantScan) addType(t types.Type) {
	_, isBasic := t.(*types.Basic)
	if !isBasic && len(s.types) < maxReflectedParts && !slices.Contains(s.types, t) {
		s.types = append(s.types, t)
	}
}

// linkMethods links the methods that the variant can call, and adds the types that they lead to, up to a fixed point.
func (s *variantScan) linkMethods() {
	linked := map[*types.Func]bool{}
	for size := -1; size != len(s.types)+len(s.names)+len(s.headers); {
		size = len(s.types) + len(s.names) + len(s.headers)
		for i := 0; i < len(s.types); i++ {
			s.expandType(s.types[i], linked)
		}
		for _, typeName := range slices.Sorted(maps.Keys(s.names)) {
			s.linkVariantMethods(typeName)
		}
	}
	for _, t := range s.types {
		if s.names[getTypeName(t)] {
			s.code.link(s.getPartMethods(t, hookMethods), callTraits)
		}
	}
	for _, obj := range s.placeholders {
		for _, name := range slices.Sorted(maps.Keys(s.names)) {
			if effect, found := stdlib.LookupMethodEffect(obj.Pkg().Path(), name); found {
				s.code.own.merge(newExternalReach(effect.Description, name))
			}
		}
	}
}

// getTypeName returns "?", which is no identifier, for a type without a name.
func getTypeName(t types.Type) string {
	if name := boundaries.NameOf(t); name != nil {
		return name.Name()
	}
	return "?"
}

func (s *variantScan) expandType(t types.Type, linked map[*types.Func]bool) {
	if name := boundaries.NameOf(t); name != nil && name.Pkg() == s.pkg.Pkg {
		s.names[name.Name()] = true
	}
	for _, method := range methodsOf(t) {
		if types.IsInterface(t) {
			s.names[method.Name()] = true
			s.code.own.addName(invokedMethods, method.Name())
		}
		if !s.names[method.Name()] || linked[method] {
			continue
		}
		linked[method] = true
		if !types.IsInterface(t) || hasIdentifier(s.variant.syntax, method.Name()) {
			s.addType(method.Type())
		}
		f := s.function(method)
		if f != nil && (method.Pkg() != s.pkg.Pkg || s.Compatible(s.getConstraint(method.Pos()), s.variant.file.Constraint)) {
			s.code.link(f.runs, callTraits)
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			// A composite literal can set a field without its name.
			if s.names[field.Name()] || field.Embedded() || types.IsInterface(field.Type()) && s.names[getTypeName(t)] {
				s.addType(field.Type())
			}
		}
	default:
		for _, part := range listReflectedParts(u) {
			s.addType(part)
		}
	}
}

// linkVariantMethods links the methods that other builds declare on the named type.
func (s *variantScan) linkVariantMethods(typeName string) {
	for _, v := range s.variants.methods[typeName] {
		name := v.getMethodName()
		isCallable := s.names[name] || isPartHook(name, []string{name})
		if isCallable && !s.headers[v] && s.Compatible(v.file.Constraint, s.variant.file.Constraint) {
			s.code.link(s.scanVariant(v, ""), callTraits)
			s.addHeader(v)
		}
	}
}

// scanStores handles the assignments to package-level variables and the arguments
// of calls. Any of them may store any code of the variant.
func (s *variantScan) scanStores() {
	findOwner := func(x ast.Expr) types.Object {
		root := rootOf(x, s.variants.objects)
		if id, ok := root.(*ast.Ident); ok && s.locals[id.Name] {
			return nil
		}
		return s.variants.objects[root]
	}
	addWrite := func(obj types.Object) {
		if _, isVariable := obj.(*types.Var); isVariable {
			s.addWrite(s.code, getVariableName(obj), true)
			s.writtenAfterInit[getVariableName(obj)] = true
		}
	}
	eachStore(s.variant.syntax, func(store syntaxStore) {
		owner := findOwner(store.target)
		if owner == nil || isPlaceholder(owner) || store.kind == token.DEFINE || len(store.values) == 0 {
			return
		}
		if _, isAddress := store.target.(*ast.UnaryExpr); store.kind != token.FUNC && !isAddress {
			addWrite(owner)
		}
		switch owner.(type) {
		case *types.Var, *types.Func:
			if slices.ContainsFunc(store.values, func(x ast.Expr) bool { _, ok := x.(*ast.BasicLit); return !ok }) {
				s.storeCode(owner, s.code)
			}
		}
	})
	for node := range ast.Preorder(s.variant.syntax) {
		if statement, ok := node.(*ast.IncDecStmt); ok {
			addWrite(findOwner(statement.X))
		}
	}
}
