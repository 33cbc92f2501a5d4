package effects

import (
	"cmp"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// trust returns r with its external effect as an internal one. The code then gets tests, but only in a
// worker, where the kernel still denies what would leave the process.
func (r reach) trust() reach {
	if r.External != nil {
		r.Internal = cmp.Or(r.Internal, &boundaries.Effect{What: "calls a trusted dependency", Path: r.External.Path})
	}
	r.External, r.Unconfinable, r.Modification = nil, nil, nil
	r.Traits &^= externalTraits | modifies
	r.Names[conditionMethods] = nil
	return r
}

// Trust returns the fact as it is for a dependency that the user trusts.
func (f Fact) Trust() *Fact {
	f.Runs = f.Runs.trust()
	f.Holds = f.Holds.trust()
	return &f
}

// Trust returns the fact as it is for a dependency that the user trusts.
func (f PackageFact) Trust() *PackageFact {
	f.InitEffect = nil
	f.AnySlot = f.AnySlot.trust()
	f.Handlers = f.Handlers.trust()
	f.Hidden = slices.Clone(f.Hidden)
	for index := range f.Hidden {
		f.Hidden[index].Runs = f.Hidden[index].Runs.trust()
	}
	f.Slots = slices.Clone(f.Slots)
	for index := range f.Slots {
		f.Slots[index].Stored = f.Slots[index].Stored.trust()
	}
	return &f
}
