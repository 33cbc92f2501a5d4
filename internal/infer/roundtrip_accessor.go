package infer

import (
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// This file pairs a call that stores values in a type with the getter that returns them.

var (
	conversionPairRule = &Rule{"conversion-pair", "a constructor such as FromHMS takes the values that a method such as HMS returns"}
	setterPairRule     = &Rule{"setter-getter", "a method such as SetSize or WithSize takes the value that Size returns"}
)

// An AccessorPair is a constructor or a setter, and the getter that returns its arguments.
type AccessorPair struct {
	Finding
	Setter, Getter *Target
	// ValueInputs are the setter's inputs that the getter returns, in the order of its results.
	// The parameters before them are keys, which the getter takes too.
	ValueInputs []int
	// ReturnsValue is set if the getter's receiver is the setter's result, and not its receiver.
	ReturnsValue bool
	Claim        AccessorClaim
	// Approximate is set if the pair computes with floats, so that they are compared with a tolerance.
	Approximate bool
	Limits      ValueLimits
}

// FindAccessorPairs returns the pairs of a constructor or a setter with a getter, other than those of codecs.
func (p *Package) FindAccessorPairs(codecs []*RoundTrip) []*AccessorPair {
	isDecoder := map[*types.Func]bool{}
	for _, r := range codecs {
		if r.Codec != nil {
			isDecoder[r.Decoder.Object] = true
		}
	}
	var pairs []*AccessorPair
	for _, f := range p.targets {
		if pair := p.findGetter(f); pair != nil && !isDecoder[f.Object] {
			p.chooseAccessorClaim(pair)
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// findGetter returns the pair of setter and the first method that returns its arguments, or nil.
func (p *Package) findGetter(setter *Target) *AccessorPair {
	name, outputs := setter.Object.Name(), setter.Outputs()
	var owner types.Type
	rule := setterPairRule
	switch {
	case len(setter.Params()) == 0:
		return nil
	case setter.IsMethod() && startsWithWord(name, "set", "with"):
		owner = setter.Inputs[0].Type()
	case !setter.IsMethod() && len(outputs) == 1 && p.DeclarationOf(outputs[0].Type()) != nil && !startsWithWord(name, "must"):
		owner = outputs[0].Type()
		rule = conversionPairRule
	default:
		return nil
	}
	returnsValue := len(outputs) == 1 && gotype.SameBase(outputs[0].Type(), owner)
	if !returnsValue && !setter.Mutates(0) {
		return nil
	}
	for _, method := range p.methods[boundaries.NameOf(owner)] {
		if p.targetOf[method.Object] == nil || method == setter.Func {
			continue
		}
		getter, err := p.env.Partner(setter, method.Object)
		if err != nil || !gotype.SameBase(getter.Inputs[0].Type(), owner) {
			continue
		}
		if values := matchGetterSignature(setter, getter); values != nil && matchesGetterName(setter, getter, owner) {
			pair := &AccessorPair{Finding: Finding{Subject: setter.Name()}, Setter: setter, Getter: getter, ValueInputs: values, ReturnsValue: returnsValue}
			pair.cite(rule.Explainf(setter.Object.Pos(), "%s returns what %s takes", getter.Name(), setter.Name()))
			return pair
		}
	}
	return nil
}

// matchGetterSignature returns the inputs of setter that getter returns, or nil unless their types mirror each other.
func matchGetterSignature(setter, getter *Target) (values []int) {
	params, keys, outputs := setter.Params(), getter.Params(), getter.Outputs()
	valueCount := len(params) - len(keys)
	hasFlag := valueCount > 0 && len(outputs) == valueCount+1 && gotype.IsBool(outputs[len(outputs)-1].Type())
	if valueCount < 1 || len(outputs) != valueCount && !hasFlag || len(keys) > 0 && !setter.IsMethod() || getter.IsVariadic() {
		return nil
	}
	isReference := func(t types.Type) bool { return gotype.IsBehavior(t) || boundaries.Is[*types.Pointer](t) }
	for i, v := range slices.Concat(keys, outputs[:valueCount]) {
		t := v.Type()
		if !types.Identical(params[i].Type(), t) || gotype.Contains(t, isReference) && !gotype.IsTime(t) && !gotype.IsNamed(boundaries.Pointee(t), "math/big", "Int") {
			return nil
		}
		if i >= len(keys) {
			values = append(values, len(setter.Inputs)-len(params)+i)
		}
	}
	return values
}

// matchesGetterName reports whether the names of the two functions, or those of their tuples, say that they concern the same values.
func matchesGetterName(setter, getter *Target, owner types.Type) bool {
	setterWords, getterWords := splitWords(setter.Object.Name()), splitWords(getter.Object.Name())
	getNoun := func(words []string, ignored ...string) string {
		return strings.Join(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(ignored, word) }), "")
	}
	if setter.IsMethod() {
		// Set and Get with a key are the business of containers.
		noun := strings.Join(setterWords[1:], "")
		return noun == getNoun(getterWords, "get", "is") && (noun != "" || len(getter.Params()) == 0)
	}
	if len(setter.Inputs) == 1 && boundaries.IsText(setter.Inputs[0].Type()) {
		return false // the business of codecs
	}
	sameName := func(a, b *types.Var) bool { return a.Name() == b.Name() }
	if i := slices.Index(setterWords, "from"); i >= 0 {
		setterWords = setterWords[i+1:]
	}
	typeWords := splitWords(boundaries.NameOf(owner).Name())
	setterNoun := getNoun(setterWords, append(typeWords, "new", "make", "of")...)
	getterNoun := getNoun(getterWords, append(typeWords, "get", "to", "as", "inexact", "part")...)
	if setterNoun == "" {
		return len(setter.Inputs) > 1 && slices.EqualFunc(setter.Inputs, getter.Outputs(), sameName)
	}
	// The types already agree, so NewFromFloat goes with Float64.
	const digits = "0123456789"
	return strings.TrimRight(setterNoun, digits) == strings.TrimRight(getterNoun, digits)
}

// listValueVars returns the setter's inputs that the getter returns.
func (a *AccessorPair) listValueVars() []*types.Var { return a.Setter.Inputs[a.ValueInputs[0]:] }
