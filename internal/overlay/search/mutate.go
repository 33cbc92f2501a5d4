package search

import (
	"bytes"
	"math"
	"math/bits"
	"slices"

	"github.com/randgen/randgen/prop/engine"
)

func oneOf[V any](f *fuzzer, values ...V) V { return values[f.IntN(len(values))] }

// selectEntry returns an entry: often one that is nearest to an edge not yet reached, and seldom one that has cost much.
func (f *fuzzer) selectEntry() *entry {
	best := oneOf(f, f.corpus.entries...)
	if len(f.job.Sites) > 0 && f.IntN(2) == 0 {
		l, start := oneOf(f, &f.corpus.all, &f.corpus.unaimed), f.IntN(len(f.job.Sites))
		for i := range f.job.Sites {
			n := (start + i) % len(f.job.Sites)
			g := &l.sites[n]
			holder := oneOf(f, g.below.holder, g.above.holder, g.bits.holder, g.equal.holder)
			if side, _ := l.findUnmetGoals(n, f.job.Sites[n].Kind); holder != nil && !f.job.Sites[n].IsMinor && (side || holder == g.equal.holder && f.job.Sites[n].Equality) {
				best = holder
				break
			}
		}
	}
	if other := oneOf(f, f.corpus.entries...); 4*(other.spent+other.cost) < best.spent+best.cost {
		return other
	}
	return best
}

// mutate tries random changes of one entry.
func (f *fuzzer) mutate() {
	s, start := entryFuzzer{f, f.selectEntry()}, f.effort
	if s.entry.layout == nil {
		s.loadLayout()
	}
	for first := true; first || !f.isBudgetExhausted(); first = false {
		t := s.drawMutation()
		if f.IntN(8) == 0 {
			t = f.withLayout(t)
		}
		// A change that gains nothing by itself may do so once a comparison that it brings up is met.
		if o := s.runWithRepair(t); t.OnPart != nil && len(f.log) > 0 && o.Status == engine.Passed {
			logged := oneOf(f, f.log[len(f.log)-1], oneOf(f, f.log...))
			for _, d := range f.sample(f.listReplacements(editedCase{base: o}, logged, !f.job.Sites[logged.Site].Equality), 3) {
				s.runWithRepair(s.newRequest(d.encodeChoices(s.test)))
			}
		}
	}
	s.entry.spent += f.effort - start
}

func (s entryFuzzer) drawMutation() engine.Request {
	o := s.entry.layout
	switch n := s.IntN(10); {
	case len(o.Parts) == 0 || n == 0 || n == 1 && s.sequential:
		return s.redraw(o)
	case len(o.ElementSpans) > 0 && (n <= 2 || n <= 5 && s.sequential):
		return s.newRequest(s.rearrange(o))
	}
	d := editedCase{base: o}
	for range 1 + bits.TrailingZeros32(s.Uint32()|1<<4) {
		i := s.IntN(len(o.Parts))
		for tries := 0; tries < 3 && o.Parts[i].Kind == Choice; tries++ {
			i = s.IntN(len(o.Parts))
		}
		if o.Parts[i].Kind == Text {
			d = s.changeText(d, i)
		} else {
			d = d.withNumber(i, s.changeNumber(d, i))
		}
	}
	return s.newRequest(d.encodeChoices(s.test))
}

// redraw keeps the start of a case, and draws the rest afresh.
func (s entryFuzzer) redraw(o *Case) engine.Request {
	cut := 0
	if len(o.ElementSpans) > 0 && s.IntN(4) > 0 {
		cut = oneOf(s.fuzzer, o.ElementSpans[len(o.ElementSpans)-1], oneOf(s.fuzzer, o.ElementSpans...)).End
	} else if len(o.Parts) > 0 {
		cut = oneOf(s.fuzzer, o.Parts...).Start
	}
	t := s.newRequest(o.Choices[:cut:cut])
	t.Seed, t.Size = s.Uint64()|1, oneOf(s.fuzzer, 1, 5, 20, 1+s.IntN(100))
	return t
}

