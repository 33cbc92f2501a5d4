package callers

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// Outside data can also reach a variable without an assignment to it, and a parameter without a call in the module.

// reflectiveFuncName matches the functions of other modules that let a template, a client or a flag call methods.
var reflectiveFuncName = regexp.MustCompile(`^(ValueOf|Execute|ExecuteTemplate|Var|Register\w*)$`)

// readOnlyBuiltins do not change the elements of their arguments.
var readOnlyBuiltins = []string{"len", "cap", "append"}

// indexCall records the variables and the types to which call can give outside data.
func (g *flowGraph) indexCall(call *ast.CallExpr) {
	if callee := g.info.Types[call.Fun]; callee.IsType() {
		if g.info.Types[call].Value == nil {
			g.uncheckedTypes[boundaries.NameOf(callee.Type)] = true
		}
		return
	}
	name := findName(call.Fun)
	if name == nil || !slices.Contains(readOnlyBuiltins, name.Name) {
		for _, argument := range call.Args {
			g.markShared(argument)
		}
	}
	selector, isSelector := call.Fun.(*ast.SelectorExpr)
	if !isSelector {
		return
	}
	g.markShared(selector.X)
	if g.takesReceiverAddress(selector) {
		g.markRoot(selector.X)
	}
	if g.info.Uses[name] == nil && reflectiveFuncName.MatchString(name.Name) {
		for _, argument := range call.Args {
			g.markExportedMethods(g.info.TypeOf(argument))
		}
	}
}

// indexField records the type of field if a JSON decoder can store any value in it.
func (g *flowGraph) indexField(field *ast.Field) {
	if field.Tag == nil || !strings.Contains(field.Tag.Value, "json:") {
		return
	}
	named, isNamed := boundaries.Pointee(g.info.TypeOf(field.Type)).(*types.Named)
	isDecoder := func(method *types.Func) bool { return strings.HasPrefix(method.Name(), "Unmarshal") }
	if isNamed && !slices.ContainsFunc(slices.Collect(named.Methods()), isDecoder) {
		g.uncheckedTypes[named.Obj()] = true
	}
}

// takesReceiverAddress reports whether selector selects a method with a pointer receiver from a value that is no pointer.
func (g *flowGraph) takesReceiverAddress(selector *ast.SelectorExpr) bool {
	method, _ := g.info.Uses[selector.Sel].(*types.Func)
	if method == nil || method.Signature().Recv() == nil {
		return false
	}
	operand := g.info.TypeOf(selector.X)
	return operand != nil && !boundaries.IsPointer(operand) && boundaries.IsPointer(method.Signature().Recv().Type())
}

// markShared records that other code gets a reference to the elements of the variable of which e is the whole or a part.
func (g *flowGraph) markShared(e ast.Expr) {
	if t := g.info.TypeOf(e); t != nil && isReference(t) {
		g.shared[g.findRoot(e)] = true
	}
}

// hasSharedElements reports whether other code can write the elements of e, or its target if it is a pointer.
func (g *flowGraph) hasSharedElements(e ast.Expr) bool {
	v := g.findRoot(e)
	return v != nil && (g.shared[v] || v.Kind() == types.ParamVar && isReference(v.Type()))
}

func isReference(t types.Type) bool {
	return boundaries.IsPointer(t) || boundaries.Is[*types.Slice](t) || boundaries.Is[*types.Map](t)
}

// markExportedMethods marks the parameters of the exported methods of t, which may be nil.
func (g *flowGraph) markExportedMethods(t types.Type) {
	if t == nil || boundaries.NameOf(t) == nil {
		return
	}
	for selection := range types.NewMethodSet(types.NewPointer(boundaries.Pointee(t))).Methods() {
		if method := selection.Obj().(*types.Func); method.Exported() {
			g.markParameters(method.Origin())
		}
	}
}
