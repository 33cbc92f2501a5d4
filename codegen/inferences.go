package codegen

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/templates"
)

// An Inference is something that the tests of a target assume, with the rule and the evidence for it.
type Inference struct {
	Conclusion string
	// Law is set if the inference is about a law, and Test if that law gets a test.
	Law, Test string
	infer.Evidence
}

// An inferenceList holds each inference once.
type inferenceList []Inference

// add ignores the zero Evidence.
func (list *inferenceList) add(evidence infer.Evidence, conclusion string) {
	list.addInference(Inference{Conclusion: conclusion, Evidence: evidence})
}

func (list *inferenceList) addInference(inference Inference) {
	if inference.Rule != nil && !slices.Contains(*list, inference) {
		*list = append(*list, inference)
	}
}

// listInferences returns what was inferred about the laws, the inputs and the panics of t.
func (s *Suite) listInferences(t *target, gaps []templates.Gap) []Inference {
	var list inferenceList
	t.addLawInferences(&list, gaps)
	if made := s.madeBy(t.Func); made != nil && s.named[made] != nil && !t.IsMethod() && t.makes == nil {
		evidence, _ := infer.FindAccessor(t.Func)
		list.add(evidence, "not a constructor of "+made.Name())
	}
	s.addTypeInferences(&list, t)
	if t.skip != "" {
		list.add(t.skipEvidence, "not called")
		return list
	}
	s.addFakeInferences(&list, t)
	t.addPreconditionInferences(&list)
	list = append(list, t.relations...)
	for _, input := range t.parsedInputs {
		list.add(input.Evidence, t.Inputs[input.Index].Name()+" is also drawn from samples")
	}
	t.addPathInferences(&list)
	t.addSequenceInferences(&list)
	for _, expected := range t.expectedPanics {
		list.add(expected.Evidence, describeExpectedPanic(expected, t.inputNames()))
	}
	return list
}

// addLawInferences adds the evidence for the tests and the gaps of t. Only the first method of a type speaks for its tests.
func (t *target) addLawInferences(list *inferenceList, gaps []templates.Gap) {
	tests := t.tests
	if t.member != nil && t.member.methods[0] == t {
		tests = slices.Concat(tests, t.member.tests)
	}
	for _, test := range tests {
		for _, evidence := range test.Evidence {
			list.addInference(Inference{Conclusion: test.Law + " is tested", Law: test.Law, Test: test.name, Evidence: evidence})
		}
	}
	for _, gap := range gaps {
		for _, evidence := range gap.Evidence {
			list.addInference(Inference{Conclusion: gap.Law + " is not tested", Law: gap.Law, Evidence: evidence})
		}
	}
}

// addTypeInferences says where the inputs of t come from. Only the first method of a type speaks for the receiver.
func (s *Suite) addTypeInferences(list *inferenceList, t *target) {
	for _, evidence := range t.hashEvidence {
		list.add(evidence, "a drawn function gives distinct results for distinct arguments")
	}
	for i, typ := range t.fields {
		if i == 0 && t.member != nil && t.member.methods[0] != t {
			continue
		}
		if j := slices.Index(t.handles, i); j >= 0 {
			list.add(t.handleEvidence[j], t.Inputs[i].Name()+" is a value that the receiver returned")
			continue
		}
		c := s.knownClass(typ, t.file)
		name := s.describe(b.Pointee(typ))
		if named, ok := types.Unalias(typ).(*types.Named); ok && s.supplierOf(typ, t.file) == nil {
			if members := s.enums[classKey{obj: named.Obj(), constraint: t.file.Constraint}].Members; members != nil {
				list.add(infer.ExplainEnum(named, members), name+" is drawn from its constants")
			}
		}
		if c.machine != nil && c.machine.literalEvidence.Rule != nil {
			list.add(c.machine.literalEvidence, "the exported fields of "+name+" are drawn")
		} else if c.machine != nil && c.machine.partial != nil {
			if t.member != nil {
				list.add(c.machine.partial.Evidence, name+" is a literal, for the methods that need nothing from a constructor")
			}
		} else if c.closed {
			list.add(c.evidence, name+" comes only from constructors")
		} else {
			list.add(c.evidence, name+" is drawn field by field")
		}
		if t.member != nil && i == 0 {
			s.addClockInference(list, t.member)
			evidence, _ := infer.FindPeerMessages(t.member.describeLifecycle())
			list.add(evidence, "any method may call panic")
		}
		if c.machine != nil && c.machine.zero {
			list.add(c.machine.zeroEvidence, "the zero "+name+" is valid")
		} else if c.machine != nil && c.machine.initializer != nil {
			list.add(c.machine.zeroEvidence, name+" starts with "+c.machine.initializer.Object.Name())
		} else if c.machine != nil {
			list.add(c.machine.zeroEvidence, "the zero "+name+" is not valid")
		}
	}
}

func (t *target) addPreconditionInferences(list *inferenceList) {
	names := t.inputNames()
	for _, step := range t.contract {
		for _, source := range t.preconditions {
			if source.Verb == step.Verb && source.Subject.Is(step.Subject) && sharesBound(source.Step, step) {
				list.add(source.Evidence, step.DescribeRestriction(names))
			}
		}
	}
	for _, assumed := range t.assumed {
		list.add(assumed.Evidence, assumed.DescribeRestriction(names))
	}
	for _, accepted := range t.restoredValues {
		value := "any value"
		if accepted.Value != nil {
			value = accepted.Value.Format(names)
		}
		list.add(accepted.Evidence, accepted.Subject.Format(names)+" may be "+value)
	}
	list.add(t.calendarLoop.Evidence, "times are close together")
	split, _ := infer.FindSplitFunction(t.describeCallable())
	list.add(split, "there is data unless atEOF")
}

// sharesBound reports whether merged, into which source was merged, still has a bound of source.
func sharesBound(source, merged b.Step) bool {
	for i, bound := range source.Params {
		if bound != nil && merged.Params[i] != nil && bound.Is(merged.Params[i]) {
			return true
		}
	}
	return source.Verb == b.LimitLength || len(source.Params) == 0 // makeRoom raises a limit on a length
}

func (t *target) addSequenceInferences(list *inferenceList) {
	for _, order := range t.callOrders {
		list.add(order.Evidence, "called only after "+order.After)
	}
	stale, _ := infer.FindStaleHandles(t.describeCallable())
	list.add(stale, "earlier handles become invalid")
	final, _ := infer.FindFinalMethod(t.describeCallable())
	list.add(final, "ends a call sequence")
}

func describeExpectedPanic(expected infer.ExpectedPanic, inputs []string) string {
	var parts []string
	for _, c := range expected.When {
		parts = append(parts, c.Format(inputs))
	}
	if parts != nil {
		return "may panic if " + strings.Join(parts, " || ")
	}
	for _, pattern := range expected.Patterns {
		switch {
		case pattern == b.PanicPattern{}:
			return "may panic"
		case pattern.Func == "":
			parts = append(parts, "with "+strconv.Quote(pattern.Message))
		case pattern.Message == "":
			parts = append(parts, "in "+pattern.Func)
		default:
			parts = append(parts, fmt.Sprintf("with %q in %s", pattern.Message, pattern.Func))
		}
	}
	return "may panic " + strings.Join(parts, " or ")
}
