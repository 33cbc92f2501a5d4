package search

import (
	"math"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// Failing inputs tend to lie together, so a case far from all that have passed
// is more likely to fail. Adaptive random testing draws several candidates and runs
// the farthest. That takes fewer cases, but less time only if a case costs far
// more than a draw.
const (
	candidates       = 10
	maxHistoryLength = 256 // earlier cases that a candidate is compared with
	// slowCase is how long a case must take for candidates to pay.
	slowCase = time.Millisecond
)

// A CaseHistory holds the fresh cases so far, and how long they took.
type CaseHistory struct {
	earlier [][]Part
	cases   int
	elapsed time.Duration
}

// runFreshCases runs cases that are independent of the corpus: biased ones, and for a slow target as many adaptive ones.
func (f *fuzzer) runFreshCases() {
	for first := true; first || !f.isBudgetExhausted(); first = false {
		t := engine.Request{Seed: f.Uint64() | 1, Size: 1 + f.IntN(100)}
		if s := &f.history; !f.sequential && s.cases >= 8 && s.elapsed > time.Duration(s.cases)*slowCase && s.cases%2 == 0 {
			t = s.SelectFarthest(func() *Case {
				return f.run(f.withLayout(engine.Request{Seed: f.Uint64() | 1, Size: t.Size, Uniform: true, DrawOnly: true}))
			})
		}
		start := time.Now()
		f.run(t)
		f.history.cases, f.history.elapsed = f.history.cases+1, f.history.elapsed+time.Since(start)
	}
}

// SelectFarthest returns the candidate whose nearest earlier case is farthest from it.
func (s *CaseHistory) SelectFarthest(draw func() *Case) engine.Request {
	best, most := &Case{}, -1.0
	for range candidates {
		o, nearest := draw(), math.Inf(1)
		if o.Status != engine.Passed {
			continue
		}
		for i := 0; i < len(s.earlier) && nearest > most; i++ {
			nearest = min(nearest, distance(o.Parts, s.earlier[i]))
		}
		if nearest > most {
			best, most = o, nearest
		}
	}
	s.earlier = append(s.earlier[max(len(s.earlier)+1-maxHistoryLength, 0):], best.Parts)
	return engine.Request{Choices: best.Choices}
}

// distance is the square of how far apart two cases are, where each part counts up to one.
func distance(a, b []Part) float64 {
	sum := math.Abs(float64(len(a) - len(b)))
	for i := range min(len(a), len(b)) {
		d := 1.0
		if p, q := a[i], b[i]; p.Kind == q.Kind && p.Most == q.Most {
			d = p.distance(q)
		}
		sum += d * d
	}
	return sum
}

func (p Part) distance(q Part) float64 {
	relative := func(x, y float64) float64 {
		if d := math.Abs(x-y) / (math.Abs(x) + math.Abs(y)); d <= 1 {
			return d
		}
		return 0 // both are zero, or one is not a number
	}
	switch {
	case p.Kind == Text:
		longer := max(len(p.Text), len(q.Text), 1)
		sum := float64(max(len(p.Text), len(q.Text)) - min(len(p.Text), len(q.Text)))
		for i := range min(len(p.Text), len(q.Text)) {
			sum += math.Abs(float64(p.Text[i])-float64(q.Text[i])) / math.MaxUint8
		}
		return sum / float64(longer)
	case p.Kind == Float:
		return relative(p.float(), q.float())
	case p.isCount():
		return relative(float64(p.N), float64(q.N))
	case p.Kind == Int:
		return math.Abs(float64(int64(p.N))-float64(int64(q.N))) / float64(p.Most)
	}
	return math.Abs(float64(p.N)-float64(q.N)) / max(float64(p.Most), 1)
}
