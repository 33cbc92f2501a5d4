package monitor

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/monitor/protocol"
)

// A footprint is the memory that some code can read. It decides what a snapshot copies: less would
// change the results of a check, and more could race with the goroutines that own the rest.
type footprint struct {
	*program
	calledFunctions map[string]bool // by full name
	readFields      map[string]bool // see formatFieldKey
	// variables holds those of the program. Of other packages, it holds the errors, which are compared by address, and settings such as os.Args.
	variables map[string]variableUse
	imports   map[string]bool // the packages outside the program that must be initialised
	// clearedFunctions is protocol.Snapshot.Functions.
	clearedFunctions map[string]bool

	// dynamicTypes holds the program's types that can be in an interface, and invokedMethods the names of the methods called on one.
	dynamicTypes   map[string]*types.TypeName
	invokedMethods map[string]bool
	// passesInterface is set if code outside the program gets an interface, and so may call the methods that it looks for.
	passesInterface bool
	synchronizes    bool
	usesTestFile    bool
	// sharesMemory is set if the code starts a goroutine or sends on a channel.
	sharesMemory bool
	// These are those of protocol.Snapshot.
	readsCapacity, readsSpareElements bool
}

// A variableUse is a package-level variable, and a package that can take its address.
type variableUse struct {
	*types.Var
	owner    *sourcePackage
	isInTest bool
}

func newFootprint(p *program) *footprint {
	return &footprint{
		program: p, calledFunctions: map[string]bool{}, readFields: map[string]bool{}, variables: map[string]variableUse{}, imports: map[string]bool{},
		clearedFunctions: map[string]bool{}, dynamicTypes: map[string]*types.TypeName{}, invokedMethods: map[string]bool{},
	}
}

// A scope is where some syntax stands.
type scope struct {
	pkg  *sourcePackage
	info *types.Info
	// signature is that of the enclosing function. It is nil in a directive, which the effects analysis has not seen.
	signature *types.Signature
}

func (f *footprint) addExpression(pkg *sourcePackage, e boundaries.Expr) {
	f.addSyntax(scope{pkg: pkg, info: e.Info}, e.Syntax)
}

func (f *footprint) addFunction(fn *types.Func) {
	if receiver := fn.Signature().Recv(); receiver != nil {
		if named, ok := types.Unalias(dereference(receiver.Type())).(*types.Named); ok {
			f.addTypeArguments(named.TypeArgs())
		}
	}
	fn = fn.Origin()
	declared, isOwn := f.functions[fn.FullName()]
	switch {
	case boundaries.IsAbstract(fn):
		f.invokedMethods[fn.Name()] = true
	case !isOwn:
		f.addForeignFunction(fn)
	case !f.calledFunctions[fn.FullName()]:
		f.calledFunctions[fn.FullName()] = true
		f.usesTestFile = f.usesTestFile || declared.File.Test
		if explainEffect(declared.SideEffects, false) == "" {
			f.clearFunctionAt(declared.pkg, declared.Decl.Pos())
		}
		if declared.Decl.Body != nil {
			f.addSyntax(scope{declared.pkg, declared.pkg.Info, declared.Object.Signature()}, declared.Decl.Body)
		}
	}
}

func (f *footprint) clearFunctionAt(pkg *sourcePackage, pos token.Pos) {
	position := pkg.Fset.Position(pos)
	f.clearedFunctions[fmt.Sprint(filepath.Base(position.Filename), ":", position.Line)] = true
}

func (f *footprint) addForeignFunction(fn *types.Func) {
	if fn.Pkg() == nil {
		return
	}
	f.addImport(fn.Pkg())
	f.clearedFunctions[qualifyName(fn)] = true
	for _, input := range boundaries.Inputs(fn) {
		for t := range gotype.Parts(input.Type()) {
			f.passesInterface = f.passesInterface || types.IsInterface(t)
			f.addInvokedMethods(t)
		}
	}
}

func (f *footprint) addInvokedMethods(t types.Type) {
	if methods, ok := t.Underlying().(*types.Interface); ok {
		for method := range methods.Methods() {
			f.invokedMethods[method.Name()] = true
		}
	}
}

func (f *footprint) addImport(pkg *types.Package) {
	path := pkg.Path()
	f.synchronizes = f.synchronizes || isSyncPackage(pkg)
	if f.byPath[path] == nil && !strings.Contains("/"+path+"/", "/internal/") {
		f.imports[path] = true
	}
}

func isSyncPackage(pkg *types.Package) bool {
	return pkg.Path() == "sync" || pkg.Path() == "sync/atomic"
}

