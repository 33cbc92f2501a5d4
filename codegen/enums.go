package codegen

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/stdlib"
)

// enum returns the constants of t if they are all the values that it is meant
// to have, or all its bits. Units and limits are not.
func (s *Suite) enum(t *types.Named, from *boundaries.File) (values []*types.Const, flags bool) {
	key := classKey{obj: t.Obj(), constraint: from.Constraint}
	e, done := s.enums[key]
	if !done {
		e = s.findEnum(t, from)
		s.enums[key] = e
	}
	return e.Members, e.IsFlags
}

func (s *Suite) findEnum(t *types.Named, from *boundaries.File) infer.Enum {
	if !slices.Contains(s.homesOf(t), t.Obj().Pkg()) {
		return infer.Enum{}
	}
	return s.enumFinder.Find(t, func(c *types.Const) bool { return s.sees(from, c) })
}

// enumOf returns the declared values of t, if it is an enum and not a set of flags.
func (e *emitter) enumOf(t types.Type) []*types.Const {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return nil
	}
	if _, ok := stdlib.Constructors[boundaries.TypeName(t)]; ok {
		return nil
	}
	if values, flags := e.enum(named, e.target.file); !flags {
		return values
	}
	return nil
}

func (e *emitter) isEnum(t types.Type) bool { return e.enumOf(t) != nil }

// member returns the declared constant of the enum t that equals v, or nil.
func (e *emitter) member(t types.Type, v *boundaries.Term) *types.Const {
	values := e.enumOf(t)
	if i := slices.IndexFunc(values, func(c *types.Const) bool { return boundaries.Constant(boundaries.TypeOf(t), c.Val()).Is(v) }); i >= 0 {
		return values[i]
	}
	return nil
}
