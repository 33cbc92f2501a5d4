package codegen

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// prepare decides whether t can be tested, and how its inputs are drawn. It
// reports false while that is being decided, which ends a cycle of constructors.
func (s *Suite) prepare(t *target) bool {
	if t.state == fresh {
		t.state = pending
		if t.skip == "" {
			t.skip = s.admit(t)
		}
		t.state = settled
	}
	return t.state == settled && t.skip == ""
}

// admit returns the reason for which t gets no test, or "".
func (s *Suite) admit(t *target) string {
	for _, input := range t.Inputs {
		field := input.Type()
		if stream := s.streamFor(field); stream != nil {
			field = stream
		} else if err := s.checkAccessible(t.file, field); err != nil {
			return err.Error()
		}
		t.fields = append(t.fields, field)
	}
	for _, arg := range t.TypeArgs {
		if err := s.checkAccessible(t.file, arg); err != nil {
			return err.Error()
		}
	}
	if reason := s.compileFailure(t.part(argumentsPart), "its struct of arguments"); reason != "" {
		return reason
	}
	t.isAccessible = true
	if reason := s.compileFailure(t.part(generatorPart), "its generator"); reason != "" {
		return reason
	}
	t.lock = s.findLockRole(t)
	t.own = s.getOwnRequirements(t)
	if reason := s.objection(t); reason != "" {
		return reason
	}
	t.isolation = t.own.isolation
	if reason := s.planInputs(t); reason != "" {
		return reason
	}
	if t.lock == releases && !s.isMadeLocked(t) {
		return unpairedLock
	}
	return ""
}

// objection returns the reason for which a test must not call t, or "".
func (s *Suite) objection(t *target) string {
	if name := s.hiddenEssential(); name != "" {
		return fmt.Sprintf("is in a package that redeclares %s, which tests need", name)
	}
	if reason := s.findExemption(t); reason != "" {
		return reason
	}
	contract := boundaries.Contract{}
	if n := s.named[boundaries.Receiver(t.Object)]; n != nil {
		contract = n.Contract
	}
	for _, c := range []boundaries.Contract{t.Contract, contract} {
		if reason, ok := c.Skips[""]; ok {
			return "skipped by directive: " + reason
		}
	}
	switch effect := cmp.Or(t.SideEffects.Effect, t.own.findConflict()); {
	case effect != nil && !s.isAllowed(t.Func):
		t.path = effect.Path
		return effect.What
	case s.pkg.Types.Path() == s.opts.PropPath, s.pkg.Types.Path() == s.opts.PropPath+"/engine":
		return "is part of the library that runs the tests"
	case t.File != nil && t.File.Generated && !t.Contract.AsksForTest():
		return "is in a generated file"
	case t.Summary.Diverges && len(t.Summary.Panics) == 0:
		return "never returns"
	case t.lock == acquires && !s.canHoldLock(t), t.lock == releases && t.Object.Signature().Recv() == nil:
		return unpairedLock
	case len(t.Results) == 0 && len(t.Summary.Panics) == 0 && t.Object.Signature().Recv() != nil && infer.ParseDocContract(t.Func).CallOrder != nil:
		t.skipEvidence = *infer.ParseDocContract(t.Func).CallOrder
		return "its doc comment limits when it may be called"
	}
	for _, fn := range t.listDirectiveCallees() {
		if _, err := (env{s}).Partner(t.Target, fn); err != nil {
			return fmt.Sprintf("its directive calls %s, but %v", fn.Name(), err)
		}
	}
	return ""
}

func (s *Suite) planInputs(t *target) string {
	t.from = t.file
	s.planClientRequests(t)
	for i, field := range t.fields {
		if t.valuesFor(i) != nil {
			continue
		}
		if err := s.checkPlaceholders(t, field); err != nil {
			return fmt.Sprintf("cannot draw %s: %v", t.Inputs[i].Name(), err)
		}
		if evidence, ok := s.findHandle(boundaries.NameOf(field), boundaries.Receiver(t.Object)); ok && i > 0 {
			t.handles = append(t.handles, i)
			t.handleEvidence = append(t.handleEvidence, evidence)
			t.add("earlier "+boundaries.TypeName(field), s.prop("Earlier").Types(s.spell(field)).Call())
		} else if err := s.plan(&t.drawing, field); err != nil && !(i == 0 && s.planPartialReceiver(t)) {
			if unsafe, ok := errors.AsType[*unsafeValueError](err); ok {
				t.path = unsafe.path
			}
			return fmt.Sprintf("cannot draw %s: %v", t.Inputs[i].Name(), err)
		}
	}
	return ""
}

// An unsafeValueError says that no value of a type can be drawn, with the call path to an effect that is in the way.
type unsafeValueError struct {
	error
	path []string
}

// explainUnsafe adds to err the path of the first of funcs that has an effect, or that is skipped with a path.
func (s *Suite) explainUnsafe(err error, funcs []*boundaries.Func) error {
	for _, f := range funcs {
		if effect := cmp.Or(f.SideEffects.Effect, f.SideEffects.Files); effect != nil {
			return &unsafeValueError{err, effect.Path}
		}
		if t := s.targetOf[f.Object]; t != nil && len(t.path) > 0 {
			return &unsafeValueError{err, slices.Compact(append([]string{t.Name()}, t.path...))}
		}
	}
	return err
}
