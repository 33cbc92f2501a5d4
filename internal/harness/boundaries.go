package harness

import (
	"go/token"
	"slices"

	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/probe"
)

// A Boundary is one that the plan lists.
type Boundary struct {
	probe.Position
	Condition, Func, Kind string
	// Targets are the tested functions that have it.
	Targets []string
}

func listBoundaries(plan *generate.Plan) (all []Boundary) {
	type key struct {
		pos                 token.Pos
		condition, function string
	}
	index := map[key]int{}
	for _, entry := range plan.Suite.Entries() {
		for _, b := range entry.Boundaries {
			if b.Kind == "" || len(entry.Tests) == 0 {
				continue
			}
			k := key{b.Pos, b.Condition, b.Func}
			if _, ok := index[k]; !ok {
				index[k], all = len(all), append(all, Boundary{probe.At(plan.Fset, b.Pos), b.Condition, b.Func, b.Kind, nil})
			}
			if old := &all[index[k]]; !slices.Contains(old.Targets, entry.Target) {
				old.Targets = append(old.Targets, entry.Target)
			}
		}
	}
	return all
}
