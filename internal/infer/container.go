package infer

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var initialContentsRule = &Rule{"initial-contents", "a constructor may fill the container, and no method shows whether it is empty"}

// A Container is a type that acts like a Go slice or map. Unless it is rejected, exactly one of Keyed, Sequence and Bytes is set.
type Container struct {
	Finding
	Machine  *Machine
	Keyed    *KeyedModel
	Sequence *SequenceModel
	Bytes    *ByteFIFO

	// Size, Capacity, IsEmpty and IsFull are nil if the type has no such method.
	Size, Capacity  *Target
	IsEmpty, IsFull *Target
	Clears          []*Target
	// Neutral are the methods that leave the contents as they are.
	Neutral []*Target
	// MayStartFilled is set if a new value may have contents. Size or IsEmpty is then set.
	MayStartFilled bool
	// TrustsConstructor is set if such contents may be inconsistent.
	TrustsConstructor bool
	// Contents lists the keys of the model, or the elements of a sequence in order. It may be nil.
	Contents *Listing
	// Resynchronized are the methods after which the model is rebuilt from Contents, or from the Bytes method of a ByteFIFO.
	Resynchronized []*Target
}

// A containerSearch is an attempt to fit one kind of model to a machine.
type containerSearch struct {
	*Package
	Container
	// candidates are the methods that the model may use.
	candidates []*Target
	// doc is the name and the documentation of the type and its constructors.
	doc string
}

// FindContainer returns the first of a map, a set, a byte FIFO and a sequence that m fits, or else the first that it resembles, or nil.
func (p *Package) FindContainer(m *Machine) *Container {
	var rejected *Container
	for _, match := range []func(*containerSearch) bool{
		(*containerSearch).matchMap, (*containerSearch).matchSet, (*containerSearch).matchByteFIFO, (*containerSearch).matchSequence,
	} {
		x := p.newContainerSearch(m, "container")
		switch {
		case !match(x):
		case x.Rejection != "":
			rejected = cmp.Or(rejected, &x.Container)
		default:
			x.Clears = x.findMethods(x.isClear, "clear", "reset", "purge", "remove all", "clear all")
			x.Neutral = slices.DeleteFunc(slices.Clone(x.candidates), func(f *Target) bool { return !x.isNeutral(f) })
			x.followOtherMethods()
			x.findExpiry()
			x.checkSharedState()
			return &x.Container
		}
	}
	return rejected
}

var (
	itemCountTopic   = newTopic(`number of (?:items|elements|entries|values)`)
	storageSizeTopic = newTopic(`capacity|maximum|bytes|slots|buckets|allocated|can hold|memory|approx|estimat|ever\b|total`)
	cursorTopic      = newTopic(`cursor|iterat|position|statistic|counter`)
	reservationTopic = newTopic(`capacity|room|space`)
	removalTopic     = newTopic(`remov|drop|discard|evict|duplicate|delet`)
)

func (p *Package) newContainerSearch(m *Machine, law string) *containerSearch {
	x := &containerSearch{Package: p, Container: Container{Finding: Finding{Subject: m.Object.Name()}, Machine: m}, doc: p.typeDoc(m.Type)}
	for _, f := range m.Constructors {
		x.doc += " . " + f.Doc
	}
	for _, f := range m.Methods {
		if _, skipped := f.Contract.Skips[law]; !skipped {
			x.candidates = append(x.candidates, f)
		}
	}
	x.Size = x.findGetter(gotype.IsInteger, "Len", "Length", "Count", "Cardinality", "Size")
	other := x.findGetter(gotype.IsInteger, "Depth", "Height", "Pending")
	if x.Size == nil && other != nil && (itemCountTopic.matches(other.Doc) || other.Object.Name() == "Depth" && hasWord(m.Object.Name(), "queue")) {
		x.Size = other
	}
	if x.Size != nil && storageSizeTopic.matches(x.Size.Doc) {
		x.Size = nil
	}
	x.Capacity = x.findGetter(gotype.IsInteger, "Cap", "Capacity")
	x.IsEmpty = x.findGetter(gotype.IsBool, "IsEmpty", "Empty")
	x.IsFull = x.findGetter(gotype.IsBool, "IsFull", "Full")
	return x
}

