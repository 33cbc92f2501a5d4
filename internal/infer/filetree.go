package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

const (
	maxTreePatterns = 16
	maxPathDepth    = 4 // of the expressions that make a path
)

var (
	fileTreeRule = &Rule{"file-tree", "an fs.FS holds files under the directories, names and suffixes that the code reads"}

	pathSyntax = regexp.MustCompile(`^[\w.*/@+-]+$`)
	wildcard   = regexp.MustCompile(`(%[-+# 0-9.]*[a-zA-Z]|\[[^]]*\]|[?*])+`)
)

// A FileTree describes the files that a package reads from an fs.FS.
type FileTree struct {
	Evidence
	// Patterns are paths in which * stands for part of a name.
	Patterns []string
	// Readers are the functions that read a tree, with those that they call.
	Readers []*b.Func
}

// FindFileTree returns the files that the package looks for in any fs.FS.
func (index *PackageIndex) FindFileTree() (tree FileTree) {
	for _, f := range index.pkg.Funcs {
		if !f.File.Test && (funcSet{index.pkg.Info, []*b.Func{f}}).calls("fs.", "template.ParseFS") {
			tree.Readers = append(tree.Readers, slices.DeleteFunc(index.ListReachable(f), func(g *b.Func) bool { return slices.Contains(tree.Readers, g) })...)
		}
	}
	src := funcSet{index.pkg.Info, tree.Readers}
	parts := src.listPathParts()
	names := parts[stdlib.FileName]
	for _, suffix := range parts[stdlib.NameSuffix] {
		names = append(names, "*"+suffix)
		for _, prefix := range parts[stdlib.NamePrefix] {
			names = append(names, prefix+"*"+suffix)
		}
	}
	for _, prefix := range parts[stdlib.NamePrefix] {
		names = append(names, prefix+"*")
	}
	directories := parts[stdlib.DirectoryPath]
	if len(names) == 0 && len(directories) > 0 {
		names = []string{"*"}
	}
	if len(directories) == 0 || slices.Contains(directories, "*") {
		directories = append(directories, ".")
	}
	var patterns []string
	for _, name := range names {
		for _, directory := range directories {
			patterns = append(patterns, path.Join(directory, name))
		}
	}
	for _, pattern := range append(patterns, parts[stdlib.FilePath]...) {
		if pattern = wildcard.ReplaceAllString(pattern, "*"); !slices.Contains(tree.Patterns, pattern) && len(tree.Patterns) < maxTreePatterns {
			tree.Patterns = append(tree.Patterns, pattern)
		}
	}
	if len(tree.Readers) > 0 && len(tree.Patterns) > 0 {
		tree.Evidence = fileTreeRule.Explainf(tree.Readers[0].Object.Pos(), "the package reads %s", strings.Join(tree.Patterns, ", "))
	}
	return tree
}

// listPathParts returns the paths that src reads, and the texts with which it compares names.
func (src funcSet) listPathParts() map[stdlib.PathRole][]string {
	parts := map[stdlib.PathRole][]string{}
	add := func(role stdlib.PathRole, e ast.Expr) {
		text := wildcard.ReplaceAllString(src.findPathPattern(e, 0), "*")
		isName := role != stdlib.DirectoryPath && role != stdlib.FilePath
		if role == stdlib.FileName && strings.HasPrefix(text, ".") {
			role = stdlib.NameSuffix
		}
		if pathSyntax.MatchString(text) && !(isName && strings.Trim(text, "*./") == "") && !slices.Contains(parts[role], text) {
			parts[role] = append(parts[role], text)
		}
	}
	addIfName := func(e ast.Expr) {
		if value := src.constantValue(e); value != nil && value.Kind() == constant.String && strings.Contains(constant.StringVal(value), ".") {
			add(stdlib.FileName, e)
		}
	}
	for node := range nodesOf[ast.Node](src) {
		switch node := node.(type) {
		case *ast.CallExpr:
			for _, arg := range node.Args {
				if role := stdlib.PathArguments[src.calleeName(node)]; role != 0 && b.IsText(src.info.TypeOf(arg)) {
					add(role, arg)
				}
			}
		case *ast.BinaryExpr:
			if node.Op == token.EQL || node.Op == token.NEQ {
				addIfName(node.Y)
			}
		case *ast.CaseClause:
			for _, e := range node.List {
				addIfName(e)
			}
		}
	}
	return parts
}

// findPathPattern returns the text of e, with * or a formatting verb for each part that is not constant.
func (src funcSet) findPathPattern(e ast.Expr, depth int) string {
	if value := src.constantValue(e); value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	if depth == maxPathDepth {
		return "*"
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return src.findPathPattern(e.X, depth) + src.findPathPattern(e.Y, depth)
	case *ast.CallExpr:
		switch src.calleeName(e) {
		case "fmt.Sprintf":
			return src.findPathPattern(e.Args[0], depth+1)
		case "path.Join", "filepath.Join":
			var elements []string
			for _, arg := range e.Args {
				elements = append(elements, src.findPathPattern(arg, depth+1))
			}
			return path.Join(elements...)
		}
	case *ast.Ident:
		if v, ok := src.info.Uses[e].(*types.Var); ok {
			for assignment := range nodesOf[*ast.AssignStmt](src) {
				if id, ok := assignment.Lhs[0].(*ast.Ident); ok && src.info.Defs[id] == v {
					return src.findPathPattern(assignment.Rhs[0], depth+1)
				}
			}
		}
	}
	return "*"
}
