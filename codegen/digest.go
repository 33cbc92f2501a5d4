package codegen

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// planHashFunction adds a recipe to d if the values of t are hash functions. field holds them, or is nil.
func (s *Suite) planHashFunction(d *drawing, t types.Type, field *types.Var) {
	key := "hash " + boundaries.TypeName(t)
	if evidence, isHash := infer.FindHashFunction(t, field); isHash && !d.seen[key] && s.checkAccessible(d.from, t) == nil {
		d.add(key, s.prop("HashFunction").Types(s.spell(t)).Call())
		d.hashEvidence = append(slices.Clip(d.hashEvidence), evidence)
	}
}

// renderDigest returns the hash of the method's arguments, or of the number of its calls if it generates identifiers.
func (w *methodWriter) renderDigest() jen.Code {
	var args []jen.Code
	for _, v := range w.params {
		args = append(args, w.useParam(v))
	}
	if w.Kind == infer.ReturnsIdentifier {
		w.nameImport("sync/atomic", "atomic")
		args = append(args, w.selectField("*identifiers", "identifierCount", jen.Qual("sync/atomic", "Int64")).Dot("Add").Call(jen.Lit(1)))
	}
	return w.prop("Digest").Types(w.spell(w.Values[0].Type())).Call(args...)
}
