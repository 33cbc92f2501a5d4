package diff

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// baseType returns the base's declaration of a type of the work tree, or nil.
func (c *comparison) baseType(obj *types.TypeName) types.Object {
	if old := c.base.decls[c.baseKey(obj, keyOf(obj))]; old != nil {
		return old.object
	}
	return c.base.lookUp(obj.Pkg().Path(), obj.Name())
}

// baseFunc returns what a call of fn is in the base, or nil.
func (c *comparison) baseFunc(fn *types.Func) *types.Func {
	var obj types.Object
	if recv := boundaries.Receiver(fn); recv == nil {
		obj = c.base.lookUp(fn.Pkg().Path(), fn.Name())
	} else if old := c.baseType(recv); old != nil {
		obj, _, _ = types.LookupFieldOrMethod(old.Type(), true, old.Pkg(), fn.Name())
	}
	old, _ := obj.(*types.Func)
	return old
}

// explainIncompatibility says why fn cannot be called alike in both revisions, or returns "".
func (c *comparison) explainIncompatibility(fn *types.Func) string {
	old := c.baseFunc(fn)
	if old == nil {
		return "is new, so there is nothing to compare it with"
	}
	if c.renderType(old.Signature(), false) == c.renderType(fn.Signature(), true) {
		return ""
	}
	render := func(fn *types.Func) string {
		return types.TypeString(fn.Signature(), func(p *types.Package) string {
			if p == fn.Pkg() {
				return ""
			}
			return p.Name()
		})
	}
	return fmt.Sprintf("changed its signature from %s to %s", render(old), render(fn))
}

// renderType renders a type of one revision without the names of parameters, and with the base's names for private types.
func (c *comparison) renderType(t types.Type, inWork bool) string {
	list := func(all ...types.Type) string {
		shapes := make([]string, len(all))
		for i, t := range all {
			shapes[i] = c.renderType(t, inWork)
		}
		return "(" + strings.Join(shapes, ", ") + ")"
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Named:
		key := cmp.Or(keyOf(t.Obj()), t.Obj().Name())
		if inWork {
			key = c.baseKey(t.Obj(), key)
		}
		return key + list(slices.Collect(t.TypeArgs().Types())...)
	case *types.TypeParam:
		return fmt.Sprint("$", t.Index())
	case *types.Signature:
		return fmt.Sprint("func", t.TypeParams().Len(), t.Variadic(), list(t.Params(), t.Results()))
	case *types.Tuple:
		var all []types.Type
		for v := range t.Variables() {
			all = append(all, v.Type())
		}
		return list(all...)
	case *types.Map:
		return "map" + list(t.Key(), t.Elem())
	case *types.Array:
		return fmt.Sprint(t.Len(), list(t.Elem()))
	case *types.Chan:
		return fmt.Sprint("chan", t.Dir(), list(t.Elem()))
	case *types.Slice:
		return "[]" + list(t.Elem())
	case *types.Pointer:
		return "*" + list(t.Elem())
	default:
		return t.String()
	}
}

// aliases returns a file that gives the base's private types their new names, or nil.
func (c *comparison) aliases() []byte {
	if len(c.renamed) == 0 {
		return nil
	}
	file := fmt.Appendf(nil, "package %s\n", c.base.root.Types.Name())
	for _, key := range slices.Sorted(maps.Keys(c.renamed)) {
		file = fmt.Appendf(file, "type %s = %s\n", c.work.decls[key].object.Name(), c.base.decls[c.renamed[key]].object.Name())
	}
	return file
}