// findGetter returns the method with the first of the names that takes nothing and returns one value.
func (x *containerSearch) findGetter(result func(types.Type) bool, names ...string) *Target {
	for _, name := range names {
		for _, f := range x.candidates {
			if f.Object.Name() == name && len(f.Params()) == 0 && f.ReturnsOnly(result) {
				return f
			}
		}
	}
	return nil
}

// findMethods returns the methods that match and have one of the names, in any case
// and with or without a prefix Try.
func (x *containerSearch) findMethods(match func(*Target) bool, names ...string) []*Target {
	var list []*Target
	for _, name := range names {
		for _, f := range x.candidates {
			if got := nameToProse(f.Object.Name()); (got == name || got == "try "+name) && match(f) {
				list = append(list, f)
			}
		}
	}
	return list
}

// mutatesReceiver reports whether f can change the receiver.
func (x *containerSearch) mutatesReceiver(f *Target) bool {
	src := x.reachableFrom(f.Func)
	// Decoders write by reflection, which a summary does not follow.
	decodes := src.callsDecoder()
	// A summary can miss a write to a node that a loop has found. A method without results or callbacks has no other purpose.
	isCommand := len(f.Results) == 0 && !gotype.AnyContains(f.Params(), gotype.AnyOf(hasBehavior, boundaries.IsPointer)) &&
		hasNode(src, func(s *ast.AssignStmt) bool { return isNode[*ast.SelectorExpr](s.Lhs[0]) })
	return f.Mutates(0) || usesFiles(f) && x.changesFiles(f) || decodes || isCommand || src.usesChannels()
}

// callsDecoder reports whether src calls a decoder of anything but a rune.
func (src funcSet) callsDecoder() bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		name := src.calleeName(call)
		return hasWord(name, "unmarshal", "decode") && !hasWord(name, "rune", "utf16")
	})
}

// checkSharedState rejects the container if the results of a method in its model depend on package-level state.
func (x *containerSearch) checkSharedState() {
	for _, f := range append(x.listModeledMethods(), x.Size, x.IsEmpty) {
		if f != nil && f.SideEffects.Stateful {
			x.reject(nondeterminismRule.Explainf(f.Object.Pos(), "%s changes shared state on which results can depend", f.Name()))
			return
		}
	}
}

// checkInitialContents rejects the container if a model cannot know that it starts empty.
func (x *containerSearch) checkInitialContents() {
	m := x.Machine
	x.MayStartFilled = len(m.Constructors) == 0 && !gotype.IsOpaque(m.Type) || slices.ContainsFunc(m.listStarts(), func(f *Target) bool { return mayFill(f) && !x.startsEmpty(f) })
	switch {
	case !x.MayStartFilled || x.Size != nil || x.IsEmpty != nil:
	case x.Keyed != nil && x.Keyed.Value != nil && x.Keyed.Exact && x.isTransaction():
		x.Keyed.IsPartial = true
		x.cite(transactionRule.Explainf(m.Object.Pos(), "a new %s may have contents", m.Object.Name()))
	default:
		x.reject(initialContentsRule.Explainf(m.Object.Pos(), "a new %s may have contents, and it has no Len or IsEmpty", m.Object.Name()))
	}
}

// mayFill reports whether the constructor f may return a container with contents.
func mayFill(f *Target) bool {
	for i, v := range f.Inputs {
		t := v.Type()
		_, generic := boundaries.Inputs(f.Object)[i].Type().(*types.TypeParam)
		isSize := gotype.IsInteger(t) && !generic && !isOneOf(v.Name(), "v", "value", "first", "item", "elem", "x")
		isOption := boundaries.Is[*types.Signature](gotype.Scalar(t)) && !gotype.IsLazy(v)
		if !isSize && !isOption && !gotype.IsBool(t) && !gotype.IsFloat(t) {
			return true
		}
	}
	return !startsWithWord(f.Object.Name(), "new", "make", "must", "create", "with")
}

