package engine

import (
	"cmp"
	"math/bits"
	"slices"
)

// A shrinker looks for simpler choices that fail in the same way.
type shrinker struct {
	best    Result
	run     func(candidate []uint64) Result
	isSpent func() bool
	tried   map[uint64]bool
	edges   map[uint64]bool // large choices that could not be lowered
	steps   int             // of bisection for one number
}

// Shrink returns the simplest case that fails like result, of those that it finds before isSpent returns true.
func Shrink(result Result, run func([]uint64) Result, isSpent func() bool) Result {
	k := &shrinker{best: result, run: run, isSpent: isSpent, tried: map[uint64]bool{}, edges: map[uint64]bool{}, steps: 64}
	if result.Status == Hung {
		// Each success costs a timeout. Size comes first, since it is what tells
		// a slow call from an endless one.
		k.steps = 3
		k.lowerEach(64)
	}
	for !isSpent() {
		before := k.best.Choices
		k.deleteSpans()
		k.lowerEach(1)
		k.lowerEqual()
		k.joinRepetitions()
		if slices.Equal(before, k.best.Choices) && k.best.Usage.Work < 1000 { // many tries, which seldom succeed
			k.deletePairs()
			k.dropBranches()
			k.deleteCounted()
		}
		if slices.Equal(before, k.best.Choices) {
			break
		}
	}
	return k.best
}

// shrinkRepetitions writes out the end of each random repetition, whose elements can then be
// deleted and lowered one by one. That takes more choices, so less work decides.
func shrinkRepetitions(best Result, run func([]uint64) Result, isSpent func() bool) Result {
	if isSpent() {
		return best
	}
	if again := run(best.Choices); again.FailsLike(best) {
		best = again
	}
	for i := len(best.Spans) - 1; i >= 0 && !isSpent(); i = min(i, len(best.Spans)) - 1 {
		span := best.Spans[i]
		if span.Count < 0 || best.Tails[span.Count] == nil {
			continue
		}
		var single []uint64
		for _, element := range best.Tails[span.Count] {
			single = slices.Concat(single, best.Choices[span.Start:span.Count], []uint64{1, RepeatSame}, element)
		}
		if result := run(slices.Concat(best.Choices[:span.Start], single, best.Choices[span.End:])); result.FailsLike(best) {
			result = Shrink(result, run, isSpent)
			if result.Usage.Work < best.Usage.Work {
				best, i = result, len(result.Spans)
			}
		}
	}
	return best
}

// try runs a candidate, and keeps the case if it fails alike and is simpler.
func (k *shrinker) try(candidate []uint64) bool {
	h := Hash(candidate)
	if k.tried[h] || k.isSpent() {
		return false
	}
	k.tried[h] = true
	result := k.run(candidate)
	a, b := result.Choices, k.best.Choices
	if !result.FailsLike(k.best) || cmp.Or(cmp.Compare(len(a), len(b)), slices.Compare(a, b)) >= 0 {
		return false
	}
	k.best = result
	return true
}

func (k *shrinker) without(start, end int) []uint64 {
	return slices.Delete(slices.Clone(k.best.Choices), start, min(end, len(k.best.Choices)))
}

// deleteSpans deletes stretches of neighbouring spans, long ones first.
func (k *shrinker) deleteSpans() {
	for n := 1 << bits.Len(uint(len(k.best.Spans))); n > 0; n /= 2 {
		for i := len(k.best.Spans) - 1; i >= 0 && !k.isSpent(); i = min(i, len(k.best.Spans)) - 1 {
			cut, joined := k.best.Spans[i], 1
			for j := i - 1; j >= 0 && joined < n; j-- {
				if before := k.best.Spans[j]; before.End == cut.Start {
					cut.Start, joined = before.Start, joined+1
				}
			}
			if joined == n && !k.try(k.without(cut.Start, cut.End)) {
				i -= n - 1
			}
		}
	}
}

// deletePairs deletes two equal spans at once, as two lists that must stay equal need.
func (k *shrinker) deletePairs() {
	for i := 0; i < len(k.best.Spans) && !k.isSpent(); i++ {
		choices, first := k.best.Choices, k.best.Spans[i]
		for j := len(k.best.Spans) - 1; j > i; j-- {
			second := k.best.Spans[j]
			if first.End <= second.Start && slices.Equal(choices[first.Start:first.End], choices[second.Start:second.End]) &&
				k.try(slices.Delete(k.without(second.Start, second.End), first.Start, first.End)) {
				i--
				break
			}
		}
	}
}

