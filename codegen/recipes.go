package codegen

import (
	"cmp"
	"errors"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A drawing is what the runtime must be told in order to draw some types.
type drawing struct {
	state   progress
	from    *boundaries.File
	recipes []jen.Code
	seen    map[string]bool
	keys    []string // those of seen, in order of addition
	open    []types.Type
	uses    []*machine
	// fakes are those that recipes name, and requiredFake is one with results that every case has, or nil.
	fakes        []*fake
	requiredFake *fake
	// callees are the other functions that drawing or using the values can call.
	callees []*boundaries.Func
	// isolation is an effect inside the process that every case may have, or nil.
	isolation *boundaries.Effect
	// nilParts is set if a pointer must be left nil, and ends lists the fields
	// that are nil where a recursive value ends.
	nilParts bool
	ends     []string
	// nilFields are the fields because of which nilParts is set.
	nilFields []*types.Var
	// hashEvidence explains the function types whose values are hash functions.
	hashEvidence []infer.Evidence
	// hasAny is set if some value is of the empty interface.
	hasAny, hasText bool
}

// add adds a recipe, once for each key.
func (d *drawing) add(key string, recipe jen.Code) {
	if !d.seen[key] {
		if d.seen == nil {
			d.seen = map[string]bool{}
		}
		d.seen[key] = true
		d.keys = append(d.keys, key)
		if recipe != nil {
			d.recipes = append(d.recipes, recipe)
		}
	}
}

// try runs plan, and forgets what it added if it fails.
func (d *drawing) try(plan func() error) error {
	saved := *d
	err := plan()
	if err != nil {
		for _, key := range d.keys[len(saved.keys):] {
			delete(d.seen, key)
		}
		*d = saved
	}
	return err
}

// plan adds to d what is needed to draw a t.
func (s *Suite) plan(d *drawing, t types.Type) error {
	t = types.Unalias(t)
	if fn := s.supplierOf(t, d.from); fn != nil {
		d.add("supplied "+fn.Name(), s.prop("From").Call(jen.Id(fn.Name())))
		d.callees = append(slices.Clip(d.callees), s.funcs[fn])
		return nil
	}
	if s.planHTTP(d, t) {
		return nil
	}
	d.hasText = d.hasText || boundaries.TypeOf(t).Textual() || types.Identical(t, types.Typ[types.Rune]) || types.Identical(t, types.Typ[types.Byte])
	switch t := t.(type) {
	case *types.Named:
		return s.planGraph(d, t)
	case *types.Basic:
		if t.Kind() == types.UnsafePointer || t.Kind() == types.Invalid {
			return errors.New("no random unsafe.Pointer is valid")
		}
		return nil
	case *types.Map:
		return cmp.Or(s.plan(d, t.Key()), s.plan(d, t.Elem()))
	case interface{ Elem() types.Type }:
		return s.plan(d, t.Elem())
	}
	return s.planParts(d, t, new(class))
}

// planParts is plan for a type that is filled part by part.
func (s *Suite) planParts(d *drawing, t types.Type, c *class) error {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return s.planInterface(d, t, u)
	case *types.Signature:
		s.planHashFunction(d, t, nil)
		for result := range u.Results().Variables() {
			if err := s.plan(d, result.Type()); err != nil {
				return err
			}
		}
		// The values of an iterator are what it passes to yield.
		if yield, ok := lastParam(u).Underlying().(*types.Signature); ok && u.Params().Len() == 1 {
			for param := range yield.Params().Variables() {
				if err := s.plan(d, param.Type()); err != nil {
					return err
				}
			}
		}
	case *types.Struct:
		d.open = append(slices.Clip(d.open), t)
		defer func() { d.open = d.open[:len(d.open)-1] }()
		for field := range u.Fields() {
			if err := s.planField(d, field, c); err != nil {
				return err
			}
		}
	case *types.Basic:
	default:
		return s.plan(d, u)
	}
	return nil
}

