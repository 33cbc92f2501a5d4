package table

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// findHostDependencies returns, for each function and variable of pkg that can depend on one of [stdlib.HostValues], the name of that value.
// No repeated run can find those, since they are the same in every process on one machine.
func findHostDependencies(pkg *boundaries.Package) map[types.Object]string {
	dependents := map[types.Object][]types.Object{}
	var queue []types.Object
	dependencies := map[types.Object]string{}
	addUses := func(dependent types.Object, root ast.Node) {
		for _, used := range listUsedObjects(pkg.Info, root) {
			dependents[used] = append(dependents[used], dependent)
			if name := used.Pkg().Path() + "." + used.Name(); stdlib.HostValues[name] && dependencies[used] == "" {
				dependencies[used], queue = name, append(queue, used)
			}
		}
	}
	for _, file := range pkg.Files {
		if file.Test {
			continue
		}
		for node := range ast.Preorder(file.Syntax) {
			switch n := node.(type) {
			case *ast.FuncDecl:
				addUses(pkg.Info.Defs[n.Name], n)
			case *ast.ValueSpec:
				for _, name := range n.Names {
					addUses(pkg.Info.Defs[name], n)
				}
			case *ast.AssignStmt: // as in an init function
				for _, target := range n.Lhs {
					if id, ok := target.(*ast.Ident); ok {
						addUses(pkg.Info.ObjectOf(id), n)
					}
				}
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, dependent := range dependents[queue[0]] {
			if dependencies[dependent] == "" {
				dependencies[dependent], queue = dependencies[queue[0]], append(queue, dependent)
			}
		}
	}
	return dependencies
}

// listUsedObjects returns the declared objects that root uses. A test such as runtime.GOOS == "js" does not count, since it rarely changes a result.
func listUsedObjects(info *types.Info, root ast.Node) (objects []types.Object) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			return n.Op != token.EQL && n.Op != token.NEQ || info.Types[n].Value == nil
		case *ast.Ident:
			if fn, isFunc := info.Uses[n].(*types.Func); isFunc && fn.Pkg() != nil {
				objects = append(objects, fn.Origin())
			} else if used := info.Uses[n]; used != nil && used.Pkg() != nil {
				objects = append(objects, used)
			}
		}
		return true
	})
	return objects
}
