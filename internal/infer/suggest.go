package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// SuggestDirectives returns the directives that suit the signature of f, for its stub.
// f must have an output, and resultName names the first.
func SuggestDirectives(f *Target, resultName string) []string {
	result := f.Results[0].Type()
	var list []string
	relation := func(text string) { list = append(list, "metamorphic "+text) }
	vars := boundaries.Inputs(f.Object)
	for i, v := range vars {
		t, name := f.Inputs[i].Type(), v.Name()
		switch {
		case isOneOf(name, "", "_") || boundaries.IsText(t):
		case boundaries.Is[*types.Slice](t):
			relation("permute " + name)
			if gotype.IsNumber(result) {
				relation("include " + name + " grows")
			}
			if gotype.IsNumber(result) && gotype.IsNumber(gotype.Scalar(t)) {
				relation("add " + name + " shifts")
				relation("multiply " + name + " scales")
			}
		case i > 0 && types.Identical(t, f.Inputs[i-1].Type()) && !isOneOf(vars[i-1].Name(), "", "_"):
			relation("permute " + vars[i-1].Name() + " " + name)
		case gotype.IsNumber(t) && gotype.IsNumber(result):
			relation("add " + name + " grows")
			if !gotype.IsUnsigned(t) && !gotype.IsUnsigned(result) {
				relation("invert " + name + " flips")
			}
		}
	}
	const maxRelationCount = 4
	list = slices.Clip(list[:min(len(list), maxRelationCount)])
	if gotype.IsNumber(result) && !gotype.IsUnsigned(result) {
		list = append(list, "ensure "+resultName+" >= 0")
	}
	return list
}
