package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
)

// A generated test is built wherever its source file is, so it may run the variants that other
// platforms and build tags have of the code that it reaches. Those have no types in this build.
// This file links them into the graph, and variantscan.go finds what each can do.

// A variant is a function, a method, or one spec of a variable or a type, in an excluded file.
type variant struct {
	syntax ast.Node
	file   *boundaries.File
	name   string // as in "F" or "T.M"
	// nodes are for the code of the declaration under "", and under
	// a method's name for that method of the values that it declares.
	nodes nodeMap
}

type variantIndex struct {
	byName       map[string][]*variant
	methods      map[string][]*variant // by the name of the receiver's type
	initializers []*variant
	objects      map[ast.Node]types.Object // see resolve
	imports      map[string]*types.Package // by path
}

func (a *analysis) indexVariants() {
	a.variants = variantIndex{
		byName: map[string][]*variant{}, methods: map[string][]*variant{},
		objects: map[ast.Node]types.Object{}, imports: map[string]*types.Package{},
	}
	for _, pkg := range a.Imports {
		a.variants.imports[pkg.Path()] = pkg
	}
	for _, file := range a.Variants {
		ast.Inspect(file.Syntax, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File:
				return true
			case *ast.GenDecl:
				return node.Tok == token.VAR || node.Tok == token.TYPE
			case *ast.FuncDecl, *ast.TypeSpec, *ast.ValueSpec:
				a.variants.add(node, file)
			}
			return false
		})
	}
}

func (index *variantIndex) add(syntax ast.Node, file *boundaries.File) {
	names := declaredNames(syntax)
	v := &variant{syntax: syntax, file: file, name: names[0], nodes: nodeMap{}}
	_, isFunc := syntax.(*ast.FuncDecl)
	_, isVariable := syntax.(*ast.ValueSpec)
	switch {
	case isFunc && len(names) == 2:
		v.name = names[1] + "." + names[0]
		index.methods[names[1]] = append(index.methods[names[1]], v)
		names = []string{v.name}
	case isVariable || v.name == "init":
		index.initializers = append(index.initializers, v)
	}
	for _, name := range names {
		if name != "_" && name != "init" {
			index.byName[name] = append(index.byName[name], v)
		}
	}
}

// getConstraint returns the build constraint of the file at pos.
func (a *analysis) getConstraint(pos token.Pos) string {
	if file := a.FileAt(pos); file != nil {
		return file.Constraint
	}
	return ""
}

// listVariants returns the variants of name that can be built together with a file that has the given constraint.
func (a *analysis) listVariants(name, constraint string) []*variant {
	return slices.DeleteFunc(slices.Clone(a.variants.byName[name]), func(v *variant) bool {
		return !a.Compatible(v.file.Constraint, constraint)
	})
}

// getVariantCode returns the node for the variants of obj that code at position from may be built with.
func (a *analysis) getVariantCode(obj types.Object, from token.Pos) *node {
	code := a.node(nil)
	if len(a.Variants) == 0 {
		return code
	}
	constraint := a.getConstraint(from)
	for _, v := range a.listVariants(shortName(obj, false), constraint) {
		code.link(a.scanVariant(v, ""), callTraits)
	}
	// The method may be promoted from another type there.
	if fn, ok := obj.(*types.Func); ok && receiverOf(fn) != nil {
		for _, v := range a.listVariants(receiverOf(fn).Obj().Name(), constraint) {
			code.link(a.scanVariant(v, fn.Name()), callTraits)
		}
	}
	return code
}

// addPortableNode sets the portable node of the function of b, if it has variants.
func (a *analysis) addPortableNode(b *body) {
	fn, isDeclared := b.fn.Object().(*types.Func)
	if !isDeclared || len(a.Variants) == 0 {
		return
	}
	hasVariants := len(a.variants.byName[shortName(fn, false)]) > 0
	if receiver := receiverOf(fn); receiver != nil {
		hasVariants = hasVariants || len(a.variants.byName[receiver.Obj().Name()]) > 0
	}
	if hasVariants {
		b.self.portable = a.node(nil)
		b.self.portable.link(b.self.runs, callTraits)
	}
}

// getPortableNode returns the node for a call of f in any build.
func (f *function) getPortableNode() *node {
	if f.portable != nil {
		return f.portable
	}
	return f.runs
}

// scanVariantCall links the variants of a static callee. The receiver of a
// method may also be a variable or a field that has another type in other builds.
func (b *body) scanVariantCall(call *ssa.CallCommon) {
	callee := calledObject(call)
	if callee == nil || len(b.Variants) == 0 {
		return
	}
	if callee.Pkg() == b.pkg.Pkg {
		b.run(b.getVariantCode(callee.Origin(), b.fn.Pos()), callTraits)
	}
	if callee.Signature().Recv() == nil || len(call.Args) == 0 {
		return
	}
	for _, owner := range listOwners(call.Args[0]) {
		if owner.Pkg() != b.pkg.Pkg {
			continue
		}
		for _, v := range b.listVariants(owner.Name(), b.getConstraint(b.fn.Pos())) {
			b.run(b.scanVariant(v, callee.Name()), callTraits)
		}
	}
}

// listOwners returns the package-level variable and the named struct types of which v is a part.
func listOwners(v ssa.Value) (owners []types.Object) {
	for {
		switch part := v.(type) {
		case *ssa.Global:
			if part.Object() != nil {
				owners = append(owners, part.Object())
			}
			return owners
		case *ssa.UnOp, *ssa.IndexAddr, *ssa.Index, *ssa.Field, *ssa.FieldAddr:
			v = *part.(ssa.Instruction).Operands(nil)[0]
			if name := boundaries.NameOf(v.Type()); name != nil {
				owners = append(owners, name)
			}
		default:
			return owners
		}
	}
}

// getVariantMethods returns the node for the methods of t in other builds that isCallable accepts.
func (a *analysis) getVariantMethods(t types.Type, isCallable func(name string) bool) *node {
	code := a.node(nil)
	for _, v := range a.listVariantMethods(t) {
		if isCallable(v.getMethodName()) {
			code.link(a.scanVariant(v, ""), callTraits)
		}
	}
	return code
}

func (a *analysis) listVariantMethods(t types.Type) []*variant {
	if name := boundaries.NameOf(t); name != nil && name.Pkg() == a.pkg.Pkg {
		return a.variants.methods[name.Name()]
	}
	return nil
}

// getMethodName returns the name of v, which must be a method, without that of its receiver.
func (v *variant) getMethodName() string { return v.syntax.(*ast.FuncDecl).Name.Name }

// scanVariants completes the portable nodes, and adds the callbacks that other builds store during initialisation.
func (a *analysis) scanVariants(bodies []*body) {
	for _, b := range bodies {
		if b.self.portable != nil {
			b.self.portable.link(a.getVariantCode(b.fn.Object(), token.NoPos), callTraits)
		}
	}
	for _, file := range a.Variants {
		for _, path := range a.listUnknownBlankImports(file.Syntax) {
			a.addUnknownImport(path)
		}
	}
	for _, v := range a.variants.initializers {
		a.sources[a.pkg.Func("init")].runs.link(a.scanVariant(v, ""), modifies)
	}
}
