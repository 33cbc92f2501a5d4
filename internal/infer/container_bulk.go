package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var setOperationRule = &Rule{"set-operation", "the name and the signature of a method say what it does to the members of a set"}

var (
	restrictedOperandTopic = newTopic(`same (?:comparator|size|length|capacity|universe|width|type)|equal (?:size|length)|truncat|shorter`)
	otherShiftTopic        = newTopic(`rotat|circular|wrap|toward|fill\w* with (?:1|one)`)
)

// A SetOperation is what a method does to the members of a set.
type SetOperation int

// The operations on a set. The first four take another set, and the rest a slice or an integer.
const (
	Union SetOperation = iota
	Intersection
	Difference
	SymmetricDifference
	AddAll
	RemoveAll
	Toggle
	ShiftUp
	ShiftDown
)

// setOperations has the names of the operations, without spaces and without the words that say where the result goes.
var setOperations = map[string]SetOperation{
	"union": Union, "or": Union, "merge": Union,
	"intersect": Intersection, "intersection": Intersection, "and": Intersection,
	"difference": Difference, "andnot": Difference, "subtract": Difference, "minus": Difference,
	"symmetricdifference": SymmetricDifference, "xor": SymmetricDifference,
	"addall": AddAll, "addmany": AddAll, "insertall": AddAll, "addslice": AddAll, "insertslice": AddAll, "append": AddAll,
	"removeall": RemoveAll, "removemany": RemoveAll, "deleteall": RemoveAll, "removeslice": RemoveAll,
	"flip": Toggle, "toggle": Toggle, "shiftleft": ShiftUp, "shiftright": ShiftDown,
}

// A SetMethod is a method of a set whose name and signature give its operation.
type SetMethod struct {
	*Target
	Operation SetOperation
	// ReturnsSet is set if it returns the result and leaves the receiver as it is.
	ReturnsSet bool
}

// findSetMethods returns the operations that the exact model of a set can follow.
func (x *containerSearch) findSetMethods() (methods []SetMethod) {
	for _, f := range x.candidates {
		words := slices.DeleteFunc(splitWords(f.Object.Name()), func(word string) bool { return isOneOf(word, "in", "place", "inplace", "with", "update") })
		operation, isNamed := setOperations[strings.Join(words, "")]
		if !isNamed || len(f.Params()) != 1 || f.StatusIndex() >= 0 || restrictedOperandTopic.matches(f.Doc) || !x.fitsOperand(f, operation) {
			continue
		}
		returnsSet, origin := f.ReturnsOnly(x.isSameCollection), f.Summary.ResultOrigin
		method := SetMethod{f, operation, returnsSet && (origin == boundaries.Origin{Built: true} || !x.mutatesReceiver(f))}
		// With a result and a write, either may be the outcome, unless the result is only there for chaining.
		isClear := method.ReturnsSet || x.mutatesReceiver(f) && (!returnsSet || origin == boundaries.Origin{Inputs: 1})
		addsMembers := !slices.Contains([]SetOperation{Intersection, Difference, RemoveAll, ShiftDown}, operation)
		if isClear && (!addsMembers || x.growsOnDemand(f) && x.growsOnDemand(x.Keyed.Inserts[0].Target)) {
			methods = append(methods, method)
		}
	}
	return methods
}

// fitsOperand reports whether the one parameter of f is what operation takes.
func (x *containerSearch) fitsOperand(f *Target, operation SetOperation) bool {
	param, key := f.Params()[0].Type(), x.Keyed.Key
	switch operation {
	case AddAll, RemoveAll:
		return isSliceOf(param, key) && !slices.ContainsFunc(x.Keyed.Inserts, func(insert Insert) bool { return insert.Target == f })
	case Toggle:
		return types.Identical(param, key)
	case ShiftUp, ShiftDown:
		return gotype.IsInteger(param) && gotype.IsInteger(key) && gotype.BitSize(key) >= 32 && !otherShiftTopic.matches(f.Doc)
	}
	return x.isSameCollection(param) && !x.TrustsConstructor // the operand may be inconsistent
}

// isSameCollection reports whether a value of type t has the observers of the machine.
func (x *containerSearch) isSameCollection(t types.Type) bool {
	if iface, ok := t.Underlying().(*types.Interface); ok {
		return x.Contents != nil && gotype.HasMethod(t, x.Contents.Object.Name()) && types.Implements(x.Machine.Type, iface)
	}
	return x.Contents != nil && types.Identical(boundaries.Pointee(t), boundaries.Pointee(x.Machine.Type))
}

// growsOnDemand reports whether f can allocate, so that no fixed universe limits the members.
func (x *containerSearch) growsOnDemand(f *Target) bool {
	src := x.reachableFrom(f.Func)
	return src.calls("append", "make") || hasNode(src, func(e *ast.IndexExpr) bool { return boundaries.Is[*types.Map](src.info.TypeOf(e.X)) })
}
