package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	validatorRule = &Rule{"validator-sibling", "a function named IsValidX accepts only text that ParseX accepts"}
	leniencyRule  = &Rule{"lenient-sibling", "ParseTolerant accepts what Parse does, and Parse what ParseStrict does"}

	validatorName    = regexp.MustCompile(`^(?:IsValid|Validate|Valid)([A-Z]\w*)?$`)
	partialTestTopic = newTopic(`only|syntax|syntactic|format|quick|basic|does not|doesn't|looks|pattern|regex`)
)

// findValidatorSibling claims that the parser beside the validator f accepts all that f does. The converse
// is no law, since parsers are often more lenient.
func (p *Package) findValidatorSibling(f *Target) []*Agreement {
	match := validatorName.FindStringSubmatch(f.Object.Name())
	if match == nil || f.IsMethod() || len(f.Inputs) != 1 || !boundaries.IsText(f.Inputs[0].Type()) || !f.ReturnsOnly(gotype.IsStatus) {
		return nil
	}
	parser := p.findPeer(f, "Parse"+match[1], "Compile"+match[1])
	if !p.areIndependent(f, parser) || len(parser.Inputs) != 1 || !boundaries.IsText(parser.Inputs[0].Type()) || !parser.ReturnsError() || p.countReferences(f.Func, parser.Func) > 0 {
		return nil
	}
	a := newSiblingAgreement("sibling", validatorRule, f, parser)
	text := listInputs(f, 0)[0]
	verdict := newCall("isValid", f, text)
	isValid := verdict.result(0)
	if f.ReturnsError() {
		isValid = verdict.succeeded()
	}
	parse := newCall("parse", parser, Conversion{text, parser.Inputs[0].Type()})
	a.claimf(parse.succeeded(), Literal{true}, "%s accepts what %s does", parser.Name(), f.Name()).Conditions = []Value{isValid}
	if words := partialTestTopic.find(f.Doc); words != "" && !mentionsName(f.Doc, parser.Object.Name()) && a.Rejection == "" {
		a.reject(differentSiblingRule.explainKeyword(f.Object, strings.TrimSpace(words)))
	}
	return []*Agreement{a}
}

// findLenientSibling claims that a more lenient version of the parser f accepts all that f does.
func (p *Package) findLenientSibling(f *Target) []*Agreement {
	name := f.Object.Name()
	lenient := p.findPeer(f, slices.Concat(listStems(name, "Strict"), listAffixed(name, "Tolerant", "Lenient", "Loose", "Relaxed"))...)
	if !p.areIndependent(f, lenient) || f.changesInputs() || !f.ReturnsError() || !lenient.ReturnsError() || !haveSameTypes(f.Inputs, lenient.Inputs) {
		return nil
	}
	a := newAgreement("sibling", f, leniencyRule.Explainf(lenient.Object.Pos(), "%s is named as more lenient than %s", lenient.Name(), f.Name()))
	claim := a.claimf(newCall("lenient", lenient, listInputs(f, 0)...).succeeded(), Literal{true}, "%s accepts what %s does", lenient.Name(), f.Name())
	claim.Conditions = []Value{newCall("strict", f, listInputs(f, 0)...).succeeded()}
	return []*Agreement{a}
}
