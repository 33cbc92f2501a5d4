package diff

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// What a step counts, if it is not a use by name.
const indirect = 3

// A step says that the behaviour of one declaration can depend on another.
type step struct {
	from, to string
	length   int
}

// stepsOf returns the steps of one revision. It errs on the side of too many.
func stepsOf(rev *analyzedRevision) (steps []step) {
	for _, d := range rev.order {
		for _, used := range d.uses {
			steps = append(steps, step{d.key, used, 1})
		}
		for _, method := range d.dispatches {
			steps = append(steps, step{d.key, "." + method, 1})
		}
		fn, ok := d.object.(*types.Func)
		if !ok {
			continue
		}
		if recv := boundaries.Receiver(fn); recv != nil {
			steps = append(steps, step{"." + fn.Name(), d.key, 0})
			if fn.Exported() { // code that is not read here may call it, as fmt does
				steps = append(steps, step{keyOf(recv), d.key, indirect})
			}
		} else if results := fn.Signature().Results(); results.Len() > 0 && fn.Exported() && boundaries.NameOf(results.At(0).Type()) != nil {
			steps = append(steps, step{keyOf(boundaries.NameOf(results.At(0).Type())), d.key, indirect}) // it makes arguments
		}
	}
	// What runs as a package starts can fill any variable that it can reach.
	for _, d := range rev.order {
		if d.object.Name() != "init" && d.object.Name() != "_" {
			continue
		}
		seen := map[string]bool{}
		for queue := slices.Clone(d.uses); len(queue) > 0; queue = queue[1:] {
			if used := rev.decls[queue[0]]; used != nil && !seen[used.key] {
				seen[used.key], queue = true, append(queue, used.uses...)
				if _, ok := used.object.(*types.Var); ok {
					steps = append(steps, step{used.key, d.key, 1})
				}
			}
		}
	}
	return steps
}

// distances returns the length of the shortest path from each declaration to one of the origins.
func distances(origins map[string]bool, steps []step) map[string]int {
	into := map[string][]step{}
	for _, s := range steps {
		into[s.to] = append(into[s.to], s)
	}
	distance := map[string]int{}
	var queue []string
	for key := range origins {
		distance[key], queue = 0, append(queue, key)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, s := range into[queue[0]] {
			if known, ok := distance[s.from]; !ok || distance[s.to]+s.length < known {
				distance[s.from], queue = distance[s.to]+s.length, append(queue, s.from)
			}
		}
	}
	return distance
}