func lastParam(sig *types.Signature) types.Type {
	if n := sig.Params().Len(); n > 0 {
		return sig.Params().At(n - 1).Type()
	}
	return types.Typ[types.Invalid]
}

func (s *Suite) planField(d *drawing, field *types.Var, c *class) error {
	t := field.Type()
	if !field.Exported() && !c.private {
		return nil
	}
	if boundaries.IsPointer(t) && slices.ContainsFunc(d.open, func(outer types.Type) bool { return types.Identical(outer, boundaries.Pointee(t)) }) {
		d.ends = append(d.ends, field.Name())
	}
	if !boundaries.IsNilable(t) || s.checkAccessible(d.from, t) != nil {
		return d.try(func() error { return s.plan(d, t) })
	}
	s.planHashFunction(d, t, field)
	required := d.requiredFake
	err := d.tryOptional(func() error { return s.plan(d, t) })
	if err != nil || d.requiredFake != required && types.IsInterface(t) && s.packageIndex.IsOptionalField(field) {
		// An option that we cannot supply is left out. One that needs a fake is nil in some cases, in which the laws hold.
		d.requiredFake = required
		d.add("nil "+boundaries.TypeName(t), s.prop("Enum").Types(s.spell(t)).Call(jen.Nil()))
		d.nilParts = true
		d.nilFields = append(slices.Clip(d.nilFields), field)
	}
	return nil
}

func (s *Suite) planNamed(d *drawing, t *types.Named) error {
	obj, key := t.Obj(), boundaries.TypeName(t)
	if d.seen[key] || obj.Pkg() == nil {
		return nil
	}
	d.add(key, nil)
	if s.isRuntimeType(t) {
		d.hasText = true
		for arg := range t.TypeArgs().Types() {
			return s.plan(d, arg) // the address of a Conn
		}
		return nil
	}
	if s.planInMemory(d, t) {
		return nil
	}
	if known, err := s.planStd(d, t); known {
		return err
	}
	if values, flags := s.enum(t, d.from); values != nil {
		recipe := s.prop("Enum")
		if flags {
			recipe = s.prop("Flags")
		}
		var names []jen.Code
		for _, value := range values {
			names = append(names, s.object(value))
		}
		d.add("enum "+key, recipe.Add(wrapped(names...)))
		return nil
	}
	c := s.classOf(t, d.from)
	usable := c.machine != nil && visible(d.from, c.machine.file)
	switch {
	case !c.closed && !usable:
		return s.planOpen(d, t, c)
	case c.state == pending:
		return s.needsGenerator(t, "can only be made from another")
	case c.err != nil:
		return c.err
	case !usable:
		return s.needsGenerator(t, "has no constructor here")
	case c.machine.partial != nil:
		return c.machine.partial.err
	}
	s.useMachine(d, t, c.machine)
	return nil
}

// useMachine makes d take the values of t from m.
func (s *Suite) useMachine(d *drawing, t *types.Named, m *machine) {
	d.add("from "+boundaries.TypeName(t), s.prop("From").Call(jen.Id(m.Generator)))
	d.uses = append(slices.Clip(d.uses), m)
	d.isolation = cmp.Or(d.isolation, m.isolation)
	d.requiredFake = cmp.Or(d.requiredFake, m.findRequiredFake())
}

// planOpen is plan for a named type whose values need no constructor.
func (s *Suite) planOpen(d *drawing, t *types.Named, c *class) error {
	if c.private {
		d.add("fields "+boundaries.TypeName(t), s.prop("Fields").Types(s.spell(t)).Call())
	}
	before := len(d.recipes)
	err := s.planParts(d, t, c)
	if err == nil && len(d.recipes) > before && t.Obj().Pkg() != s.pkg.Types && !s.builtWith(d.from, t.Obj()) {
		return s.needsGenerator(t, "has other parts on other platforms")
	}
	return err
}
