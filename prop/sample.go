package prop

import "reflect"

const (
	samplePercent = 60 // of random cases, in which a decoder gets its encoder's output
	damagePercent = 40 // of those, in which Damage may change it
)

// Sample sets *input, in most cases, to what encode returns: a valid encoding, which it sometimes damages.
// If encode panics or is discarded, *input keeps its value; the encoder's own test reports the panic.
// It does nothing within another Sample, since encode may build its value with the decoder.
func Sample[V any](s *Source, label string, input *V, encode func() V) {
	if s.sampling {
		return
	}
	aimPercent := s.aimPercent
	s.aimPercent = samplePercent
	isChosen := s.Aim(label)
	s.aimPercent = aimPercent
	if !isChosen {
		return
	}
	// The reproducer shows the encoding as a literal, without the calls that built it.
	reproducer, inTarget := s.reproducer, s.inTarget
	s.reproducer, s.sampling = nil, true
	defer func() { s.reproducer, s.sampling = reproducer, false }()
	s.tryDraw(func() {
		defer s.beginArgument()()
		s.inTarget = true
		*input = encode()
	})
	s.inTarget = inTarget // also after a discard, or an aim that fails later would count as the target's panic
	v := reflect.ValueOf(*input)
	if v.IsValid() && isText(v.Type()) && s.chooseBool(s.percent(damagePercent)) {
		damaged := reflect.New(v.Type()).Elem()
		setText(damaged, []byte(Damage(s, textOf(v))))
		*input = damaged.Interface().(V)
	}
}
