package codegen

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/templates"
)

// stubName is made from the generator's name, which no other target has.
func stubName(generator string) string {
	return "TestRandgen" + strings.TrimPrefix(generator, "gen") + "Property"
}

// partialLaws leave most of a function's answer open, so a stub is still worth writing.
var partialLaws = []string{"crash", "iterator", "range", "interface", "algebra", "representation", "reuse", "independence", "atomicity", "hash", "overflow", "propagation"}

func hasOnlyPartialLaws(tests []*test) bool {
	return !slices.ContainsFunc(tests, func(t *test) bool { return !slices.Contains(partialLaws, t.Law) })
}

func (a *aiming) hasBoundary() bool { return len(a.aims)+len(a.gauges)+len(a.hints) > 0 }

// listStubBoundaries returns the boundaries in the code of targets themselves that cases reach and that are worth a stub.
func (s *Suite) listStubBoundaries(targets ...*target) (own []infer.StubBoundary) {
	for _, t := range targets {
		for _, listed := range t.listed {
			isCapacity := listed.Kind == boundaries.Capacity.String()
			isNamed := func(other infer.StubBoundary) bool { return other.Func == t.Target && other.Text == listed.Condition }
			if listed.Func != t.Name() || listed.Subject == "" || !isCapacity && listed.Kind != boundaries.Comparison.String() || slices.ContainsFunc(own, isNamed) {
				continue
			}
			if boundary, ok := infer.FindStubBoundary(s.pkg, t.Target, listed.Condition, listed.Pos, isCapacity); ok {
				own = append(own, boundary)
			}
		}
	}
	return own
}

func (s *Suite) targetStub(t *target) stubPlan {
	return stubPlan{t.Generator, t.file, func() []jen.Code { return templates.Stub(env{s}, t.Target, nil, s.listStubBoundaries(t)) }}
}

func (s *Suite) machineStub(m *machine) stubPlan {
	return stubPlan{m.Generator, m.file, func() []jen.Code { return templates.Stub(env{s}, nil, m.Machine, s.listMachineStubBoundaries(m)) }}
}

// listMachineStubBoundaries leaves out the methods that have a law, or that a stub cannot call.
func (s *Suite) listMachineStubBoundaries(m *machine) []infer.StubBoundary {
	methods := slices.DeleteFunc(slices.Clone(m.methods), func(t *target) bool { return t.isolation != nil || !hasOnlyPartialLaws(t.tests) })
	return s.listStubBoundaries(methods...)
}

func (s *Suite) stubDeclaration(name string, plan stubPlan, p part) declaration {
	return newDeclaration(s.testFunc(name, "", plan.body()), name, p)
}

// stubs returns the stubs for one source file that the user does not have yet.
func (s *Suite) stubs(source *boundaries.File) (decls []declaration) {
	add := func(plan stubPlan) {
		name := stubName(plan.generator)
		p := part{newStubPart, name}
		if _, failed := s.exclusions[p]; !failed && !s.taken[name] && !s.wanted[plan.generator] {
			decls = append(decls, s.stubDeclaration(name, plan, p))
		}
	}
	for _, m := range s.machines {
		if m.file == source && m.isolation == nil && len(m.tests) > 0 && hasOnlyPartialLaws(m.tests) && len(s.listMachineStubBoundaries(m)) > 0 {
			add(s.machineStub(m))
		}
	}
	for _, t := range s.targets {
		hasAdapter := slices.ContainsFunc(s.adapters, func(a adapter) bool { return a.callee == t.Func })
		if t.file == source && t.isolation == nil && t.member == nil && len(t.tests) > 0 && hasOnlyPartialLaws(t.tests) && !s.partnered(t) && !hasAdapter &&
			len(s.listStubBoundaries(t)) > 0 {
			add(s.targetStub(t))
		}
	}
	return decls
}

// partnered reports whether the test of another target states a law about t.
func (s *Suite) partnered(t *target) bool {
	return t.makes != nil && len(t.makes.methods) > 0 || slices.ContainsFunc(s.tests, func(test *test) bool {
		return slices.ContainsFunc(test.Feeds, func(f templates.Feed) bool { return f.Callee.Object == t.Object })
	})
}

// Stub returns a stub for the function, type or method called name.
func (s *Suite) Stub(name string) ([]byte, error) {
	var plan stubPlan
	for _, t := range s.targets {
		switch {
		case t.Name() != name || t.helper:
		case t.skip != "":
			return nil, fmt.Errorf("%s has no generator: %s", name, t.skip)
		case len(t.tests) == 0 && t.member != nil:
			name = t.member.Object.Name() // it is called in sequences
		case t.isolation != nil:
			return nil, newIsolatedStubError(name, t.isolation)
		default:
			plan = s.targetStub(t)
		}
	}
	for _, m := range s.machines {
		if !m.helper && m.Object.Name() == name {
			if m.isolation != nil {
				return nil, newIsolatedStubError(name, m.isolation)
			}
			plan = s.machineStub(m)
		}
	}
	if plan.body == nil {
		return nil, s.noSuchTarget(name)
	}
	content, err := s.render(plan.source, nil, []jen.Code{s.testFunc(stubName(plan.generator), "", plan.body())})
	return bytes.TrimLeft(content, "\n"), err
}

func newIsolatedStubError(name string, effect *boundaries.Effect) error {
	return fmt.Errorf("a stub for %s would always skip: stubs run in your test process, and %s %s", name, effect.Path[0], effect.What)
}

func (s *Suite) noSuchTarget(name string) error {
	var methods []string
	for _, t := range s.targets {
		if strings.HasPrefix(t.Name(), name+".") && t.skip == "" && !t.helper {
			methods = append(methods, t.Name())
		}
	}
	if len(methods) > 0 {
		return fmt.Errorf("%s has no state for a sequence of calls to change; ask for one of %s", name, strings.Join(methods, ", "))
	}
	return fmt.Errorf("package %s offers no function, type or method called %s", s.pkg.Types.Name(), name)
}
