package infer

import (
	"go/types"
	"maps"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var unsafeOptionRule = &Rule{"unsafe-option", "some values of a parameter, such as a precision or an alphabet, may break the round trip"}

// findUnsafeOption returns the evidence that some value of an input other than the encoded ones may break the round trip, or the zero Evidence.
func (p *Package) findUnsafeOption(k *Codec, documented bool) Evidence {
	for j, v := range k.Encoder.Inputs {
		harmless := documented || hasWord(v.Name(), "level", "upper", "indent") || isBufferSize(k, v)
		isUnsafeExtra := slices.Contains(k.extraInputs, j) && (!harmless || isPrecision(v))
		isShared := slices.Contains(slices.Collect(maps.Values(k.SharedInputs)), j)
		if isUnsafeExtra || isShared && !p.sharesSafely(k, v, documented) {
			return unsafeOptionRule.Explainf(v.Pos(), "nothing shows that every value of %s keeps the round trip", v.Name())
		}
	}
	return Evidence{}
}

// sharesSafely reports whether any value of v will do, so long as both sides get the same.
func (p *Package) sharesSafely(k *Codec, v *types.Var, documented bool) bool {
	t := v.Type()
	stateless := boundaries.Is[*types.Struct](boundaries.Pointee(t)) && gotype.Fields(t) == nil
	switch m := p.MachineFor(t); {
	case p.isEnum(t) && !isPrecision(v) && p.validatesArguments(k.Encoder.Target):
		return true
	case isPrecision(v) || hasWord(v.Name(), "layout", "format", "sep", "separator", "delim", "delimiter"):
		return false
	case m != nil && gotype.IsOpaque(t):
		return !slices.ContainsFunc(m.Constructors, p.takesAnySettings)
	case gotype.IsBool(t), p.isEnum(t), types.IsInterface(t), isKeyLikeName(v.Name()), isBufferSize(k, v), stateless:
		return true
	case isTable(v) && alphabetTopic.matches(nameToProse(v.Name())) && !p.rejectsDuplicates(k.Encoder.Target):
		return false
	}
	return documented || p.validatesArguments(k.Encoder.Target)
}

// takesAnySettings reports whether a constructor fails to check settings that may be unusable.
func (p *Package) takesAnySettings(g *Target) bool {
	needsCheck := func(v *types.Var) bool { return !gotype.IsBool(v.Type()) && !isKeyLikeName(v.Name()) }
	return p.takesAnyAlphabet(g) || !p.validatesArguments(g) && slices.ContainsFunc(g.Inputs, needsCheck)
}

func isPrecision(v *types.Var) bool {
	return hasWord(v.Name(), "prec", "precision", "digits", "places", "decimals")
}

// isBufferSize reports whether v only says how much a stream holds back.
func isBufferSize(k *Codec, v *types.Var) bool {
	return len(k.ValueInputs) == 0 && hasWord(v.Name(), "size")
}
