package infer

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/randgen/randgen/internal/gotype"
)

// An Agreement is a law by which two ways to compute a value from the inputs of a target give the same.
type Agreement struct {
	Finding
	// Law is one of boundaries.Laws.
	Law    string
	Claims []*Claim
	// Domain limits the inputs.
	Domain ValueDomain
	Site   ClaimSite
}

// A ClaimSite says where the inputs of an Agreement come from.
type ClaimSite int

const (
	// OnDrawnInputs is a test of the target alone.
	OnDrawnInputs ClaimSite = iota
	// AtEachCall is at each call of the target in the call sequences of its receiver.
	AtEachCall
	// OnEarlierStates is after each call in those sequences, with earlier states of the receiver as the second input.
	OnEarlierStates
)

// A ValueDomain says which inputs an Agreement leaves out.
type ValueDomain struct {
	// Valid leaves out unnamed values of enums, values that fail their own Valid method, and invalid UTF-8.
	Valid bool
	// Unicode leaves out invalid UTF-8 in the fields and the elements of inputs too.
	Unicode bool
	// Moderate leaves out the floats for which rounding errors can exceed the tolerance.
	Moderate bool
}

// A Claim is one equation. The test evaluates Steps, Conditions, Got and Want in that order.
type Claim struct {
	// Text is the claim as a sentence without its full stop.
	Text string
	// Steps are evaluated for their effects.
	Steps []Value
	// Conditions must all hold for the claim to apply.
	Conditions []Value
	Got, Want  Value
	// IsInexact is set if the two ways can round floats differently.
	IsInexact bool
	// IsIdentical is set if both ways run the same code, so that even private fields must agree.
	IsIdentical bool
	// Comparer is how the test compares Got and Want.
	Comparer Comparer
}

// agreementRules each return the agreements that they consider for a target.
var agreementRules = []func(*Package, *Target) []*Agreement{
	(*Package).findInPlaceSiblings,
	(*Package).findVariantSiblings,
	(*Package).findLengthSiblings,
	(*Package).findAppendSiblings,
	(*Package).findValidatorSibling,
	(*Package).findLenientSibling,
	(*Package).findScannedText,
	(*Package).findUnaryAlgebra,
	(*Package).findBinaryAlgebra,
	(*Package).findSchedule,
	(*Package).findOppositeStep,
	(*Package).findSpareCapacity,
	(*Package).findDecoderReuse,
	(*Package).findResetReuse,
	(*Package).findDestinationReuse,
	(*Package).findUnchangedOperands,
	(*Package).findStableResult,
	(*Package).findTextValidity,
	(*Package).findStandardFunction,
	(*Package).findStandardMethod,
	(*Package).findExactArithmetic,
	(*Package).findWholeNumberConversion,
	(*Package).findAtomicity,
	(*Package).findHashConsistency,
	(*Package).findJSONValidity,
	(*Package).findInputRetention,
	(*Package).findNaNArgument,
	(*Package).findTextRatio,
	(*Package).findRepeatedQuery,
}

// FindAgreements returns the agreements that are considered for f.
func (p *Package) FindAgreements(f *Target) []*Agreement {
	var agreements []*Agreement
	for _, rule := range agreementRules {
		agreements = append(agreements, rule(p, f)...)
	}
	for _, a := range agreements {
		for _, claim := range a.Claims {
			if a.Rejection == "" {
				p.completeClaim(a, f, claim)
			}
		}
	}
	return agreements
}

func newAgreement(law string, f *Target, evidence Evidence) *Agreement {
	return &Agreement{Law: law, Finding: Finding{Subject: f.Name(), Evidence: []Evidence{evidence}}}
}

// claimf adds the claim that got equals want.
func (a *Agreement) claimf(got, want Value, format string, args ...any) *Claim {
	claim := &Claim{Text: fmt.Sprintf(format, args...), Got: got, Want: want}
	a.Claims = append(a.Claims, claim)
	return claim
}

// rejectIfDocumented drops the law if the documentation of one of funcs is about the topic.
func (a *Agreement) rejectIfDocumented(rule *Rule, exception topic, funcs ...*Target) {
	for _, f := range funcs {
		if words := exception.findAffirmed(f.Doc); words != "" && a.Rejection == "" {
			a.reject(rule.explainKeyword(f.Object, words))
		}
	}
}

// completeClaim checks what every claim needs: calls that are safe and repeatable, and values that can be compared.
func (p *Package) completeClaim(a *Agreement, f *Target, claim *Claim) {
	for _, call := range ListNodes[*Call](claim) {
		if p.FindPartner(&a.Finding, f, call.Func.Object) == nil {
			return
		}
		// Numbers often share a package-level zero or sentinel, which the analysis cannot tell from state.
		isArithmetic := call.Func.SideEffects.Stateful && isOneOf(a.Law, "algebra", "standard")
		if p.isNondeterministic(call.Func) && !isArithmetic {
			a.reject(explainNondeterminism(call.Func))
			return
		}
	}
	if claim.IsIdentical {
		return
	}
	var evidence Evidence
	var canCompare bool
	claim.Comparer, evidence, canCompare = p.findComparer(f, claim.Got.Type())
	if !canCompare {
		a.reject(evidence)
	} else if evidence.Rule != nil && !slices.Contains(a.Evidence, evidence) {
		a.cite(evidence)
	}
}

// ListNodes returns the distinct values or calls of type N in claims, in the order of evaluation.
func ListNodes[N any](claims ...*Claim) []N {
	var nodes []N
	seen := map[any]bool{}
	var visit func(node any)
	visit = func(node any) {
		if seen[node] {
			return
		}
		seen[node] = true
		for _, operand := range listOperands(node) {
			visit(operand)
		}
		if n, ok := node.(N); ok {
			nodes = append(nodes, n)
		}
	}
	for _, claim := range claims {
		for _, v := range slices.Concat(claim.Steps, claim.Conditions, []Value{claim.Got, claim.Want}) {
			visit(v)
		}
	}
	return nodes
}

// findPeer returns the first of the named targets that has the receiver type of f, or like f has none. It may return nil.
func (p *Package) findPeer(f *Target, names ...string) *Target {
	return p.findTarget(f.receiverName(), names...)
}

// findTarget returns the first of the named methods of receiver that is a target, or nil. A nil receiver asks for a function.
func (p *Package) findTarget(receiver *types.TypeName, names ...string) *Target {
	for _, name := range names {
		obj := p.pkg.Types.Scope().Lookup(name)
		if receiver != nil {
			obj, _, _ = types.LookupFieldOrMethod(receiver.Type(), true, p.pkg.Types, name)
		}
		if fn, ok := obj.(*types.Func); ok {
			if g := p.targetOf[fn.Origin()]; g != nil && g.receiverName() == receiver {
				return g
			}
		}
	}
	return nil
}

// changesInputs reports whether a call of f can change or consume one of its inputs.
func (f *Target) changesInputs() bool {
	return len(f.Summary.Mutated) > 0 || gotype.AnyContains(f.Inputs, gotype.IsBehavior)
}

// chooseCopyAfter returns the number of the copy of the case that a call must take after a call of f.
func chooseCopyAfter(f *Target) int {
	if f.changesInputs() {
		return 1
	}
	return 0
}
