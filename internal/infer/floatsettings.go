package infer

import (
	"regexp"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

var floatSetting = &Rule{"float-setting", "a float that a constructor never compares is a probability, or at least 1, if it is named as one or as a size"}

var (
	probabilityName = newTopic(`probab|fpr?\b|fpp\b|false pos|epsilon|eps\b|accuracy|confidence|err(?:or)? rate`)
	floatSizeName   = newTopic(`compression|capacity`)
	// closedRangePhrase shows that the documentation accepts values outside the default range.
	closedRangePhrase = regexp.MustCompile(`(?i)\[0(?:\.0)?, ?1(?:00|\.0)?\]|\binclusive|\bpercent`)
)

const (
	// minProbability is also the least distance from 1. The size of a sketch grows with its reciprocal.
	minProbability = 0.001
	maxFloatSize   = 10_000
)

// constrainFloatSettings keeps the unchecked floats of a constructor within the range that their names imply.
func (p *preconditionFinder) constrainFloatSettings() {
	for i, x := range p.callable.InputTerms() {
		if !p.isConstructor || x.Type.Kind != b.FloatKind || p.isCompared(x) || closedRangePhrase.MatchString(p.callable.Doc) {
			continue
		}
		input := b.Inputs(p.callable.Object)[i]
		name := nameToProse(input.Name())
		if _, option, hasOption := strings.Cut(p.callable.Object.Name(), "With"); hasOption && len(p.callable.Inputs) == 1 {
			name += " " + nameToProse(option) // NewWithCompression(c)
		}
		switch {
		case probabilityName.matches(name):
			evidence := floatSetting.Explainf(input.Pos(), "%s is named as a probability, and is never compared", input.Name())
			p.addStep(evidence, b.Step{Verb: b.Within, Subject: x, Params: []*b.Term{b.Float(minProbability), b.Float(1 - minProbability)}})
		case floatSizeName.matches(name):
			evidence := floatSetting.Explainf(input.Pos(), "%s is named as a size, and is never compared", input.Name())
			p.addStep(evidence, b.Step{Verb: b.Within, Subject: x, Params: []*b.Term{b.Float(1), b.Float(maxFloatSize)}})
		}
	}
}