func (f *footprint) addVariable(s scope, v *types.Var) {
	name := qualifyName(v)
	use := variableUse{Var: v, owner: f.byPath[v.Pkg().Path()], isInTest: f.isInTestFile(v)}
	f.usesTestFile = f.usesTestFile || use.isInTest
	if use.owner == nil {
		f.addImport(v.Pkg())
		if use.owner = s.pkg; boundaries.IsError(v.Type()) || isSetting(v) {
			f.variables[name] = use
		}
		return
	}
	if f.variables[name].Var != nil {
		return
	}
	f.variables[name] = use
	if initializer := f.initializers[name]; initializer != nil && s.signature != nil {
		f.addFunctionValues(scope{use.owner, use.owner.Info, s.signature}, initializer)
	}
}

// isSetting reports whether v, which is declared outside the program, can be copied and may have been set by the program.
func isSetting(v *types.Var) bool {
	return boundaries.Is[*types.Basic](gotype.Scalar(v.Type())) || qualifyName(v) == "time.Local"
}

// addFunctionValues adds the functions that an initialiser stores, and not those that it calls.
func (f *footprint) addFunctionValues(s scope, initializer ast.Expr) {
	ast.Inspect(initializer, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			return s.info.Types[node.Fun].IsType()
		case *ast.FuncLit:
			f.addSyntax(s, node)
			return false
		case *ast.Ident:
			if fn, ok := s.info.Uses[node].(*types.Func); ok {
				f.addFunction(fn)
			}
		}
		return true
	})
}

func (f *footprint) addSyntax(s scope, root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			if signature, ok := s.info.TypeOf(node).(*types.Signature); ok && s.signature != nil {
				f.clearFunctionAt(s.pkg, node.Pos())
				f.addSyntax(scope{s.pkg, s.info, signature}, node.Body)
				return false
			}
		case *ast.Ident:
			f.addIdentifier(s, node)
		case *ast.SelectorExpr:
			f.addSelector(s, node)
		case *ast.SliceExpr:
			call, isCall := ast.Unparen(node.High).(*ast.CallExpr)
			f.readsSpareElements = f.readsSpareElements || isCall && isCapacityBuiltin(s.info, call.Fun)
		case *ast.GoStmt, *ast.SendStmt:
			f.synchronizes, f.sharesMemory = true, true
		case *ast.UnaryExpr:
			f.synchronizes = f.synchronizes || node.Op == token.ARROW
		}
		f.addImplicitReads(s, node)
		return true
	})
}

func (f *footprint) addIdentifier(s scope, id *ast.Ident) {
	switch obj := s.info.Uses[id].(type) {
	case *types.Func:
		f.addFunction(obj)
		f.addTypeArguments(s.info.Instances[id].TypeArgs)
		if obj.Pkg() != nil && obj.Pkg().Path() == "time" {
			// The scope of an indirect import may lack the variable, and only its name is used.
			f.addVariable(s, types.NewVar(token.NoPos, obj.Pkg(), "Local", types.Typ[types.Invalid]))
		}
	case *types.Var:
		if obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() && obj.Pkg().Scope().Lookup(obj.Name()) == obj {
			f.addVariable(s, obj)
		}
	case *types.TypeName, *types.Const:
		f.usesTestFile = f.usesTestFile || f.isInTestFile(obj)
	case *types.Builtin:
		f.readsCapacity = f.readsCapacity || isCapacityBuiltin(s.info, id)
	}
}

// addSelector adds the field that x selects, and the embedded fields on the way to it or to a method.
func (f *footprint) addSelector(s scope, x *ast.SelectorExpr) {
	t, selected := s.info.TypeOf(x.X), s.info.Uses[x.Sel]
	if t == nil || selected == nil {
		return
	}
	_, path, _ := types.LookupFieldOrMethod(t, true, selected.Pkg(), selected.Name())
	if _, isMethod := selected.(*types.Func); isMethod && len(path) > 0 {
		path = path[:len(path)-1]
	}
	f.readFieldPath(t, path)
}

func (f *footprint) readFieldPath(t types.Type, path []int) {
	for _, index := range path {
		t = dereference(t)
		fields, ok := t.Underlying().(*types.Struct)
		if !ok {
			return
		}
		f.readFields[formatFieldKey(t, fields.Field(index))] = true
		t = fields.Field(index).Type()
	}
}

func dereference(t types.Type) types.Type {
	if pointer, ok := boundaries.Core(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// formatFieldKey names a field of the struct type t as protocol.Snapshot does.
func formatFieldKey(t types.Type, field *types.Var) string {
	return formatTypeKey(boundaries.NameOf(t)) + "." + field.Name()
}

func formatTypeKey(name *types.TypeName) string {
	if name == nil || name.Pkg() == nil {
		return ""
	}
	return protocol.TypeKey(name.Pkg().Name(), name.Name())
}
