package vet

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/config"
)

// findModuleDirectory returns the root of the module, given a position in the directory of the package.
func findModuleDirectory(pass *analysis.Pass, pos token.Pos) string {
	inside := filepath.FromSlash(strings.TrimPrefix(pass.Pkg.Path(), pass.Module.Path))
	return strings.TrimSuffix(filepath.Dir(pass.Fset.Position(pos).Filename), inside)
}

// readConfig returns the settings of the package's module. A dependency has the defaults.
func readConfig(pass *analysis.Pass) (config.Config, error) {
	if !isOwn(pass) {
		return config.Config{}, nil
	}
	return config.Read(findModuleDirectory(pass, pass.Files[0].Package), pass.Module.Path)
}

// isExcluded reports whether settings exclude the package, or the function around pos.
func isExcluded(settings config.Config, pkg *boundaries.Package, pos token.Pos) bool {
	return settings.ExcludesPackage(pkg.Types.Path()) || slices.ContainsFunc(pkg.Funcs, func(f *boundaries.Func) bool {
		return f.Decl.Pos() <= pos && pos < f.Decl.End() && settings.FindExclusion(pkg.Types.Path(), f.Name()) != ""
	})
}
