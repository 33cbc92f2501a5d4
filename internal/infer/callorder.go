package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	endFollowsBegin = &Rule{"end-follows-begin", "a method such as End is called only while the stack that Begin pushes on has an entry"}
	useFollowsSetup = &Rule{"use-follows-setup", "a method is called only after the Init or Open that sets a field which it needs"}
	finalMethod     = &Rule{"final-method", "no method is called after Close or the like"}
)

var (
	setupName    = regexp.MustCompile(`^(Init\w*|Open|Start|Begin|Connect|Load|Build|Fit|Train|Prepare|Compile|Configure|ApplyConfig|Setup|Set|Bind|Attach|Reset)([^a-z]|$)`)
	beginName    = regexp.MustCompile(`^((Begin|Start|Open|Enter|Save|Indent)([^a-z]|$)|Push[A-Z])`)
	endName      = regexp.MustCompile(`^((End|Finish|Stop|Close|Exit|Leave|Restore|Commit|Rollback|Dedent|Outdent|Unindent)([^a-z]|$)|Pop[A-Z])`)
	dequePopName = regexp.MustCompile(`^Pop(Front|Back|First|Last|Left|Right|Head|Tail|Min|Max)`)
	finalName    = regexp.MustCompile(`^(Close|Stop|Shutdown|Release|Free|Destroy|Dispose|Finish|Finalize|Done|Terminate|Recycle)$`)
)

// A CallOrder says that a method may be called only after another.
type CallOrder struct {
	Evidence
	// After is the name of the other method.
	After string
	// Condition is on a field of the receiver, and shows that the other call has been made.
	Condition Comparison
}

// FindCallOrders returns the calls that the method c evidently follows, as End follows Begin.
func (index *PackageIndex) FindCallOrders(c *Callable, scope b.Scope) []CallOrder {
	l := c.MethodOf
	if l == nil || l.HasArbitraryStart || l.Spawns || !b.IsPointer(c.InputTypes[0]) {
		return nil
	}
	fields, ok := b.Pointee(l.Type).Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	var orders []CallOrder
	used := index.findUsedFields(c.Func)
	receiver := b.New(b.Deref, b.Type{}, b.Numbered(b.Input, b.Type{}, 0))
	for field := range fields.Fields() {
		if field.Exported() || !used[field.Origin()] {
			continue
		}
		x := b.Labelled(b.Field, b.TypeOf(field.Type()), field.Name(), receiver)
		if !scope.CanRead(x) {
			continue
		}
		order, ok := findBeginMethod(c, x)
		if !ok {
			order, ok = findSetupMethod(c, field, x)
		}
		if ok {
			orders = append(orders, order)
		}
	}
	return orders
}

// findBeginMethod finds the method that pushes on the stack x what c pops without a check.
func findBeginMethod(c *Callable, x *b.Term) (CallOrder, bool) {
	name := c.Object.Name()
	if x.Type.Kind != b.SliceKind || !endName.MatchString(name) || dequePopName.MatchString(name) || c.canRejectInput() || inspectsValue(c.Summary, x) {
		return CallOrder{}, false
	}
	length := b.Length(x)
	if !slices.ContainsFunc(c.Summary.Uses, func(use b.Use) bool { return use.Kind == b.Indexes && use.Term.Mentions(length) }) {
		return CallOrder{}, false
	}
	var initialLength int64
	for _, value := range c.MethodOf.listInitialValues(length) {
		if n, ok := value.Int64(); ok {
			initialLength = max(initialLength, n)
		}
	}
	for _, f := range c.MethodOf.DeclaredMethods {
		if begin := f.Object.Name(); beginName.MatchString(begin) && setsValue(f.Summary, x) {
			evidence := endFollowsBegin.Explainf(f.Object.Pos(), "%s pops, without a check, what %s pushes on %s", name, begin, x.Text)
			return CallOrder{evidence, begin, Comparison{length, token.GTR, b.Int(initialLength)}}, true
		}
	}
	return CallOrder{}, false
}