// elementType returns the type of the one element that f takes at a time, or nil.
func elementType(f *Target) types.Type {
	if len(f.Params()) != 1 {
		return nil
	}
	if f.IsVariadic() {
		return gotype.Scalar(f.Params()[0].Type())
	}
	return f.Params()[0].Type()
}

func takesElement(t types.Type) func(*Target) bool {
	return func(f *Target) bool { return elementType(f) != nil && types.Identical(elementType(f), t) }
}

func (x *containerSearch) isClear(f *Target) bool {
	return len(f.Params()) == 0 && f.StatusIndex() < 0 && x.mutatesReceiver(f) && !x.returnsVersion(f) && !cursorTopic.matches(f.Doc)
}

// isNeutral reports whether a sequence may call f without updating the model.
func (x *containerSearch) isNeutral(f *Target) bool {
	replacesReceiver := slices.ContainsFunc(f.Results, func(v *types.Var) bool { return gotype.SameBase(v.Type(), x.Machine.Type) })
	isCounter := slices.Contains([]*Target{x.Size, x.Capacity, x.IsEmpty, x.IsFull}, f)
	// A query with arguments cannot affect the model, and its crashes are for the crash test to report.
	isGetter := len(f.Params()) == 0 && len(f.Results) > 0 && !x.mutatesReceiver(f)
	return !replacesReceiver && !f.SideEffects.Stateful && (isCounter || isGetter || keepsContents(f))
}

// keepsContents reports whether f only rearranges the storage.
func keepsContents(f *Target) bool {
	name := f.Object.Name()
	if startsWithWord(name, "reserve", "ensure") && len(f.Results) == 0 && reservationTopic.matches(nameToProse(name), f.Doc) {
		return true
	}
	// With an argument, these may cut the contents to a length, or hold places in them.
	rearranges := startsWithWord(name, "shrink", "clip", "reserve") && len(f.Params()) == 0 ||
		startsWithWord(name, "compact", "grow", "rehash", "rebalance", "defrag", "defragment")
	return rearranges && !removalTopic.matchesAffirmed(f.Doc)
}

// inspects reports whether f decides anything by looking at the parameter at index i.
func (x *containerSearch) inspects(f *Target, i int) bool {
	return x.bodyOf(f.Func).branchesOn(boundaries.Inputs(f.Object)[i+1])
}

// modifiesParam reports whether f computes with the parameter at index i, or sets its
// fields, so that what it stores may not be what it got.
func (x *containerSearch) modifiesParam(f *Target, i int) bool {
	src, param := x.bodyOf(f.Func), boundaries.Inputs(f.Object)[i+1]
	return hasNode(src, func(s *ast.AssignStmt) bool {
		for _, lhs := range s.Lhs {
			if sel, ok := lhs.(*ast.SelectorExpr); ok {
				lhs = sel.X
			}
			if id, ok := lhs.(*ast.Ident); ok && src.refersTo(id, param) && !boundaries.Is[*types.Pointer](param.Type()) {
				return true
			}
		}
		return isNode[*ast.IndexExpr](s.Lhs[0]) && isOneOf(s.Tok.String(), "+=", "-=") && src.refersTo(s.Rhs[0], param)
	})
}

// isSoundKey reports whether values of t make sound keys for a model.
func isSoundKey(t types.Type) bool {
	inexact := func(t types.Type) bool {
		return boundaries.IsBasic(t, types.IsFloat|types.IsComplex) || gotype.IsTime(t)
	}
	iface, ok := t.Underlying().(*types.Interface)
	return types.Comparable(t) && !gotype.Contains(t, inexact) && (ok && iface.Empty() || !gotype.Contains(t, gotype.IsBehavior))
}
