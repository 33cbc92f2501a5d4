package callers

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// A flowGraph says which variables and parameters can hold data from outside the program. It ignores the order of statements.
type flowGraph struct {
	info  *types.Info
	enums infer.EnumFinder

	funcs        []*types.Func
	declarations map[*types.Func]*ast.FuncDecl
	methods      map[string][]*types.Func // by name
	validations  map[*types.Var][]validation
	// shared holds the variables whose elements a callee can write.
	shared map[*types.Var]bool
	// uncheckedTypes holds the types to which a conversion or a decoder can give any value.
	uncheckedTypes map[*types.TypeName]bool

	// tracked holds the variables that a statement declares, and the parameters of the functions that are called.
	tracked    map[*types.Var]bool
	external   map[*types.Var]bool
	dependents map[*types.Var][]*types.Var
}

func buildFlowGraph(p *program) *flowGraph {
	g := &flowGraph{
		info: p.info, declarations: map[*types.Func]*ast.FuncDecl{}, methods: map[string][]*types.Func{},
		validations: map[*types.Var][]validation{}, shared: map[*types.Var]bool{}, uncheckedTypes: map[*types.TypeName]bool{},
		tracked: map[*types.Var]bool{}, external: map[*types.Var]bool{}, dependents: map[*types.Var][]*types.Var{},
	}
	var files []*ast.File
	for _, importPath := range slices.Sorted(maps.Keys(p.packages)) {
		files = append(files, p.packages[importPath].files...)
	}
	// Each pass needs the results of the one before for all files.
	for _, visit := range []func(node ast.Node, stack []ast.Node){g.indexDeclaration, g.indexNode, g.addNode} {
		for _, file := range files {
			ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
				visit(node, stack)
				return true
			})
		}
	}
	for _, fn := range g.funcs {
		if fn.Exported() && !p.packages[fn.Pkg().Path()].isClosed {
			g.markParameters(fn)
		}
	}
	for v := range g.dependents {
		if !g.isInternal(v) {
			g.markDependents(v)
		}
	}
	return g
}

// isInternal reports whether v never holds data from outside.
func (g *flowGraph) isInternal(v *types.Var) bool { return g.tracked[v] && !g.external[v] }

func (g *flowGraph) markDependents(v *types.Var) {
	for _, dependent := range g.dependents[v] {
		if !g.external[dependent] {
			g.external[dependent] = true
			g.markDependents(dependent)
		}
	}
}

func (g *flowGraph) markParameters(fn *types.Func) {
	for param := range fn.Signature().Params().Variables() {
		g.external[param] = true
	}
}

// indexDeclaration records node if it declares a function.
func (g *flowGraph) indexDeclaration(node ast.Node, _ []ast.Node) {
	declaration, isFunc := node.(*ast.FuncDecl)
	if !isFunc {
		return
	}
	if fn, ok := g.info.Defs[declaration.Name].(*types.Func); ok {
		g.funcs = append(g.funcs, fn)
		g.declarations[fn] = declaration
		if declaration.Recv != nil {
			g.methods[fn.Name()] = append(g.methods[fn.Name()], fn)
		}
	}
}

// indexNode records what must be known before any flow is added.
func (g *flowGraph) indexNode(node ast.Node, stack []ast.Node) {
	switch node := node.(type) {
	case *ast.IfStmt:
		g.indexValidation(node, stack[len(stack)-1])
	case *ast.CallExpr:
		g.indexCall(node)
	case *ast.Field:
		g.indexField(node)
	case *ast.SliceExpr:
		g.markShared(node)
	}
}

// addNode adds the flows of node, whose ancestors are in stack.
func (g *flowGraph) addNode(node ast.Node, stack []ast.Node) {
	switch node := node.(type) {
	case *ast.ValueSpec:
		for i, name := range node.Names {
			g.addAssignment(name, node.Values, i, len(node.Names))
		}
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			g.addAssignment(target, node.Rhs, i, len(node.Lhs))
			if g.isAccumulator(target, node) { // it depends on the length of its loop
				g.markRoot(target)
			}
		}
	case *ast.IncDecStmt:
		// The counter of a loop goes as far as the condition lets it.
		if loop, ok := stack[len(stack)-1].(*ast.ForStmt); ok && loop.Cond != nil {
			g.addAssignment(node.X, []ast.Expr{loop.Cond}, 0, 1)
		} else {
			g.markRoot(node.X)
		}
	case *ast.RangeStmt:
		g.addAssignment(node.Key, []ast.Expr{node.X}, 0, 1)
		g.addAssignment(node.Value, []ast.Expr{node.X}, 0, 1)
		if g.hasSharedElements(node.X) {
			g.markRoot(node.Value)
		}
	case *ast.UnaryExpr:
		if node.Op == token.AND && !g.isParameterElement(node.X) {
			g.markRoot(node.X)
		}
	case *ast.Ident:
		g.addFuncUse(node, stack)
	}
}

// isAccumulator reports whether statement computes target from its previous value.
func (g *flowGraph) isAccumulator(target ast.Expr, statement *ast.AssignStmt) bool {
	if statement.Tok != token.ASSIGN {
		return statement.Tok != token.DEFINE
	}
	v := g.findRoot(target)
	for _, value := range statement.Rhs {
		for node := range ast.Preorder(value) {
			if name, isName := node.(*ast.Ident); isName && v != nil && g.info.Uses[name] == v {
				return true
			}
		}
	}
	return false
}

// addAssignment adds the flow to target, which is at index among targetCount targets, and may be nil.
func (g *flowGraph) addAssignment(target ast.Expr, values []ast.Expr, index, targetCount int) {
	v := g.findRoot(target)
	if v == nil {
		return
	}
	if name, isName := target.(*ast.Ident); isName && g.info.Defs[name] != nil {
		g.tracked[v] = true
	}
	if element, isIndex := target.(*ast.IndexExpr); isIndex && boundaries.Is[*types.Map](v.Type()) {
		g.addFlow(v, element.Index)
	}
	if len(values) == targetCount {
		g.addFlow(v, values[index])
	} else if len(values) > 0 {
		g.external[v] = true
	}
}

func (g *flowGraph) addFlow(target *types.Var, value ast.Expr) {
	// Any callee can fill a buffer or a channel.
	if gotype.IsBytes(target.Type()) || boundaries.Is[*types.Chan](target.Type()) || !g.addSources(target, value) {
		g.external[target] = true
	}
}

// isParameterElement reports whether e is an element of a parameter. A pointer to it cannot change the length that callers pass.
func (g *flowGraph) isParameterElement(e ast.Expr) bool {
	element, isIndex := e.(*ast.IndexExpr)
	if !isIndex {
		return false
	}
	v := g.findRoot(element.X)
	return v != nil && v.Kind() == types.ParamVar
}

func (g *flowGraph) markRoot(e ast.Expr) {
	if v := g.findRoot(e); v != nil {
		g.external[v] = true
	}
}

// findRoot returns the variable of which e is the whole or a part, or nil.
func (g *flowGraph) findRoot(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := g.info.ObjectOf(e).(*types.Var)
		return v
	case *ast.IndexExpr:
		return g.findRoot(e.X)
	case *ast.SliceExpr:
		return g.findRoot(e.X)
	case *ast.StarExpr:
		return g.findRoot(e.X)
	case *ast.SelectorExpr:
		if v := g.findRoot(e.Sel); v != nil && !v.IsField() {
			return v
		}
		return g.findRoot(e.X)
	}
	return nil
}
