package vet

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/load"
)

// isOwn reports whether randgen could write to the package: it is a whole one,
// in a module that is being worked on.
func isOwn(pass *analysis.Pass) bool {
	return inModule(pass, pass.Pkg) && pass.Module.Version == "" && len(pass.Files) > 0
}

func isPropCopy(pass *analysis.Pass) bool {
	module := load.Module{Path: pass.Module.Path}
	return module.HasRuntimeCopyAt(pass.Pkg.Path())
}

// isGenerated reports whether randgen owns a file.
func isGenerated(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return group.Pos() < file.Package && slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
			return codegen.IsGenerated([]byte(c.Text))
		})
	})
}

// describe returns the package as the generator's loader would. The file at
// pos must lie in the package's directory, which the output of cgo does not.
func describe(pass *analysis.Pass, pos token.Pos) (*load.Package, error) {
	dir := filepath.Dir(pass.Fset.Position(pos).Filename)
	return load.FromDriver(pass.Pkg, dir, pass.IgnoredFiles, packages.Module{
		Path:      pass.Module.Path,
		Dir:       findModuleDirectory(pass, pos),
		GoVersion: strings.TrimPrefix(pass.Module.GoVersion, "go"),
	})
}

// withSummaries runs check on the analysis of the package, if randgen would write tests for it.
func withSummaries(pass *analysis.Pass, check func(*boundaries.Package) error) error {
	if !isOwn(pass) {
		return nil
	}
	lazy := pass.ResultOf[summaries].(*lazyPackage)
	lazy.Lock()
	defer lazy.Unlock()
	if pkg := lazy.get(); pkg != nil && len(pkg.Problems) == 0 {
		return check(pkg)
	}
	return nil
}
