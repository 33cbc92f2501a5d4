package table

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/randgen/randgen/internal/overlay/mutation"
	"github.com/randgen/randgen/internal/overlay/rows"
)

// selectDrafts returns a small set of drafts that meets the new goals which existing rows do not. It sets the goal that each is named for.
func (r *run) selectDrafts(drafts []*draft, existing []*existingRow) []*draft {
	duties := r.assignMutants(drafts, listKilled(existing))
	selected := coverMutants(drafts, duties)
	names, rowCounts := map[rows.Key]bool{}, map[string]int{}
	for _, e := range existing {
		names[e.key] = true
		rowCounts[e.key.Test]++
	}
	for _, d := range selected {
		rowCounts[d.subject.testName]++
	}
	// The kinds are in order of preference: a typical row is only for a function that has no row for a comparison.
	for _, kind := range []mutation.GoalKind{mutation.Match, mutation.Number, mutation.Length, mutation.Typical, mutation.Valid} {
		for _, d := range drafts {
			g := r.goals[d.Goals[0]]
			isDuplicate := func(other *draft) bool {
				return other == d || other.subject == d.subject && other.Source() == d.Source() || other.goal == g
			}
			if g.Kind != kind || names[rows.Key{Test: d.subject.testName, Name: nameRow(d.subject, g)}] || slices.ContainsFunc(selected, isDuplicate) {
				continue
			}
			if kind >= mutation.Typical && (rowCounts[d.subject.testName] > 0 || !d.isInformative() || isCheckedElsewhere(d, selected)) {
				continue
			}
			d.goal, selected = g, append(selected, d)
			if kind != mutation.Number && kind != mutation.Length { // extreme inputs alone do not show what a function is for
				rowCounts[d.subject.testName]++
			}
		}
	}
	slices.SortStableFunc(selected, func(a, b *draft) int {
		return cmp.Or(cmp.Compare(rankOwner(a.subject, a.goal), rankOwner(b.subject, b.goal)), cmp.Compare(a.goal.ID, b.goal.ID))
	})
	return selected
}

// isCheckedElsewhere reports whether d is of a method whose results one of selected checks already.
func isCheckedElsewhere(d *draft, selected []*draft) bool {
	if d.subject.getReceiverType() == nil {
		return false
	}
	name, key := d.subject.Callee.Object.Name(), formatTypeKey(d.subject.getReceiverType())
	return slices.ContainsFunc(selected, func(other *draft) bool {
		receiver := other.subject.getReceiverType()
		return receiver != nil && formatTypeKey(receiver) == key && other.checksMethod(name)
	})
}

// rankOwner is zero if g is a boundary of the function of s itself.
func rankOwner(s *subject, g *goal) int {
	if g.function == s.Target {
		return 0
	}
	return 1
}

// assignMutants returns the mutants for which each draft may be selected. That is a draft of the mutant's own function if one kills it.
func (r *run) assignMutants(drafts []*draft, killed map[int]bool) map[*draft][]*goal {
	isKilledByOwner := map[int]bool{}
	for _, d := range drafts {
		for _, id := range d.kills {
			isKilledByOwner[id] = isKilledByOwner[id] || rankOwner(d.subject, r.goals[id]) == 0
		}
	}
	duties := map[*draft][]*goal{}
	for _, d := range drafts {
		for _, id := range d.kills {
			g := r.goals[id]
			if !killed[id] && (r.isNew(g.function) || r.isNew(d.subject.Target)) && (rankOwner(d.subject, g) == 0 || !isKilledByOwner[id]) {
				duties[d] = append(duties[d], g)
			}
		}
	}
	return duties
}

// rowOverhead is what any row costs its reviewer, in bytes of input.
const rowOverhead = 150

// coverMutants selects greedily the draft that kills the most new mutants for its size, and then drops those that later ones make redundant.
func coverMutants(drafts []*draft, duties map[*draft][]*goal) (selected []*draft) {
	killCounts := map[*goal]int{}
	listWithCount := func(d *draft, count int) []*goal {
		return slices.DeleteFunc(slices.Clone(duties[d]), func(g *goal) bool { return killCounts[g] != count })
	}
	addKills := func(d *draft, change int) {
		for _, g := range duties[d] {
			killCounts[g] += change
		}
	}
	for {
		var best *draft
		bestScore := 0.0
		for _, d := range drafts {
			if size := float64(rowOverhead + len(d.Inputs)); float64(len(duties[d]))/size > bestScore {
				if score := float64(len(listWithCount(d, 0))) / size; score > bestScore {
					best, bestScore = d, score
				}
			}
		}
		if best == nil {
			break
		}
		selected = append(selected, best)
		addKills(best, 1)
	}
	return slices.DeleteFunc(selected, func(d *draft) bool {
		unique := listWithCount(d, 1)
		if len(unique) == 0 {
			addKills(d, -1)
			return true
		}
		d.goal = slices.MinFunc(unique, func(a, b *goal) int { return cmp.Compare(d.rankName(a), d.rankName(b)) })
		return false
	})
}

// rankName is lowest for the goal that makes the best name of d: its function's own, a constant, and what it was shrunk for.
func (d *draft) rankName(g *goal) int {
	rank := 4 * rankOwner(d.subject, g)
	if !g.site.Constant {
		rank += 2
	}
	if g.ID != d.Goals[0] {
		rank++
	}
	return rank
}

func nameRow(s *subject, g *goal) string {
	if g.function != s.Target {
		return g.name + " in " + g.function
	}
	return g.name
}

// nameDrafts gives each of selected the name of its goal, with a number if its test has that already.
func (r *run) nameDrafts(selected []*draft) {
	taken := map[rows.Key]bool{}
	for _, d := range selected {
		stem := nameRow(d.subject, d.goal)
		hasName := func(other *row) bool { return other.name == d.name }
		d.name = stem
		for n, test := 2, r.findTest(d.subject); taken[d.getKey()] || test != nil && slices.ContainsFunc(test.rows, hasName); n++ {
			d.name = fmt.Sprintf("%s (%d)", stem, n)
		}
		taken[d.getKey()] = true
	}
}
