package codegen

import "github.com/dave/jennifer/jen"

// renderStructInput replaces the input that takes the caller's structs, if there is one.
func (e *emitter) renderStructInput() []jen.Code {
	input := e.packageIndex.FindStructInput(e.target.Target)
	if input == nil {
		return nil
	}
	generator := "Struct"
	if input.IsDestination {
		generator = "StructPointer"
	}
	return []jen.Code{e.input(e.target, input.Index).Op("=").Add(e.prop(generator)).Call(e.source(), jen.Lit(input.TagKey))}
}
