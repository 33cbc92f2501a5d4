package effects

import (
	"maps"
	"slices"
)

// A package charges the function that puts a shared pointer in a field if anything
// writes through that field. It cannot know what its importers write through an
// exported one, so it tells them what such a write would reach.

// A store says that an argument ends up in an exported field.
type store struct {
	Param int
	Field string
	Marks marks // that the argument gets if the field is written through
}

// maxTraced bounds the cells that are visited for one field, which keeps the work linear.
const maxTraced = 4096

// traceFields sets the stores of each function and the variable of each exported field.
func (a *analysis) traceFields() {
	if a.traced {
		return
	}
	a.traced = true
	type param struct {
		of    *function
		index int
	}
	params := map[*cell]param{}
	for _, f := range a.declared {
		for i, c := range f.params {
			params[c] = param{f, i}
		}
	}
	variables := map[*cell]string{}
	for _, s := range a.sites {
		if s.cell.marks.of(written) == 0 { // or else its function has been charged
			variables[s.cell] = s.name()
		}
	}
	for _, key := range slices.Sorted(maps.Keys(a.fields)) {
		f := a.fields[key]
		if !f.exported {
			continue
		}
		gains, complete := simulateMarks(f.cell, inside.as(written), maxTraced)
		if !complete {
			f.variable = "that a field may share"
			continue
		}
		for c, gain := range gains {
			if gain &= all(written); gain == 0 {
				continue
			}
			if p, ok := params[c]; ok {
				p.of.stores = append(p.of.stores, store{p.index, key, gain})
			}
			if name := variables[c]; name != "" && (f.variable == "" || name < f.variable) {
				f.variable = name
			}
		}
	}
	for _, f := range a.declared {
		slices.SortStableFunc(f.stores, func(x, y store) int { return x.Param - y.Param })
	}
}

// adoptStores makes a write through a field one through the arguments that f, of another package, puts there.
func (a *analysis) adoptStores(f *function, stores []store) {
	for _, s := range stores {
		a.flow(a.field(s.Field, true).cell, f.params[s.Param], func(m marks) marks {
			if m.of(written) == 0 {
				return 0
			}
			return s.Marks
		})
	}
}

// scanSharedField makes a use of a field one of the variable that another package
// may have put in it. C belongs to the field's value or address, and depth turns
// its marks into those of the value.
func (b *body) scanSharedField(f *field, c *cell, depth func(marks) marks) {
	if f.shared != nil {
		b.flow(c, b.site(nil, f.shared).cell, func(m marks) marks { return depth(keepPersistentMarks(m)) })
	}
}
