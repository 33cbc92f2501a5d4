package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var internalArgument = &Rule{"internal-argument", "an argument that no caller takes from outside the program suits an operation that does not check it"}

// CallerFacts describe the calls that a module makes to one of its packages.
type CallerFacts struct {
	// IsApplication is set if no other module is meant to call the package.
	IsApplication bool
	// InternalInputs lists, by the name of a function, the indexes of the inputs to which every caller
	// passes a constant, a value of an enum, a number of the configuration or a validated value.
	InternalInputs map[string][]int
}

// A callerContract finds the panics of a function that only its internal inputs can cause.
type callerContract struct {
	callable *Callable
	inputs   []int // the indexes of the internal inputs
}

// ExpectCallerPanics returns the panics of c that only arguments cause which no caller passes. steps are the preconditions of c.
func (index *PackageIndex) ExpectCallerPanics(c *Callable, facts CallerFacts, steps []b.Step) []ExpectedPanic {
	var enums EnumFinder
	// An enum is drawn from its constants, any of which a caller may pass.
	isDrawnAsEnum := func(i int) bool { return enums.Find(c.Inputs[i].Type(), nil).Members != nil }
	inputs := slices.DeleteFunc(slices.Clone(facts.InternalInputs[c.Name()]), func(i int) bool { return i >= len(c.Inputs) || isDrawnAsEnum(i) })
	if len(inputs) == 0 {
		return nil
	}
	contract := callerContract{c, inputs}
	var patterns []b.PanicPattern
	for _, use := range c.Summary.Uses {
		isRestricted := slices.ContainsFunc(steps, func(step b.Step) bool {
			return (step.Verb == b.Within || step.Verb == b.Except) && step.Subject.Is(use.Term.StripConversions())
		})
		if pattern, canPanic := describeUsePanic(use); canPanic && !isRestricted && contract.decides(use) {
			patterns = appendPatterns(patterns, pattern)
		}
	}
	if contract.hasUncheckedLookup(funcSet{index.pkg.Info, []*b.Func{c.Func}}) {
		patterns = append(patterns, b.PanicPattern{Func: c.Name(), Message: b.NilPointer})
	}
	if contract.decidesPattern(funcSet{index.pkg.Info, index.ListReachable(c.Func)}) {
		patterns = appendPatterns(patterns, b.PanicPattern{Func: "regexp.MustCompile"})
	}
	if patterns == nil {
		return nil
	}
	var names []string
	for _, i := range inputs {
		names = append(names, c.Inputs[i].Name())
	}
	evidence := internalArgument.Explainf(c.Object.Pos(), "no caller in the module passes outside data as %s", strings.Join(names, " or "))
	return []ExpectedPanic{{Evidence: evidence, Patterns: patterns}}
}

// describeUsePanic returns the panic that use can cause, if any.
func describeUsePanic(use b.Use) (pattern b.PanicPattern, canPanic bool) {
	switch use.Kind {
	case b.Indexes, b.Demanded:
		return b.PanicPattern{Func: use.Text, Message: b.OutOfRange}, true
	case b.ShiftsBy:
		return b.PanicPattern{Message: "negative shift"}, use.Term.Type.Kind == b.SignedKind
	case b.Divides:
		return b.PanicPattern{Message: b.ByZero}, true
	case b.Allocates:
		return b.PanicPattern{Message: "makeslice"}, true
	case b.Vetted:
		return b.PanicPattern{Func: use.Text}, true
	}
	return b.PanicPattern{}, false
}

// decides reports whether the operand of use is computed from internal arguments that the function
// never compares. Its bound may also be the length of such an argument, or be part of the receiver.
func (contract callerContract) decides(use b.Use) bool {
	subjects := use.Term.Subjects()
	if len(subjects) == 0 || use.Term.Has(b.HasLoop) || use.Term.Has(b.HasUnknown) {
		return false
	}
	for _, x := range subjects {
		if !contract.isInternal(x) || contract.isCompared(x) {
			return false
		}
	}
	if use.Bound == nil {
		return true
	}
	return !use.Bound.Has(b.HasUnknown) && !slices.ContainsFunc(use.Bound.Subjects(), func(x *b.Term) bool {
		isReceiverPart := contract.callable.IsMethod() && x.Root().Bits == 0
		return !isReceiverPart && !contract.isInternal(x.Root()) || contract.isCompared(x)
	})
}

func (contract callerContract) isInternal(x *b.Term) bool {
	return x.Op == b.Input && slices.Contains(contract.inputs, int(x.Bits))
}

// isCompared reports whether the function compares x, or anything that is computed from it.
func (contract callerContract) isCompared(x *b.Term) bool {
	summary := contract.callable.Summary
	return summary.Omitted > 0 || summary.HasUse(x, b.Ranged) || slices.ContainsFunc(summary.Boundaries, func(boundary b.Boundary) bool {
		return boundary.Shape == b.Comparison && slices.ContainsFunc(boundary.Cond.Subjects(), x.Is) && !selectsBit(boundary.Cond)
	})
}

// selectsBit reports whether cond shifts by a variable count. A test of one bit says nothing about the range of its position.
func selectsBit(cond *b.Term) bool {
	return cond.Find(func(part *b.Term) bool { return part.HasOp(b.Shl, b.Shr) && part.Args[1].Op != b.Const }) != nil
}

// hasUncheckedLookup reports whether body takes a pointer from a map by an internal argument, and never tests whether that key is present.
func (contract callerContract) hasUncheckedLookup(body funcSet) bool {
	inputs := b.Inputs(contract.callable.Object)
	return slices.ContainsFunc(contract.inputs, func(i int) bool {
		isLookup := func(e ast.Expr) bool {
			lookup, isIndex := e.(*ast.IndexExpr)
			return isIndex && isNode[*ast.Ident](lookup.Index) && body.refersTo(lookup.Index, inputs[i]) && b.Is[*types.Map](body.info.TypeOf(lookup.X))
		}
		// The lookup is stored to, tested with "ok", or compared.
		isHandled := hasNode(body, func(s *ast.AssignStmt) bool {
			return slices.ContainsFunc(s.Lhs, isLookup) || len(s.Lhs) > len(s.Rhs) && isLookup(s.Rhs[0])
		}) || hasNode(body, func(e *ast.BinaryExpr) bool { return isLookup(e.X) })
		return !isHandled && hasNode(body, func(e ast.Expr) bool { return isLookup(e) && b.IsNilable(body.info.TypeOf(e)) })
	})
}

// decidesPattern reports whether src compiles a regular expression that is no constant, and all text among the inputs is internal.
func (contract callerContract) decidesPattern(src funcSet) bool {
	hasText := false
	for i, input := range contract.callable.Inputs {
		isReceiver := i == 0 && contract.callable.IsMethod()
		if !isReceiver && gotype.IsOpaque(b.Pointee(input.Type())) || !gotype.Contains(input.Type(), b.IsText) {
			continue
		}
		if !slices.Contains(contract.inputs, i) {
			return false
		}
		hasText = true
	}
	return hasText && hasNode(src, func(call *ast.CallExpr) bool {
		return src.calleeName(call) == "regexp.MustCompile" && src.constantValue(call.Args[0]) == nil
	})
}
