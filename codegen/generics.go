package codegen

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// A generic is a *types.Signature or a *types.Named.
type generic interface {
	types.Type
	TypeParams() *types.TypeParamList
}

// instantiateType gives type arguments to generic, which is the signature or the
// type that obj declares. It uses args if there is one for each parameter, or
// else those that a stub has while they fit, and chooses the ones that are nil or missing.
func (s *Suite) instantiateType(obj types.Object, generic generic, args []types.Type) (types.Type, []types.Type, error) {
	params := generic.TypeParams()
	attempts := [][]types.Type{args}
	if len(args) != params.Len() {
		attempts = [][]types.Type{s.pinned[obj], nil}
	}
	var c choice
	fits := func(args []types.Type) bool {
		c = choice{Suite: s, from: cmp.Or(s.pkg.FileAt(obj.Pos()), everywhere), generic: generic, params: params, args: make([]types.Type, params.Len())}
		copy(c.args, args)
		return c.complete()
	}
	if !slices.ContainsFunc(attempts, fits) {
		var list []string
		for param := range params.TypeParams() {
			list = append(list, param.Obj().Name()+" "+s.describe(param.Constraint()))
		}
		return nil, nil, fmt.Errorf("no types at hand satisfy [%s]", strings.Join(list, ", "))
	}
	return c.instance, c.args, nil
}

// A choice is a search for type arguments.
type choice struct {
	*Suite
	from     *boundaries.File // that declares the generic
	generic  types.Type
	params   *types.TypeParamList
	args     []types.Type // nil where none is chosen yet
	instance types.Type
	tries    int
}

// maxTries bounds the search, which is exponential in the number of parameters.
const maxTries = 500

// complete chooses the missing arguments, and reports whether all satisfy their constraints.
func (c *choice) complete() bool {
	i := c.next()
	if i < 0 {
		var err error
		c.instance, err = types.Instantiate(nil, c.generic, c.args, true)
		c.tries++
		return err == nil
	}
	for _, candidate := range c.candidates(c.params.At(i)) {
		if c.args[i] = substitute(candidate, c.params, c.args); c.args[i] != nil && c.tries < maxTries && c.mayFit(i) && c.complete() {
			return true
		}
	}
	c.args[i] = nil
	return false
}

// next returns the parameter to choose now, or -1. One whose constraint
// mentions others, as in S ~[]E, waits for them.
func (c *choice) next() int {
	for i, arg := range c.args {
		members := boundaries.Members(c.params.At(i).Constraint())
		if arg == nil && (len(members) == 0 || substitute(members[0], c.params, c.args) != nil) {
			return i
		}
	}
	return slices.Index(c.args, nil)
}

// mayFit reports whether argument i satisfies its constraint, as far as that is known yet.
func (c *choice) mayFit(i int) bool {
	constraint := c.params.At(i).Constraint()
	if !c.seesMethods(c.from, c.args[i], constraint.Underlying().(*types.Interface)) {
		return false
	}
	if _, named := types.Unalias(constraint).(*types.Named); !named {
		return true // substitute leaves a literal interface as it is
	}
	known := substitute(constraint, c.params, c.args)
	return known == nil || types.Satisfies(c.args[i], known.Underlying().(*types.Interface))
}

// candidates lists the types that may satisfy the constraint of param. It
// prefers int, whose values are easy to read and to count.
func (c *choice) candidates(param *types.TypeParam) []types.Type {
	constraint := param.Constraint()
	members, iface := boundaries.Members(constraint), constraint.Underlying().(*types.Interface)
	if iface.NumMethods() == 0 {
		return slices.Concat(members, []types.Type{intType}, c.neededByPointers(param))
	}
	var list []types.Type
	for _, t := range c.typesWith(iface.Method(0)) {
		list = append(list, t, types.NewPointer(t))
	}
	// An interface such as io.Reader is a type too. But its zero value is nil, so the values must be passed in.
	if iface.IsMethodSet() && c.isPassed(param) {
		list = append(list, constraint)
	}
	return append(list, members...)
}

// isPassed reports whether the generic is a function with a parameter whose type mentions param.
func (c *choice) isPassed(param *types.TypeParam) bool {
	others := slices.Repeat([]types.Type{intType}, len(c.args))
	others[param.Index()] = nil
	sig, ok := c.generic.(*types.Signature)
	return ok && slices.ContainsFunc(slices.Collect(sig.Params().Variables()), func(v *types.Var) bool {
		return substitute(v.Type(), c.params, others) == nil
	})
}

// neededByPointers returns the candidates for T that another parameter calls
// for, whose constraint is interface{ *T; M() }.
func (c *choice) neededByPointers(param *types.TypeParam) []types.Type {
	for other := range c.params.TypeParams() {
		iface := other.Constraint().Underlying().(*types.Interface)
		pointsToParam := func(member types.Type) bool { return boundaries.Pointee(member) == types.Type(param) }
		if iface.NumMethods() > 0 && slices.ContainsFunc(boundaries.Members(other.Constraint()), pointsToParam) {
			return c.typesWith(iface.Method(0))
		}
	}
	return nil
}

// typesWith returns the package's plain, harmless types that have a method named as the given one.
func (s *Suite) typesWith(method *types.Func) (list []types.Type) {
	for _, n := range s.pkg.Named {
		t, ok := n.Object.Type().(*types.Named)
		if !ok || n.File.Test || n.File.Constraint != "" || t.TypeParams() != nil || types.IsInterface(t) {
			continue
		}
		if s.hasMember(t, method.Name()) && s.harmless(t) {
			list = append(list, t)
		}
	}
	return list
}

// hasMember reports whether a variable of type t has a field or a method that the package can call name.
func (s *Suite) hasMember(t types.Type, name string) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, true, s.pkg.Types, name)
	return obj != nil
}

// instance returns the type that obj declares, with type arguments if it needs
// any: those given, or else our own choice.
func (s *Suite) instance(obj *types.TypeName, args []types.Type) (*types.Named, error) {
	named, ok := types.Unalias(obj.Type()).(*types.Named)
	if !ok {
		return nil, fmt.Errorf("%s is no named type", obj.Name())
	}
	if named.TypeParams() == nil || named.TypeArgs() != nil {
		return named, nil
	}
	t, _, err := s.instantiateType(obj, named, args)
	if err != nil {
		return nil, err
	}
	return t.(*types.Named), nil
}

// argumentsFor returns the type arguments with which f, or else its receiver,
// gives the instance want as its first result. Those that do not matter are nil.
func argumentsFor(f *boundaries.Func, want *types.Named) []types.Type {
	sig := f.Object.Signature()
	args := make([]types.Type, sig.RecvTypeParams().Len()+sig.TypeParams().Len())
	result, ok := boundaries.Pointee(sig.Results().At(0).Type()).(*types.Named)
	if !ok || result.Obj() != want.Obj() {
		return args
	}
	for i := range result.TypeArgs().Len() {
		if param, ok := result.TypeArgs().At(i).(*types.TypeParam); ok {
			at := param.Index()
			if at < sig.TypeParams().Len() && sig.TypeParams().At(at) == param {
				at += sig.RecvTypeParams().Len()
			}
			args[at] = want.TypeArgs().At(i)
		}
	}
	return args
}
