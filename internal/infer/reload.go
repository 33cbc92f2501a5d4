package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var reloadRule = &Rule{"decoded-zero-value", "a decoder is meant to fill a zero value, so every method must work on what it leaves there"}

// A Reload is a pair of methods by which a call sequence can encode its receiver, and decode that into a zero value.
type Reload struct {
	Evidence
	Encoder, Decoder *Target
}

// FindReload returns the first of trips that can reload a receiver of m, or nil.
func (p *Package) FindReload(m *Machine, trips []*RoundTrip) *Reload {
	// No encoding holds a function that callers must supply, such as a comparator.
	requiresBehavior := func(f *Target) bool {
		return slices.ContainsFunc(f.Inputs, func(v *types.Var) bool {
			return hasBehavior(v.Type()) && !gotype.IsReader(v.Type()) || gotype.AnyContains(gotype.Fields(v.Type()), hasBehavior)
		})
	}
	hasSetup := boundaries.IsPointer(m.Type) && gotype.IsOpaque(m.Type) && len(m.Constructors) > 0
	if !hasSetup || slices.ContainsFunc(m.Constructors, requiresBehavior) || slices.ContainsFunc(m.Constructors, func(f *Target) bool { return f.SideEffects.Spawns || usesFiles(f) }) {
		return nil
	}
	for _, r := range trips {
		if r.Codec == nil || r.Rejection != "" || p.machineOf[r.EncoderTarget] != m || p.machineOf[r.DecoderTarget] != m {
			continue
		}
		encoder, decoder := r.EncoderTarget, r.DecoderTarget
		isPlainPair := len(encoder.Inputs) == 1 && r.Encoder.Output == OutputReturned && len(decoder.Inputs) == 2 && r.Decoder.OutputIndex == 0 &&
			types.Identical(r.Encoding, decoder.Inputs[1].Type()) && len(decoder.Outputs()) == 0
		if isPlainPair && !p.needsConstructor(r.Decoder) && p.fillsZeroValue(decoder) {
			return &Reload{reloadRule.Explainf(decoder.Object.Pos(), "%s restores a zero value from %s", decoder.Name(), encoder.Name()), encoder, decoder}
		}
	}
	return nil
}

// fillsZeroValue reports whether the standard library calls decoder on zero values, or whether it allocates a field that is nil.
func (p *Package) fillsZeroValue(decoder *Target) bool {
	if mergingTopic.matches(decoder.Doc) && !replacingTopic.matches(decoder.Doc) {
		return false
	}
	src, fields := p.bodyOf(decoder.Func), gotype.Fields(decoder.Inputs[0].Type())
	return isOneOf(decoder.Object.Name(), "UnmarshalBinary", "UnmarshalText", "UnmarshalJSON", "GobDecode") || src.hasOperation(func(x, y ast.Expr) bool {
		return src.info.Types[y].IsNil() && slices.Contains(fields, src.selectField(x))
	}, token.EQL)
}
