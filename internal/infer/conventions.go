package infer

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// The rules that follow from how inputs are drawn, and from Go's conventions.
var (
	nilField         = &Rule{"nil-field", "a nil dereference is no failure if tests must leave a field nil"}
	recursiveEnd     = &Rule{"recursive-end", "a nil dereference is no failure if a drawn recursive value ends in a nil that the function never tests for"}
	packageSetup     = &Rule{"package-setup", "a nil dereference is no failure if the function reads a package-level variable that only a setter assigns"}
	iteratorPosition = &Rule{"iterator-position", "an iterator is on an element when Key or Value is called"}
	heapPop          = &Rule{"heap-pop", "container/heap never calls Pop on an empty heap"}
	emptyInterface   = &Rule{"empty-interface", "the types that an empty interface may hold are left to the documentation"}
	operandType      = &Rule{"operand-type", "a method that asserts its operand to have the receiver's type is meant for values of one dynamic type"}
	splitFunction    = &Rule{"split-function", "a bufio.SplitFunc is called with data, or at the end of the input"}

	advanceName = regexp.MustCompile(`^(Next|HasNext|Scan|Advance|Valid|MoveNext)$`)
	currentName = regexp.MustCompile(`^(Key|Value|Item|Elem|Element|Entry|Current|At|Get|Node|Next|Peek|PeekNext)$`)
)

// DrawnInputs describes the values that tests draw for a function.
type DrawnInputs struct {
	// HasNilField is set if a field must be left nil, since no value can be drawn for it.
	HasNilField bool
	// RecursiveFields are the names of the fields that are nil where a recursive value ends.
	RecursiveFields []string
	// HasEmptyInterface is set if some value is of type any.
	HasEmptyInterface bool
	// HasStructInput is set if a parameter of type any gets only structs, and AssertsOwnInterface is the result of that method.
	HasStructInput, AssertsOwnInterface bool
}

// ExpectPanicsByConvention returns the panics of c that come from inputs which no real caller passes.
// The summary covers all that the tests of c call.
func ExpectPanicsByConvention(c *Callable, summary *b.Summary, drawn DrawnInputs) []ExpectedPanic {
	var expected []ExpectedPanic
	expect := func(rule *Rule, reason string, messages ...string) {
		panics := ExpectedPanic{Evidence: Evidence{Rule: rule, Text: reason, Pos: c.Object.Pos()}}
		for _, message := range messages {
			panics.Patterns = append(panics.Patterns, b.PanicPattern{Message: message})
		}
		expected = append(expected, panics)
	}
	if drawn.HasNilField {
		expect(nilField, "an input has a field for which no value can be drawn", b.NilPointer)
	}
	if field := findUntestedEnd(c, summary, drawn.RecursiveFields); field != "" {
		expect(recursiveEnd, "the field "+field+" ends in nil, and is never compared", b.NilPointer)
	}
	if summary.AwaitsSetup {
		expect(packageSetup, "a package-level variable is nil until another function sets it", b.NilPointer)
	}
	if readsCurrentElement(c) {
		expect(iteratorPosition, "another method reports whether there is an element", b.NilPointer, b.OutOfRange)
		for _, p := range c.Summary.Panics {
			expected[len(expected)-1].Patterns = append(expected[len(expected)-1].Patterns, p.Pattern())
		}
	}
	if c.Object.Name() == "Pop" && c.hasSibling(func(method *Callable) bool { return method.Object.Name() == "Swap" }) {
		expect(heapPop, "the type has the methods Pop and Swap", b.NilPointer, b.OutOfRange)
	}
	if drawn.HasEmptyInterface {
		messages := []string{b.FailedAssertion}
		if drawn.AssertsOwnInterface {
			messages = []string{b.FailedAnyAssertion, b.MissingMethod}
		}
		if drawn.HasStructInput {
			expect(structInputRule, "the input of type any gets structs, since the code reads their tags", messages...)
		} else {
			expect(emptyInterface, "an input holds a value of type any", append(messages, "reflect")...)
		}
	}
	return expected
}

