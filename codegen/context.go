package codegen

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
)

func isContext(t types.Type) bool { return gotype.IsNamed(t, "context", "Context") }

// planContextValues finds the values that the target expects in the contexts and the requests of its tests.
func (e *emitter) planContextValues() {
	t := e.target
	if !t.seen[requestRecipeKey] && !slices.ContainsFunc(t.fields, isContext) && (t.makes == nil || !t.makes.drawsMessages()) {
		return
	}
	for _, value := range e.packageIndex.FindContextValues(t.Func) {
		isNameable := (value.Key == nil || e.sees(t.file, value.Key)) && e.checkAccessible(t.file, value.Type) == nil
		if isNameable && e.canDrawLate(&t.drawing, value.Type) {
			t.contextValues = append(t.contextValues, value)
			t.relations.add(value.Evidence, "contexts mostly have a value of type "+e.describe(value.Type))
		}
	}
}

// renderContextValues writes one declaration for each value that the target expects in a context.
func (e *emitter) renderContextValues() (body []jen.Code) {
	for _, value := range e.target.contextValues {
		key := jen.Id(value.KeyText)
		if value.Key != nil {
			key = e.object(value.Key)
		}
		if _, isType := value.Key.(*types.TypeName); isType {
			key = key.Values()
		}
		body = append(body, e.prop("ContextValue").Types(e.spell(value.Type)).Call(e.source(), jen.Lit(e.formatCode(key)), key))
	}
	return body
}
