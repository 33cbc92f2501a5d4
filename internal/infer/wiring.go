package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// The rules for the parts that a program connects after it has created them.
var (
	lateField      = &Rule{"late-field", "a dependency that one function assigns after construction, and that nothing compares with nil, is set before it is used"}
	assertedResult = &Rule{"asserted-result", "a result of type any that a fake returns has the type that is asserted without a check"}
)

// A fieldSetup says where the code of a package gives an unexported field its value.
type fieldSetup struct {
	assigners []*b.Func
	// isOptional is set if a literal sets the field, or if code compares it or takes its address.
	isOptional bool
}

// ExpectLateFieldPanics returns the nil dereference of f if it uses a field that is nil until another function sets it.
// orders are the calls that f is known to follow.
func (index *PackageIndex) ExpectLateFieldPanics(f *b.Func, facts CallerFacts, orders []CallOrder) []ExpectedPanic {
	reachable := index.ListReachable(f)
	for _, field := range (funcSet{index.pkg.Info, reachable}).fieldsUsed() {
		setter := index.findLateSetter(field, facts)
		isOrdered := slices.ContainsFunc(orders, func(order CallOrder) bool { return order.Condition.X.Text == field.Name() })
		if setter != nil && !isOrdered && !slices.Contains(reachable, setter) {
			evidence := lateField.Explainf(field.Pos(), "%s is nil until %s sets it, and is never compared", field.Name(), setter.Name())
			return []ExpectedPanic{{Evidence: evidence, Patterns: []b.PanicPattern{{Message: b.NilPointer}}}}
		}
	}
	return nil
}

// findLateSetter returns the only function that sets field, if that is a dependency which no constructor supplies. Otherwise it returns nil.
func (index *PackageIndex) findLateSetter(field *types.Var, facts CallerFacts) *b.Func {
	setup := index.getFieldSetups()[field]
	if setup == nil || setup.isOptional || len(setup.assigners) != 1 {
		return nil
	}
	owner := slices.IndexFunc(index.pkg.Named, func(n *b.Named) bool { return slices.Contains(gotype.Fields(n.Object.Type()), field) })
	if owner < 0 {
		return nil
	}
	named, setter := index.pkg.Named[owner], setup.assigners[0]
	constructors := index.listSetupFuncs(named.Object).funcs
	// The constructor of a library must return a value that is ready for use.
	if len(constructors) > 0 && !facts.IsApplication || slices.Contains(constructors, setter) {
		return nil
	}
	if b.NameOf(field.Type()) == named.Object || zeroValuePhrase.MatchString(named.Doc) || initializerName.MatchString(setter.Object.Name()) {
		return nil
	}
	return setter
}

// getFieldSetups returns the setup of each unexported field that holds a dependency.
func (index *PackageIndex) getFieldSetups() map[*types.Var]*fieldSetup {
	if index.fieldSetups != nil {
		return index.fieldSetups
	}
	index.fieldSetups = map[*types.Var]*fieldSetup{}
	for _, f := range index.funcs {
		if f.Decl == nil {
			continue
		}
		ast.PreorderStack(f.Decl, nil, func(node ast.Node, stack []ast.Node) bool {
			name, _ := node.(*ast.Ident)
			field, _ := index.pkg.Info.Uses[name].(*types.Var)
			if field != nil && field.IsField() && !field.Exported() && isDependency(field.Type()) {
				if index.fieldSetups[field] == nil {
					index.fieldSetups[field] = &fieldSetup{}
				}
				index.fieldSetups[field].addUse(f, stack[len(stack)-1], stack[len(stack)-2])
			}
			return true
		})
	}
	return index.fieldSetups
}

// addUse records a use of the field in f. operand is the selector or the element of a literal that names it, and user is the parent of that.
func (setup *fieldSetup) addUse(f *b.Func, operand, user ast.Node) {
	switch user := user.(type) {
	case *ast.AssignStmt:
		if slices.ContainsFunc(user.Lhs, func(target ast.Expr) bool { return target == operand }) && !slices.Contains(setup.assigners, f) {
			setup.assigners = append(setup.assigners, f)
		}
	case *ast.BinaryExpr:
		setup.isOptional = true
	case *ast.UnaryExpr:
		setup.isOptional = setup.isOptional || user.Op == token.AND
	case *ast.CompositeLit:
		setup.isOptional = setup.isOptional || isNode[*ast.KeyValueExpr](operand)
	}
}

// isDependency reports whether t is an interface or a pointer with methods, a function, or a pointer to a configuration.
func isDependency(t types.Type) bool {
	if !b.IsNilable(t) || b.IsError(t) {
		return false
	}
	name := b.NameOf(t)
	return b.Is[*types.Signature](t) || types.NewMethodSet(t).Len() > 0 || name != nil && configurationName.MatchString(name.Name())
}

// ExpectFakeResultPanics returns the failed assertions of f on a result of type any. hasFake reports whether an interface has a fake.
func (index *PackageIndex) ExpectFakeResultPanics(f *b.Func, hasFake func(types.Type) bool) (expected []ExpectedPanic) {
	for _, callee := range index.ListReachable(f) {
		body := funcSet{index.pkg.Info, []*b.Func{callee}}
		callsFake := func(e ast.Expr) bool {
			call, isCall := e.(*ast.CallExpr)
			if !isCall {
				return false
			}
			method, _ := typeutil.Callee(body.info, call).(*types.Func)
			return method != nil && b.IsAbstract(method) && hasFake(method.Signature().Recv().Type())
		}
		for assertion := range nodesOf[*ast.TypeAssertExpr](body) {
			_, hasOK := body.info.TypeOf(assertion).(*types.Tuple)
			if assertion.Type == nil || hasOK || hasBehavior(body.info.TypeOf(assertion.X)) {
				continue
			}
			if callsFake(assertion.X) || body.isAssignedFrom(assertion.X, callsFake) {
				evidence := assertedResult.Explainf(assertion.Pos(), "%s asserts the type of a result of a fake", callee.Name())
				expected = append(expected, ExpectedPanic{Evidence: evidence, Patterns: []b.PanicPattern{{Func: callee.Name(), Message: b.FailedAssertion}}})
				break
			}
		}
	}
	return expected
}

// isAssignedFrom reports whether e is a variable to which src assigns an expression that matches.
func (src funcSet) isAssignedFrom(e ast.Expr, matches func(ast.Expr) bool) bool {
	variable, isVariable := e.(*ast.Ident)
	isTarget := func(target ast.Expr) bool {
		name, isName := target.(*ast.Ident)
		return isName && src.info.ObjectOf(name) == src.info.Uses[variable]
	}
	return isVariable && hasNode(src, func(s *ast.AssignStmt) bool { return matches(s.Rhs[0]) && slices.ContainsFunc(s.Lhs, isTarget) })
}
