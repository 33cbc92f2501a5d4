package locate

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// These bound the candidates of each kind, and so the cost of choosing among them.
const (
	maxEdits   = 240
	maxRedraws = 80
	maxPooled  = 80

	longestCut = 6 // choices; an element or a call is seldom more
	redrawSize = 20
)

// candidates returns the cases worth running to explain a failing one: small
// edits of it, its start with another end, and the passing cases that the search
// kept. They are shuffled, but depend on nothing but the arguments.
func candidates(failing []uint64, passing [][]uint64) []engine.Request {
	random := rand.New(rand.NewPCG(engine.Hash(failing), 0))
	var edited, redrawn, pooled []engine.Request
	positions := random.Perm(len(failing))
	for _, at := range positions[:min(len(positions), maxEdits)] {
		for _, choices := range edits(failing, at, random) {
			edited = append(edited, engine.Request{Choices: choices})
		}
	}
	for range maxRedraws {
		start := failing[:random.IntN(len(failing)+1)]
		redrawn = append(redrawn, engine.Request{Choices: start, Seed: random.Uint64() | 1, Size: 1 + random.IntN(redrawSize)})
	}
	for _, choices := range passing {
		pooled = append(pooled, engine.Request{Choices: choices})
	}

	seen := map[uint64]bool{engine.Hash(failing): true}
	sample := func(all []engine.Request, most int) []engine.Request {
		all = slices.DeleteFunc(all, func(r engine.Request) bool {
			id := engine.Hash(r.Choices)
			defer func() { seen[id] = true }()
			return seen[id]
		})
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		return all[:min(len(all), most)]
	}
	all := slices.Concat(sample(edited, maxEdits), sample(pooled, maxPooled), redrawn)
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for i := range all {
		all[i].Limits.Timeout = candidateTimeout // the search has confirmed the failure, and a wrong guess here costs one case
	}
	return all
}

// edits returns the cases that differ from one at a single position.
func edits(choices []uint64, at int, random *rand.Rand) (edited [][]uint64) {
	// Signed integers alternate in sign, so their neighbours are two away.
	c := choices[at]
	for _, other := range []uint64{c - min(c, 1), c - min(c, 2), c + 1, c + 2, 0, c / 2, c + 3 + random.Uint64N(14), c ^ 1<<random.IntN(bits.Len64(c|1))} {
		edited = append(edited, slices.Concat(choices[:at], []uint64{other}, choices[at+1:]))
	}
	end := min(at+2+random.IntN(longestCut-1), len(choices))
	return append(edited, choices[:at], slices.Concat(choices[:at], choices[at+1:]), slices.Concat(choices[:at], choices[end:]))
}

// changeCost is the distance between cases that differ in one choice, before
// the number of bits in the difference is added.
const changeCost = 16

// distance says how unlike a candidate is to a case that has run.
func distance(candidate engine.Request, b []uint64) (d int) {
	if candidate.Seed != 0 {
		d = 2 * changeCost // for the part that is yet to be drawn
	}
	a, b := engine.TrimZeros(candidate.Choices), engine.TrimZeros(b)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) > len(b) {
		a, b = b, a
	}
	for i, y := range b {
		if i >= len(a) {
			d += changeCost + bits.Len64(y)
		} else if x := a[i]; x != y {
			d += changeCost + bits.Len64(max(x, y)-min(x, y))
		}
	}
	return d
}

// candidateTimeout is the CPU time after which a candidate counts as a hang, without the seconds that confirming one takes.
const candidateTimeout = 20 * time.Millisecond
