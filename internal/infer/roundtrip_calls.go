package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// canComposeCalls reports whether the calls of a round trip can be put together.
func (p *Package) canComposeCalls(k *Codec) bool {
	return p.canCallEncoder(k) && (k.Decoder.Output != OutputStored || !p.needsConstructor(k.Decoder) || p.findEmptyConstructor(k.Decoder) != nil)
}

// canCallEncoder reports whether a test can collect the whole output of the encoder.
func (p *Package) canCallEncoder(k *Codec) bool {
	value := k.ValueType()
	switch {
	case k.Encoder.Output == OutputBuffered && len(k.Encoder.Outputs()) == 0 && p.findSizeFunc(k) == nil:
		// Nothing says where the encoding ends, so the decoder must not care.
		if boundaries.IsList(value) || k.Decoder.StatusIndex() >= 0 || boundaries.IsText(k.DecodedType(0)) {
			return false
		}
	case k.Encoder.Output == OutputBuffered && !boundaries.IsText(value) && gotype.Contains(gotype.Scalar(value), gotype.AnyOf(boundaries.IsList, boundaries.Is[*types.Map])):
		return false // no telling how much room it needs
	case k.Encoder.Constructor != nil:
		t := k.Encoder.Constructor.Results[0].Type()
		name := FindFlushMethod(t)
		if name == "" && (gotype.HasMethod(t, "Close") || gotype.HasMethod(t, "Flush")) || p.hidesMethod(k.Encoder.Target, t, "Close", "Flush") {
			return false // it may hold output back until it is told how to end
		}
		if name != "" && p.findMethod(k.Encoder.Target, k.Encoder.Inputs[0].Type(), func(m *boundaries.Func) bool { return m.Object.Name() == name }) == nil {
			return false
		}
	}
	return true
}

// findSizeFunc returns the function that says how long an encoding is, such as EncodedLen.
func (p *Package) findSizeFunc(k *Codec) *Target {
	if k.Encoder.Object.Name() != "Encode" || !boundaries.IsText(k.ValueType()) {
		return nil
	}
	isInt := func(t types.Type) bool { return types.Identical(t, gotype.Int) }
	for _, g := range p.targets {
		beside := boundaries.Receiver(g.Object) == boundaries.Receiver(k.Encoder.Object)
		measures := len(g.Params()) == 1 && isInt(g.Params()[0].Type()) && g.ReturnsOnly(isInt)
		if beside && measures && isOneOf(g.Object.Name(), "EncodedLen", "MaxEncodedLen") && p.canCall(k.Encoder.Target, g) {
			return g
		}
	}
	return nil
}

// FindFlushMethod returns the name of the method that completes the output of a t, or "".
// It may take flags, such as the bit to pad with.
func FindFlushMethod(t types.Type) string {
	isNoFlag := func(v *types.Var) bool { return !boundaries.IsBasic(v.Type(), types.IsBoolean) }
	for _, name := range []string{"Close", "Flush"} {
		if sig := gotype.MethodSignature(t, name); sig != nil && !slices.ContainsFunc(slices.Collect(sig.Params().Variables()), isNoFlag) {
			return name
		}
	}
	return ""
}

// findEmptyConstructor returns a constructor, without parameters, for the decoder's destination, or nil.
func (p *Package) findEmptyConstructor(dec Coder) *Target {
	t := dec.Inputs[dec.OutputIndex].Type()
	if m := p.MachineFor(t); m != nil {
		for _, g := range m.Constructors {
			if len(g.Inputs) == 0 && len(g.Results) == 1 && types.Identical(g.Results[0].Type(), t) && startsWithWord(g.Object.Name(), "new") {
				return g
			}
		}
	}
	return nil
}

// needsConstructor reports whether a decoder relies on fields of its destination
// that only a constructor sets.
func (p *Package) needsConstructor(dec Coder) bool {
	t := dec.Inputs[dec.OutputIndex].Type()
	src := p.reachableFrom(dec.Func)
	if !gotype.IsOpaque(t) || hasNode(src, func(s *ast.AssignStmt) bool {
		_, whole := s.Lhs[0].(*ast.StarExpr)
		return whole && boundaries.NameOf(src.info.TypeOf(s.Lhs[0])) == boundaries.NameOf(t)
	}) {
		return false
	}
	return slices.ContainsFunc(gotype.Fields(t), func(f *types.Var) bool {
		assigned := hasNode(src, func(s *ast.AssignStmt) bool {
			return slices.ContainsFunc(s.Lhs, func(e ast.Expr) bool { return isNode[*ast.SelectorExpr](e) && src.refersTo(e, f.Origin()) })
		}) || hasNode(src, func(e *ast.UnaryExpr) bool { return e.Op == token.AND && src.refersTo(e.X, f.Origin()) })
		usableAsZero := (boundaries.Is[*types.Struct](f.Type()) || boundaries.Is[*types.Array](f.Type())) &&
			!gotype.Contains(f.Type(), gotype.AnyOf(boundaries.Is[*types.Map], gotype.IsBehavior))
		return src.usesField(f) && !assigned && !usableAsZero
	})
}
