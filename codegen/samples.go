package codegen

import "github.com/randgen/randgen/templates"

// maxSamplesPerTarget bounds the encoders that one generator calls. The constructor of a reader may have dozens.
const maxSamplesPerTarget = 3

// AddSample adds sample to the generator of its target, unless its encoder cannot run wherever that does.
func (e env) AddSample(sample templates.Sample) {
	owner, encoder := e.targetOf[sample.Target.Object], e.targetOf[sample.Encoder.Object]
	if len(owner.samples) == maxSamplesPerTarget || encoder.lock != balanced || !visible(owner.file, encoder.file) {
		return
	}
	// Other tests and stubs share the generator, so the encoder must bring no requirement into it.
	available, required := e.getTargetRequirements(owner), e.getTargetRequirements(encoder)
	if !available.covers(required) || required.stateful != "" && available.stateful == "" {
		return
	}
	owner.samples = append(owner.samples, sample)
	encoder.isSampled = encoder.isSampled || sample.CallsGenerator
}
