package rows

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/overlay/trace"
)

// selectRows returns the rows to run under a mutant. Of the drafts that reach it but were found for others, those are the cheapest.
func (d *driver) selectRows(index int) map[Key]*row {
	selected := map[Key]*row{}
	var cost int64
	infected := slices.DeleteFunc(slices.Clone(d.rows), func(r *row) bool { return !r.infected[index] || r.Panic != "" || r.HasFailed })
	slices.SortStableFunc(infected, func(a, b *row) int { return cmp.Compare(a.cost, b.cost) })
	for _, r := range infected {
		if cost += r.cost; cost <= trialCost || !strings.HasPrefix(r.Name, DraftPrefix) || slices.Contains(request.Mutants[index].Finders, r.Key) {
			selected[r.Key] = r
		}
	}
	return selected
}

// runMutant runs rows that reach a mutant under it.
func (d *driver) runMutant(index int) {
	selected := d.selectRows(index)
	var tests []string
	for key := range selected {
		tests = append(tests, key.Test)
	}
	slices.Sort(tests)
	for _, test := range slices.Compact(tests) {
		d.runTest(test, func(key Key, run func() Row) {
			r := selected[key]
			if r == nil {
				return
			}
			write(Record{Trial: &Trial{index, key}})
			trace.Active, trace.Ceiling = request.Mutants[index].Mutant, trace.ComputeMutantCeiling(r.steps)
			mutated := run()
			trace.Active, trace.Ceiling = trace.Mutant{}, 0
			if r.isChangedIn(mutated) {
				write(Record{Kill: &Trial{index, key}})
			}
		})
	}
}

func (r *row) isChangedIn(mutated Row) bool {
	for n, first := range r.Observations {
		if !first.IsUnstable && first.Panic == "" && !first.isRepeatedIn(mutated, n) {
			return true
		}
	}
	return mutated.Panic != "" || mutated.HasFailed
}

// Start is to be called after the package has been initialized. It turns on the probes and the mutant for the user's own tests.
func Start() {
	debug.SetMaxStack(maxStackBytes)
	trace.BeginUnbounded()
	trace.Active, trace.Ceiling = request.Active, request.Ceiling
}