// ExpectOperandAssertions returns the panics that f causes by passing one implementation of an interface to a method of another.
func (index *PackageIndex) ExpectOperandAssertions(f *b.Func) (expected []ExpectedPanic) {
	for _, callee := range index.ListReachable(f) {
		signature, src := callee.Object.Signature(), funcSet{index.pkg.Info, []*b.Func{callee}}
		if signature.Recv() == nil || signature.Params().Len() != 1 || callee == f {
			continue
		}
		receiver, operand := signature.Recv().Type(), signature.Params().At(0)
		assertsReceiverType := hasNode(src, func(e *ast.TypeAssertExpr) bool {
			return e.Type != nil && src.refersTo(e.X, operand) && types.Identical(src.info.TypeOf(e.Type), receiver)
		})
		if assertsReceiverType && hasBehavior(operand.Type()) {
			evidence := operandType.Explainf(callee.Object.Pos(), "%s asserts that %s has the type of its receiver", callee.Name(), operand.Name())
			expected = append(expected, ExpectedPanic{Evidence: evidence, Patterns: []b.PanicPattern{{Func: callee.Name(), Message: b.FailedAssertion}}})
		}
	}
	return expected
}

// AssertsOwnInterface reports whether f can assert the type of an unexported interface of its package, which only the package
// itself fills. It is false if f can assert any other named interface, since a failure of that may be due to the caller.
func (index *PackageIndex) AssertsOwnInterface(f *b.Func) (assertsOwn bool) {
	src := funcSet{index.pkg.Info, index.ListReachable(f)}
	for assertion := range nodesOf[*ast.TypeAssertExpr](src) {
		operand := src.info.TypeOf(assertion.X)
		switch name := b.NameOf(operand); {
		case name == nil || assertion.Type == nil:
		case name.Exported() || name.Pkg() != index.pkg.Types || !hasBehavior(operand):
			return false
		default:
			assertsOwn = true
		}
	}
	return assertsOwn
}

// findUntestedEnd returns one of the fields that c never compares, or "". A comparison of a pointer argument counts for all.
func findUntestedEnd(c *Callable, summary *b.Summary, fields []string) string {
	isPointerInput := func(x *b.Term) bool {
		return x.Op == b.Input && b.IsPointer(c.InputTypes[min(int(x.Bits), len(c.InputTypes)-1)])
	}
	for _, field := range fields {
		isTested := slices.ContainsFunc(summary.Uses, func(use b.Use) bool {
			return isComparison(use) && (use.Term.Op == b.Field && use.Term.Text == field || isPointerInput(use.Term))
		})
		if !isTested {
			return field
		}
	}
	return ""
}

// readsCurrentElement reports whether c returns the element that an iterator is on, and cannot report that there is none.
func readsCurrentElement(c *Callable) bool {
	advances := func(method *Callable) bool {
		return advanceName.MatchString(method.Object.Name()) && method.returnsBool()
	}
	return len(c.Inputs) == 1 && currentName.MatchString(c.Object.Name()) && !c.returnsBool() && c.hasSibling(advances) &&
		len(FindRequiredStates(c)) == 0
}

// FindSplitFunction reports whether c is a bufio.SplitFunc.
func FindSplitFunction(c *Callable) (Evidence, bool) {
	const splitResultCount = 3
	n := len(c.Inputs)
	if n < 2 || len(c.Results) != splitResultCount || c.Inputs[n-1].Name() != "atEOF" {
		return Evidence{}, false
	}
	if b.TypeOf(c.InputTypes[n-2]) != b.BytesType || b.TypeOf(c.InputTypes[n-1]) != b.BoolType {
		return Evidence{}, false
	}
	return splitFunction.Explainf(c.Object.Pos(), "it has the signature of a bufio.SplitFunc"), true
}
