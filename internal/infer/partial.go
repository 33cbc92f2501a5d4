package infer

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var partialReceiver = &Rule{"partial-receiver", "a method that uses no field which the constructor sets up can be called on a literal"}

// A PartialReceiver is a literal that stands for a struct whose constructors tests cannot call.
// Some of its fields are as a constructor would leave them, and the others must not be used.
type PartialReceiver struct {
	Evidence
	// Fields are those that the literal sets.
	Fields []PartialField

	index       *PackageIndex
	object      *types.TypeName
	validFields map[*types.Var]bool
}

// FindPartialReceiver returns the literal for t, a struct of the package, or nil if no function of the package creates one.
func (index *PackageIndex) FindPartialReceiver(t *types.Named) *PartialReceiver {
	setup := index.listSetupFuncs(t.Obj())
	// Another platform would not see such a function, and so would write other tests.
	isConditional := func(f *b.Func) bool {
		return !isOneOf(f.File.Constraint, "", index.pkg.FileAt(t.Obj().Pos()).Constraint)
	}
	if len(setup.funcs) == 0 || t.TypeParams() != nil || slices.ContainsFunc(setup.funcs, isConditional) {
		return nil
	}
	r := &PartialReceiver{index: index, object: t.Obj(), validFields: map[*types.Var]bool{}}
	r.Evidence = partialReceiver.Explainf(t.Obj().Pos(), "%s has no constructor that is safe to call", t.Obj().Name())
	for _, field := range gotype.Fields(t) {
		values := slices.DeleteFunc(setup.listFieldValues(t, field), setup.isZeroConstant)
		// Other than as the key of a literal.
		isUsed := hasNode(setup, func(e *ast.SelectorExpr) bool { return setup.info.Uses[e.Sel] == field })
		isMap := b.Is[*types.Map](field.Type()) && !isUsed && len(values) > 0 &&
			!slices.ContainsFunc(values, func(value ast.Expr) bool { return !setup.isEmptyMap(value) })
		isCopiedText := gotype.IsString(field.Type()) && !slices.ContainsFunc(values, func(value ast.Expr) bool { return !setup.isVariable(value) || setup.isTested(value) })
		isAlwaysValid := gotype.IsBool(field.Type()) || gotype.IsTime(field.Type()) || isSyncType(field.Type())
		r.validFields[field] = isMap || isAlwaysValid || !isUsed && (isCopiedText || len(values) == 0 && hasUsableZeroValue(field.Type()))
		if isMap {
			r.Fields = append(r.Fields, PartialField{Var: field, Kind: EmptyMap})
		}
		r.addClientField(t, field)
	}
	return r
}

// listSetupFuncs returns the functions that create a value of the type obj, and those that they call before they return and that may change one.
func (index *PackageIndex) listSetupFuncs(obj *types.TypeName) funcSet {
	setup := funcSet{info: index.pkg.Info}
	creates := func(e ast.Expr) bool {
		call, isCall := e.(*ast.CallExpr)
		return (isNode[*ast.CompositeLit](e) || isCall && setup.calleeName(call) == "new") && b.NameOf(setup.info.TypeOf(e)) == obj
	}
	for _, name := range slices.Sorted(maps.Keys(index.funcs)) {
		if f := index.funcs[name]; f.Decl != nil && hasNode(funcSet{setup.info, []*b.Func{f}}, creates) {
			setup.funcs = append(setup.funcs, f)
		}
	}
	for i := 0; i < len(setup.funcs); i++ {
		ast.Inspect(setup.funcs[i].Decl, func(node ast.Node) bool {
			if callee := index.findCallee(node); callee != nil && len(callee.Summary.Mutated) > 0 && !slices.Contains(setup.funcs, callee) {
				setup.funcs = append(setup.funcs, callee)
			}
			return !isNode[*ast.GoStmt](node)
		})
	}
	return setup
}

// findCallee returns the function of the package that node calls statically, or nil.
func (index *PackageIndex) findCallee(node ast.Node) *b.Func {
	call, isCall := node.(*ast.CallExpr)
	if !isCall {
		return nil
	}
	return index.findSource(typeutil.StaticCallee(index.pkg.Info, call))
}

// findSource returns the function of the package that declares fn with a body, or nil. fn may be nil.
func (index *PackageIndex) findSource(fn *types.Func) *b.Func {
	if fn == nil {
		return nil
	}
	if f := index.funcs[fn.Origin().FullName()]; f != nil && f.Decl != nil && f.Decl.Body != nil {
		return f
	}
	return nil
}

