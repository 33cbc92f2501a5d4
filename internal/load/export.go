package load

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/types"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/types/objectpath"

	"github.com/randgen/randgen/analyzer"
	"github.com/randgen/randgen/internal/cache"
)

// An export is all that importers see of a package. They always get it through this encoding, so that
// the package's syntax is freed at once, and so that an export from the cache is like a new one.
type export struct {
	Types   []byte
	Package analyzer.Encoded[analyzer.PackageFact]
	Objects []exportedFact
	// Constraints are those of the files. Importers read them from the disk, so a change must alter the hash.
	Constraints []string
}

type exportedFact struct {
	Path objectpath.Path
	Fact analyzer.Encoded[analyzer.Fact]
}

// computeExport analyses the package without its tests.
func (n *node) computeExport() (*export, error) {
	return n.check(nil, true, func(unit *analyzer.Unit) (*export, error) {
		var encodedTypes bytes.Buffer
		if err := gcexportdata.Write(&encodedTypes, n.fset, unit.Types); err != nil {
			return nil, fmt.Errorf("encoding the types of %s: %w", n.meta.PkgPath, err)
		}
		e := &export{Types: encodedTypes.Bytes()}
		if n.embedded {
			return e, nil
		}
		for _, file := range n.meta.GoFiles {
			e.Constraints = append(e.Constraints, constraintOf(file))
		}
		result := analyzer.Analyze(unit)
		var paths objectpath.Encoder
		for obj, fact := range result.Facts() {
			if path, err := paths.For(obj); err == nil { // no importer can name any other
				e.Objects = append(e.Objects, exportedFact{path, fact})
			}
		}
		e.Package = result.PackageFact()
		return e, nil
	})
}

func (e *export) hash() cache.Key {
	h := sha256.New()
	fmt.Fprintln(h, len(e.Types), len(e.Package), e.Constraints)
	h.Write(e.Types)
	h.Write(e.Package)
	for _, object := range e.Objects {
		fmt.Fprintln(h, object.Path, len(object.Fact))
		h.Write(object.Fact)
	}
	return cache.Key(h.Sum(nil))
}

// A dependency is a decoded export.
type dependency struct {
	types       *types.Package
	packageFact func() *analyzer.PackageFact
	facts       map[objectpath.Path]analyzer.Encoded[analyzer.Fact]
	decoded     sync.Map // from types.Object to *analyzer.Fact
}

// importExport decodes the export of the package, after those of all that it imports.
func (n *node) importExport() (*dependency, error) {
	if err := n.loadImports(nil); err != nil {
		return nil, err
	}
	e, err := n.export()
	if err != nil {
		return nil, err
	}
	d := &dependency{packageFact: sync.OnceValue(e.Package.Decode), facts: map[objectpath.Path]analyzer.Encoded[analyzer.Fact]{}}
	for _, object := range e.Objects {
		d.facts[object.Path] = object.Fact
	}
	// The packages that the export mentions are complete, so reading it adds nothing to those that other goroutines use.
	n.typesLock.Lock()
	defer n.typesLock.Unlock()
	d.types, err = gcexportdata.Read(bytes.NewReader(e.Types), n.fset, n.typesByPath, n.meta.PkgPath)
	return d, err
}

// findFact returns the fact about an object of the dependency, or nil.
func (d *dependency) findFact(obj types.Object) *analyzer.Fact {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	}
	fact, isDecoded := d.decoded.Load(obj)
	if !isDecoded {
		path, _ := objectpath.For(obj) // the empty path has no fact
		fact, _ = d.decoded.LoadOrStore(obj, d.facts[path].Decode())
	}
	return fact.(*analyzer.Fact)
}

// findFact returns what was learned about an object of a dependency, or nil.
func (n *node) findFact(obj types.Object) *analyzer.Fact {
	if d := n.findDependency(obj.Pkg()); d != nil {
		return d.findFact(obj)
	}
	return nil
}

// findPackageFact returns what was learned about a dependency as a whole, or nil.
func (n *node) findPackageFact(pkg *types.Package) *analyzer.PackageFact {
	if d := n.findDependency(pkg); d != nil {
		return d.packageFact()
	}
	return nil
}

// findDependency returns nil for a package that has no export.
func (n *node) findDependency(pkg *types.Package) *dependency {
	if pkg == nil || n.isStd(pkg) || n.nodes[pkg.Path()] == n {
		return nil
	}
	d, _ := n.nodes[pkg.Path()].dependency() // nil after an error, which the type checker has reported
	return d
}