// findSetupMethod finds the method, such as Init, without which the field x
// is nil. If some method checks for that, then all should.
func findSetupMethod(c *Callable, field *types.Var, x *b.Term) (CallOrder, bool) {
	canBeNil := b.IsNilable(field.Type()) || x.Type.Kind == b.MapKind || x.Type.Kind == b.SliceKind
	if !canBeNil || setsValue(c.Summary, x) || inspectsValue(c.Summary, x) {
		return CallOrder{}, false
	}
	if slices.ContainsFunc(c.MethodOf.listInitialValues(x), func(value *b.Term) bool { return value.Op != b.Zero }) {
		return CallOrder{}, false
	}
	var setup *types.Func
	for _, f := range c.MethodOf.DeclaredMethods {
		switch name, isSetter := f.Object.Name(), setsValue(f.Summary, x); {
		case !f.Object.Exported():
		case isSetter && setupName.MatchString(name):
			setup = f.Object
		case isSetter, checksValue(f.Summary, x) && !endName.MatchString(name):
			return CallOrder{}, false
		}
	}
	if setup == nil {
		return CallOrder{}, false
	}
	evidence := useFollowsSetup.Explainf(setup.Pos(), "%s is nil until %s sets it, and no method checks it", x.Text, setup.Name())
	return CallOrder{evidence, setup.Name(), Comparison{x, token.NEQ, b.New(b.Zero, x.Type)}}, true
}

// HasFinalName reports whether f has a name such as Close, which suggests a final method.
func HasFinalName(f *b.Func) bool { return finalName.MatchString(f.Object.Name()) }

// FindFinalMethod reports whether a value is not to be used after the method c.
func FindFinalMethod(c *Callable) (Evidence, bool) {
	removesStore := c.SideEffects.Files != nil && isOneOf(c.Object.Name(), "Delete", "Drop", "Remove") && len(c.Outputs()) == 0
	// The Done of an iterator or of a context is a query.
	isQuery := c.Object.Name() == "Done" && (c.ReturnsOnly(gotype.IsBool) || c.ReturnsOnly(b.Is[*types.Chan]))
	if c.MethodOf == nil || len(c.Inputs) != 1 || isQuery || !HasFinalName(c.Func) && !removesStore {
		return Evidence{}, false
	}
	return finalMethod.Explainf(c.Object.Pos(), "the method is named %s", c.Object.Name()), true
}

// findUsedFields returns the fields that f, or a function that it can call, names.
func (index *PackageIndex) findUsedFields(f *b.Func) map[*types.Var]bool {
	used := map[*types.Var]bool{}
	for _, callee := range index.ListReachable(f) {
		for node := range ast.Preorder(callee.Decl) {
			id, _ := node.(*ast.Ident)
			if v, ok := index.pkg.Info.Uses[id].(*types.Var); ok && v.IsField() {
				used[v.Origin()] = true
			}
		}
	}
	return used
}

// listInitialValues returns the value that each constructor gives x, a term on a pointer receiver.
func (l *Lifecycle) listInitialValues(x *b.Term) []*b.Term {
	var values []*b.Term
	for _, constructor := range l.Constructors {
		result := constructor.SuccessfulResult()
		if !b.IsPointer(constructor.Results[0].Type()) && result.Op != b.Addr {
			result = b.New(b.Addr, b.Type{}, result)
		}
		values = append(values, x.Bind([]*b.Term{result}))
	}
	return values
}

// setsValue reports whether a function can give x a value other than nil.
func setsValue(s *b.Summary, x *b.Term) bool {
	return slices.ContainsFunc(s.Writes, func(w b.Write) bool { return w.Place.Is(x) && w.Value.Op != b.Zero })
}

// inspectsValue reports whether a function compares x or its length, or loops over it.
func inspectsValue(s *b.Summary, x *b.Term) bool {
	return s.HasUse(x, b.Compared, b.Checked, b.Ranged) || s.HasUse(b.Length(x), b.Compared, b.Checked, b.Ranged)
}

// checksValue reports whether a function may return early because of x or its length.
func checksValue(s *b.Summary, x *b.Term) bool {
	return s.HasUse(x, b.Checked) || s.HasUse(b.Length(x), b.Checked)
}
