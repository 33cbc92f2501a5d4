package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// This file decides whether the clock or a goroutine can change the contents of a container.

// dependsOnClock reports whether src sets a timer, or uses the time for more than log lines and statistics.
func (p *Package) dependsOnClock(src funcSet) bool {
	if hasNode(src, func(call *ast.CallExpr) bool {
		return src.setsTimer(call) && !isOneOf(src.getCalleeBaseName(call), "Sleep", "After")
	}) {
		return true
	}
	if !hasNode(src, src.readsClock) {
		return false
	}
	flow := traceClock(src)
	return hasNode(src, func(s *ast.IfStmt) bool { return flow.carriesTime(s.Cond) && !flow.onlyLogs(s) }) ||
		hasNode(src, func(s *ast.ForStmt) bool { return flow.carriesTime(s.Cond) }) ||
		hasNode(src, func(s *ast.SwitchStmt) bool { return flow.carriesTime(s.Tag) }) ||
		hasNode(src, func(s *ast.CaseClause) bool { return flow.anyCarriesTime(s.List) }) ||
		hasNode(src, func(s *ast.ReturnStmt) bool { return flow.anyCarriesTime(s.Results) }) ||
		hasNode(src, func(e *ast.IndexExpr) bool { return flow.carriesTime(e.Index) }) ||
		hasNode(src, func(call *ast.CallExpr) bool { return flow.anyCarriesTime(call.Args) && !flow.isHarmless(call) })
}

// A clockFlow holds the variables and the fields whose values derive from the clock.
type clockFlow struct {
	funcSet
	derived map[types.Object]bool
}

func traceClock(src funcSet) clockFlow {
	flow := clockFlow{src, map[types.Object]bool{}}
	for flow.propagate() {
	}
	return flow
}

func (flow clockFlow) carriesTime(e ast.Expr) bool {
	if e == nil {
		return false
	}
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && flow.readsClock(call) {
			return true
		}
		if id, ok := n.(*ast.Ident); ok && flow.derived[flow.info.Uses[id]] {
			return true
		}
	}
	return false
}

func (flow clockFlow) anyCarriesTime(list []ast.Expr) bool {
	return slices.ContainsFunc(list, flow.carriesTime)
}

// propagate follows each assignment once, and reports whether that found a new variable.
func (flow clockFlow) propagate() bool {
	count := len(flow.derived)
	for s := range nodesOf[*ast.AssignStmt](flow.funcSet) {
		for _, target := range s.Lhs {
			if id := findAssignedName(target); id != nil && flow.info.ObjectOf(id) != nil && flow.anyCarriesTime(s.Rhs) {
				flow.derived[flow.info.ObjectOf(id)] = true
			}
		}
	}
	for spec := range nodesOf[*ast.ValueSpec](flow.funcSet) {
		if flow.anyCarriesTime(spec.Values) {
			flow.derived[flow.info.ObjectOf(spec.Names[0])] = true
		}
	}
	return len(flow.derived) > count
}

// findAssignedName returns the variable or the field that an assignment to target changes, or nil.
func findAssignedName(target ast.Expr) *ast.Ident {
	switch e := target.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return findAssignedName(e.X)
	case *ast.StarExpr:
		return findAssignedName(e.X)
	}
	return nil
}

// isHarmless reports whether call only logs its arguments, or computes a result from them.
func (flow clockFlow) isHarmless(call *ast.CallExpr) bool {
	name := flow.calleeName(call)
	return flow.logs(call) || flow.info.Types[call.Fun].IsType() || strings.HasPrefix(name, "time.") || isOneOf(name, "min", "max")
}

func (flow clockFlow) logs(call *ast.CallExpr) bool {
	return hasWord(types.ExprString(call.Fun), "log", "logf", "logger", "slog", "print", "printf", "println", "fprintf", "fprintln", "debugf", "tracef", "observe")
}

// onlyLogs reports whether s does nothing but write to a log, as one that reports a slow call does.
func (flow clockFlow) onlyLogs(s *ast.IfStmt) bool {
	return s.Else == nil && !slices.ContainsFunc(s.Body.List, func(statement ast.Stmt) bool {
		expression, ok := statement.(*ast.ExprStmt)
		return !ok || !isNode[*ast.CallExpr](expression.X) || !flow.logs(expression.X.(*ast.CallExpr))
	})
}

// hasConcurrentWriter reports whether a goroutine that a constructor starts may change the storage that adds use.
func (x *containerSearch) hasConcurrentWriter(adds funcSet) bool {
	if !slices.ContainsFunc(x.Machine.Constructors, func(f *Target) bool { return f.SideEffects.Spawns }) {
		return false
	}
	goroutines := x.findGoroutines(x.reachableFromAll(x.Machine.Constructors))
	if len(goroutines.funcs) == 0 || adds.usesChannels() {
		return true // the goroutine is in another package, or may do the adding
	}
	storage := slices.DeleteFunc(adds.fieldsUsed(), func(field *types.Var) bool {
		name := boundaries.NameOf(field.Type())
		return name != nil && name.Pkg() != nil && name.Pkg().Path() == "sync" && name.Name() != "Map"
	})
	isStorage := func(e ast.Expr) bool { return goroutines.refersTo(e, storage...) }
	return hasNode(goroutines, func(s *ast.AssignStmt) bool { return slices.ContainsFunc(s.Lhs, isStorage) }) ||
		hasNode(goroutines, func(s *ast.IncDecStmt) bool { return isStorage(s.X) }) ||
		hasNode(goroutines, func(call *ast.CallExpr) bool {
			name := goroutines.calleeName(call)
			passesStorage := slices.ContainsFunc(call.Args, func(e ast.Expr) bool {
				return isStorage(e) && gotype.Contains(goroutines.info.TypeOf(e), gotype.AnyOf(boundaries.IsList, boundaries.Is[*types.Map], boundaries.IsPointer))
			})
			return (isStorage(call.Fun) || passesStorage) && !isOneOf(name, "len", "cap") && !hasWord(name, "len")
		})
}

// findGoroutines returns the code that the go statements of src run.
func (p *Package) findGoroutines(src funcSet) funcSet {
	goroutines := funcSet{info: src.info}
	for statement := range nodesOf[*ast.GoStmt](src) {
		body := &ast.BlockStmt{List: []ast.Stmt{statement}}
		start := &boundaries.Func{Decl: &ast.FuncDecl{Body: body}}
		goroutines.funcs = append(goroutines.funcs, start)
		for fn := range usedObjects[*types.Func](p.bodyOf(start)) {
			if f := p.funcs[fn.Origin().FullName()]; f != nil {
				goroutines.funcs = append(goroutines.funcs, p.reachableFrom(f).funcs...)
			}
		}
	}
	return goroutines
}
