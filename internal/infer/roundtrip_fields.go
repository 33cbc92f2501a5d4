package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/bits"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// This file finds the fields of a struct that cannot hold every value of their type in an encoding.

// hasDependentFields reports whether one field decides if another is written, as in a union.
func (p *Package) hasDependentFields(k *Codec, t types.Type) bool {
	src := p.reachableFrom(k.Encoder.Func)
	all := src.fieldsUsed()
	governs := func(cond, body ast.Node) bool {
		return cond != nil && src.refersTo(cond, all...) && slices.ContainsFunc(all, func(f *types.Var) bool {
			return f.Pkg() == p.pkg.Types && f.Exported() && src.refersTo(body, f) && !src.refersTo(cond, f)
		})
	}
	// A flag such as Valid may end the encoding before the other fields.
	cutsShort := func(s *ast.IfStmt) bool {
		flag := s.Cond
		if not, ok := flag.(*ast.UnaryExpr); ok {
			flag = not.X
		}
		isField := isNode[*ast.SelectorExpr](flag) && src.refersTo(flag, gotype.Fields(gotype.Scalar(t))...)
		return isField && slices.ContainsFunc(s.Body.List, func(s ast.Stmt) bool { return isNode[*ast.ReturnStmt](s) })
	}
	return p.decoderSkipsFields(k) || len(gotype.Fields(gotype.Scalar(t))) > 1 && (hasNode(src, func(s *ast.IfStmt) bool { return governs(s.Cond, s.Body) || cutsShort(s) }) ||
		hasNode(src, func(s *ast.SwitchStmt) bool { return governs(s.Tag, s.Body) }))
}

// decoderSkipsFields reports whether the decoder returns early and with success, depending on a boolean field of the value.
func (p *Package) decoderSkipsFields(k *Codec) bool {
	src := p.reachableFrom(k.Decoder.Func)
	flags := slices.DeleteFunc(p.reachableFrom(k.Encoder.Func).fieldsUsed(), func(f *types.Var) bool { return !f.Exported() || !gotype.IsBool(f.Type()) })
	return hasNode(src, func(s *ast.IfStmt) bool {
		return src.refersTo(s.Cond, flags...) && slices.ContainsFunc(s.Body.List, func(s ast.Stmt) bool {
			exit, ok := s.(*ast.ReturnStmt)
			return ok && (len(exit.Results) == 0 || src.info.Types[exit.Results[len(exit.Results)-1]].IsNil())
		})
	})
}

// masksUncheckedField reports whether the encoder cuts a field to a width that is no whole number of bytes, and never looks at the other bits.
func (p *Package) masksUncheckedField(k *Codec) bool {
	src := p.reachableFrom(k.Encoder.Func)
	return slices.ContainsFunc(src.fieldsUsed(), func(field *types.Var) bool {
		isField := func(x, _ ast.Expr) bool { return src.refersTo(x, field) }
		isMasked := src.hasOperation(func(x, y ast.Expr) bool {
			mask := src.constantValue(y)
			if mask == nil || !src.refersTo(x, field) {
				return false
			}
			n, _ := constant.Uint64Val(constant.ToInt(mask))
			return bits.Len64(n)%8 != 0
		}, token.AND)
		return isMasked && gotype.IsInteger(field.Type()) && !src.branchesOn(field) && !src.hasOperation(isField, token.SHR)
	})
}

// padsLastField reports whether the encoder pads its output, and the decoder takes all the remaining bytes for a field.
func (p *Package) padsLastField(k *Codec) bool {
	encoder, decoder := p.reachableFrom(k.Encoder.Func), p.reachableFrom(k.Decoder.Func)
	return slices.ContainsFunc(gotype.Fields(k.ValueType()), func(field *types.Var) bool {
		takesRemainder := gotype.IsBytes(field.Type()) && hasNode(decoder, func(s *ast.AssignStmt) bool {
			slice, ok := s.Rhs[0].(*ast.SliceExpr)
			return ok && slice.High == nil && decoder.refersTo(s.Lhs[0], field)
		})
		return takesRemainder && encoder.callsNameWith("pad", "padding", "align")
	})
}

// packsFields reports whether the encoder gives a field fewer bits than its type has.
func (p *Package) packsFields(k *Codec) bool {
	src := p.reachableFrom(k.Encoder.Func)
	all := src.fieldsUsed()
	// A field that the encoder measures first is given the room that it needs.
	all = slices.DeleteFunc(all, func(f *types.Var) bool {
		return slices.ContainsFunc(k.Encoder.Summary.Uses, func(u boundaries.Use) bool {
			return u.Kind <= boundaries.Checked && u.Term.Op == boundaries.Field && u.Term.Text == f.Name()
		})
	})
	return src.hasOperation(func(x, _ ast.Expr) bool { return src.refersTo(x, all...) }, token.AND, token.OR) ||
		src.hasOperation(func(x, by ast.Expr) bool { return src.refersTo(x, all...) && !shiftFits(src.info, x, by) }, token.SHL)
}

// shiftFits reports whether x is widened enough to be shifted without loss.
func shiftFits(info *types.Info, x, by ast.Expr) bool {
	conversion, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok || !info.Types[conversion.Fun].IsType() || info.Types[by].Value == nil || !gotype.IsNumber(info.TypeOf(conversion.Args[0])) {
		return false
	}
	n, _ := constant.Int64Val(constant.ToInt(info.Types[by].Value))
	return gotype.BitSize(info.TypeOf(conversion.Args[0]))+int(n) <= gotype.BitSize(info.TypeOf(x))
}
