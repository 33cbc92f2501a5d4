package codegen

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// suppliedType returns T if f is the owner's generator randgenX(*prop.Source) T.
func suppliedType(f *boundaries.Func) types.Type {
	sig := f.Object.Signature()
	plain := sig.Recv() == nil && sig.TypeParams() == nil && sig.Params().Len() == 1 && sig.Results().Len() == 1
	if !plain || !strings.HasPrefix(f.Object.Name(), "randgen") {
		return nil
	}
	if star, ok := f.Decl.Type.Params.List[0].Type.(*ast.StarExpr); !ok || !strings.HasSuffix(types.ExprString(star.X), "Source") {
		return nil
	}
	return sig.Results().At(0).Type()
}

// supplierOf returns the owner's generator for t or for a pointer to it, or nil.
func (s *Suite) supplierOf(t types.Type, from *boundaries.File) *types.Func {
	var found *types.Func
	for fn, made := range s.supplied {
		fits := types.Identical(boundaries.Pointee(made), boundaries.Pointee(t)) && visible(from, s.funcs[fn].File)
		if fits && (found == nil || fn.Name() < found.Name()) {
			found = fn
		}
	}
	return found
}

func (s *Suite) needsGenerator(t types.Type, why string) error {
	return fmt.Errorf("%s %s; %s", s.describe(t), why, s.adviseGenerator(t))
}
