package infer

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// A Callable is a Target with the way in which tests supply its inputs.
type Callable struct {
	*Target
	// InputTypes are the types of the values that tests draw for Inputs.
	InputTypes []types.Type
	// Handles are the indexes of the inputs that the receiver returned earlier.
	Handles []int
	// MethodOf and ConstructorOf are nil unless call sequences use the function as that.
	MethodOf, ConstructorOf *Lifecycle
}

// A Lifecycle describes the call sequences that produce the values of a type.
type Lifecycle struct {
	Type                  types.Type
	Constructors, Methods []*Callable
	// DeclaredMethods include those that tests do not call.
	DeclaredMethods []*b.Func
	// Initializer is the method, such as Init, that stands for a constructor, or nil.
	Initializer *b.Func
	// IsStateful is set if a method changes its receiver.
	IsStateful bool
	// HasArbitraryStart is set if a sequence may start from any value, or from one of the user's generator.
	HasArbitraryStart bool
	// Spawns is set if a constructor or a method starts a goroutine.
	Spawns bool

	calendarLoop *CalendarLoop // of the methods; nil until needed
}

func (c *Callable) returnsBool() bool {
	return len(c.Results) > 0 && b.TypeOf(c.Results[len(c.Results)-1].Type()) == b.BoolType
}

// canRejectInput reports whether c has a result by which to report bad input.
func (c *Callable) canRejectInput() bool { return c.ReturnsError() || c.returnsBool() }

// isConstructor reports whether c starts call sequences, and is no method of another type.
func (c *Callable) isConstructor() bool {
	return c.ConstructorOf != nil && !c.IsMethod() || c.MethodOf != nil && c.MethodOf.Initializer == c.Func
}

// hasSibling reports whether call sequences have c and a method that matches.
func (c *Callable) hasSibling(matches func(*Callable) bool) bool {
	return c.MethodOf != nil && slices.ContainsFunc(c.MethodOf.Methods, matches)
}

// A PackageIndex answers questions about the source of a package, and caches the answers.
type PackageIndex struct {
	pkg           *b.Package
	funcs         map[string]*b.Func // by full name
	calendarLoops map[*b.Func]CalendarLoop
	pathRoles     map[types.Object]PathRole  // nil until needed
	instantiated  map[*types.TypeName]bool   // nil until needed
	fieldSetups   map[*types.Var]*fieldSetup // nil until needed
	methodCallers map[string][]*b.Func       // by the name of an interface method; nil until needed
}

// NewPackageIndex returns an index of the files of pkg that are not tests.
func NewPackageIndex(pkg *b.Package) *PackageIndex {
	index := &PackageIndex{pkg: pkg, funcs: map[string]*b.Func{}, calendarLoops: map[*b.Func]CalendarLoop{}}
	for _, f := range pkg.Funcs {
		if !f.File.Test {
			index.funcs[f.Object.FullName()] = f
		}
	}
	return index
}

// ListReachable returns f and the functions that it can call, as far as the package has their source.
func (index *PackageIndex) ListReachable(f *b.Func) []*b.Func {
	var funcs []*b.Func
	for _, name := range append([]string{f.Object.FullName()}, f.Summary.Callees...) {
		if callee := index.funcs[name]; callee != nil && callee.Decl != nil {
			funcs = append(funcs, callee)
		}
	}
	return funcs
}
