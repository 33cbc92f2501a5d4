package codegen

import (
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// A stateUse indexes what the methods of a machine do with its fields. Each
// method asks about it, so going through them all every time would be quadratic.
type stateUse struct {
	// readers lists, by field, the numbers of the methods whose onState mentions it.
	readers map[string][]int
	// changed holds the hashes of the subjects that are written, and changedFields the names of the fields.
	changed       map[uint64]bool
	changedFields map[string]bool
}

func (m *machine) stateUse() *stateUse {
	if m.use == nil {
		m.use = &stateUse{readers: map[string][]int{}, changed: map[uint64]bool{}, changedFields: map[string]bool{}}
		for i, t := range m.methods {
			m.use.noteReads(i, t.onState())
			m.use.noteChanges(t.Summary.Changed)
		}
	}
	return m.use
}

func (u *stateUse) noteReads(method int, summary *b.Summary) {
	note := func(part *b.Term) bool {
		if part.Op == b.Field {
			u.readers[part.Text] = append(u.readers[part.Text], method)
		}
		return false
	}
	for _, bound := range summary.Boundaries {
		bound.Cond.Find(note)
	}
	for _, use := range summary.Uses {
		use.Term.Find(note)
	}
}

func (u *stateUse) noteChanges(subjects []*b.Term) {
	for _, changed := range subjects {
		if changed.Root().Bits != 0 {
			continue
		}
		// Storing under a key changes the length of a map.
		if changed.Op == b.Elem && changed.Args[0].Type.Kind == b.MapKind {
			changed = changed.Args[0]
		}
		u.changed[changed.Hash] = true
		if changed.Op == b.Field {
			u.changedFields[changed.Text] = true
		}
	}
}

// readersOf returns the methods that show what any of the members of a struct is for.
func (m *machine) readersOf(members []*b.Term) (methods []*target) {
	var numbers []int
	for _, member := range members {
		numbers = append(numbers, m.stateUse().readers[member.Text]...)
	}
	slices.Sort(numbers)
	for _, i := range slices.Compact(numbers) {
		methods = append(methods, m.methods[i])
	}
	return methods
}

// moves reports whether some method writes to a field that distance reads.
func (m *machine) moves(distance *b.Term) bool {
	u := m.stateUse()
	if m.describeLifecycle().Spawns {
		return false // reading the state would race
	}
	changes := func(part *b.Term) bool {
		return u.changed[part.Hash] || part.Op == b.Field && u.changedFields[part.Text]
	}
	// A value method reads as its receiver what the others change through a pointer.
	value := b.Numbered(b.Input, b.TypeOf(b.Pointee(m.Type)), 0)
	pointee := b.New(b.Deref, value.Type, b.Numbered(b.Input, b.Type{}, 0))
	return distance.Find(changes) != nil || value.Type != (b.Type{}) && distance.Replace(value, pointee).Find(changes) != nil
}
