package load

import (
	"go/types"

	"golang.org/x/tools/go/packages"
)

// FromDriver describes a package that an analysis driver has loaded, taking its
// module for a main one. Excluded are the files that are not built on this
// host. The driver does the analysis, so the result's Analyze must not be called.
func FromDriver(pkg *types.Package, dir string, excluded []string, module packages.Module) (*Package, error) {
	module.Main = true
	described, err := describe(&packages.Package{PkgPath: pkg.Path(), Name: pkg.Name(), Dir: dir, IgnoredFiles: excluded, Module: &module})
	if err != nil {
		return nil, err
	}
	callerReaders{}.attach(described)
	return described, nil
}
