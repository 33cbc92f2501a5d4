package diff

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/observable"
)

// An analyzedRevision is one revision of a package and of those in its module that it imports.
type analyzedRevision struct {
	root     *boundaries.Package
	packages []*boundaries.Package // the root first
	decls    map[string]*decl      // by key
	order    []*decl
	dirs     map[string]string   // of all packages outside the standard library, by path
	observed *observable.Package // the root
	// revised holds the base's files, and isBase says that they are this revision's.
	revised map[string][]byte
	isBase  bool
	// foreignChanged is set if code of other modules may differ.
	foreignChanged bool
	// settings differs between the revisions if the same code of another module, or of the standard library, may behave differently.
	settings string
}

// A decl is a function, a method, or a package-level variable, constant or type.
type decl struct {
	key    string
	object types.Object
	pkg    *boundaries.Package
	file   string
	// words are its tokens, so comments and layout do not count.
	words []sourceToken
	// uses are the keys of the declarations that it names, and dispatches the interface methods.
	uses, dispatches []string
}

// keyOf returns "path.Name" or "path.Type.Method", or "" for a field or a local object.
func keyOf(obj types.Object) string {
	if obj == nil || obj.Pkg() == nil {
		return ""
	}
	if fn, ok := obj.(*types.Func); ok {
		return obj.Pkg().Path() + "." + (&boundaries.Func{Object: fn.Origin()}).Name()
	}
	if obj.Parent() != obj.Pkg().Scope() {
		return ""
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

// readRevision analyses one revision. It returns nil for a package that has only tests.
func readRevision(pkg *load.Package, revised map[string][]byte, isBase bool) (*analyzedRevision, error) {
	root, err := pkg.Analyze()
	if root == nil || err != nil && !isBase { // a mistake in an old directive cannot be put right
		return nil, err
	}
	dependencies, err := pkg.Dependencies()
	if err != nil {
		return nil, err
	}
	rev := &analyzedRevision{root: root, packages: slices.Insert(dependencies, 0, root), decls: map[string]*decl{}, revised: revised, isBase: isBase}
	rev.dirs = pkg.Dirs()
	rev.observed = observable.New(root)
	rev.settings = rev.describeSettings(pkg.Module)
	foreign := maps.Clone(rev.dirs)
	for _, p := range rev.packages {
		delete(foreign, p.Types.Path())
	}
	rev.foreignChanged = rev.hasRevisedFile(func(path string) bool {
		return isModuleFile(path) && filepath.Ext(path) != ".sum" || mayBuildWith(pkg, foreign, path)
	})
	for _, p := range rev.packages {
		for _, file := range p.Files {
			if !file.Test {
				if err := rev.readFile(p, file.Syntax); err != nil {
					return nil, err
				}
			}
		}
	}
	return rev, nil
}

func (rev *analyzedRevision) owns(pkg *types.Package) bool {
	return slices.ContainsFunc(rev.packages, func(p *boundaries.Package) bool { return p.Types.Path() == pkg.Path() })
}

func (rev *analyzedRevision) readFile(pkg *boundaries.Package, file *ast.File) (err error) {
	lines := pkg.Fset.File(file.Package)
	source := rev.revised[lines.Name()]
	if source == nil || !rev.isBase {
		if source, err = os.ReadFile(lines.Name()); err != nil {
			return err
		}
	}
	if len(source) != lines.Size() {
		return fmt.Errorf("%s changed while randgen was reading it", lines.Name())
	}
	add := func(name *ast.Ident, node ast.Node, docs ...*ast.CommentGroup) {
		d := &decl{object: pkg.Info.Defs[name], pkg: pkg, file: lines.Name(), key: pkg.Types.Path() + "." + name.Name}
		if d.object == nil {
			return
		} else if key := keyOf(d.object); key != "" {
			d.key = key
		}
		for rev.decls[d.key] != nil { // init and _ can be declared many times
			d.key += "'"
		}
		rev.scan(d, file, node, lines, source)
		d.words[0].text += rev.describeInputs(rev.dirs[pkg.Types.Path()], node, docs)
		rev.decls[d.key], rev.order = d, append(rev.order, d)
	}
	for _, node := range file.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(node.Name, node, node.Doc)
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(spec.Name, spec)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						if node.Tok == token.CONST {
							add(name, name) // only its value counts
						} else {
							add(name, spec, node.Doc, spec.Doc)
						}
					}
				}
			}
		}
	}
	return nil
}

// name returns what the reader of a report on the root package calls d.
func (rev *analyzedRevision) name(d *decl) string {
	name := strings.TrimRight(strings.TrimPrefix(d.key, d.pkg.Types.Path()+"."), "'")
	if d.pkg != rev.root {
		return d.pkg.Types.Name() + "." + name
	}
	return name
}

// lookUp returns a package-level object of the root or of what it imports, or nil.
func (rev *analyzedRevision) lookUp(path, name string) types.Object {
	seen := map[*types.Package]bool{}
	for queue := []*types.Package{rev.root.Types}; len(queue) > 0; queue = queue[1:] {
		if pkg := queue[0]; pkg.Path() == path {
			return pkg.Scope().Lookup(name)
		} else if !seen[pkg] {
			seen[pkg], queue = true, append(queue, pkg.Imports()...)
		}
	}
	return nil
}