// listFieldValues returns what the literals of the struct t in src give to field.
func (src funcSet) listFieldValues(t types.Type, field *types.Var) (values []ast.Expr) {
	for literal := range nodesOf[*ast.CompositeLit](src) {
		if b.NameOf(src.info.TypeOf(literal)) != b.NameOf(t) {
			continue
		}
		if value := src.findFieldValue(literal, field); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// findFieldValue returns what a struct literal gives to field, or nil.
func (src funcSet) findFieldValue(literal *ast.CompositeLit, field *types.Var) ast.Expr {
	fields := gotype.Fields(src.info.TypeOf(literal))
	for i, element := range literal.Elts {
		pair, isKeyed := element.(*ast.KeyValueExpr)
		if !isKeyed && fields[i] == field {
			return element
		}
		// A key may name a field that field promotes.
		if isKeyed && (src.refersTo(pair.Key, field) || field.Embedded() && src.refersTo(pair.Key, gotype.Fields(field.Type())...)) {
			return pair.Value
		}
	}
	return nil
}

func (src funcSet) isEmptyMap(e ast.Expr) bool {
	call, isCall := e.(*ast.CallExpr)
	literal, isLiteral := e.(*ast.CompositeLit)
	return isCall && src.calleeName(call) == "make" || isLiteral && len(literal.Elts) == 0
}

func (src funcSet) isZeroConstant(e ast.Expr) bool {
	value := src.constantValue(e)
	return value != nil && value.String() == "0"
}

func (src funcSet) isVariable(e ast.Expr) bool {
	return (isNode[*ast.Ident](e) || isNode[*ast.SelectorExpr](e)) && src.constantValue(e) == nil
}

// isTested reports whether an if statement of src names the variable e, which may then never be empty.
func (src funcSet) isTested(e ast.Expr) bool {
	if selector, isSelector := e.(*ast.SelectorExpr); isSelector {
		e = selector.Sel
	}
	variable, _ := src.info.Uses[e.(*ast.Ident)].(*types.Var)
	return hasNode(src, func(s *ast.IfStmt) bool { return src.refersTo(s.Cond, variable) })
}

// isSyncType reports whether t is a type of package sync that needs no initialisation.
func isSyncType(t types.Type) bool {
	return slices.ContainsFunc([]string{"Mutex", "RWMutex", "Once", "WaitGroup"}, func(name string) bool { return gotype.IsNamed(t, "sync", name) })
}

// hasUsableZeroValue reports whether no use of the zero t panics or blocks because it is nil.
func hasUsableZeroValue(t types.Type) bool {
	if gotype.IsTime(t) || gotype.IsNamed(t, "sync", "Map") {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	case *types.Slice:
		return true
	case *types.Array:
		return hasUsableZeroValue(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !hasUsableZeroValue(field.Type()) })
	}
	return false
}

// Supports reports whether the method f uses only the valid fields of the literal, and passes it to nothing but its own methods.
func (r *PartialReceiver) Supports(f *b.Func) bool {
	isOwnType := func(t types.Type) bool { return b.NameOf(t) == r.object }
	if f.Decl == nil || gotype.AnyContains(b.Inputs(f.Object)[1:], isOwnType) {
		return false
	}
	methods := []*b.Func{f}
	isSupported := true
	for i := 0; i < len(methods) && isSupported; i++ {
		ast.PreorderStack(methods[i].Decl.Body, nil, func(node ast.Node, stack []ast.Node) bool {
			if e, isExpr := node.(ast.Expr); isExpr && r.index.pkg.Info.Types[e].IsValue() && isOwnType(r.index.pkg.Info.TypeOf(e)) {
				callee, isValid := r.checkUse(methods[i], stack[len(stack)-1])
				isSupported = isSupported && isValid
				if callee != nil && !slices.Contains(methods, callee) {
					methods = append(methods, callee)
				}
			}
			return isSupported
		})
	}
	return isSupported
}

// checkUse reports whether user, a node of the method f, may have the literal as an operand. It returns the method that user selects, or nil.
func (r *PartialReceiver) checkUse(f *b.Func, user ast.Node) (method *b.Func, isValid bool) {
	switch user := user.(type) {
	case *ast.ExprStmt, *ast.BinaryExpr:
		return nil, true
	case *ast.ReturnStmt:
		results := f.Object.Signature().Results()
		return nil, results.Len() == 1 && b.NameOf(results.At(0).Type()) == r.object
	case *ast.SelectorExpr:
		selection := r.index.pkg.Info.Selections[user]
		if selection == nil {
			return nil, false
		}
		if fn, isMethod := selection.Obj().(*types.Func); isMethod && len(selection.Index()) == 1 {
			method = r.index.findSource(fn)
			return method, method != nil
		}
		return nil, r.validFields[gotype.Fields(r.object.Type())[selection.Index()[0]]]
	}
	return nil, false
}
