package search

import (
	"slices"

	"github.com/randgen/randgen/prop/engine"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
)

// A checksumCheck is a test for equality, such as that of a checksum, which an entry
// passes and nearly any change to it would break. The code behind it can be
// searched only if each changed case is repaired.
type checksumCheck struct {
	site int
	// inputBytes are the bytes that a sum is made of, if it is compared with a constant.
	inputBytes []variable
}

const (
	minChecksumBytes = 9 // fewer may be one magic number
	repairEffort     = 800
)

// passes reports whether the last case found a comparison equal every time.
func passes(site int) bool { return trace.Sites[site].Equal == trace.Sites[site].Hits }

// loadLayout finds the parts of the entry's choices, and which computed values it matches.
func (s entryFuzzer) loadLayout() bool {
	o := s.run(s.withLayout(engine.Request{Choices: s.entry.choices}))
	s.entry.layout, s.entry.checksums = o, nil
	for _, n := range trace.Touched() {
		if site := s.job.Sites[n]; site.Equality && !site.Constant && passes(int(n)) {
			s.entry.checksums = append(s.entry.checksums, checksumCheck{site: int(n)})
		}
	}
	return o.Status == engine.Passed
}

// findChecksums adds the checksum checks that compare a sum of many bytes with a constant. The entry must be the last case.
func (s entryFuzzer) findChecksums() {
	var sums []checksumCheck
	for _, n := range trace.Touched() {
		site := s.job.Sites[n]
		againstConstant := site.Equality && site.Constant && site.Kind <= wire.Unsigned
		passedOnce := trace.Sites[n].Hits == 1 && passes(int(n))
		if againstConstant && passedOnce && s.efforts[n].nonChecksumCount < 4 {
			sums = append(sums, checksumCheck{site: int(n)})
		}
	}
	base := editedCase{base: s.entry.layout}
	bytes := slices.DeleteFunc(variables(base.base), func(v variable) bool { return v.at < 0 })
	if len(sums) == 0 || len(bytes) < minChecksumBytes {
		return
	}
	for _, v := range bytes[:min(len(bytes), 64)] {
		s.run(s.newRequest(v.set(base, v.get(base)^1).encodeChoices(s.test)))
		for i := range sums {
			if seen := trace.Sites[sums[i].site]; seen.Hits == 1 && seen.Equal == 0 {
				sums[i].inputBytes = append(sums[i].inputBytes, v)
			}
		}
	}
	for _, sum := range sums {
		if len(sum.inputBytes) >= minChecksumBytes {
			s.entry.checksums = append(s.entry.checksums, sum)
		} else {
			s.efforts[sum.site].nonChecksumCount++
		}
	}
}

// runWithRepair runs a changed case. If the change broke one of the entry's checksum checks, it
// repairs that and runs the case again.
func (s entryFuzzer) runWithRepair(t engine.Request) *Case {
	o := s.run(t)
	for range 3 {
		i := slices.IndexFunc(s.entry.checksums, func(broken checksumCheck) bool {
			done := s.efforts[broken.site]
			return !passes(broken.site) && (done.repairs < 12+8*done.repaired || s.IntN(256) == 0)
		})
		if i < 0 || o.Status != engine.Passed {
			break
		}
		if t.OnPart == nil {
			t = s.newRequest(slices.Clone(o.Choices))
			t = s.withLayout(t)
			o = s.run(t)
		}
		broken, repair := s.entry.checksums[i], s.repairByReplacement
		s.efforts[broken.site].repairs++
		if broken.inputBytes != nil {
			repair = s.repairByDescent
		}
		repaired := repair(o, broken)
		if repaired == nil {
			return s.run(t) // so that the probes are again those of the outcome
		}
		s.efforts[broken.site].repaired++
		o, t.Choices, t.Seed = repaired, repaired.Choices, 0
	}
	return o
}

func (s entryFuzzer) runWithLayout(sequence []uint64) *Case {
	t := s.newRequest(sequence)
	t = s.withLayout(t)
	return s.run(t)
}

// repairByReplacement returns the last case with one operand of a checksum check copied over the other, if that makes them equal.
func (s entryFuzzer) repairByReplacement(o *Case, broken checksumCheck) *Case {
	i := slices.IndexFunc(s.log, func(e trace.Entry) bool { return e.Site == broken.site })
	if i < 0 {
		return nil
	}
	equal := trace.Sites[broken.site].Equal
	for _, d := range s.sample(s.listReplacements(editedCase{base: o}, s.log[i], false), 4) {
		if repaired := s.runWithLayout(d.encodeChoices(s.test)); trace.Sites[broken.site].Equal > equal || repaired.Failure != nil {
			return repaired
		}
	}
	return nil
}

// repairByDescent returns the last case with a few neighbouring bytes changed so that a sum is right again.
func (s entryFuzzer) repairByDescent(o *Case, broken checksumCheck) *Case {
	const width = 4
	inputBytes := slices.DeleteFunc(slices.Clone(broken.inputBytes), func(v variable) bool {
		return v.part >= len(o.Parts) || v.at >= len(o.Parts[v.part].Text)
	})
	if len(inputBytes) < width {
		return nil
	}
	inputBytes = inputBytes[s.IntN(len(inputBytes)-width+1):][:width]
	unsealed := descent{entryFuzzer: entryFuzzer{s.fuzzer, &entry{work: s.entry.work}}, site: broken.site}
	best := point{editedCase: editedCase{base: o}, Pair: trace.Sites[broken.site].Near, reached: true}
	s.runWithBudget(repairEffort, func() {
		best = unsealed.descend(best, slices.Concat(withWords(inputBytes[:2])[:1], withWords(inputBytes[1:3])[:1], inputBytes))
	})
	if !best.solved {
		return nil
	}
	return s.runWithLayout(best.encodeChoices(s.test))
}
