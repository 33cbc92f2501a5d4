package effects

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A testFile is one of the user's test files in the package's directory, without types.
type testFile struct {
	*ast.File
	name string
	// untyped is set if this build excludes the file, or if it is of the external test package.
	untyped bool
}

// testFiles returns all test files of the package, or none for a dependency.
// It reads the disk, because no driver supplies the files of another build.
func (a *analysis) testFiles() (files []testFile) {
	if a.IsDependency {
		return nil
	}
	built, dirs := map[string]bool{}, map[string]bool{}
	for scope := range a.pkg.Pkg.Scope().Children() {
		// Only a line directive tells where a file that went through cgo is from.
		name := a.pkg.Prog.Fset.PositionFor(scope.Pos(), false).Filename
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".cgo1.go") {
			name = a.pkg.Prog.Fset.Position(scope.End() - 1).Filename
		}
		if built[name] = true; filepath.IsAbs(name) {
			dirs[filepath.Dir(name)] = true
		}
	}
	var names []string
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		entries, _ := os.ReadDir(dir) // a driver may hold the package in memory
		for _, entry := range entries {
			name := entry.Name()
			if strings.HasSuffix(name, "_test.go") && !strings.HasSuffix(name, "_randgen_test.go") && name[0] != '_' && name[0] != '.' {
				names = append(names, filepath.Join(dir, name))
			}
		}
	}
	for _, name := range names {
		// Of a file with errors, perhaps for a newer Go, the parser returns what it can.
		file, _ := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if file != nil && strings.TrimSuffix(file.Name.Name, "_test") == a.pkg.Pkg.Name() {
			untyped := !built[name] && (file.Name.Name != a.pkg.Pkg.Name() || isConditional(name, file))
			dropTeardown(file)
			files = append(files, testFile{file, filepath.Base(name), untyped})
		}
	}
	return files
}

// dropTeardown removes from TestMain the statements after a final "m.Run()" or "code := m.Run()".
func dropTeardown(file *ast.File) {
	for _, decl := range file.Decls {
		fn, isFunc := decl.(*ast.FuncDecl)
		if !isFunc || !isFuncNamed(testDecl{Node: fn}, "TestMain") || fn.Body == nil || len(paramsOf(fn.Type)) != 1 {
			continue
		}
		param := paramsOf(fn.Type)[0].Name
		for i, statement := range slices.Backward(fn.Body.List) {
			if isCallStatement(statement, param+".Run()") {
				fn.Body.List = fn.Body.List[:i+1]
			}
			if hasIdentifier(statement, param) {
				break
			}
		}
	}
}

// isCallStatement reports whether statement is the given call, or assigns its result.
func isCallStatement(statement ast.Stmt, call string) bool {
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		return types.ExprString(statement.X) == call
	case *ast.AssignStmt:
		return types.ExprString(statement.Rhs[0]) == call
	}
	return false
}

func hasIdentifier(root ast.Node, name string) bool {
	for node := range ast.Preorder(root) {
		if id, ok := node.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}

// isConditional reports whether some builds exclude a file. Any other is missing
// only from a package that was loaded without its tests.
func isConditional(name string, file *ast.File) bool {
	for _, group := range file.Comments {
		if slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text) }) {
			return true
		}
	}
	onNoPlatform, _ := new(build.Context).MatchFile(filepath.Split(name))
	return !onNoPlatform
}

// A testDecl is a function, or one spec of a variable or a type.
type testDecl struct {
	ast.Node
	file testFile
}

func isFuncNamed(decl testDecl, name string) bool {
	fn, isFunc := decl.Node.(*ast.FuncDecl)
	return isFunc && fn.Recv == nil && fn.Name.Name == name
}

// isCallInitialized reports whether decl is a variable that a call initialises.
func isCallInitialized(decl testDecl) bool {
	spec, isVariable := decl.Node.(*ast.ValueSpec)
	return isVariable && slices.ContainsFunc(spec.Values, func(x ast.Expr) bool {
		_, isCall := ast.Unparen(x).(*ast.CallExpr)
		return isCall
	})
}

