package search

import (
	"bytes"
	"slices"

	"github.com/randgen/randgen/prop/engine"

	"github.com/randgen/randgen/internal/overlay/wire"
)

// maxStretched is the work that a case may take at the real size.
const maxStretched = 1 << 25

// stretch moves the sizes in a case from lowered limits to the real ones. It
// returns the result of the first such case that fails, or else of the case as it is.
func stretch(s *engine.Session, choices []uint64, limits []wire.Limit) engine.Result {
	var l layout
	request := l.withLayout(engine.Request{Choices: choices})
	o := l.takeCase(request, s.Replay(request))
	if o.Failure != nil {
		return o.Result
	}
	for _, limit := range limits {
		// A size of k times the limit and a little keeps that form. Where
		// several add up to the limit, one of them makes up the difference.
		all, single := map[int]uint64{}, []map[int]uint64{}
		for i, p := range o.Parts {
			if size, ok := sizeOf(p); ok {
				if k := (size + limit.Lowered/2) / limit.Lowered; 0 < k && k <= 4 {
					all[i] = size + k*(limit.Real-limit.Lowered)
				}
				single = append(single, map[int]uint64{i: size + limit.Real - limit.Lowered})
			}
		}
		counts := map[int]uint64{}
		for i, size := range all {
			if !o.Parts[i].isNumber() {
				counts[i] = size
			}
		}
		for _, sizes := range slices.Concat([]map[int]uint64{all, counts}, single[:min(len(single), 16)]) {
			result := s.Replay(engine.Request{Choices: resize(s.Test(), o, sizes), Limits: engine.Limits{Work: maxStretched}})
			if result.Failure != nil {
				return result
			}
		}
	}
	return o.Result
}

// isCountOf reports whether p is the first or the second choice of a span, as the count of a repetition is.
func (p Part) isCountOf(span engine.Span) bool {
	return span.Start <= p.Start && p.Start <= span.Start+1 && p.End <= span.End
}

func sizeOf(p Part) (uint64, bool) {
	if p.Kind == Text {
		return uint64(len(p.Text)), true
	}
	return p.N, (p.isCount() || p.isNumber()) && int64(p.N) > 0
}

// resize returns the choices of a case with new sizes for some parts. A repetition
// that is longer than the maximum count is written several times.
func resize(c engine.Test, o *Case, sizes map[int]uint64) []uint64 {
	sequence := slices.Clone(o.Choices)
	for i := len(o.Parts) - 1; i >= 0; i-- {
		size, ok := sizes[i]
		if !ok {
			continue
		}
		p := o.Parts[i]
		var more []uint64
		start := p.Start
		p.N = size
		if p.Kind == Text {
			p.Text = slices.Concat(bytes.Repeat([]byte{byte(p.Most)}, int(min(size, maxStretched))-len(p.Text)), p.Text)
		} else if run := slices.IndexFunc(o.ElementSpans, p.isCountOf); p.isCount() && run >= 0 {
			start = o.ElementSpans[run].Start
			end := o.ElementSpans[run].End + len(sequence) - len(o.Choices)
			for ; p.N > p.Most && len(more) < 1<<12 && end <= len(sequence); p.N -= p.Most {
				more = slices.Concat(more, sequence[start:p.Start], []uint64{p.Most}, sequence[p.End:max(end, p.End)])
			}
		}
		sequence = slices.Concat(sequence[:start], more, sequence[start:p.Start], c.Encode(engine.Part(p)), sequence[p.End:])
	}
	return sequence
}
