package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// maxSmallInterface is the size up to which a fake declares even the methods that the package does not call.
const maxSmallInterface = 8

var (
	fakeRule      = &Rule{"fake-interface", "an interface without a usable implementation gets a fake whose methods return drawn results"}
	fakeErrorRule = &Rule{"fake-error", "a fake returns the errors that its callers test for, and those that its doc comments name"}
	// FakeResultRule explains why a law is dropped for a value that holds a fake.
	FakeResultRule = &Rule{"fake-result", "a law that compares results does not hold for the arbitrary results of a fake"}
)

// A Fake says how to implement an interface with drawn results.
type Fake struct {
	Evidence
	// Methods are those that it declares. A call of any other discards the case.
	Methods []*FakeMethod
	// Sentinels and ErrorTypes are the errors that it returns besides a plain one.
	Sentinels     []*types.Var
	ErrorTypes    []types.Type
	ErrorEvidence Evidence
	Limits        []FakeLimit
}

// HasResults reports whether a call of the fake can return something that is drawn.
func (f *Fake) HasResults() bool { return slices.ContainsFunc(f.Methods, (*FakeMethod).IsDrawn) }

// IsCalled reports whether the package calls a method of the fake.
func (f *Fake) IsCalled() bool {
	return slices.ContainsFunc(f.Methods, func(m *FakeMethod) bool { return m.IsCalled })
}

// CanFail reports whether a method of the fake returns an error.
func (f *Fake) CanFail() bool {
	return slices.ContainsFunc(f.Methods, func(m *FakeMethod) bool { return m.IsDrawn() && m.Status == ErrorStatus })
}

// FindFake returns the fake for the interface t, or nil if arbitrary results cannot stand for an implementation.
func (index *PackageIndex) FindFake(t types.Type) *Fake {
	iface := t.Underlying().(*types.Interface)
	pos, name := token.NoPos, "the interface"
	if obj := b.NameOf(t); obj != nil {
		pos, name = obj.Pos(), obj.Name()
	}
	fake := &Fake{Evidence: fakeRule.Explainf(pos, "%s has no implementation that tests can use", name)}
	callers := index.findMethodCallers(iface)
	var docs []string
	for fn := range iface.Methods() {
		if !index.canFakeMethod(t, fn) {
			return nil
		}
		doc := index.findMethodDoc(fn)
		docs = append(docs, doc)
		m := describeFakeMethod(t, fn, doc)
		m.IsCalled = len(callers[fn.Name()]) > 0
		// The standard library calls stream methods, and another package those that this one does not.
		if m.IsCalled || m.Kind == ReadsStream || m.Kind == WritesStream || iface.NumMethods() <= maxSmallInterface || len(callers) == 0 {
			fake.Methods = append(fake.Methods, m)
		}
	}
	slices.SortStableFunc(fake.Methods, func(m, n *FakeMethod) int { return index.compareDeclarations(m.Func, n.Func) })
	if hasStoredStream(fake.Methods) {
		return nil
	}
	linkLengths(fake.Methods)
	fake.Limits = index.findFakeLimits(fake.Methods, callers)
	if fake.CanFail() {
		index.findFakeErrors(fake, callers, strings.Join(docs, " "))
	}
	return fake
}

// hasStoredStream reports whether the methods are those of a file, from which a caller expects to read what it has written.
func hasStoredStream(methods []*FakeMethod) bool {
	hasMethod := func(names ...string) bool {
		return slices.ContainsFunc(methods, func(m *FakeMethod) bool { return isOneOf(m.Func.Name(), names...) })
	}
	return hasMethod("Write", "WriteAt") && (hasMethod("ReadAt") || hasMethod("Read") && hasMethod("Seek"))
}

// compareDeclarations orders the package's own methods as the source does, before those of other packages.
func (index *PackageIndex) compareDeclarations(f, g *types.Func) int {
	getKey := func(fn *types.Func) (string, int) {
		if file := index.pkg.FileAt(fn.Pos()); fn.Pkg() == index.pkg.Types && file != nil {
			return file.Name, int(fn.Pos() - file.Syntax.FileStart)
		}
		return "\xff", 0
	}
	fFile, fOffset := getKey(f)
	gFile, gOffset := getKey(g)
	if fFile != gFile {
		return strings.Compare(fFile, gFile)
	}
	return fOffset - gOffset
}

// canFakeMethod reports whether the method fn leaves room for a fake of t. An unexported method marks a closed
// set of types, a parameter of type t a relation between values, and most of the standard library's have exact contracts.
func (index *PackageIndex) canFakeMethod(t types.Type, fn *types.Func) bool {
	if !fn.Exported() && (fn.Pkg() != index.pkg.Types || b.NameOf(t) != nil && b.NameOf(t).Exported() || fn.Signature().Results().Len()+fn.Signature().Params().Len() == 0) {
		return false
	}
	for param := range fn.Signature().Params().Variables() {
		if types.Identical(param.Type(), t) {
			return false
		}
	}
	if fn.Pkg() == nil || fn.Pkg() == index.pkg.Types || !index.pkg.Std(fn.Pkg()) {
		return true
	}
	return stdlib.CanFake(fn.Pkg().Path(), b.NameOf(fn.Signature().Recv().Type()))
}

// findMethodCallers returns, by the name of a method of iface, the functions that use an interface method so named.
func (index *PackageIndex) findMethodCallers(iface *types.Interface) map[string][]*b.Func {
	if index.methodCallers == nil {
		index.methodCallers = map[string][]*b.Func{}
		for _, f := range index.pkg.Funcs {
			for fn := range usedObjects[*types.Func](funcSet{index.pkg.Info, []*b.Func{f}}) {
				if recv := fn.Signature().Recv(); !f.File.Test && recv != nil && types.IsInterface(recv.Type()) {
					index.methodCallers[fn.Name()] = append(index.methodCallers[fn.Name()], f)
				}
			}
		}
	}
	callers := map[string][]*b.Func{}
	for fn := range iface.Methods() {
		if list := index.methodCallers[fn.Name()]; list != nil {
			callers[fn.Name()] = list
		}
	}
	return callers
}

// findMethodDoc returns the comments on the interface method fn, if the package declares it.
func (index *PackageIndex) findMethodDoc(fn *types.Func) string {
	file := index.pkg.FileAt(fn.Pos())
	if fn.Pkg() != index.pkg.Types || file == nil {
		return ""
	}
	for node := range ast.Preorder(file.Syntax) {
		if field, ok := node.(*ast.Field); ok && field.Pos() == fn.Pos() {
			return field.Doc.Text() + field.Comment.Text()
		}
	}
	return ""
}
