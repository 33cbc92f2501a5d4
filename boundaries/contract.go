package boundaries

import (
	"go/ast"
	"go/types"
)

// Laws are the names by which //randgen:skip dismisses one kind of test.
var Laws = []string{
	"crash", "roundtrip", "reference", "container", "invariant", "order", "alias", "ensure", "metamorphic",
	"observers", "iterator", "interface", "range", "bound",
	"sibling", "representation", "algebra", "reuse", "independence", "standard", "atomicity", "hash", "http",
	"concurrent", "reopen", "overflow", "propagation",
}

// A Contract is what the directives on one declaration state.
type Contract struct {
	Requires     []Expr
	Ensures      []Expr
	Values       []Values
	Metamorphics []Metamorphic
	// Weight is zero unless stated.
	Weight int
	// Skips maps a law to the reason for not testing it. The key "" stands for every law.
	Skips map[string]string
	// Allow is the reason for running the function despite its effects.
	Allow string

	Reference, Inverse *types.Func
}

// AsksForTest reports whether the author has stated a law, which gets even an unexported function tested.
func (c Contract) AsksForTest() bool {
	return len(c.Ensures)+len(c.Metamorphics) > 0 || c.Reference != nil || c.Inverse != nil
}

// An Expr is a type-checked expression from a directive. It refers to the
// receiver and the parameters by the variables of the function's signature.
type Expr struct {
	Text string
	// Syntax belongs to no file set: position p is byte p-1 of Text.
	Syntax ast.Expr
	Info   *types.Info
	// Results maps the variables that stand for results to their indexes.
	Results map[*types.Var]int
	// Amount is the variable k of a metamorphic relation, or nil.
	Amount *types.Var
}

// Old returns x if n is the call old(x), which stands for an earlier value of x.
func (e Expr) Old(n ast.Node) (x ast.Expr, ok bool) {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return nil, false
	}
	id, _ := call.Fun.(*ast.Ident)
	if fn, ok := e.Info.Uses[id].(*types.Func); ok && fn.Pkg() == nil && fn.Name() == "old" {
		return call.Args[0], true
	}
	return nil, false
}

// Funcs returns the functions and methods that e names, in order.
func (e Expr) Funcs() []*types.Func {
	var funcs []*types.Func
	for n := range ast.Preorder(e.Syntax) {
		id, _ := n.(*ast.Ident)
		if fn, ok := e.Info.Uses[id].(*types.Func); ok && fn.Pkg() != nil {
			funcs = append(funcs, fn.Origin())
		}
	}
	return funcs
}

// Values lists all that one parameter may be.
type Values struct {
	Param *types.Var
	List  []Expr
}

// A Metamorphic relates two calls whose arguments differ in a known way.
type Metamorphic struct {
	Text     string // as written, without the directive's name
	Relation Relation
	Params   []*types.Var
	// By is the amount or the element. If it is nil, one is drawn.
	By *Expr
	// Outcome is empty if Claim is set.
	Outcome Outcome
	Claim   *Expr
	// Tolerance applies to floats. It is nil unless stated.
	Tolerance *float64
	// Statistical is set if the outcome holds of the distributions of many runs, and not of two single calls.
	Statistical bool
}

// Relations and Outcomes are the words by which users name them.
var (
	Relations = []string{"permute", "add", "multiply", "invert", "include", "exclude"}
	Outcomes  = []string{"unchanged", "shifts", "scales", "flips", "grows", "shrinks"}
)

// A Relation is the way in which the arguments of the second call differ.
type Relation string

// The relations.
const (
	Permute  Relation = "permute"
	Add      Relation = "add"
	Multiply Relation = "multiply"
	Invert   Relation = "invert"
	Include  Relation = "include"
	Exclude  Relation = "exclude"
)

// An Outcome is what a Relation does to the result.
type Outcome string

// The outcomes.
const (
	Unchanged Outcome = "unchanged"
	Shifts    Outcome = "shifts"
	Scales    Outcome = "scales"
	Flips     Outcome = "flips"
	Grows     Outcome = "grows"   // does not decrease
	Shrinks   Outcome = "shrinks" // does not increase
)
