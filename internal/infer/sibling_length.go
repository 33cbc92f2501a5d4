package infer

import (
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	lengthSiblingRule = &Rule{"length-sibling", "a function is named as the length of another's result, such as MarshalSize or UnionCardinality"}
	appendSiblingRule = &Rule{"append-sibling", "a function named AppendX appends what another function returns"}

	boundTopic   = newTopic(`bound|at (?:most|least)|max|min|estimat|approximat|enough|up to|roughly|hint|worst|capacity|rune|character|width|bits|distinct|unique|including|excluding|without`)
	encodedTopic = newTopic(`marshal|encod|serializ|wire`)
)

// findLengthSiblings claims that f returns the length of the result of the function that it is named after.
func (p *Package) findLengthSiblings(f *Target) []*Agreement {
	if len(f.Outputs()) != 1 || !gotype.IsInteger(f.Results[0].Type()) || f.changesInputs() {
		return nil
	}
	name := f.Object.Name()
	stems := listStems(name, "Cardinality", "Count", "Len", "Length", "Size")
	if encoders := []string{"MarshalBinary", "Marshal", "Encode", "Serialize", "ToBytes", "Bytes"}; isOneOf(name, "Size", "Len") && encodedTopic.matches(f.Doc) ||
		slices.ContainsFunc(stems, func(stem string) bool { return isOneOf(stem, "Marshal", "Encoded", "Serialized") }) {
		stems = append(stems, encoders...)
	}
	for _, stem := range stems {
		for _, g := range []*Target{p.findPeer(f, stem), p.findTarget(nil, stem)} {
			if !p.areIndependent(f, g) || len(g.Outputs()) != 1 || !haveSameTypes(f.Inputs, g.Inputs) {
				continue
			}
			if length := p.measureLength(f, newCall("result", g, listInputs(f, 0)...).result(0)); length != nil {
				a := newSiblingAgreement("sibling", lengthSiblingRule, f, g)
				a.claimf(Conversion{newCall("length", f, listInputs(f, 0)...).result(0), gotype.Int}, length, "%s is the length of what %s returns", f.Name(), g.Name())
				a.Domain.Valid = true
				a.rejectIfDocumented(differentSiblingRule, boundTopic, f)
				return []*Agreement{a}
			}
		}
	}
	return nil
}

// measureLength returns the number of elements of v, in the sense in which the name of f counts them, or nil.
func (p *Package) measureLength(f *Target, v Value) Value {
	name := boundaries.NameOf(v.Type())
	if name == nil || p.DeclarationOf(v.Type()) == nil {
		if boundaries.IsList(v.Type()) || boundaries.Is[*types.Map](v.Type()) {
			return Length{v}
		}
		return nil
	}
	if !hasWord(f.Object.Name(), "cardinality", "count") {
		return nil
	}
	count := p.findTarget(name, "Cardinality", "GetCardinality", "Count")
	if count == nil || len(count.Inputs) != 1 || !count.ReturnsOnly(gotype.IsInteger) {
		return nil
	}
	return Conversion{newCall("count", count, v).result(0), gotype.Int}
}

// findAppendSiblings claims that f, which is named AppendX, appends what X returns and keeps the bytes before that.
func (p *Package) findAppendSiblings(f *Target) []*Agreement {
	stem, isAppend := strings.CutPrefix(f.Object.Name(), "Append")
	buffer := len(f.Inputs) - len(f.Params())
	if !isAppend || len(f.Params()) == 0 || !gotype.IsBytes(f.Inputs[buffer].Type()) || len(f.Outputs()) != 1 || !gotype.IsBytes(f.Results[0].Type()) {
		return nil
	}
	names := []string{"Marshal" + stem, "Format" + stem, stem, stem + "ToString", "Encode" + stem}
	if isOneOf(stem, "", "To") {
		names = []string{"Format", "String"}
	}
	args := slices.Delete(listInputs(f, chooseCopyAfter(f)), buffer, buffer+1)
	for _, name := range names {
		g := p.findPeer(f, name)
		if g == nil || len(g.Outputs()) != 1 || !boundaries.IsText(g.Results[0].Type()) || !haveSameTypes(slices.Delete(slices.Clone(f.Inputs), buffer, buffer+1), g.Inputs) {
			continue
		}
		// With one []byte in and out, X may just as well be the decoder.
		if name == stem && len(g.Params()) > 0 && gotype.IsBytes(g.Params()[0].Type()) && !mentionsName(f.Doc, name) {
			continue
		}
		a := newSiblingAgreement("sibling", appendSiblingRule, f, g)
		in, text := listInputs(f, 0), types.Typ[types.String]
		prefix := &Snapshot{in[buffer]}
		want := Binary{Conversion{prefix, text}, "+", Conversion{newCall("suffix", g, args...).result(0), text}}
		claim := a.claimf(Conversion{newCall("appended", f, in...).result(0), text}, want, "%s appends what %s returns", f.Name(), g.Name())
		claim.Steps = []Value{prefix}
		if name == "String" && !mentionsName(f.Doc, name) && p.countReferences(g.Func, f.Func) == 0 && a.Rejection == "" {
			a.reject(differentSiblingRule.Explainf(f.Object.Pos(), "nothing says that %s writes the format of String", f.Name()))
		}
		if f.IsMethod() && !f.ReturnsError() { // String may describe an invalid value that the other leaves out
			claim.Conditions = []Value{Binary{Length{claim.Got}, ">", Length{prefix}}}
		}
		a.Domain.Valid = f.IsMethod()
		return []*Agreement{a}
	}
	return nil
}