// rearrange deletes, repeats, moves or borrows an element or a step.
func (s entryFuzzer) rearrange(o *Case) []uint64 {
	span, target := oneOf(s.fuzzer, o.ElementSpans...), oneOf(s.fuzzer, o.ElementSpans[len(o.ElementSpans)-1], oneOf(s.fuzzer, o.ElementSpans...))
	choices, from := o.Choices, o
	if other := oneOf(s.fuzzer, s.corpus.entries...).layout; other != nil && len(other.ElementSpans) > 0 && s.IntN(2) == 0 {
		from, span = other, oneOf(s.fuzzer, other.ElementSpans...)
	}
	fragment := from.Choices[span.Start:span.End]
	switch s.IntN(6) {
	case 0:
		return slices.Concat(choices[:target.Start], choices[target.End:])
	case 1:
		return slices.Concat(choices[:target.Start], fragment, choices[target.End:])
	case 2:
		return slices.Concat(choices[:target.End], from.Choices[span.Start:])
	case 3:
		return slices.Concat(choices[:target.Start], fragment, choices[target.Start:])
	}
	return slices.Concat(choices[:target.End], fragment, choices[target.End:])
}

// drawSmallOffset returns a small change, up or down.
func (f *fuzzer) drawSmallOffset() uint64 {
	by := 1 + f.Uint64N(oneOf[uint64](f, 1, 4, 35))
	return oneOf(f, by, -by)
}

func (f *fuzzer) changeNumber(d editedCase, i int) uint64 {
	p, other := d.part(i), d.part(f.IntN(len(d.base.Parts)))
	width := max(bits.Len64(p.Most), 1)
	switch n := f.IntN(8); {
	case p.Kind == Float:
		value := p.float()
		return math.Float64bits(oneOf(f, -value, value*2, value/2, value+float64(int64(f.drawSmallOffset())), math.Round(value), value+f.NormFloat64(), value*(1+f.NormFloat64()/100),
			math.Float64frombits(p.N^1<<f.IntN(64)), math.Float64frombits(p.N+f.drawSmallOffset()), float64(int64(other.N))))
	case p.isCount():
		// Without a floor, a step below zero would be the largest count.
		return uint64(max(oneOf(f, int64(p.N+f.drawSmallOffset()), int64(p.N+f.drawSmallOffset()), int64(2*p.N), int64(p.N/2), 1+f.Int64N(1<<f.IntN(9))), 0))
	case p.Kind == Choice && p.Most < math.MaxUint64 && n < 6:
		return f.Uint64N(p.Most + 1)
	case n < 2:
		return p.N + f.drawSmallOffset()
	case n == 2:
		return p.N ^ 1<<f.IntN(width)
	case n == 3 && len(f.numbers) > 0:
		return oneOf(f, f.numbers...) + oneOf(f, 0, f.drawSmallOffset())
	case n == 4:
		return other.N + oneOf(f, 0, f.drawSmallOffset())
	case n == 5:
		return oneOf(f, 0, -p.N, 2*p.N, p.N/2, 1<<f.IntN(width)-f.Uint64N(2))
	}
	return f.Uint64() >> (64 - 1 - f.IntN(width))
}

func (f *fuzzer) changeText(d editedCase, i int) editedCase {
	text := d.part(i).Text
	from := oneOf(f, len(text), f.IntN(len(text)+1), f.IntN(len(text)+1))
	to := min(from+1+f.IntN(oneOf(f, 1, 4, 16)), len(text))
	var fragment []byte
	switch n := f.IntN(12); {
	case n < 3 && from < len(text):
		b := text[from]
		return d.spliced(i, from, from+1, []byte{oneOf(f, b^1<<f.IntN(8), b+byte(f.drawSmallOffset()), byte(f.Uint32()), 0, 0x7f, 0x80, 0xff)})
	case n == 3:
		return d.spliced(i, from, oneOf(f, to, len(text)), nil)
	case n == 4:
		fragment = bytes.Repeat(text[from:to], 1+f.IntN(oneOf(f, 1, 4, 40)))
	case n <= 6 && len(f.words) > 0:
		fragment = oneOf(f, f.words...)
	case n <= 8 && len(f.numbers) > 0:
		number := oneOf(f, f.numbers...)
		fragment = oneOf(f, listEncodings(number, number)...)[0]
	case n == 9:
		if other := oneOf(f, f.corpus.entries...).layout; other != nil && len(other.Parts) > 0 {
			fragment = oneOf(f, other.Parts...).Text
			fragment = fragment[f.IntN(len(fragment)+1):]
		}
	}
	if len(fragment) == 0 {
		fragment = f.randomizeText(bytes.Repeat([]byte{oneOf[byte](f, 0, 0, '0', 'a')}, 1+f.IntN(oneOf(f, 1, 4, 32))))
	}
	fragment = fragment[:min(len(fragment), max(MaxText-len(text), 1))]
	return d.spliced(i, from, oneOf(f, from, from, to, min(from+len(fragment), len(text))), fragment)
}
