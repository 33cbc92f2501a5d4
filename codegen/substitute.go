package codegen

import (
	"go/types"
	"slices"
)

// substitute replaces params in t by args. It returns nil if one is not chosen yet.
func substitute(t types.Type, params *types.TypeParamList, args []types.Type) types.Type {
	missing := false
	var sub func(types.Type) types.Type
	tuple := func(vars *types.Tuple) *types.Tuple {
		var list []*types.Var
		for v := range vars.Variables() {
			list = append(list, types.NewParam(0, v.Pkg(), "", sub(v.Type())))
		}
		return types.NewTuple(list...)
	}
	sub = func(t types.Type) types.Type {
		switch t := types.Unalias(t).(type) {
		case *types.TypeParam:
			if i := t.Index(); i < len(args) && params.At(i) == t && args[i] != nil {
				return args[i]
			}
			missing = true
		case *types.Pointer:
			return types.NewPointer(sub(t.Elem()))
		case *types.Slice:
			return types.NewSlice(sub(t.Elem()))
		case *types.Array:
			return types.NewArray(sub(t.Elem()), t.Len())
		case *types.Map:
			return types.NewMap(sub(t.Key()), sub(t.Elem()))
		case *types.Chan:
			return types.NewChan(t.Dir(), sub(t.Elem()))
		case *types.Struct:
			var fields []*types.Var
			var tags []string
			for i := range t.NumFields() {
				f := t.Field(i)
				fields, tags = append(fields, types.NewField(f.Pos(), f.Pkg(), f.Name(), sub(f.Type()), f.Embedded())), append(tags, t.Tag(i))
			}
			return types.NewStruct(fields, tags)
		case *types.Signature:
			return types.NewSignatureType(nil, nil, nil, tuple(t.Params()), tuple(t.Results()), t.Variadic())
		case *types.Named:
			inner := slices.Collect(t.TypeArgs().Types())
			for i := range inner {
				inner[i] = sub(inner[i])
			}
			if len(inner) > 0 {
				instance, _ := types.Instantiate(nil, t.Origin(), inner, false)
				return instance
			}
		}
		return t
	}
	if t = sub(t); missing {
		return nil
	}
	return t
}
