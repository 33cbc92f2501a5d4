package codegen

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// minPlainGraphSize is the number of types from which a graph is planned only once. Otherwise
// many structs that refer to each other would each cost as much as all of them.
const minPlainGraphSize = 64

// A plainGraph is a set of types that refer only to each other, and that the runtime draws without a recipe.
// Its fields are those of a drawing, and each member is taken to have them all.
type plainGraph struct {
	ends            []string
	hasAny, hasText bool
}

type plainGraphKey struct {
	from     *boundaries.File
	typeName string
}

// planGraph is planNamed, with a cache for the members of large plain graphs.
func (s *Suite) planGraph(d *drawing, t *types.Named) error {
	if graph := s.plainGraphs[plainGraphKey{d.from, boundaries.TypeName(t)}]; graph != nil {
		d.ends = append(slices.Clip(d.ends), graph.ends...)
		d.hasAny = d.hasAny || graph.hasAny
		d.hasText = d.hasText || graph.hasText
		return nil
	}
	isFirst := len(d.keys) == 0
	err := s.planNamed(d, t)
	isPlain := err == nil && len(d.recipes)+len(d.uses)+len(d.fakes)+len(d.callees) == 0 && d.isolation == nil && !d.nilParts
	if isFirst && isPlain && len(d.keys) >= minPlainGraphSize {
		graph := &plainGraph{slices.Compact(slices.Sorted(slices.Values(d.ends))), d.hasAny, d.hasText}
		if s.plainGraphs == nil {
			s.plainGraphs = map[plainGraphKey]*plainGraph{}
		}
		for _, key := range d.keys {
			s.plainGraphs[plainGraphKey{d.from, key}] = graph
		}
	}
	return err
}