// deleteCounted deletes a span and lowers a later choice that may count it, as that of a handle does.
func (k *shrinker) deleteCounted() {
	for i := len(k.best.Spans) - 1; i >= 0 && !k.isSpent(); i = min(i, len(k.best.Spans)) - 1 {
		span := k.best.Spans[i]
		candidate := k.without(span.Start, span.End)
		for at := len(candidate) - 1; at >= span.Start && span.Count >= 0; at-- {
			if c := candidate[at]; c > 1 && c <= 16 && k.try(slices.Replace(slices.Clone(candidate), at, at+1, c-1)) {
				break
			}
		}
	}
}

// lowerEach lowers each choice of at least least, the largest first.
func (k *shrinker) lowerEach(least uint64) {
	var positions []int
	for at, c := range k.best.Choices {
		if c >= least {
			positions = append(positions, at)
		}
	}
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(k.best.Choices[b], k.best.Choices[a]) })
	for _, at := range positions {
		k.lower(at)
	}
}

// lowerEqual lowers equal choices together, since a failure may need them equal.
func (k *shrinker) lowerEqual() {
	choices := k.best.Choices
	groups := map[uint64][]int{}
	for at, c := range choices {
		groups[c] = append(groups[c], at)
		if c > 2 && c%2 == 0 { // the opposite of the integer before it
			groups[c-1] = append(groups[c-1], at)
		}
	}
	for at, c := range choices {
		if group := groups[c]; c > 0 && len(group) > 1 {
			delete(groups, c)
			k.lower(group...)
			k.lower(slices.DeleteFunc(group, func(other int) bool { return choices[other] != choices[at] })...)
		}
	}
}

// lower subtracts as much as it can from the choices at all the positions.
func (k *shrinker) lower(positions ...int) {
	base := k.best.Choices
	if slices.Max(positions) >= len(base) {
		return
	}
	high := base[positions[0]]
	for _, at := range positions {
		high = min(high, base[at])
	}
	top := high
	to := func(n uint64) bool {
		if n >= high || k.isSpent() {
			return false
		}
		candidate := slices.Clone(base)
		for _, at := range positions {
			candidate[at] -= top - n
		}
		if !k.try(candidate) {
			return false
		}
		high = n
		return true
	}
	if to(0) || to(1) || to(2) || k.edges[high] && !to(high-2) && !to(high-1) {
		return
	}
	defer func() { k.edges[high] = high > 16 }()
	// The lowest bit of an integer is its sign, so bisection keeps it.
	odd := high & 1
	for short := 1; short+1 < bits.Len64(high); {
		if length := (short + bits.Len64(high)) / 2; !to(high>>(bits.Len64(high)-length)&^1 | odd) {
			short = length
		}
	}
	if k.best.Status != Hung && !to(high-2) && !to(high-1) {
		return // it sits on an edge
	}
	for low, step := high/4, 0; low+1 < high/2 && step < k.steps; step++ {
		if middle := low + (high/2-low)/2; !to(2*middle + high&1) {
			low = middle
		}
	}
	to(high - 1)
}

// joinRepetitions merges neighbouring repetitions, or shortens both, as a fill and its drain need.
func (k *shrinker) joinRepetitions() {
	for i := len(k.best.Spans) - 1; i > 0 && !k.isSpent(); i = min(i, len(k.best.Spans)) - 1 {
		second := k.best.Spans[i]
		j := slices.IndexFunc(k.best.Spans, func(first Span) bool { return first.End == second.Start && first.Count >= 0 })
		if j < 0 || second.Count < 0 {
			continue
		}
		first := k.best.Spans[j]
		candidate := k.without(second.Start, second.End)
		candidate[first.Count] += k.best.Choices[second.Count]
		if k.try(candidate) {
			continue
		}
		candidate[first.Count+1] = RepeatCounting
		if !k.try(candidate) {
			k.lower(first.Count, second.Count)
		}
	}
}

// dropBranches zeroes a choice and deletes the few after it, which only its branch needed.
func (k *shrinker) dropBranches() {
	for at := 0; at < len(k.best.Choices) && !k.isSpent(); at++ {
		for n := 1; n <= 4 && at+n < len(k.best.Choices) && k.best.Choices[at] > 0; n++ {
			candidate := k.without(at+1, at+1+n)
			candidate[at] = 0
			if !k.try(candidate) {
				k.try(k.without(at, at+n))
			}
		}
	}
}
