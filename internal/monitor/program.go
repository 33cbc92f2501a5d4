// Package monitor builds a program that checks directives on its real calls, and runs it.
//
// [Run] analyses the packages, and builds them with an overlay that adds three things to them: a prologue in each
// monitored function, the checks that package templates writes, and package agent. Nothing is written to the module.
package monitor

import (
	"go/ast"
	"go/types"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/load"
)

// A program is the packages of the main modules that one go command builds. Each is type-checked
// on its own, so objects are identified across packages by their names.
type program struct {
	packages     []*sourcePackage
	byPath       map[string]*sourcePackage
	functions    map[string]function // by full name
	initializers map[string]ast.Expr // by the name of a variable
}

type sourcePackage struct {
	*boundaries.Package
	loaded *load.Package
}

type function struct {
	*boundaries.Func
	pkg *sourcePackage
}

// analyzeProgram analyses pkgs. The declarations of test files are left out unless withTests is set.
func analyzeProgram(pkgs []*load.Package, withTests bool) (*program, error) {
	analyses, errs := make([]*boundaries.Package, len(pkgs)), make([]error, len(pkgs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pkg := range pkgs {
		group.Go(func() error {
			analyses[i], errs[i] = pkg.Analyze()
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return nil, load.Join(errs...)
	}
	p := &program{byPath: map[string]*sourcePackage{}, functions: map[string]function{}, initializers: map[string]ast.Expr{}}
	for i, analysis := range analyses {
		if analysis != nil {
			p.addPackage(&sourcePackage{analysis, pkgs[i]}, withTests)
		}
	}
	return p, nil
}

func (p *program) addPackage(pkg *sourcePackage, withTests bool) {
	p.packages = append(p.packages, pkg)
	p.byPath[pkg.Types.Path()] = pkg
	for _, f := range pkg.Funcs {
		if f.File.Test && !withTests {
			continue
		}
		p.functions[f.Object.FullName()] = function{f, pkg}
	}
	for _, file := range pkg.Files {
		for _, decl := range file.Syntax.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, spec := range group.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == len(spec.Names) {
					for i, name := range spec.Names {
						p.initializers[pkg.Types.Path()+"."+name.Name] = spec.Values[i]
					}
				}
			}
		}
	}
}

func qualifyName(obj types.Object) string { return obj.Pkg().Path() + "." + obj.Name() }

// isOwnType is isOwn for the result of [boundaries.NameOf], which may be nil.
func (p *program) isOwnType(name *types.TypeName) bool { return name != nil && p.isOwn(name) }

// isOwn reports whether obj is declared in one of the packages.
func (p *program) isOwn(obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && p.byPath[obj.Pkg().Path()] != nil
}

// isInTestFile reports whether one of the packages declares obj in a test file.
func (p *program) isInTestFile(obj types.Object) bool {
	if !p.isOwn(obj) {
		return false
	}
	pkg := p.byPath[obj.Pkg().Path()]
	file := pkg.FileAt(obj.Pos())
	return obj.Pkg() == pkg.Types && file != nil && file.Test
}
