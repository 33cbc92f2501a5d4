package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	agreeingObserversRule = &Rule{"agreeing-observers", "a type has several methods that count, list or look up the same elements"}
	divergentObserverRule = &Rule{"divergent-observer", "an observer is documented to count or list other elements than the rest, or depends on the time"}
	uncheckedMutatorRule  = &Rule{"unchecked-mutator", "a method trusts its arguments to be consistent, so the observers need not agree after it"}
)

var (
	trustedInputTopic = newTopic(`unsafe|advanced|responsib\w+ (?:for ensuring|to ensure)|unchecked|without (?:check|valid)|assum|must (?:not )?(?:already )?(?:be (?:present|absent|sorted|in)|exist)|lazy|lazily`)
)

// Observers are the methods that show the contents of a collection. Any of them may be nil or empty.
type Observers struct {
	Finding
	// Key is the type of a map's keys, or of the elements of any other collection. It is nil if no listing shows them.
	Key types.Type
	// Value is nil unless the collection is a map.
	Value types.Type

	Size, Capacity, IsEmpty *Target
	// Listings are sorted so that the first is the reference for the others.
	Listings        []*Listing
	MembershipTests []*Target
	// Lookups take a key, and return its value and a status.
	Lookups []*Target
	// ExactMembership is set if the membership tests accept only the keys that are listed.
	ExactMembership bool
	// ChecksValues is set if the values that are listed are those of the first lookup.
	ChecksValues bool
	// SharesOrder is set if all forward listings have the order of the first.
	SharesOrder bool
	// Ordered is nil if the keys have no order.
	Ordered *OrderedQueries
	// Excluded are the methods that the sequences leave out.
	Excluded []*Target
	// TrustsConstructor is set if a constructor may return inconsistent contents, so that only an empty value is used.
	TrustsConstructor bool
}

// KeyListing returns the reference listing of the keys, or nil.
func (o *Observers) KeyListing() *Listing {
	if len(o.Listings) == 0 || o.Listings[0].KeyColumn < 0 {
		return nil
	}
	return o.Listings[0]
}

// An observerSearch finds the observers of a machine.
type observerSearch struct {
	*containerSearch
	Observers
	// model is nil if the machine has none.
	model *Container
	// declaredKey identifies Key as the source declares it; see identifyDeclared.
	declaredKey string
}

// FindAgreeingObservers returns the observers of m, or nil if there are no two that must agree. model may be nil.
func (p *Package) FindAgreeingObservers(m *Machine, model *Container) *Observers {
	if model != nil && model.Rejection != "" {
		model = nil
	}
	o := p.searchObservers(m, "observers", model)
	observers := slices.Concat(o.MembershipTests, o.Lookups)
	if o.KeyListing() == nil {
		observers = nil
	} else if o.Ordered != nil {
		observers = append(observers, o.Ordered.ListMethods()...)
	}
	if len(o.Listings) == 0 && (model != nil || !gotype.Contains(m.Type, isStorage)) {
		return nil // a model checks the counts
	}
	if len(o.Listings) > 0 || o.Observers.Size != nil {
		observers = append(observers, o.Observers.Size, o.Observers.IsEmpty, o.Observers.Capacity)
	}
	for _, listing := range o.Listings {
		observers = append(observers, listing.Target)
	}
	observers = slices.DeleteFunc(observers, func(f *Target) bool { return f == nil })
	switch {
	case len(observers) > 1:
		o.Observers.cite(agreeingObserversRule.Explainf(m.Object.Pos(), "%s show the same elements", joinNames(slices.Compact(slices.Clone(observers)))))
		o.excludeMethods(observers)
	case len(o.Observers.Evidence) > 0 && len(observers) > 0:
		o.Observers.Rejection = "no two observers are left to compare"
	default:
		return nil
	}
	return &o.Observers
}

// searchObservers finds the observers of m that no directive exempts from law.
func (p *Package) searchObservers(m *Machine, law string, model *Container) *observerSearch {
	o := &observerSearch{containerSearch: p.newContainerSearch(m, law), model: model}
	o.Observers.Subject = m.Object.Name()
	o.TrustsConstructor = slices.ContainsFunc(m.Constructors, func(f *Target) bool { return mayFill(f) && trustedInputTopic.matches(f.Doc) })
	o.findListings()
	o.findLookups()
	o.findCounts()
	o.findOrderedQueries()
	if model != nil && model.Sequence != nil {
		o.SharesOrder = !slices.ContainsFunc(o.Listings, func(l *Listing) bool { return !l.Backward && !followsSequence(model.Sequence, l) })
	}
	return o
}

func isStorage(t types.Type) bool {
	return boundaries.IsList(t) || boundaries.Is[*types.Map](t) || boundaries.Is[*types.Chan](t)
}

// acceptObserver reports whether f shows the same elements as other observers, and records why if not. keyword is from its documentation.
func (o *observerSearch) acceptObserver(f *Target, keyword string) bool {
	switch {
	case keyword != "":
		o.Observers.cite(divergentObserverRule.explainKeyword(f.Object, keyword))
	case f.SideEffects.Stateful || o.dependsOnClock(o.reachableFrom(f.Func)):
		o.Observers.cite(divergentObserverRule.Explainf(f.Object.Pos(), "%s depends on the time or on shared state", f.Name()))
	default:
		return true
	}
	return false
}

