package codegen

import (
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/wording"
)

// A class says where the values of a named type come from.
type class struct {
	state progress
	// closed is set if only constructors and calls give valid values.
	closed bool
	// evidence says why it is set or not, unless unexported fields decide that.
	evidence infer.Evidence
	// private is set if an open type has unexported fields to fill.
	private bool
	// machine is set for a closed type, and for an open one that methods change.
	machine *machine
	err     error
}

// A classKey tells classes apart. The type that a package tests has one. Its
// other instances, and the types that it does not test, have one for each build
// constraint that needs them, in the first file that does.
type classKey struct {
	obj        *types.TypeName
	instance   string // "" for the usual type arguments
	constraint string
}

func (s *Suite) keyOf(t *types.Named, from *boundaries.File) classKey {
	key := classKey{obj: t.Obj(), constraint: from.Constraint}
	if usual, err := s.instance(t.Obj(), nil); err != nil || !types.Identical(t, usual) {
		key.instance = boundaries.TypeName(t)
	} else if n := s.named[key.obj]; n != nil && (from.Constraint == n.File.Constraint || from.Constraint == "" || s.hasOwnMachine(n)) {
		key.constraint = ""
	}
	return key
}

// hasOwnMachine reports whether a machine for n would be written on every host,
// whatever the files under other constraints need.
func (s *Suite) hasOwnMachine(n *boundaries.Named) bool {
	return s.wanted["gen"+wording.UpperFirst(n.Object.Name())] || slices.ContainsFunc(s.methods[n.Object], func(f *boundaries.Func) bool {
		return s.targetOf[f.Object] != nil && (f.SideEffects.Effect == nil || f.Contract.Allow != "")
	})
}

// knownClass returns the class of t or of what it points to, if it has been drawn, or else an empty one.
func (s *Suite) knownClass(t types.Type, from *boundaries.File) class {
	if named, ok := boundaries.Pointee(t).(*types.Named); ok {
		if c := s.classes[s.keyOf(named, from)]; c != nil {
			return *c
		}
	}
	return class{}
}

// maxNesting ends a chain of constructors that each need a deeper instance.
const maxNesting = 4

type progress uint8

const (
	fresh progress = iota
	pending
	settled
)

// classOf classifies t, for code in the file from.
func (s *Suite) classOf(t *types.Named, from *boundaries.File) *class {
	key, obj := s.keyOf(t, from), t.Obj()
	c := s.classes[key]
	if c != nil {
		return c
	}
	c = &class{state: pending}
	s.classes[key] = c
	defer func() { c.state = settled }()
	if types.IsInterface(t) {
		return c
	}
	makers := s.constructorsOf(obj)
	fields, isStruct := t.Underlying().(*types.Struct)
	if evidence, isMessage := infer.FindProtobufMessage(t); isMessage {
		c.evidence = evidence
	} else if isStruct && boundaries.HasPrivateState(fields) {
		c.private = len(makers) == 0 && s.named[obj] != nil && !obj.Exported() && !s.stateful(obj)
		c.closed = !c.private
	} else if obj.Pkg().Path() != s.opts.PropPath {
		c.evidence, c.closed = s.packageIndex.FindInvariant(t, makers)
	}
	switch {
	case c.closed && strings.Count(key.instance, "[") > maxNesting:
		c.err = s.needsGenerator(t, "is nested too deeply")
	case c.closed || key.instance == "" && s.stateful(obj):
		c.machine, c.err = s.newMachine(t, key, from, makers, c)
	}
	return c
}

// stateful reports whether a method that users can call changes its receiver.
func (s *Suite) stateful(obj *types.TypeName) bool {
	return slices.ContainsFunc(s.methods[obj], func(f *boundaries.Func) bool {
		return s.targetOf[f.Object] != nil && slices.Contains(f.Summary.Mutated, 0) && !infer.OverwritesReceiver(f)
	})
}
