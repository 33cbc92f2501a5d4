package stdlib

import (
	"flag"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var updateHooks = flag.Bool("update-hooks", false, "add the hooks found in GOROOT to hooks.txt")

// A Go release may look for a new method. The test then fails until hooks.txt lists it.
func TestHooksCoverGoroot(t *testing.T) {
	found := deriveHooks(t)
	for _, expected := range []string{"* -> String", "* -> Value", "* -> MarshalJSONTo", "-> Public Sign", "Open -> Open ReadFile", "Error -> Unwrap"} {
		if !found[expected] {
			t.Errorf("deriveHooks did not find %q", expected)
		}
	}
	for line := range strings.Lines(hookTable) {
		delete(found, strings.TrimSpace(line))
	}
	missing := slices.Sorted(maps.Keys(found))
	if *updateHooks {
		addHooks(t, missing)
		return
	}
	for _, line := range missing {
		t.Errorf("hooks.txt lacks %q; run go test -run TestHooksCoverGoroot -update-hooks", line)
	}
}

// addHooks keeps the existing lines, which may be those of another platform or release.
func addHooks(t *testing.T, missing []string) {
	lines := slices.Collect(strings.Lines(hookTable))
	for _, line := range missing {
		lines = append(lines, line+"\n")
	}
	slices.Sort(lines)
	if err := os.WriteFile("hooks.txt", []byte(strings.Join(lines, "")), 0o666); err != nil {
		t.Fatal(err)
	}
}

// deriveHooks returns a line of hooks.txt for each dynamic conversion to an interface in the standard library.
func deriveHooks(t *testing.T) map[string]bool {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, "std")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatalf("loading std failed: %v", err)
	}
	found := map[string]bool{}
	for _, pkg := range pkgs {
		inspectsParts := extractsReflectedValues(pkg)
		add := func(operand, asserted types.Type) {
			line := formatHook(operand, asserted)
			if strings.HasPrefix(line, arrow) && inspectsParts {
				line = anyPart + " " + line
			}
			if line != "" {
				found[line] = true
			}
		}
		for _, file := range pkg.Syntax {
			for node := range ast.Preorder(file) {
				visitConversions(pkg.TypesInfo, node, add)
			}
		}
	}
	return found
}

// extractsReflectedValues reports whether pkg follows pointers by reflection, and turns what it finds into an interface.
func extractsReflectedValues(pkg *packages.Package) bool {
	used := map[string]bool{}
	for _, obj := range pkg.TypesInfo.Uses {
		if fn, ok := obj.(*types.Func); ok {
			used[fn.FullName()] = true
		}
	}
	return used["(reflect.Value).Elem"] && (used["(reflect.Value).Interface"] || used["reflect.TypeAssert"])
}

// visitConversions calls visit for each type to which node may convert a value at run time.
// The operand is nil if its static type is unknown.
func visitConversions(info *types.Info, node ast.Node, visit func(operand, asserted types.Type)) {
	switch node := node.(type) {
	case *ast.TypeAssertExpr:
		if node.Type != nil {
			visit(info.TypeOf(node.X), info.TypeOf(node.Type))
		}
	case *ast.TypeSwitchStmt:
		operand := info.TypeOf(getSwitchOperand(node))
		for _, clause := range node.Body.List {
			for _, asserted := range clause.(*ast.CaseClause).List {
				visit(operand, info.TypeOf(asserted))
			}
		}
	case *ast.Ident: // errors.AsType[I], reflect.TypeFor[I], reflect.TypeAssert[I]
		fn, isFunc := info.Uses[node].(*types.Func)
		if !isFunc || fn.Pkg() == nil {
			return
		}
		for argument := range info.Instances[node].TypeArgs.Types() {
			switch fn.Pkg().Path() {
			case "errors":
				visit(errorType, argument)
			case "slices", "maps":
			default:
				visit(nil, argument)
			}
		}
	case *ast.CallExpr: // errors.As(err, &i), reflect.TypeOf((*I)(nil))
		signature, isCall := info.TypeOf(node.Fun).(*types.Signature)
		for i, argument := range node.Args {
			pointer, isPointer := info.TypeOf(argument).(*types.Pointer)
			if isCall && isPointer && i < signature.Params().Len() && types.IsInterface(signature.Params().At(i).Type()) {
				visit(nil, pointer.Elem())
			}
		}
	}
}

var errorType = types.Universe.Lookup("error").Type()

func getSwitchOperand(statement *ast.TypeSwitchStmt) ast.Expr {
	if assignment, ok := statement.Assign.(*ast.AssignStmt); ok {
		return ast.Unparen(assignment.Rhs[0]).(*ast.TypeAssertExpr).X
	}
	return ast.Unparen(statement.Assign.(*ast.ExprStmt).X).(*ast.TypeAssertExpr).X
}

// formatHook returns "" if the conversion exposes no method of a type outside the standard library.
func formatHook(operand, asserted types.Type) string {
	known, knownExported := listMethodNames(operand)
	sought, soughtExported := listMethodNames(asserted)
	isNew := func(name string) bool { return !slices.Contains(known, name) }
	if !knownExported || !soughtExported || !slices.ContainsFunc(sought, isNew) {
		return ""
	}
	return strings.Join(slices.Concat(known, []string{arrow}, sought), " ")
}

func listMethodNames(t types.Type) (names []string, allExported bool) {
	if t == nil || !types.IsInterface(t) {
		return nil, true
	}
	for method := range t.Underlying().(*types.Interface).Methods() {
		if !method.Exported() {
			return nil, false
		}
		names = append(names, method.Name())
	}
	return names, true
}
