package codegen

import (
	"go/types"

	"github.com/randgen/randgen/boundaries"
)

func isStruct(t types.Type) bool {
	_, ok := boundaries.Pointee(t).Underlying().(*types.Struct)
	return ok
}

func exportedFields(t types.Type) (list []types.Type) {
	if fields, ok := boundaries.Pointee(t).Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Exported() {
				list = append(list, field.Type())
			}
		}
	}
	return list
}

// holdsBytes reports whether t is text, or an array of plain bytes.
func holdsBytes(t types.Type) bool {
	if array, ok := t.Underlying().(*types.Array); ok {
		t = types.NewSlice(array.Elem())
	}
	return boundaries.IsText(t)
}

func isByteArray(t types.Type) bool {
	return holdsBytes(t) && boundaries.TypeOf(t).Kind == boundaries.ArrayKind
}

func basicOf(t boundaries.Type) types.Type {
	if t == boundaries.ByteType {
		return types.Universe.Lookup("byte").Type()
	}
	for _, kind := range []types.BasicKind{
		types.Int64, types.Int32, types.Int16, types.Int8, types.Uint64, types.Uint32, types.Uint16,
		types.Float64, types.Float32, types.String, types.Bool,
	} {
		if boundaries.TypeOf(types.Typ[kind]) == t {
			return types.Typ[kind]
		}
	}
	return types.Typ[types.Int64]
}

var intType = types.Typ[types.Int]

// sized reports whether the width of t depends on the machine.
func sized(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.Int || basic.Kind() == types.Uint || basic.Kind() == types.Uintptr)
}