// listReachedDecls returns the declarations that isRoot accepts, and those that they name.
func listReachedDecls(files []testFile, isRoot func(testDecl) bool) (setup []testDecl) {
	included := map[ast.Node]bool{}
	byName := map[string][]testDecl{}
	for _, file := range files {
		ast.Inspect(file.File, func(node ast.Node) bool {
			decl := testDecl{node, file}
			for _, name := range declaredNames(node) {
				byName[name] = append(byName[name], decl)
			}
			switch node.(type) {
			case *ast.FuncDecl, *ast.ValueSpec:
				if isRoot(decl) {
					included[node] = true
					setup = append(setup, decl)
				}
			case *ast.File, *ast.GenDecl:
				return true
			}
			return false
		})
	}
	for i := 0; i < len(setup); i++ {
		for node := range ast.Preorder(setup[i].Node) {
			if id, ok := node.(*ast.Ident); ok && id.Name != "_" {
				for _, decl := range byName[id.Name] {
					if !included[decl.Node] {
						included[decl.Node] = true
						setup = append(setup, decl)
					}
				}
				delete(byName, id.Name)
			}
		}
	}
	return setup
}

// declaredNames returns the names that lead to a declaration. That of its type leads to a method.
func declaredNames(node ast.Node) (names []string) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		names = append(names, node.Name.Name)
		if node.Recv.NumFields() > 0 {
			if id, ok := rootOf(node.Recv.List[0].Type, nil).(*ast.Ident); ok {
				names = append(names, id.Name)
			}
		}
	case *ast.TypeSpec:
		names = append(names, node.Name.Name)
	case *ast.ValueSpec:
		for _, id := range node.Names {
			names = append(names, id.Name)
		}
	}
	return names
}

// rootOf returns what x is a part or a result of: an identifier, or a name that objects has.
func rootOf(x ast.Expr, objects map[ast.Node]types.Object) ast.Expr {
	for objects[x] == nil {
		switch outer := ast.Unparen(x).(type) {
		case *ast.SelectorExpr:
			x = outer.X
		case *ast.IndexExpr:
			x = outer.X
		case *ast.IndexListExpr:
			x = outer.X
		case *ast.SliceExpr:
			x = outer.X
		case *ast.StarExpr:
			x = outer.X
		case *ast.UnaryExpr:
			x = outer.X
		case *ast.TypeAssertExpr:
			x = outer.X
		case *ast.CallExpr:
			x = outer.Fun
		default:
			return outer
		}
	}
	return x
}

// packageName finds the likely name of a package in its path.
var packageName = regexp.MustCompile(`(\w+)(?:[./]v\d+|[.-]go)?$`)

// resolve notes what the names in decl mean, unless test files declare them.
// A name of a package that this build lacks gets a placeholder without a type.
func (a *analysis) resolve(decl testDecl, known map[string]*types.Package, objects map[ast.Node]types.Object) {
	imports := map[string]*types.Package{}
	var open []*types.Package // whose names need no qualifier
	if decl.file.Name.Name == a.pkg.Pkg.Name() {
		open = append(open, a.pkg.Pkg)
	}
	for _, spec := range decl.file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		pkg := known[imported]
		if pkg == nil {
			pkg = types.NewPackage(imported, path.Base(imported))
			if match := packageName.FindStringSubmatch(imported); match != nil {
				pkg.SetName(match[1])
			}
		}
		switch {
		case spec.Name == nil:
			imports[pkg.Name()] = pkg
		case spec.Name.Name == ".":
			open = append(open, pkg)
		default:
			imports[spec.Name.Name] = pkg
		}
	}
	note := func(node ast.Node, obj types.Object) {
		if obj != nil && !a.isExcluded(obj.Pos()) {
			objects[node] = obj
		}
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			for _, pkg := range open {
				note(node, pkg.Scope().Lookup(node.Name))
			}
		case *ast.SelectorExpr:
			id, _ := node.X.(*ast.Ident)
			if id == nil || imports[id.Name] == nil {
				ast.Inspect(node.X, visit)
				return false
			}
			pkg := imports[id.Name]
			obj := pkg.Scope().Lookup(node.Sel.Name)
			if obj == nil && pkg != a.pkg.Pkg {
				obj = types.NewVar(token.NoPos, pkg, node.Sel.Name, types.Typ[types.Invalid])
			}
			note(node, obj)
			if objects[node] == nil {
				node.X = node.Sel // a test file exports it, so rootOf must lead to its name
			}
			return false
		}
		return true
	}
	ast.Inspect(decl.Node, visit)
}

func isPlaceholder(obj types.Object) bool { return obj.Type() == types.Typ[types.Invalid] }
