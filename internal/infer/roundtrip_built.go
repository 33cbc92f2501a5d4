package infer

import (
	"go/types"
	"regexp"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// This file decides how far a round trip can trust the values that constructors and methods build.

var zeroPaddedVerb = regexp.MustCompile(`%0[\d*]`)

// isBigNumber reports whether t is a number of package math/big.
func isBigNumber(t types.Type) bool {
	name := boundaries.NameOf(t)
	return name != nil && name.Pkg() != nil && name.Pkg().Path() == "math/big" && gotype.IsOpaque(t)
}

// listBuilders returns the constructors of m, and the methods that change a value or return a new one.
func listBuilders(m *Machine) []*Target {
	builders := slices.Clone(m.Constructors)
	for _, g := range m.Methods {
		if g.Mutates(0) || len(g.Results) > 0 && boundaries.NameOf(g.Results[0].Type()) == m.Object {
			builders = append(builders, g)
		}
	}
	return builders
}

// findBuiltDomain says which of the values that calls build are valid for k, and why if that is not all.
func (p *Package) findBuiltDomain(k *Codec, t types.Type) (Domain, string) {
	m := p.MachineFor(t)
	if m == nil || k.kind != losslessPair && len(m.Constructors) == 0 {
		return ParsedValues, "the value has no constructor"
	}
	unchecked := slices.DeleteFunc(slices.Clone(m.Constructors), func(g *Target) bool {
		return len(g.Inputs) == 0 || g.StatusIndex() >= 0 || p.MayPanic(g)
	})
	takesString := func(g *Target) bool { return gotype.AnyContains(g.Inputs, gotype.IsString) }
	takesSeveral := func(g *Target) bool { return len(g.Inputs) > 1 }
	isTextual := hasWord(k.Encoder.Object.Name(), "text", "json", "xml", "yaml")
	const reason = "the constructors of the value do not check their arguments"
	switch {
	case k.kind != losslessPair && gotype.Contains(t, gotype.IsString) && p.acceptsUnparsedText(k, m):
		return ParsedValues, "a value may hold the separators of the format"
	case isTextual && slices.ContainsFunc(unchecked, takesString):
		return ParsedValues, reason
	case k.kind != losslessPair && slices.ContainsFunc(unchecked, takesSeveral) && slices.ContainsFunc(p.reachableFrom(k.Encoder.Func).literals(), zeroPaddedVerb.MatchString):
		return ParsedValues, "a field that no constructor checks may exceed its width in the format"
	case gotype.Contains(t, isBigNumber):
		return DecodableValues, "the decoder may limit the size of a number"
	case len(unchecked) > 0 && (k.kind != losslessPair || !p.validatesArguments(k.Encoder.Target) && p.checksValues(k)):
		return DecodableValues, reason
	}
	return AllValues, ""
}

// acceptsUnparsedText reports whether a call can put text into a value of m without going through a decoder.
func (p *Package) acceptsUnparsedText(k *Codec, m *Machine) bool {
	return slices.ContainsFunc(listBuilders(m), func(g *Target) bool {
		takesText := slices.ContainsFunc(g.Params(), func(v *types.Var) bool {
			return boundaries.NameOf(v.Type()) != m.Object && gotype.Contains(v.Type(), gotype.AnyOf(boundaries.IsText, gotype.IsBehavior))
		})
		return takesText && !OverwritesReceiver(g.Func) && !slices.Contains(p.reachableFrom(g.Func).funcs, k.Decoder.Func)
	})
}

// maxDerivations bounds the tests that one type gets for the results of its methods.
const maxDerivations = 6

// assignDerivations gives the methods that derive one value of a type from another to the first
// pair for that type which cannot trust all the values that calls build.
func (p *Package) assignDerivations(trips []*RoundTrip) {
	isAssigned := map[*Machine]bool{}
	for _, r := range trips {
		if r.Rejection != "" || !r.FromEncoding || r.Stated || r.Fidelity == DecodeSucceeds || r.Decoder.Output != OutputReturned || len(r.ValueInputs) > 1 {
			continue
		}
		m := p.MachineFor(r.ValueType())
		if m == nil || isAssigned[m] || !gotype.IsOpaque(m.Type) {
			continue
		}
		isAssigned[m] = true
		for _, g := range m.Methods {
			derives := len(g.Inputs) == 1 && len(g.Outputs()) == 1 && gotype.SameBase(g.Results[0].Type(), r.DecodedType(0))
			if derives && len(r.Derivations) < maxDerivations && !p.MayPanic(g) && len(g.Contract.Requires) == 0 && p.canCall(r.DecoderTarget, g) {
				r.Derivations = append(r.Derivations, g)
			}
		}
	}
}

// isDecidedByEquality reports whether the value of k has an equality method that reads no field which the encoder omits.
func (p *Package) isDecidedByEquality(k *Codec) bool {
	t := k.ValueType()
	equality, _ := p.FindEquality(k.Encoder.Target, t)
	if equality == nil || len(k.ValueInputs) > 1 || k.Encoder.Mutates(k.ValueInputs[0]) || gotype.Contains(t, gotype.IsTime) {
		return false
	}
	omitted := p.reachableFrom(k.Encoder.Func).unusedFields(t)
	return !slices.ContainsFunc(omitted, p.reachableFrom(equality.Func).usesField)
}

// findComparedFields returns the exported fields that must come back even though the value as a whole
// need not. An encoder that loses part of such a field writes the same encoding twice, which would hide the loss.
func (p *Package) findComparedFields(k *Codec) []*types.Var {
	t := k.ValueType()
	if len(k.ValueInputs) > 1 || k.Encoder.Mutates(k.ValueInputs[0]) || p.hasDependentFields(k, t) || p.packsFields(k) {
		return nil
	}
	encoder, decoder := p.reachableFrom(k.Encoder.Func), p.reachableFrom(k.Decoder.Func)
	mayDiffer := func(part types.Type) bool {
		if boundaries.Is[*types.Struct](part) {
			return len(encoder.unusedFields(part)) > 0 || gotype.IsOpaque(part)
		}
		return !gotype.IsInteger(part) && !gotype.IsBool(part)
	}
	return slices.DeleteFunc(gotype.Fields(t), func(field *types.Var) bool {
		return !field.Exported() || !encoder.usesField(field) || !decoder.usesField(field) || gotype.Contains(field.Type(), mayDiffer)
	})
}