// findLookups finds the methods that must find each key that is listed.
func (o *observerSearch) findLookups() {
	// NaN is never found.
	if o.Key == nil || gotype.Contains(o.Key, gotype.IsFloat) {
		return
	}
	isLookup := func(f *Target) bool {
		return o.takesKey(f, 0) && len(f.Params()) == 1 && !o.mutatesReceiver(f) && !o.isPositional(f) && o.acceptObserver(f, "")
	}
	o.MembershipTests = slices.DeleteFunc(o.findMembershipTests(o.Key), func(f *Target) bool { return !isLookup(f) })
	isKeyed := o.model != nil && o.model.Keyed != nil
	o.Lookups = o.findMethods(func(f *Target) bool {
		returnsEntry := len(f.Results) == 2 && gotype.IsStatus(f.Results[1].Type()) && !f.IsVariadic()
		return returnsEntry && (o.Value != nil || types.Identical(f.Results[0].Type(), o.Key)) && isLookup(f)
	}, "get", "peek", "lookup")
	o.ChecksValues = isKeyed && o.Value != nil && len(o.Lookups) > 0 && types.Identical(o.Lookups[0].Results[0].Type(), o.Value)
	o.ExactMembership = o.model == nil && gotype.IsInteger(o.Key) && len(o.MembershipTests) > 0 &&
		!keyEquivalenceTopic.matchesAffirmed(o.doc, o.MembershipTests[0].Doc) && !o.takesEquality()
}

// takesKey reports whether the parameter of f at index is a key, or a variadic list of keys.
func (o *observerSearch) takesKey(f *Target, index int) bool {
	if index >= len(f.Params()) {
		return false
	}
	actual, declared := f.Params()[index].Type(), f.Object.Signature().Params().At(index).Type()
	if f.IsVariadic() {
		actual, declared = gotype.Scalar(actual), gotype.Scalar(declared)
	}
	return types.Identical(actual, o.Key) && o.isDeclaredAsKey(declared)
}

func (o *observerSearch) isDeclaredAsKey(t types.Type) bool {
	return o.declaredKey == "" || identifyDeclared(t) == o.declaredKey
}

// excludeMethods leaves out the mutators that trust their arguments, and the queries that are not among observers.
// Such a query cannot affect the test, and its crashes are for the crash test to report.
func (o *observerSearch) excludeMethods(observers []*Target) {
	var unchecked []*Target
	for _, f := range o.Machine.Methods {
		returnsCollection := len(f.Results) > 0 && gotype.SameBase(f.Results[0].Type(), o.Machine.Type)
		switch changesReceiver := o.mutatesReceiver(f) || returnsCollection; {
		case changesReceiver && o.trustsArguments(f):
			unchecked = append(unchecked, f)
		case !changesReceiver && len(f.Params()) > 0 && !slices.Contains(observers, f):
			o.Excluded = append(o.Excluded, f)
		}
	}
	if len(unchecked) > 0 {
		o.Excluded = append(o.Excluded, unchecked...)
		o.Observers.cite(uncheckedMutatorRule.Explainf(o.Machine.Object.Pos(), "the sequences leave out %s", joinNames(unchecked)))
	}
}

// FindNodeSetters returns the methods of m, such as SetRoot, that only store a node whose fields a test draws at will.
// The structure need not be valid after them.
func (p *Package) FindNodeSetters(m *Machine) ([]*Target, Evidence) {
	setters := slices.DeleteFunc(slices.Clone(m.Methods), func(f *Target) bool {
		if !startsWithWord(f.Object.Name(), "set") || len(f.Params()) != 1 || p.bodyOf(f.Func).hasDecision() || hasNode[*ast.CallExpr](p.bodyOf(f.Func), nil) {
			return true
		}
		node := f.Params()[0].Type()
		return !gotype.IsOpaque(m.Type) || gotype.IsOpaque(node) || p.DeclarationOf(node) == nil || !isLinkedType(node)
	})
	if len(setters) == 0 {
		return nil, Evidence{}
	}
	return setters, uncheckedMutatorRule.Explainf(m.Object.Pos(), "the sequences leave out %s", joinNames(setters))
}

// trustsArguments reports whether arbitrary arguments of f may leave the receiver inconsistent.
func (x *containerSearch) trustsArguments(f *Target) bool {
	src, inputs := x.reachableFrom(f.Func), boundaries.Inputs(f.Object)
	if hasWord(f.Object.Name(), "unmarshal", "decode", "deserialize", "from", "json", "unsafe", "raw") && !gotype.AnyContains(f.Results, isSignature) ||
		src.callsDecoder() || f.SideEffects.Stateful || len(inputs) > 1 && trustedInputTopic.matches(f.Doc) {
		return true
	}
	body := x.bodyOf(f.Func)
	return slices.ContainsFunc(inputs[1:], func(param *types.Var) bool {
		name := boundaries.NameOf(param.Type())
		if types.IsInterface(param.Type()) && name != nil && name.Pkg() == x.pkg.Types && gotype.HasMethod(param.Type(), f.Object.Name()) {
			return hasNode[*ast.TypeAssertExpr](src, nil) // another implementation of the receiver's interface may not do
		}
		isNodeType := name != nil && name != x.Machine.Object && slices.ContainsFunc(gotype.Fields(param.Type()), func(field *types.Var) bool {
			return boundaries.NameOf(gotype.Scalar(field.Type())) == name
		})
		return isNodeType && !body.hasOperation(func(owner, receiver ast.Expr) bool {
			return body.refersTo(owner, param) && isNode[*ast.Ident](receiver) && body.refersTo(receiver, inputs[0])
		}, token.EQL, token.NEQ)
	})
}

func isSignature(t types.Type) bool { return boundaries.Is[*types.Signature](t) }
